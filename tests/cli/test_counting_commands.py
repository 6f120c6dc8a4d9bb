import json

import pytest

from ndttt import Game, data_path
from ndttt.rules import parse_moves


def test_lines(ndttt):
    assert ndttt("lines", "4x4x4") == (0, "76\n", "")
    assert json.loads(ndttt("lines", "3^25", "--json")[1])["lines"] == "149011188294171841"
    assert len(ndttt("lines", "8^9000")[1]) == 9001
    listed = ndttt("lines", "3,4,3", "--list")[1].split()
    assert list(map(parse_moves, listed)) == list(Game.mnk(3, 4, 3).lines())


def test_table(ndttt):
    assert ndttt("table", "--n", "3..4", "--d", "2,3", "--format", "csv")[1] == (
        "d\\n,3,4\n2,8,10\n3,49,76\n"
    )
    assert "| 12496 |" in ndttt("table")[1]
    rows = json.loads(ndttt("table", "--m", 6, "--n", 7, "--k", 4, "--json")[1])["rows"]
    assert rows == [{"m": 6, "n": 7, "k": 4, "lines": "69"}]


@pytest.mark.parametrize("kind", ["lines", "facets", "pairing", "cells"])
def test_a_written_table_passes_the_audit(ndttt, kind, tmp_path):
    assert ndttt("table", "--kind", kind, "-o", tmp_path / "t.XLSX") == (0, "", "")
    assert ndttt("audit", tmp_path / "t.XLSX")[0] == 0


def test_a_csv_that_a_spreadsheet_would_round_comes_with_a_warning(ndttt, tmp_path):
    assert "write xlsx" in ndttt("table", "--d", 100, "-o", tmp_path / "t.csv")[2]


def test_audit_from_standard_input(run_ndttt):
    done = run_ndttt("audit", "-", "--json", stdin=data_path("published_table.csv").read_bytes())
    report = json.loads(done.stdout)
    assert (done.returncode, report["cells"], len(report["wrong"])) == (1, 90, 90)
    assert report["diagnosis"] == {
        "n_shift": 0,
        "d_shift": 1,
        "transposed": False,
        "factor": 1,
        "still_wrong": 27,
        "row_offsets": {"2": -2, "4": -4, "8": -7},
        "column_offsets": {},
        "unexplained": 0,
    }


def test_audit_of_a_formula(ndttt):
    status, out, _ = ndttt("audit", "--formula", "((n+2)^d - n^d)/2", "--json")
    assert status == 0 and json.loads(out)["proved"]
    assert ndttt("audit", "--formula", "2n+2d")[0] == 1


def test_census(ndttt):
    counts = json.loads(ndttt("census", "3x3", "--json")[1])
    assert [counts[key] for key in ("positions", "terminal", "games")] == [5478, 958, 255_168]
    assert counts["up_to_symmetry"] == {
        "positions": 765,
        "terminal": 138,
        "x_wins": 91,
        "o_wins": 44,
        "draws": 3,
        "games": 31_896,
    }
    assert "138 = 91 won by X + 44 won by O + 3 drawn" in ndttt("census", "3^2")[1]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("lines 10^10 --list", "leave out --list"),
        ("lines banana", "not a board's name"),
        ("table --n 6..3", "rising range"),
        ("table --n 1..99999999999", "limit"),
        ("table --format xlsx", "-o lines.xlsx"),
        ("table --format doc", "csv, md"),
        ("table --m 3", "--k"),
        ("table --k 3 --d 2", "--d does not apply"),
        ("audit", "FILE or --formula"),
        ("audit missing.csv", "cannot read"),
        ("census 5^2", "--max-ply 6"),
    ],
)
def test_bad_input_is_one_line(ndttt, command, words):
    status, out, error = ndttt(*command.split())
    assert (status, out, error.count("\n")) == (2, "", 1) and words in error

import csv
import re
from collections import Counter
from math import ceil, floor, inf
from pathlib import Path

import pytest

from ndttt import BadInput
from ndttt.coursework import worksheet, worksheets

NAMES = [f"student_{number:02}" for number in range(1, 31)]


def by_hand(node, alpha, beta, is_max, seen):
    if isinstance(node, int):
        seen.append(node)
        return node
    values = []
    for child in node:
        values.append(by_hand(child, alpha, beta, not is_max, seen))
        alpha, beta = (max(alpha, *values), beta) if is_max else (alpha, min(beta, *values))
        if beta <= alpha:
            break
    return max(values) if is_max else min(values)


@pytest.mark.parametrize(("depth", "branching"), [(2, 2), (3, 2), (4, 2), (2, 3), (3, 3), (2, 5)])
def test_the_key_is_right(depth, branching, tmp_path):
    made = worksheets(NAMES[:5], depth=depth, branching=branching)
    key = made.save(tmp_path / "sheets.html").read_text(encoding="utf-8")
    answers = re.findall(r'class="rule">(.*?)<', key)
    fewest = branching ** ceil(depth / 2) + branching ** floor(depth / 2) - 1  # a perfect order's
    for number, sheet in enumerate(made.sheets):
        seen, leaves = [], [int(leaf) for leaf in re.findall(r"\d+", str(sheet.tree))]
        value = by_hand(sheet.tree.branches, -inf, inf, True, seen)
        move = "BCDEF"[leaves.index(value) * branching // len(leaves)]
        skipped = ", ".join(str(leaf) for leaf in leaves if leaf not in seen)
        assert skipped and len(set(leaves)) == branching**depth
        assert answers[4 * number :][:4] == [str(value), move, skipped, str(fewest)]


def test_a_sheet_depends_on_its_name_and_seed_alone():
    sheets = worksheets(NAMES, seed=7).sheets
    assert len({sheet.tree for sheet in sheets}) == 30
    assert worksheet(" Student_12 ", seed=7).tree == sheets[11].tree != worksheet("student_12").tree


def test_copying_a_neighbours_cuts_does_not_work():
    sheets, patterns = worksheets(NAMES).sheets, Counter()
    for sheet in sheets:
        patterns[tuple(int(n) in sheet.skipped for n in re.findall(r"\d+", str(sheet.tree)))] += 1
    assert len(patterns) >= 10 and {sheet.move for sheet in sheets} == {"B", "C"}


def test_a_sheet_handed_out_can_always_be_made_again():
    assert re.findall(r"\d+", str(worksheet("student_01").tree))[:8] == [
        "6",
        "18",
        "17",
        "12",
        "32",
        "13",
        "23",
        "28",
    ]


def test_the_students_copy_has_no_answers_and_names_stay_text(tmp_path):
    sheets = worksheets(["<script>"])
    sheets.save(tmp_path / "sheets.html")
    text = (tmp_path / "sheets.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in text and "<script>" not in text
    assert not re.search(r'<td>[^<]|class="rule">[^&]', text)
    assert sheets.sheets[0].tree.draw()._repr_html_() in text  # this tree shows no values or cuts


def test_the_key_as_csv(tmp_path):
    made = worksheets(["=1+1", "élève"], seed=5)
    made.save(tmp_path / "w.html")
    with (tmp_path / "w_key.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["student"] for row in rows] == ["'=1+1", "élève"]
    for row, sheet in zip(rows, made.sheets, strict=True):
        assert (int(row["value"]), row["move"]) == (sheet.value, sheet.move)
        assert tuple(map(int, row["skipped"].split(","))) == sheet.skipped


@pytest.mark.parametrize("blocked", ["w.html", "w_key.html", "w_key.csv"])
@pytest.mark.parametrize("error", [PermissionError, KeyboardInterrupt])
def test_sheets_and_key_are_written_together_or_not_at_all(tmp_path, monkeypatch, blocked, error):
    worksheets(["a"], seed=1).save(tmp_path / "w.html")
    (tmp_path / "w_key.html").unlink()
    before, replace = {path: path.read_bytes() for path in tmp_path.iterdir()}, Path.replace

    def refuse(draft, target):  # as Windows does when the file is open
        if target.name == blocked:
            raise error
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises((BadInput, KeyboardInterrupt)):
        worksheets(["a"], seed=2).save(tmp_path / "w.html")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("student_01", {}, "list of names"),
        (["a", "A"], {}, "listed 2 times"),
        ([" "], {}, "name"),
        (["a"], {"depth": 5}, "27 leaves"),
        (["a"], {"branching": 1}, "branching"),
    ],
)
def test_bad_requests(names, options, message):
    with pytest.raises(BadInput, match=message):
        worksheets(names, **options)


def test_a_numbered_sheet_has_a_place_for_a_name(tmp_path):
    worksheets(["sheet 1"]).save(tmp_path / "w.html")
    assert 'your name <span class="rule">' in (tmp_path / "w.html").read_text(encoding="utf-8")


def test_the_command(run_ndttt, tmp_path):
    done = run_ndttt("worksheet", "-", "--count", 1, stdin="a\nb\n", cwd=tmp_path)
    assert done.returncode == 0 and "found 2 students in the input" in done.stdout
    assert (tmp_path / "worksheets.html").read_text(encoding="utf-8").count("<section") == 3
    assert (tmp_path / "worksheets_key.html").is_file()
    assert "would replace" in run_ndttt("worksheet", "worksheets_key.csv", cwd=tmp_path).stderr
    assert run_ndttt("worksheet", cwd=tmp_path).returncode == 2

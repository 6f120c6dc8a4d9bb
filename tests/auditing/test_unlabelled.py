"""Tables as they are published: without a header, as a list, or in other people's letters."""

from random import Random

import numpy as np
import pytest

from ndttt import BadInput, Game
from ndttt.counting import audit


def count(n, d):
    return ((n + 2) ** d - n**d) // 2


def lines(rows, between=" "):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def boards(report):
    return {(claim.labels["n"], claim.labels["d"]) for claim, _ in report._checked}


BY_D = [[count(n, d) for n in range(4, 8)] for d in range(2, 5)]
BY_N = [list(column) for column in zip(*BY_D, strict=True)]
BLOCK = {(n, d) for n in range(4, 8) for d in range(2, 5)}
SIDE_5 = [count(5, d) for d in range(7)]
ARRAY = [[count(n, d) for d in range(6)] for n in range(-1, 4)]
DIAGONALS = [count(size - d - 1, d) for size in range(8) for d in range(size + 1)]


@pytest.mark.parametrize(
    "table",
    [
        lines(BY_D),
        lines(BY_N, ","),
        lines(BY_N, "\t"),
        "Winning lines\n\n" + lines(BY_D, " & ").replace("\n", " \\\\\n"),
        lines([[f"{n}:", *row] for n, row in enumerate(BY_N, 4)]),
        "".join(f"n={n}: {', '.join(map(str, row))}, ...\n" for n, row in enumerate(BY_N, 4)),
        lines([[0, 4, 5, 6, 7], *([d, *row] for d, row in enumerate(BY_D, 2))]),
        lines([["n\\k", "|", 2, 3, 4], *([n, "|", *row] for n, row in enumerate(BY_N, 4))]),
        lines([["k\\n", 2, 3, 4], *([n, *row] for n, row in enumerate(BY_N, 4))], ","),
        lines([["w/d", 2, 3, 4], *([n, *row] for n, row in enumerate(BY_N, 4))], ","),
        lines([["k", "n", "lines"], *((n, d, count(n, d)) for n, d in sorted(BLOCK))], ","),
        lines([["k", "n", "T"], *((d, n, count(n, d)) for n, d in sorted(BLOCK))], ","),
        lines([[f"{cell:,}" for cell in row] for row in BY_D], "  "),
        str(BY_D),
        BY_D,
        np.array(BY_N),
    ],
)
def test_the_labels_of_a_grid_are_worked_out(table):
    report = audit(table)
    assert (report.passed, boards(report)) == (True, BLOCK)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (", ".join(map(str, SIDE_5)), "n = 5 and d = 0..6"),
        (f"{SIDE_5}", "n = 5 and d = 0..6"),
        (lines([SIDE_5], ", ").strip() + " (list; graph; refs)", "n = 5 and d = 0..6"),
        (lines([[x] for x in SIDE_5]), "n = 5 and d = 0..6"),
        ("# a comment\n" + lines(enumerate(SIDE_5)), "n = 5 and d = 0..6"),
        ("n a(n)\n" + lines(enumerate(SIDE_5[1:])), "d is the number beside each figure + 1"),
        ("side,lines\n" + lines(enumerate(BY_D[1], 4), ","), "d = 3 and n = 4..7"),
        ("Array begins:\n" + lines(ARRAY, ",").replace("\n", "...\n") + "...", "rows n = -1..3"),
        (lines([[f"%e A000000 {row[0]}", *row[1:]] for row in ARRAY], ","), "rows n = -1..3"),
        (lines([[*DIAGONALS[:20], ""], DIAGONALS[20:]], ", "), "antidiagonals"),
        (lines(enumerate(DIAGONALS)), "antidiagonals"),
    ],
)
def test_a_sequence_is_recognised_and_the_audit_says_how(table, words):
    report = audit(table)
    assert report.passed and words in str(report)
    assert report.cells in (4, 6, 7, 30, 36)


def test_boards_in_words():
    names = {"plain (3 by 3)": "3^2", "Qubic": "4^3", "a 5×5×5 cube": "5^3", "four by four": "4^2"}
    names |= {"6 x 7 with four in a row": "6,7,4", "the 3^4 game": "3^4"}
    rows = [[name, len(list(Game.parse(board).lines()))] for name, board in names.items()]
    report = audit(lines([["Game", "Ways to win"], *rows], " | "))
    assert (report.right, report.cells) == (6, 6)


@pytest.mark.parametrize("seed", range(30))
def test_a_planted_error_is_the_only_one_found(seed):
    dice = Random(seed)
    n, d = dice.randrange(9), dice.randrange(2, 6)
    rows = [[count(n + x, d + y) for x in range(4)] for y in range(dice.randrange(2, 5))]
    x, y = dice.randrange(4), dice.randrange(len(rows))
    rows[y][x] += 1
    table = lines(zip(*rows, strict=True) if seed % 2 else rows)
    assert [finding.labels for finding in audit(table).wrong] == [{"n": n + x, "d": d + y}]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("1 1 1 1\n", "--n 3..6 --d 2..4"),
        ("49 76\n", "--n 3..6 --d 2..4"),
        ("2 3 5 7 11\n13 17 19 23 29\n", "do not show"),
        (lines([[count(n, d) for n in (3, 4, 5, 8)] for d in (2, 3)]), "the count for 8\\^2"),
        (lines([[count(3, d) for d in (2, 3, 4, 5, 10)]]), "the count for 3\\^10"),
        ("n\\k 3 4 5\n5 48 28 12\n6 80 54 32\n7 120 88 60\n", "--rows"),
        ("8 10 12\n49 7b 109\n272 520 888\n", "row 2, column 2"),
    ],
)
def test_what_the_figures_do_not_show_is_asked_for(table, words):
    with pytest.raises(BadInput, match=words):
        audit(table)


def test_labels_can_be_given(run_ndttt):
    doubled = lines([[2 * count(n, d) for n in (3, 4, 5, 8)] for d in (2, 3)])
    assert audit(doubled, n=[3, 4, 5, 8], d=[2, 3]).diagnosis.factor == 2
    assert len(audit(lines(enumerate(SIDE_5[1:])), n=5).wrong) == 6
    assert run_ndttt("audit", "-", "--n", "3,4", "--d", "3", stdin="49 76\n").returncode == 0
    assert "Wrong" in run_ndttt("audit", "--formula", "2n+2", "--d", "3").stdout
    with pytest.raises(BadInput, match="does not fit 3 sides"):
        audit(doubled, n=range(3, 6), d=[2, 3])
    with pytest.raises(BadInput, match="already gives its labels"):
        audit("n,d,lines\n3,2,8\n", n=3)


def test_a_shift_may_reach_a_side_below_zero():
    table = lines([["n\\d", *range(6)], *([n, *row] for n, row in enumerate(ARRAY))])
    assert (audit(table).diagnosis.n_shift, audit(table).diagnosis.still_wrong) == (-1, 0)


WIKI = """{| class="wikitable"
|+ Lines
! rowspan="2" colspan="2" | !! colspan="3" | Width (''n'')
|-
! 3 !! 4 !! 5
|-
! rowspan="2" | Dimension (''d'')
! 2
| 8 || 10 || 12
|-
! 3
| 49 || [[Qubic|77]]<ref>Somebody, 1980</ref> || 109
|}"""
HTML = "<table><tr><th>d\\n<th>3<th>4<tr><th>3<td>49</td><td><b>77</b><sup>[1]</sup></table>"


@pytest.mark.parametrize(
    ("table", "cells"),
    [
        (WIKI, 6),
        (HTML, 2),
        ("\t\tWidth (n)\n\t\t3\t4\t5\nDimension (d)\t2\t8\t10\t12\n3\t49\t77[3]\t109", 6),
        ("\tDimension\n2\t3\t4\nSide\t3\t8\t49\t272\n4\t10\t77†\t520", 6),
        ("d\t1\t2\t3\t4\t5\nlines\t1\t10\t77\t520\t3376", 5),
        ("3^2 8\n3^3 49\n4^3 77\n", 3),
        ("3,2,8\n3,3,49\n4,3,77\n5,3,109\n4,4,520", 5),
        ("{{8, 10, 12}, {49, 77, 109}}", 6),
        ("[[  8  10  12]\n [ 49  77 109]]", 6),
        ("Board,Win length,Lines\n7x6,4,69\n10x10,5,192\n4x4x4,4,77\n5^3,4,302", 4),
        ("Game,Lines\nGomoku (15x15),572\nQubic,77", 2),
        ("Board\tStraight lines\tDiagonal lines\tTotal\n3x3\t6\t2\t8\n4x4x4\t48\t28\t77", 2),
    ],
)
def test_a_table_as_it_is_copied_shows_its_one_error(table, cells):
    report = audit(table)
    assert (report.cells, [(f.given, f.expected) for f in report.wrong]) == (cells, [("77", 76)])


@pytest.mark.parametrize(
    "table",
    [
        "n,lines (2D),lines (3D)\n3,49,272\n4,76,520\n5,109,888",
        "n,lines\n3,10\n4,12\n5,14\n6,16",
        "Lines on the 4x4x...x4 board\nd\tLines\n2\t8\n3\t49\n4\t272\n5\t1441",
        "Side,Lines in 3D\n3,8\n4,10\n5,12\n6,14",
        "Dimension\tLines\n1\t8\n2\t49\n3\t272\n4\t1441",
        "Dimension (d)\tWidth (n)\n\t2\t3\t4\n3\t8\t49\t272\n4\t10\t76\t520\n5\t12\t109\t888",
    ],
)
def test_what_a_header_says_comes_before_what_the_figures_suggest(table):
    assert not audit(table).passed


def test_a_row_that_has_lost_a_merged_cell_is_not_skipped():
    with pytest.raises(BadInput, match="row 3 is shorter"):
        audit("n\td\tlines\n3\t2\t8\n3\t49\n4\t273\n")


@pytest.mark.parametrize("spoilt", ["#DIV/0!", "about 1"])
@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("row", range(4))
def test_a_row_with_a_spoilt_cell_is_never_skipped(row, column, spoilt):
    rows = [[str(count(n, d)) for d in (2, 3, 4)] for n in (2, 3, 4, 5)]
    rows[row][column] = spoilt
    with pytest.raises(BadInput, match=f"row {row + 1}, column {column + 1}"):
        audit("\n".join(map(",".join, rows)))


@pytest.mark.parametrize("caption", ["Table 2:", "Lines:", "A102728:", "The number of lines:"])
@pytest.mark.parametrize(
    ("figures", "cells"),
    [
        ("8 49 273\n10 76 520\n12 109 888\n14 148 1400", 12),
        ("8, 49, 273\n10, 76, 520\n12, 109, 888", 9),
        ("0, 1, 8, 49, 273,\n1441, 7448, 37969, 192032", 9),
    ],
)
def test_figures_beside_a_caption_are_checked(caption, figures, cells):
    report = audit(f"{caption} {figures}")
    assert (report.cells, len(report.wrong)) == (cells, 1)


def test_dots_in_the_middle_of_a_list_are_not_one_missing_term():
    with pytest.raises(BadInput, match="column 6"):
        audit("1,8,49,272,1441,...,966722\n")


def test_one_line_of_terms_is_not_taken_for_a_file_name():
    assert len(audit("A005059 0, 1, 8, 49, 273, 1441, 7448").wrong) == 1


def test_zero_is_not_a_rounded_count():
    assert len(audit("n,d,lines\n3,3,0e5\n3,2,8").wrong) == 1

import re
from collections import Counter
from math import ceil, floor, inf

import pytest
from hypothesis import given, strategies as st

from ndttt import BadInput
from ndttt.coursework import worksheet, worksheets
from ndttt.coursework._roster import parse_roster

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


@pytest.mark.parametrize(
    "text",
    [
        "Student One\n\n Student  Two \n",
        "#,Name\n1,Student One\n# away\n2,Student Two",
        "Name\nStudent One\nStudent Two",
        "Class list\n\nID;Name;Group\n1;Student One;a, b\n;;\n2;Student Two;c",
        'Student,ID\n"    Points Possible",\nStudent One,1\nStudent Two,2\n"Student, Test",3',
        "Surname\tFirst name\tEmail address\nOne\tStudent\tx\nTwo\tStudent\ty",
    ],
)
def test_rosters(text):
    assert parse_roster(text) == ["Student One", "Student Two"]


def test_commas_in_names_and_namesakes():
    assert parse_roster('One, A\n"Two, B"\nLast, C') == ["One, A", "Two, B", "Last, C"]
    assert parse_roster("name,id\nA,1\nA,2\nB,3") == ["A (1)", "A (2)", "B"]


@given(st.lists(st.sampled_from(["name", "id", "last", "A", *',;\t"\n\r\x00# '])).map("".join))
def test_any_roster_is_read_or_refused(text):
    try:
        assert all(parse_roster(text))
    except BadInput as error:
        assert "roster" in str(error)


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
    assert done.returncode == 0
    assert (tmp_path / "worksheets.html").read_text(encoding="utf-8").count("<section") == 3
    assert (tmp_path / "worksheets_key.html").is_file()
    assert run_ndttt("worksheet", cwd=tmp_path).returncode == 2

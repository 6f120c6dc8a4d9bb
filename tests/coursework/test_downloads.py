import os
import shutil
import zipfile

import pytest
from hypothesis import given, settings, strategies as st

from ndttt import BadInput
from tests.coursework.downloads import fill, marked, read
from tests.coursework.solutions import MINIMAX, PLAIN, RULES, notebook

WHEN = "attempt_2026-10-01-10-00-00"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "download"


def of(names):
    return {name: f"{RULES}\nOWNER = {name!r}" for name in names}


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("student_01.py", "student_01"),
        ("student_01 (2).ipynb", "student_01"),
        ("student.01.py.txt", "student.01"),
        ("student_01.txt", "student_01"),
        ("student_01/src/answer.py", "student_01"),
        ("studentone_LATE_12345_678901_homework-1.ipynb", "studentone (12345)"),
        ("anon_aB3xZ_678901_work.py", "anon (aB3xZ)"),
        ("LATE_anon_aB3xZ_678901_work.py", "anon (aB3xZ)"),
        ("Student One_4711_assignsubmission_file_/my work.py", "Student One (4711)"),
        ("Student One_4711_assignsubmission_file/my work.py", "Student One (4711)"),
        ("Student One_4711_assignsubmission_file_work.py", "Student One (4711)"),
        (f"Homework 2_s01_{WHEN}_work.py", "s01"),
        (f"hw1_student_one_{WHEN}_work.py", "student_one"),
        (f"hw_1_s01_{WHEN}_work.py", "s01"),
        ("123-456 - Student One - Jan 31, 2026 1159 PM - work.py", "Student One (123)"),
        ("123-456 - Student One- Jan 31, 2026 1159 PM - work.py", "Student One (123)"),
        ("_12345_678901_work.py", "(12345)"),
        ("student_01/solutions/homework.py", "student_01"),
        ("late/student_01.py", "student_01"),
        ("123-456 - One-Two, S - Jan 31, 2026 1159 PM - my - work.py", "One-Two, S (123)"),
    ],
)
def test_whose_file_it_is(folder, path, student):
    assert marked(fill(folder, {path: RULES})) == {student: path}


@pytest.mark.parametrize(
    "names",
    [
        [f"hw1_a_smith_{WHEN}_hw.py", f"hw1_b_smith_{WHEN}_hw.py"],
        [f"hw1_a_smith_{WHEN}_hw.py", f"hw1_a_jones_{WHEN}_hw.py"],
        [f"hw1_s01_{WHEN}_hw.py", f"hw2_s01_{WHEN}_hw.py"],
        ["hw1_2026_1001_a.py", "hw1_2026_1002_b.py"],
        ["hw1_2026_1001_a.py", "hw1_2026_1002_b.py", "one_111_2222_homework.py"],
        ["fall_2026_1001_a.py", "fall_2026_1002_b.py"],
        ["comp_101_1001_a.py", "comp_101_1002_b.py"],
        ["comp_101_1001_hw.py", "comp_101_1002_hw.py"],
        ["mon_101_1001_a.py", "mon_101_1002_b.py", "tue_102_1003_c.py", "tue_102_1004_d.py"],
        ["one_111_2222_hw.py", "one_112_2223_hw.py"],
        ["anon_aB3xZ_2222_hw.py", "anon_zz9Qp_2223_hw.py"],
        ["homework.py", "homework (1).py", "homework (12).py"],
        ["A B_1_assignsubmission_file/hw.py", "A B_2_assignsubmission_file/hw.py"],
        ["1-9 - A B - Oct 1, 2026 900 AM/hw.py", "2-9 - A B - Oct 1, 2026 900 AM/hw.py"],
        ["1-9 - A B - 1 Okt. 2026 0900/hw.py", "1-9 - A B - 2 Okt. 2026 0900/hw.py"],
        ["section 1/a.py", "section 1/b.py", "section 2/a.py", "section 2/c.py"],
        ["monday/a.py", "monday/b.py", "monday/c/homework.py"],
        ["mon/20261001.py", "mon/20261002.py", "tue/hw1_2001.py", "tue/hw1_2002.py"],
        ["A/ann/homework.py", "A/bob/homework.py", "B/student_01.py", "B/student_02.py"],
        ["ann.py", "ann v2.py", "late/ann.py", "extensions/bob.py"],
        ["unzipped/one_111_2222_hw.py", "unzipped/two_112_2223_hw.py"],
    ],
)
def test_different_students_are_never_merged(folder, names):
    assert sorted(marked(fill(folder, of(names))).values()) == sorted(names)


def test_a_doubt_is_said_and_a_certainty_is_not(folder):
    names = ["fall_2026_1001_a.py", "fall_2026_1002_b.pdf", "c.py", "c (1).py", "d.py", "d.pdf"]
    submissions, _ = read(fill(folder, of(names)))
    doubts = {student: bool(s.is_in_doubt and s.remarks) for student, s in submissions.items()}
    assert doubts == dict.fromkeys(["fall_2026_1001_a", "fall_2026_1002_b", "c", "c (1)"], True) | {
        "d": False
    }


def test_a_student_with_no_answers_is_not_taken_for_anothers_second_file(folder):
    fill(folder, {"comp_101_1001_a.py": RULES, "comp_101_1002_b.py": "print('help')"})
    assert list(marked(folder)) == ["comp_101_1001_a", "comp_101_1002_b"]


USERNAMES = st.lists(st.sampled_from(["a", "b", "hw1", "2026", "1001", "LATE"]), min_size=1)
LAYOUTS = ["{}.py", "{}/hw.py", f"hw_1_{{}}_{WHEN}_hw.py", "hw1_{}.ipynb", "fall_2026_{}.py"]


@settings(max_examples=60)
@given(st.sets(USERNAMES.map(lambda p: "_".join(p[:4])), min_size=1, max_size=6), st.data())
def test_every_student_of_a_random_class_gets_their_own_file(tmp_path_factory, users, data):
    names = list(map(data.draw(st.sampled_from(LAYOUTS)).format, users))
    found = marked(fill(tmp_path_factory.mktemp("class"), of(names)))
    assert sorted(found.values()) == sorted(names)


def test_the_right_file_is_chosen_and_every_other_has_a_fate(folder):
    fates = {
        "a/tictactoe.py": ("marked", RULES),
        "a/runner.py": ("ignored", "import tictactoe"),
        "a/.git/HEAD": ("ignored", ""),
        "b/homework.ipynb": ("ignored", notebook("def utility(board):\n    ...")),
        "b/mine.ipynb": ("marked", notebook(RULES)),
        "b/solutions/homework.ipynb": ("ignored", notebook(PLAIN)),
        "b/.ipynb_checkpoints/homework-checkpoint.ipynb": ("ignored", notebook(RULES)),
        "HW_c_attempt_2026-01-02-00-00-00_new.py": ("marked", RULES),
        "HW_c_attempt_2026-01-01-00-00-00_homework.py": ("superseded", PLAIN),
        "HW_c_attempt_2026-01-01-00-00-00.txt": ("ignored", "a receipt"),
        "d.pdf": ("ignored", ""),
        "e.html": ("ignored", ""),
        "f/work.py": ("marked", "from rules import *" + MINIMAX),
        "f/rules.py": ("marked", RULES),
        "__MACOSX/._a.py": ("ignored", ""),
        "index.html": ("ignored", ""),
        "gradebook.csv": ("ignored", ""),
        "gradebook_feedback/a.html": ("ignored", ""),
    }
    fill(folder, {name: text for name, (_, text) in fates.items()})
    assert read(folder)[1] == {name: fate for name, (fate, _) in fates.items()}
    assert marked(folder) == {
        "a": "a/tictactoe.py",
        "b": "b/mine.ipynb",
        "c": "HW_c_attempt_2026-01-02-00-00-00_new.py",
        "d": None,
        "e": None,
        "f": "f/work.py",
    }


@pytest.mark.parametrize(
    ("main", "other"),
    [
        (("a.py", "from tictactoe import *" + MINIMAX), ("tictactoe.py", RULES)),
        (("a.py", "from z import *\ndef utility(board):\n    return 0"), ("z.py", RULES)),
        (("a.py", PLAIN), ("z.py", "from a import minimax\ndef utility(board):\n    return 0")),
        (("a.py", PLAIN), ("z.py", "from a import *\nprint(minimax('XOXXOOOX.'))")),
    ],
)
def test_the_file_that_has_all_the_answers_is_the_one_marked(folder, main, other):
    fill(folder / "s", dict([main, other]))
    assert marked(folder) == {"s": "s/a.py"}


@pytest.mark.parametrize(
    ("main", "other"),
    [("ann_final.py", "ann_v1.py"), ("hw_final.py", "old/homework.py"), ("homework.py", "x.py")],
)
def test_one_students_versions_stay_together_and_the_choice_is_pointed_out(folder, main, other):
    (found,) = read(fill(folder, {f"ann/{main}": PLAIN, f"ann/{other}": RULES}))[0].values()
    assert (found.shown, found.has_rivals) == (f"ann/{main}", True)


def test_a_student_may_hand_in_the_whole_course(folder, root):
    shutil.copytree(root / "notebooks", folder / "a" / "notebooks")
    assert marked(folder) == {"a": "a/notebooks/homework.ipynb"}


def test_a_module_for_the_whole_class_is_not_a_student(folder):
    assert list(marked(fill(folder, {"a.py": "import helpers" + RULES, "helpers.py": ""}))) == ["a"]


def test_a_zip_file_that_is_cut_short_is_not_taken_for_the_one_inside_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as inner:
        inner.writestr("work.py", RULES)
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as outer:
        outer.write(tmp_path / "a.zip", "a.zip")
        outer.writestr("b.py", RULES)
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(BadInput, match="cut short"):
        read(path)


def test_canvas(folder):
    files = {
        "one_101_9001_homework.py": "from helpers import *" + MINIMAX,
        "one_101_9002_helpers.py": "old",
        "one_101_9003_helpers-1.py": RULES,
        "two_102_9004_homework.html": "",
        "three_103_text.html": "",
        "four_LATE_104_link.html": "",
        "five_105_9005_answer.txt": "I ran out of time.",
        "six_106_9006_draft.py": RULES,
        "six_106_9007_homework.py": PLAIN,
    }
    submissions, fates = read(fill(folder, files))
    assert submissions["one (101)"].helpers["helpers.py"].name == "one_101_9003_helpers-1.py"
    assert [fates[name] for name in list(files)[:3]] == ["marked", "superseded", "marked"]
    assert submissions["six (106)"].shown == "six_106_9007_homework.py"
    for student in ("two (102)", "three (103)", "four (104)", "five (105)"):
        assert "No .py or .ipynb file was handed in, only" in submissions[student].notes[0]


def test_blackboards_receipt_gives_the_username_and_the_name(folder):
    receipt = "Name: Student One (s_one)\nAssignment: my_lab\n"
    fill(folder, {f"my_lab_s_one_{WHEN}.txt": receipt, f"my_lab_s_one_{WHEN}_hw.py": RULES})
    fill(folder, {f"my_lab_s_two_{WHEN}.txt": receipt.replace("one", "two")})
    assert marked(folder) == {"s_one": f"my_lab_s_one_{WHEN}_hw.py", "s_two": None}


def test_a_last_attempt_that_adds_to_an_earlier_one(folder):
    first, second, third = (f"hw_s_attempt_2026-10-0{day}-10-00-00_" for day in (1, 2, 3))
    fill(folder, {first + "work.py": "from rules import *" + MINIMAX, first + "rules.py": ""})
    fill(folder, {second + "rules.py": RULES, third + "report.pdf": ""})
    found = read(folder)[0]["s"]
    assert (found.shown, found.helpers["rules.py"].name) == (first + "work.py", second + "rules.py")
    assert found.notes == ["The last attempt has no file to mark, so an earlier one was marked."]


@pytest.mark.parametrize("end", ["/hw.py", " - hw.py"])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 30, 2026 1159 PM", "Oct 1, 2026 900 AM"),
        ("Oct 1, 2026 900 AM", "Oct 1, 2026 1000 AM"),
        ("Oct 1, 2026 1205 AM", "Oct 1, 2026 105 AM"),
        ("Oct 1, 2026 1205 PM", "Oct 1, 2026 105PM"),
        ("Oct 9, 2026 11_59\u202fPM", "Oct 10, 2026 9_00\u202fAM"),
        ("31 December, 2026 1035 PM", "1 January, 2027 235 PM"),
        ("2026-10-09 0900", "2026-10-09 2100"),
    ],
)
def test_brightspace_attempts_go_by_the_date_in_the_name(folder, earlier, later, end):
    old, new = (f"12-34 - Student One - {date}{end}" for date in (earlier, later))
    fill(folder, {new: RULES, old: PLAIN, "index.html": ""})
    os.utime(folder / new, (0, 0))
    assert marked(folder) == {"Student One (12)": new}
    assert read(folder)[1][old] == "superseded"


METADATA = """---
submission_1:
  :submitters:
  - :name: Student One
    :sid: 007
    :email: one@example.org
  - :name: Student Two
    :sid:
    :email: two@example.org
  :created_at: !ruby/object:ActiveSupport::TimeWithZone 2026-10-01 10:00:00.000000000 Z
...
submission_2:
  :submitters:
  - :name: Student Three
    :sid: '3'
"""


def test_gradescope(folder):
    files = of(["export/submission_1/hw.py", "export/submission_9/hw.py"])
    fill(folder, {**files, "export/submission_metadata.yml": METADATA})
    assert marked(folder) == {
        "Student One (007)": "export/submission_1/hw.py",
        "Student Two (two@example.org)": "export/submission_1/hw.py",
        "Student Three (3)": None,
        "submission_9": "export/submission_9/hw.py",
    }
    assert not any(submission.same_code for submission in read(folder)[0].values())


@pytest.mark.parametrize("text", ["", "a: [", "- a", "a: b", "a: {':submitters': [b]}"])
def test_damaged_gradescope_metadata(folder, text):
    with pytest.raises(BadInput, match="is damaged"):
        read(fill(folder, {"submission_1/hw.py": RULES, "submission_metadata.yml": text}))


def test_nbgrader_marks_one_assignment(folder):
    names = ["submitted/a/hw1/p.py", "submitted/a/hw2/p.py", "submitted/b/hw2/p.py"]
    fill(folder, {**of([*names, "source/hw1/p.py"]), "submitted/a/intro/p.py": "print(1)"})
    assert marked(folder, "hw1") == {"a": names[0], "b": None}
    assert marked(folder / "submitted", "hw2") == {"a": "a/hw2/p.py", "b": "b/hw2/p.py"}
    with pytest.raises(BadInput, match=r"\(hw1, hw2\); choose one with --assignment"):
        read(folder)
    with pytest.raises(BadInput, match="choose from hw1, hw2, intro"):
        read(folder, "hw3")
    (folder / names[0]).write_text("print(1)")
    assert marked(folder) == {"a": names[1], "b": names[2]}


@pytest.mark.parametrize(("name", "extra"), [("ttt-hw-submissions", "README.md"), ("x", ".git/a")])
def test_github_classroom(tmp_path, name, extra):
    for login in ("s-one", "two"):
        fill(tmp_path / name / f"ttt-hw-{login}", {"hw.py": RULES, extra: ""})
    assert marked(tmp_path / name) == {"s-one": "ttt-hw-s-one/hw.py", "two": "ttt-hw-two/hw.py"}
    roster = '"identifier","github_username","github_id","name"\n"1001","S-One","5",""\n'
    submissions, _ = read(fill(tmp_path / name, {"classroom_roster.csv": roster}))
    assert submissions["s-one"].owner.ids == (("any", "1001"),) * 2


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_zip_files_of_a_class_and_of_a_student(tmp_path):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as inner:
        inner.writestr("../../work.py", RULES)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as outer:
        outer.writestr("class/a.py", RULES)
        outer.writestr("class/a.py", PLAIN)
        outer.write(tmp_path / "b.zip", "class/b.zip")
        outer.writestr("class/c.zip", "cut short")
        outer.writestr("class/d/", "")
        outer.writestr("class/é.py".encode().decode("cp437"), RULES)
    assert marked(tmp_path / "class.zip") == {
        "a": "class/a.py",
        "a (2)": "class/a (2).py",
        "b": "class/b.zip/work.py",
        "c": None,
        "d": None,
        "é": "class/é.py",
    }


def test_identical_code_is_noted_for_the_instructor_alone(folder):
    blank = "def minimax(board):\n    ...\n"
    files = {"a.py": RULES, "b.ipynb": notebook("# mine\n" + RULES), "c.py": PLAIN}
    submissions, _ = read(fill(folder, {**files, "d.py": blank, "e.py": blank}))
    assert {name: s.same_code for name, s in submissions.items() if s.same_code} == {
        "a": ("b",),
        "b": ("a",),
    }
    assert "identical" in submissions["a"].remarks[0] and not submissions["a"].notes

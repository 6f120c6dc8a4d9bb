import csv
import io

import openpyxl
import pytest
from hypothesis import given, strategies as st

from ndttt import BadInput
from ndttt.coursework._upload import GradeColumn, Mark
from tests.coursework.downloads import fill, read
from tests.coursework.solutions import RULES

WHEN = "attempt_2026-10-01-10-00-00"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW 10 (4),HW 1 (5),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,10.00,(read only)
"One, Sam",101,102,s_one,=A,3.50,{},70.00
"One, Sam",102,007,one,"B, late",EX,{},
"Twö, Sam",103,9,two,A,,,
"Student, Test",999,,,A,,,
"""
MOODLE_WORKSHEET = """Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed"
"Participant 11","Sam One",Submitted,{},10.00,Yes
"Participant 12","Sam One",Submitted,{},10.00,Yes
"Participant 13","Sam Twö",None,,10.00,Yes
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"HW 1 [Total Pts: 10 Score] |55"\t"Total"
"One"\t"Sam"\t"s_one"\t"{}"\t""
"One"\t"Sam"\t"one"\t"{}"\t""
"Twö"\t"Sam"\t"two"\t"Needs Grading"\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#007,One,Sam,{},#
#21,Uno-Éins,Sam,{},#
#9,Twö,Sam,,#
"""
MOODLE_GRADES = """"First name","Last name","ID number","Email address","Assignment: HW 1 (Real)"
Sam,One,12,one@example.org,{}
Sam,Uno,11,uno@example.org,{}
Sam,Twö,,two@example.org,-
"""


def upload(tmp_path, names, export, column="HW 1", withheld=""):
    """The first file scores 85 of 100, and each later one 10 less."""
    submissions, _ = read(fill(tmp_path / "in", dict.fromkeys(names, RULES)))
    marks = [
        Mark(s.student, s.owner, 85 - 10 * names.index(s.shown), 100, withheld)
        for s in submissions.values()
    ]
    (tmp_path / "export").write_bytes(export.encode() if isinstance(export, str) else export)
    result = GradeColumn(tmp_path / "export", column, tmp_path / "out.csv").fill(marks)
    return result, (tmp_path / "out.csv").read_bytes()


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
@pytest.mark.parametrize(
    ("export", "column", "names"),
    [
        (CANVAS, "HW 1", ["renamed_101_901_a.py", "onesam_LATE_102_902_a.py"]),
        (CANVAS, "hw 1 (5)", ["s_one.py", "007.py"]),
        (CANVAS, "HW 1", ["hw1_101.py", "7_homework.py"]),
        (CANVAS, "HW 1", [f"HW_s_one_{WHEN}_a.py", f"HW_one_{WHEN}_a.py"]),
        (MOODLE_WORKSHEET, "Grade", [f"Sam One_{n}_assignsubmission_file/a.py" for n in (11, 12)]),
        (BLACKBOARD, "HW 1", [f"HW 1_s_one_{WHEN}_a.py", f"HW 1_one_{WHEN}_a.py"]),
        (
            BRIGHTSPACE,
            "HW 1",
            [
                f"{who} - Oct 1, 2026 900 AM/a.py"
                for who in ("21-5 - Sam One", "9-5 - Uno Eins, Sam")
            ],
        ),
    ],
)
def test_one_column_is_filled_and_no_other_byte_changes(
    tmp_path, export, column, names, encoding, end
):
    before, after = (export.format(*m).replace("\n", end) for m in [("", "0"), (8.5, 7.5)])
    result, written = upload(tmp_path, names, before.encode(encoding), column)
    assert written == after.encode(encoding)
    assert len(result.filled) == 2 and not result.no_student
    assert len(result.no_submission) == 1 and "Twö" in result.no_submission[0]


def test_moodles_participant_number_is_not_an_id_number(tmp_path):
    names = ["Sam One_11_assignsubmission_file/a.py", "uno.py"]
    result, written = upload(tmp_path, names, MOODLE_GRADES.format("-", "-"))
    assert written.decode() == MOODLE_GRADES.format(85, 75)
    assert result.by_name == ["Sam One (11)"] and "out of 100" in repr(result)


@pytest.mark.parametrize(
    ("export", "names"),
    [
        (CANVAS, ["twosam_555_901_a.py"]),  # the name fits, but the identifier is somebody else's
        (CANVAS, ["Sam One.py"]),
        (CANVAS, ["102.py"]),
        (CANVAS, ["tw.py", "Sam.py", "anon_aB3xZ_901_a.py", "studenttest_999_902_a.py"]),
        (CANVAS, ["two.py", "9.py"]),
        (CANVAS, ["twosam_103_901_a.py", "Sam Twö.py"]),
        (CANVAS, ["two.py", "two (1).py"]),
        (BLACKBOARD, [f"HW_x_one_{WHEN}_a.py", f"HW_y_one_{WHEN}_a.py"]),
        (MOODLE_GRADES, [f"Sam Twö_{n}_assignsubmission_file/a.py" for n in (1, 2)]),
        (MOODLE_WORKSHEET, ["Sam Twö_77_assignsubmission_file/a.py"]),
        (
            MOODLE_WORKSHEET.replace("Status", "Group"),
            ["Submitted_13_assignsubmission_file/a.py"],
        ),
    ],
)
def test_a_match_is_never_guessed(tmp_path, export, names):
    before = export.format("", "")
    result, written = upload(tmp_path, names, before, "HW 1" if "HW 1" in export else "Grade")
    assert written.decode() == before and len(result.no_student) == len(names)


@pytest.mark.parametrize(("sid", "filled"), [("9", 1), ("101", 0), ("102", 0)])
def test_a_number_from_gradescope_is_not_canvass_id_and_may_be_mistyped(tmp_path, sid, filled):
    metadata = f"submission_1:\n  :submitters:\n  - :name: Sam Twö\n    :sid: {sid}\n"
    fill(tmp_path / "in", {"submission_metadata.yml": metadata})
    result, _ = upload(tmp_path, ["submission_1/a.py"], CANVAS.format("", ""))
    assert len(result.filled) == filled


def test_neither_the_export_nor_a_column_that_is_not_for_marks_is_overwritten(tmp_path):
    for column in ("Section", "Current Score", "ID"):
        with pytest.raises(BadInput, match=r"choose one of 'HW 10 \(4\)', 'HW 1 \(5\)'$"):
            upload(tmp_path, ["a.py"], CANVAS, column)
    with pytest.raises(BadInput, match="the export itself"):
        GradeColumn(tmp_path / "export", "HW 1", tmp_path / "export")


def test_an_excused_student_and_a_doubtful_mark_are_left_alone(tmp_path):
    before = CANVAS.format("", "")
    result, written = upload(tmp_path, ["one.py"], before, "HW 10")
    assert (written.decode(), result.withheld) == (before, {"one": "the student is excused"})
    result, written = upload(tmp_path, ["one.py"], before, withheld="why")
    assert (written.decode(), result.withheld) == (before, {"one": "why"})


def test_decimal_commas_and_short_rows(tmp_path):
    export = "Student;ID;Quiz;HW 1 (5)\nPoints Possible;;;10,00\nA;101{}"
    _, written = upload(tmp_path, ["a_101_901_a.py"], export.format(""))
    assert written.decode() == export.format(";;8,5")


def test_an_export_that_was_saved_again_with_its_columns_moved(tmp_path):
    export = "Section,HW 1 (5),ID,Student\n,10.0,,Points Possible\na,{},101.0,A\n"
    _, written = upload(tmp_path, ["b_101_901_a.py"], export.format(""))
    assert written.decode() == export.format(8.5)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Username", "HW", "Total"], ["a", "-", "=B2*2"], ["b", 3, "007"]):
        book.active.append(row)
    book.save(tmp_path / "export.xlsx")
    owner = read(fill(tmp_path / "in", {"a.py": RULES}))[0]["a"].owner
    column = GradeColumn(tmp_path / "export.xlsx", "HW", tmp_path / "out.xlsx")
    column.fill([Mark("a", owner, 8.5, 10, "")])
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[1:] == [("a", 8.5, "=B2*2"), ("b", 3, "007")]
    with pytest.raises(BadInput, match=r"\.xlsx name"):
        GradeColumn(tmp_path / "export.xlsx", "HW", tmp_path / "out.csv")


@given(st.lists(st.text('ab ,;"\n=', max_size=5), min_size=4, max_size=4), st.sampled_from(",;\t"))
def test_the_csv_module_reads_the_same_cells_afterwards(tmp_path_factory, cells, delimiter):
    rows = [["Username", "x", "HW 1", "y"], ["a", cells[0], "", cells[1]], ["b", *cells[1:]]]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    _, written = upload(
        tmp_path_factory.mktemp("up"), ["a.py"], text.getvalue().encode("utf-8-sig")
    )
    rows[1][2] = "85"
    reader = csv.reader(io.StringIO(written.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    assert list(reader) == rows


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ("Student,ID,HW 1 (1),HW 1 (2)\nA,1,,", r"2 columns.*'HW 1 \(1\)', 'HW 1 \(2\)'"),
        ("Student,ID,HW 10 (1)\nA,1,", "no columns for marks called 'HW 1'"),
        ('Student,ID,HW 1\n"A,1,\nB,2,', "line 2"),
        ("Student,ID,HW 1\nA,B,1,\nC,2,", "line 2"),
        ("a,b\n1,2", "has no students"),
    ],
)
def test_a_bad_export(tmp_path, export, message):
    with pytest.raises(BadInput, match=message):
        upload(tmp_path, ["a.py"], export)

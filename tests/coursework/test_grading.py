import csv
import json
import signal
import subprocess
import sys
import time

import openpyxl
import psutil
import pytest

from ndttt import BadInput
from ndttt.coursework import grade
from tests.coursework.downloads import fill
from tests.coursework.solutions import RULES, edit, notebook
from tests.test_processes import hear_signals, is_gone

POINTS = {"successors": 4, "utility": 6}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {
        "=1+1.py": RULES,
        "élève & co.ipynb": notebook(edit(RULES, '"O": -1', '"O": 0')),
        "crash.py": edit(
            RULES, "def successors(board):", "import os\ndef successors(board):\n    os._exit(1)"
        ),
        "cut.ipynb": '{"cells": [',
        "empty.py": "",
        "two_100_2001_work.py": "from rules import *\n" + RULES[RULES.index("def utility") :],
        "two_100_2002_rules-1.py": RULES.replace("def ", "def  "),
    }
    return grade(fill(tmp_path_factory.mktemp("class"), files), points=POINTS, jobs=2)


def test_each_student_is_marked_whatever_the_others_did(book):
    rows = book.table().set_index("student")
    assert dict(zip(rows.index, zip(rows.score, rows.status, strict=True), strict=True)) == {
        "=1+1": (10, "passed"),
        "crash": (6, "failed"),
        "cut": (0, "unreadable"),
        "empty": (0, "unanswered"),
        "two (100)": (10, "passed"),
        "élève & co": (5.5, "failed"),
    }
    assert rows.positions_checked["=1+1"] == rows.positions_set["=1+1"] == 4_520 + 958


def test_the_gradebook_and_the_feedback(book, tmp_path):
    folder = book.save(tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["student"], rows[0]["file"]) == ("'=1+1", "'=1+1.py")
    assert rows[-1]["mistakes"] == "utility: o-win-ignored"
    assert sorted(path.name for path in folder.iterdir()) == sorted(row["feedback"] for row in rows)
    page = (folder / rows[-1]["feedback"]).read_text(encoding="utf-8")
    assert "élève &amp; co: 5.5 / 10" in page and "<img" in page and "A win for O" in page


def test_every_file_is_accounted_for(book, tmp_path):
    book.save(tmp_path / "marks.csv")
    with (tmp_path / "marks_files.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[:2] == [["file", "student", "fate", "reason"], ["'=1+1.py", "'=1+1", "marked", ""]]
    assert book.summary().splitlines() == [
        "6 students and 7 files: 7 marked, 0 superseded, 0 ignored.",
        "To be marked by hand: cut.",
    ]


def test_a_formula_stays_text_in_a_workbook(book, tmp_path):
    book.save(tmp_path / "marks.xlsx")
    name, score = openpyxl.load_workbook(tmp_path / "marks.xlsx").active[2][:2]
    assert (name.value, name.data_type, score.value) == ("=1+1", "s", 10)
    assert openpyxl.load_workbook(tmp_path / "marks.xlsx").active["B7"].value == 5.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no .py or .ipynb"),
        ({"points": {"minmax": 1}}, "choose from"),
        ({"points": {"minimax": float("nan")}}, "cannot be worth"),
        ({"seconds": 0}, "seconds"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_bad_options(tmp_path, options, message):
    with pytest.raises(BadInput, match=message):
        grade(tmp_path, **options)


def test_the_command(run_ndttt, tmp_path):
    fill(tmp_path, {"student_01.py": RULES})
    done = run_ndttt("grade", ".", "--json", cwd=tmp_path)
    (row,) = json.loads(done.stdout)["students"]
    assert (done.returncode, row["score"], row["status"]) == (0, 35, "incomplete")
    assert (tmp_path / "gradebook_feedback" / "student_01.html").is_file()
    for words in (["-o", "none/marks.csv"], ["-o", "marks.doc"], ["--points", "minimax"]):
        done = run_ndttt("grade", ".", *words, cwd=tmp_path)
        assert done.returncode == 2 and done.stderr.count("\n") == 1


def test_from_a_download_to_the_platforms_gradebook(run_ndttt, tmp_path):
    files = {
        "ones_101_9001_hw.py": RULES,
        "twos_102_9002_hw.py": RULES,
        "threes_103_link.html": "",
        "gones_999_9003_hw.py": "",
    }
    fill(tmp_path / "in", files)
    export = "Student,ID,Section,HW (7)\n    Points Possible,,,20\n"
    export += '"One, S",101,a,{}\n"Two, S",102,a,{}\n"Three, S",103,a,\n"Four, S",104,a,\n'
    fill(tmp_path, {"export.csv": export.format("", "")})
    words = ["grade", "in", "--points", "utility=1", "--into", "export.csv", "-o", "up.csv"]
    for extra in ([], ["--column", "HW 2"], ["--column", "ID"]):
        done = run_ndttt(*words, *extra, cwd=tmp_path)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    done = run_ndttt(*words, "--column", "HW", "--json", cwd=tmp_path)
    assert (tmp_path / "up.csv").read_text() == export.format(20, 20)
    for said in ("3 marked, 0 superseded, 1 ignored", "Four, S (104)", "gones (999)", "Identical"):
        assert said in done.stderr
    assert json.loads(done.stdout)["upload"]["withheld"] == {
        "threes (103)": "no code was handed in"
    }
    assert "twos (102)" in (tmp_path / "up_details.csv").read_text().split("\n")[2]
    assert "twos" not in (tmp_path / "up_feedback" / "ones_101.html").read_text(encoding="utf-8")
    assert not (tmp_path / "up_unfinished.jsonl").exists()


def logging_to(log):
    return f"{RULES}\nwith open({str(log)!r}, 'a') as log:\n    log.write(__file__[-4])\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(
    "sent", ["SIGTERM", *(pytest.param(s, marks=pytest.mark.slow) for s in ("SIGHUP", "SIGKILL"))]
)
def test_a_stopped_run_leaves_no_process_and_resumes(run_ndttt, tmp_path, sent):
    log = tmp_path / "log"
    stuck = logging_to(log) + "def utility(board):\n    return 9 ** 9 ** 9\n"
    fill(tmp_path / "in", {"a.py": logging_to(log), "b.py": stuck, "c.py": logging_to(log)})
    words = ["grade", "in", "--jobs", "1", "--json", "--points", "utility=1"]
    command = [sys.executable, "-m", "ndttt", *words]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=hear_signals
    ) as process:
        while process.poll() is None and not (log.exists() and log.read_text() == "ab"):
            time.sleep(0.05)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, sent))
        assert ("again to resume" in process.stderr.read()) == (sent != "SIGKILL")
    assert family and all(is_gone(member.pid) for member in family)
    fill(tmp_path / "in", {"b.py": logging_to(log)})
    rows = json.loads(run_ndttt(*words, cwd=tmp_path).stdout)["students"]
    assert [row["score"] for row in rows] == [1, 1, 1] and log.read_text() == "abbc"


def test_resuming_checks_only_what_changed_or_was_cut_short(tmp_path):
    log, saved = tmp_path / "log", tmp_path / "saved.jsonl"
    wrong = edit(logging_to(log), '"O": -1', '"O": 0')
    files = {"a.py": wrong, "b/b.py": logging_to(log), "b/data.txt": "1", "c.py": logging_to(log)}
    folder = fill(tmp_path / "in", files)
    first = grade(folder, points=POINTS, jobs=1, resume=saved)
    saved.write_bytes(saved.read_bytes()[:-20])
    fill(folder, {"b/data.txt": "2"})
    assert grade(folder, points=POINTS, jobs=1, resume=saved) == first
    assert log.read_text() == "abcbc"
    with pytest.raises(BadInput, match="move or delete it"):
        grade(folder, resume=folder / "a.py")
    assert (folder / "a.py").read_text() == wrong


def test_version_1_of_an_unfinished_run_opens(root, tmp_path):
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes((root / "tests" / "formats" / "grading-1.jsonl").read_bytes())
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.py").write_bytes(b"def utility(board):\n    return 0\n")
    (marked,) = grade(tmp_path / "in", points={"utility": 1}, resume=saved).grades
    assert marked.report.notes == ("This report was stored.",) and marked.report.mistakes

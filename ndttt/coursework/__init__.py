"""Setting, checking and grading students' work."""

from ndttt.coursework._check import as_player, check
from ndttt.coursework._exercises import Feedback, expect, expect_function, fingerprint
from ndttt.coursework._grading import grade
from ndttt.coursework._report import Report
from ndttt.coursework._worksheets import worksheet, worksheets

# isort: split
# These are for the commands. Only the names in `__all__` are public.
from ndttt.coursework._autograder import save_autograder as save_autograder
from ndttt.coursework._check import check_file as check_file
from ndttt.coursework._grading import (
    GRADING_SECONDS as GRADING_SECONDS,
    feedback_folder as feedback_folder,
)
from ndttt.coursework._isolation import (
    MEGABYTES as MEGABYTES,
    Limits as Limits,
)
from ndttt.coursework._judging import CHECK_SECONDS as CHECK_SECONDS
from ndttt.coursework._report import report_json as report_json
from ndttt.coursework._roster import read_roster as read_roster
from ndttt.coursework._worksheets import MAX_STUDENTS as MAX_STUDENTS

__all__ = [
    "Feedback",
    "Report",
    "as_player",
    "check",
    "expect",
    "expect_function",
    "fingerprint",
    "grade",
    "worksheet",
    "worksheets",
]

"""Marking a class: a score for each student, a gradebook, and a page of feedback each."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ndttt._errors import BadInput, whole_number
from ndttt._files import PathLike, write_whole, writing
from ndttt._formatting import quoted, render_page
from ndttt._progress import progress_bar
from ndttt.counting import export, format_table
from ndttt.coursework._assignment import INTERFACES, NAMES, is_number
from ndttt.coursework._check import check_file
from ndttt.coursework._isolation import MEGABYTES, Limits
from ndttt.coursework._report import FunctionResult, Report
from ndttt.coursework._submissions import FEEDBACK, Submission, find_submissions
from ndttt.drawing import FONT, PALETTE

if TYPE_CHECKING:
    from pandas import DataFrame

GRADING_SECONDS = 120.0

_FEEDBACK_PAGE = Path(__file__).with_name("_templates") / "feedback.html"
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)  # by Windows


@dataclass(frozen=True)
class Grade:
    """One student's report, and the points that each function is worth."""

    student: str
    file: str
    report: Report
    points: Mapping[str, float]

    @property
    def marks(self) -> dict[str, float]:
        """The points earned for each function."""
        credit = {result.name: result.credit for result in self.report.results}
        return {name: round(worth * credit.get(name, 0), 1) for name, worth in self.points.items()}

    @property
    def score(self) -> float:
        """The points earned in all."""
        return round(sum(self.marks.values()), 1)


@dataclass(frozen=True, repr=False)
class Gradebook:
    """A class's grades, in order of name."""

    grades: tuple[Grade, ...]

    def table(self) -> "DataFrame":
        """One row for each student."""
        import pandas as pd

        marked = [name for name in NAMES if any(name in grade.points for grade in self.grades)]
        pages = _page_names(self.grades)
        return pd.DataFrame([_row(g, marked, next(pages)) for g in self.grades], dtype=object)

    def save(self, path: PathLike) -> Path:
        """Write the gradebook, as .csv or .xlsx. Gives the folder of feedback, made beside it."""
        folder = feedback_folder(path)
        if Path(path).suffix.lower() == ".xlsx":
            export(self.table(), path)
        else:  # without the mark, Excel misreads accented names
            text = format_table(self.table(), "csv")
            write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig", "replace"))
        with writing(folder):
            folder.mkdir(exist_ok=True)
        for grade, name in zip(self.grades, _page_names(self.grades), strict=True):
            write_whole(
                folder / name, render_page(_FEEDBACK_PAGE, font=FONT, palette=PALETTE, grade=grade)
            )
        return folder

    def __repr__(self) -> str:
        rows = [_row(grade, [], "") for grade in self.grades]
        names = [quoted(row["student"], 42)[1:-1] for row in rows]
        return "\n".join(
            f"{name:<{max(map(len, names))}} {row['score']:>6g} / {row['out_of']:g}  "
            f"{row['mistakes'] or row['status']}"
            for name, row in zip(names, rows, strict=True)
        )


def grade(
    folder: PathLike,
    *,
    points: Mapping[str, float] | None = None,
    seconds: float = GRADING_SECONDS,
    megabytes: int = MEGABYTES,
    jobs: int | None = None,
    progress: bool = True,
) -> Gradebook:
    """Check every submission in a folder or zip file, each in its own process.

    `points` gives the functions that were set and their worth; `seconds` is CPU time for each
    student. This is not a security sandbox: their code runs with your rights.
    """
    from concurrent.futures import ThreadPoolExecutor, as_completed

    limits, cancelled = Limits(seconds, megabytes, by_cpu=True), threading.Event()
    jobs = min(8, os.cpu_count() or 1) if jobs is None else whole_number(jobs, "jobs", 1, 256)
    require_points(points)
    with (
        tempfile.TemporaryDirectory(prefix="ndttt-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(jobs) as pool,
    ):
        submissions = find_submissions(Path(folder).expanduser(), Path(scratch))
        try:
            pending = [pool.submit(_grade, s, points, limits, cancelled) for s in submissions]
            with progress_bar("grading", total=len(pending), unit="students", show=progress) as bar:
                for _ in as_completed(pending):
                    bar.update()
        finally:
            cancelled.set()
    return Gradebook(tuple(future.result() for future in pending))


def feedback_folder(gradebook: PathLike) -> Path:
    """Also refuses a gradebook that could not be written, so that no marking is wasted."""
    path = Path(gradebook).expanduser()
    if path.suffix.lower() not in (".csv", ".xlsx") or path.is_dir():
        raise BadInput(f"a gradebook is a .csv or .xlsx file, not {quoted(str(path))}; rename it")
    if not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent} for the gradebook; make it first")
    return path.with_name(path.stem + FEEDBACK)


def require_points(points: Mapping[str, float] | None) -> None:
    if points is not None and not (isinstance(points, Mapping) and points):
        raise BadInput(f"points must give each function's worth, not {quoted(points)}")
    for name, worth in (points or {}).items():
        if name not in NAMES:
            raise BadInput(f"{quoted(name)} is not a function; choose from {', '.join(NAMES)}")
        if not is_number(worth) or not 0 <= worth <= 1e6:
            raise BadInput(f"{name} cannot be worth {quoted(worth)}; give a number from 0 up")


def _grade(
    submission: Submission,
    points: Mapping[str, float] | None,
    limits: Limits,
    cancelled: threading.Event,
) -> Grade:
    report = Report((), broken=True)
    try:
        if submission.file:
            file, helpers = submission.file, submission.helpers
            report = check_file(file, limits, helpers=helpers, cancelled=cancelled, any_style=False)
    except Exception as error:  # whatever one submission does, the others are still marked
        report = replace(report, notes=(f"It could not be checked: {error}",))
    worth = points or {task.name: task.points for task in INTERFACES[report.interface]}
    found = {result.name: result for result in report.results}
    results = tuple(found.get(name, FunctionResult(name, "unanswered")) for name in worth)
    doubts = [f"{r.name} could not be judged. {r.doubt}" for r in results if r.doubt]
    notes = (*submission.notes, *report.notes, *doubts)
    report = replace(report, results=results, notes=notes, read_as="", missing=())
    return Grade(submission.student, submission.shown, report, worth)


def _row(grade: Grade, marked: list[str], feedback: str) -> dict[str, Any]:
    report, marks = grade.report, grade.marks
    passed = [result for result in report.results if result.status == "passed"]
    total = sum(result.total for result in passed)
    unanswered = [result.name for result in report.results if result.status == "unanswered"]
    status = {True: "passed", False: "failed", None: "incomplete"}[report.passed]
    if len(unanswered) == len(report.results):
        status = "unreadable" if report.broken else "unanswered"
    return {
        "student": grade.student,
        "score": _tidy(grade.score),
        "out_of": _tidy(sum(grade.points.values())),
        "status": status,
        **{name: _tidy(marks[name]) if name in marks else None for name in marked},
        "positions_checked": sum(result.checked for result in passed),
        "positions_set": total,
        "mistakes": "; ".join(
            f"{r.name}: {r.failure.mistake}" for r in report.results if r.failure
        ),
        "notes": " ".join(report.notes),
        "file": grade.file,
        "feedback": feedback,
    }


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else round(number, 6)


def _page_names(grades: tuple[Grade, ...]) -> Iterator[str]:
    """Names that any file system takes, and that differ even where it ignores case."""
    taken = set()
    for grade in grades:
        name = stem = re.sub(r"\W+", "_", grade.student).strip("_")[:50] or "student"
        copies = 1
        while name.casefold() in taken or _RESERVED.fullmatch(name):
            copies += 1
            name = f"{stem}_{copies}"
        taken.add(name.casefold())
        yield f"{name}.html"

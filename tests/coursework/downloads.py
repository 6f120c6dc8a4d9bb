"""Folders of submissions, and what becomes of them, without running any."""

from collections import Counter

from ndttt.coursework._submissions import find_submissions


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def read(folder, assignment=None):
    """The submissions by student and the fates by file. Every file must be there exactly once."""
    (scratch := folder.parent / f"scratch for {folder.name}").mkdir(exist_ok=True)
    submissions, records = find_submissions(folder, scratch, assignment)
    assert max(Counter(record.file for record in records).values()) == 1
    assert len({submission.student for submission in submissions}) == len(submissions)
    assert all(record.reason or record.fate == "marked" for record in records)
    fates = {record.file: record.fate for record in records}
    if folder.is_dir() and not list(folder.rglob("*.zip")):
        files = [path for path in folder.rglob("*") if not path.is_dir()]
        assert set(fates) == {path.relative_to(folder).as_posix() for path in files}
    return {submission.student: submission for submission in submissions}, fates


def marked(folder, assignment=None):
    submissions, _ = read(folder, assignment)
    return {student: s.shown if s.file else None for student, s in submissions.items()}

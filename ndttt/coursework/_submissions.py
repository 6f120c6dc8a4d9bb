"""Finding each student's work in a folder, as people and course websites arrange it."""

import re
import tempfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ndttt._errors import BadInput, TooLarge
from ndttt.coursework._assignment import NAMES
from ndttt.coursework._loading import read_cells

FEEDBACK = "_feedback"
MAX_UNPACKED = 500_000_000  # bytes of code in one zip file

_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)
_PAPERWORK = (".csv", ".xlsx", ".txt", ".md", ".html", ".json", ".tex", ".ini", ".db", ".pyc")
_NOT_WORK = ("__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "solutions")
_DOWNLOADS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",  # Moodle
        r".+?_(?P<name>[^_]+)_attempt_\d{4}(?:-\d\d){5}_?(?P<file>.*)",  # Blackboard
        r"(?P<id>\d+)-\d+ - (?P<name>.+?) - [^-]+(?: - (?P<file>.*))?",  # Brightspace
        r"(?P<name>[^_]+)(?:_LATE|_late)?_(?P<id>\d{3,})_\d{3,}_(?P<file>.+)",  # Canvas
    )
]
_ANSWER = re.compile(rf"^def ({'|'.join(NAMES)})\(.*?(?=^\S|\Z)", re.MULTILINE | re.DOTALL)
_BLANK = re.compile(r"^\s+(\.\.\.|raise NotImplementedError)", re.MULTILINE)


@dataclass
class Submission:
    """`file` is the one to mark, and `shown` is how the instructor can find it."""

    student: str
    file: Path | None = None
    shown: str = ""
    helpers: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def find_submissions(folder: Path, scratch: Path) -> list[Submission]:
    """One for each student, by name. Zip files are unpacked under `scratch`."""
    if folder.suffix.lower() == ".zip" and folder.is_file():
        folder = _unpacked(folder, scratch)
        inside = list(_entries(folder))
        if len(inside) == 1 and inside[0].is_dir() and _identify(inside[0])[0] == inside[0].name:
            folder = inside[0]
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder; give the folder, or zip file, of submissions")
    by_student = defaultdict(list)
    for entry in _entries(folder):
        by_student[_identify(entry)[0]].append(entry)
    found = [
        _submission(name, by_student[name], scratch) for name in sorted(by_student, key=_order)
    ]
    if not any(submission.file for submission in found):
        raise BadInput(f"there is no .py or .ipynb file in {folder.name}; check the folder's name")
    return found


def _order(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _entries(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        name = entry.name
        hidden = name.startswith((".", "~$")) or name in _NOT_WORK or name.endswith(FEEDBACK)
        paperwork = name.lower().endswith(_PAPERWORK) and not _CODE.search(name)
        if not hidden and (entry.is_dir() or not paperwork):
            yield entry


def _identify(entry: Path) -> tuple[str, str]:
    """Whose an entry is, and what they called it."""
    name = unicodedata.normalize("NFC", entry.name.encode("utf-8", "replace").decode())
    for pattern in _DOWNLOADS:
        if match := pattern.fullmatch(name):
            number = match.groupdict().get("id")
            return match["name"] + (f" ({number})" if number else ""), match["file"] or name
    stem = (
        name if entry.is_dir() else _CODE.sub("", name) if _CODE.search(name) else Path(name).stem
    )
    return re.sub(r" ?\(\d\)$|-checkpoint$", "", stem) or name, name


def _submission(student: str, entries: list[Path], scratch: Path) -> Submission:
    submission = Submission(student)
    files: dict[Path, str] = {}
    for entry in entries:
        try:
            files |= dict(_code_files(entry, entry.name, scratch))
        except (BadInput, OSError) as error:
            submission.notes.append(str(error))
        original = _identify(entry)[1]
        if original != entry.name and original.endswith(".py") and entry.is_file():
            submission.helpers[original] = entry
    if not files:
        submission.shown = entries[0].name
        submission.notes.append("No .py or .ipynb file was handed in.")
        return submission
    submission.file = max(files, key=_promise) if len(files) > 1 else next(iter(files))
    submission.shown = files.pop(submission.file)
    if rivals := [shown for file, shown in files.items() if _answers(file)]:
        submission.notes.append(f"Also handed in, and not marked: {', '.join(rivals[:5])}")
    return submission


def _code_files(
    entry: Path, shown: str, scratch: Path, depth: int = 0
) -> Iterable[tuple[Path, str]]:
    if depth > 6:
        return
    if entry.suffix.lower() == ".zip" and entry.is_file() and ".zip/" not in shown.lower():
        entry = _unpacked(entry, scratch)
    if entry.is_dir():
        for inner in _entries(entry):
            if not inner.is_symlink():
                yield from _code_files(inner, f"{shown}/{inner.name}", scratch, depth + 1)
    elif _CODE.search(entry.name) and entry.is_file():
        yield entry, shown


def _unpacked(archive: Path, scratch: Path) -> Path:
    target = Path(tempfile.mkdtemp(dir=scratch))
    try:
        with zipfile.ZipFile(archive) as opened:
            members = opened.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED or len(members) > 50_000:
                raise TooLarge(f"{archive.name} is too large to unpack; unzip it yourself")
            opened.extractall(target)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise BadInput(f"cannot unpack {archive.name} ({error}); unzip it yourself") from None
    return target


def _answers(file: Path) -> int:
    try:
        text = "\n".join(cell.text for cell in read_cells(file))
    except BadInput:
        return 0
    return len({match[1] for match in _ANSWER.finditer(text) if not _BLANK.search(match[0])})


def _promise(file: Path) -> tuple[object, ...]:
    """The assignment's own file before any other, then the fullest, then the latest attempt."""
    answers, name = _answers(file), file.name.lower()
    is_named = answers > 0 and ("homework" in name or "tictactoe" in name)
    attempt = re.findall(r"_attempt_([\d-]+)|[-(](\d)\)?\.\w+$", name)
    return is_named, answers, attempt, file.stat().st_mtime, name

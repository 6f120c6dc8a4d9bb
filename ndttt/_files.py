"""Reading files as people save them, and writing files whole or not at all."""

import math
import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ndttt._errors import BadInput, TooLarge

PathLike = str | os.PathLike[str]

# Latin-1 can read any bytes at all, so there is always an answer.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_CHUNK = 2**20  # bytes


def course_root() -> Path:
    """The folder that holds `notebooks` and `data`: inside an installed package, or a clone."""
    package = Path(__file__).resolve().parent
    return package / "_course" if (package / "_course").is_dir() else package.parent


def data_path(name: str) -> Path:
    """Where one of the course's data files is, however ndttt was installed."""
    return course_root() / "data" / name


def read_bytes(path: PathLike, *, limit: int) -> bytes:
    """A file's content (`-` is standard input), refused if it is longer than `limit` bytes."""
    content = bytearray()
    try:
        source = (
            nullcontext(sys.stdin.buffer) if path == "-" else Path(path).expanduser().open("rb")
        )
        with source as file:
            while len(content) <= limit and (chunk := file.read(_CHUNK)):
                content += chunk
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(f"cannot read {path}: {_cause(error)}; check the file's name") from None
    if len(content) > limit:
        raise TooLarge(f"{path} is over the limit of {limit:,} bytes; give a smaller file")
    return bytes(content)


def decode(content: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, as `plain_text` leaves it."""
    return plain_text(content.decode(encoding_of(content)))


def encoding_of(content: bytes) -> str:
    """The name of the encoding that `decode` reads these bytes in."""
    from charset_normalizer import from_bytes

    # With no threshold, code and tables are not rejected for looking unlike prose. A file that
    # was saved again may name its old encoding, so what it says about itself is not trusted.
    readings = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return readings[0].encoding


def plain_text(text: str) -> str:
    """Text with `\\n` line ends and no byte-order mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike, *, limit: int) -> str:
    """A text file's content, however it was encoded."""
    return decode(read_bytes(path, limit=limit))


def parse_json(text: str, what: str) -> Any:
    """The value in JSON text; `what` names the text in the error, as in "the saved game"."""
    import json

    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long or the brackets nest too deeply"
    raise BadInput(f"{what} is not valid JSON ({cause}); use a whole, unedited copy")


@contextmanager
def reading_workbook(what: str) -> Iterator[None]:
    """Turn openpyxl's many errors for a damaged file into a message; `what` names the file."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            yield
    except BadInput:
        raise
    except Exception:
        raise BadInput(
            f"{what} is not an xlsx workbook, or is damaged; save it again as xlsx or CSV"
        ) from None


def beside(path: Path, ending: str) -> Path:
    """`marks_files.csv` for `marks.csv`."""
    return path.with_name(path.stem + ending)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn a failure to write, such as a full disk, into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {path}: {_cause(error)}; choose another place") from None


def write_whole(path: PathLike, content: str | bytes) -> Path:
    """Write a file in one step, so that an interruption leaves the old one as it was."""
    write_together({path: content})
    return Path(path).expanduser()


def write_together(contents: Mapping[Any, str | bytes]) -> None:
    """Write each path's content. If one file cannot be written, all stay as they were."""
    with ExitStack() as tidy, ExitStack() as undo:
        drafts = {}
        for path, content in contents.items():
            data = content.encode("utf-8") if isinstance(content, str) else content
            with writing(path):
                target = Path(path).expanduser()
                if target.exists() and not target.is_file():  # a pipe cannot be replaced
                    target.write_bytes(data)
                else:
                    drafts[path] = _draft(target.resolve(), data, "part", tidy), target.resolve()
        for path, (draft, target) in drafts.items():
            with writing(path):
                is_undone = len(drafts) > 1 and target.exists()
                old = _draft(target, target.read_bytes(), "old", tidy) if is_undone else None
                draft.replace(target)
            if len(drafts) > 1:
                undo.callback(partial(old.replace, target) if old else target.unlink)
        undo.pop_all()


def _draft(target: Path, data: bytes, suffix: str, tidy: ExitStack) -> Path:
    """A hidden file that is ready to take the target's place."""
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.{suffix}")
    draft.touch(0o600 if target.exists() else 0o666)
    tidy.callback(draft.unlink, missing_ok=True)
    draft.write_bytes(data)
    if target.exists():
        _copy_permissions(target, draft)
    return draft


def _copy_permissions(old: Path, new: Path) -> None:
    import shutil

    if sys.platform != "win32":
        for owner in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(new, *owner)
    with suppress(OSError):  # some drives, such as USB sticks, have no permissions
        shutil.copystat(old, new)  # on Linux, this copies an access control list too
    new.touch()


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()

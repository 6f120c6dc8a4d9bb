"""What commands share: standard streams that may be closed or broken, and ranges such as 3..6."""

import contextlib
import io
import os
import re
import sys

from ndttt._errors import BadInput, TooLarge
from ndttt._formatting import quoted

_RANGE = re.compile(r"\s*([0-9]{1,19})\s*(?:(?:\.{2,3}|[-–:…])\s*([0-9]{1,19})\s*)?")


def prepare_streams() -> None:
    """Make a closed stream an empty one, and keep the locale from making output fail."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def show(result: object) -> None:
    """Print a result. If its reader has gone, the command still finishes, with its own status."""
    try:
        print(result, flush=True)
    except BrokenPipeError:
        drop_output()


def drop_output() -> None:
    """Keep Python's last flush of a broken stdout from printing a traceback."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def parse_numbers(text: str, option: str, *, most: int) -> list[int]:
    """At most `most` numbers, from `4`, `3..6` or `3,5,8`. `option` names them in the error."""
    numbers: list[int] = []
    for part in text.split(","):
        found = _RANGE.fullmatch(part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise BadInput(
                f"{option} cannot be {quoted(text)}; write a whole number, a rising range such as "
                "3..6, or a list such as 3,5,8"
            )
        first, last = int(found[1]), int(found[2] or found[1])
        if len(numbers) + last - first >= most:
            raise TooLarge(f"{option} is over the limit of {most:,} values; give a shorter range")
        numbers += range(first, last + 1)
    return numbers

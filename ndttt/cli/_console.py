"""What commands share: standard streams that may be closed, signals, and ranges such as 3..6."""

import contextlib
import errno
import io
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TextIO

from ndttt._errors import BadInput, TooLarge
from ndttt._formatting import quoted

_RANGE = re.compile(r"\s*([0-9]{1,19})\s*(?:(?:\.{2,3}|[-–:…])\s*([0-9]{1,19})\s*)?")


class _Output:
    """Stands in for stdout or stderr, so that a closed pipe is the same error on every system.

    Windows reports a closed pipe as EINVAL, as it does a bad file name. Only here, at the write,
    can the two be told apart.
    """

    def __init__(self, stream: TextIO, *, ignore_errors: bool) -> None:
        self._stream, self._ignore_errors = stream, ignore_errors

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *args: str) -> None:
        try:
            action(*args)
        except OSError as error:
            # Discard all further output, or Python's last flush would fail and print a traceback.
            with contextlib.suppress(OSError), io.FileIO(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._ignore_errors:
                return
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


@contextlib.contextmanager
def prepared_streams() -> Iterator[None]:
    """Make a closed stream an empty one, and keep the locale from making output fail.

    If stdout's reader has gone, writing raises BrokenPipeError. A broken stderr stops nothing.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with (
        contextlib.redirect_stdout(_Output(sys.stdout, ignore_errors=False)),
        contextlib.redirect_stderr(_Output(sys.stderr, ignore_errors=True)),
    ):
        try:
            yield
        finally:
            sys.stderr.flush()
            with contextlib.suppress(OSError):
                sys.stdout.flush()


@contextlib.contextmanager
def stopping_tidily() -> Iterator[None]:
    """Treat SIGTERM and a closed terminal as Ctrl-C, unless they are ignored, as under `nohup`."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with contextlib.ExitStack() as restore:
        for number in numbers:
            if is_main and signal.getsignal(number) == signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.SIG_DFL)
                signal.signal(number, signal.default_int_handler)
        yield


def show(result: object) -> None:
    """Print a result. If its reader has gone, the command still finishes, with its own status."""
    with contextlib.suppress(BrokenPipeError):
        print(result, flush=True)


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

"""Stopping a user's function that will not return, with no signals, so that Windows can too."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

_TICK = 0.05  # seconds
_WAITING = 15  # a call that uses no CPU is stopped after this many times its allowance


def raise_in_thread(ident: int | None, error: type[BaseException]) -> None:
    """Raise an exception in a thread, at its next line of Python. A call inside C runs on."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident or 0), ctypes.py_object(error))


class Stopped(BaseException):
    """Raised inside a call that has outrun its allowance."""


class Outcome(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class Guard:
    """Stops an endless call from a second thread, which works in a notebook and on Windows."""

    def __init__(self) -> None:
        self._caller = threading.get_ident()
        self._job: list[float] | None = None
        self._fired = False
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def __enter__(self) -> "Guard":
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    def call(self, function: Callable[[], Any], seconds: float) -> Outcome:
        """The function's value or its error, after at most so many seconds of CPU."""
        self._fired = False
        outcome = Outcome(error=Stopped())
        with contextlib.suppress(Stopped):  # one may still be on its way when the call ends
            try:
                self._job = [seconds]
                outcome = Outcome(function())
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                outcome = Outcome(error=error)
            finally:
                self._job = None
                self._let_it_land()
        return Outcome(error=Stopped()) if self._fired and not outcome.error else outcome

    def _let_it_land(self) -> None:
        if self._fired:
            with self._lock:
                for _ in range(2):  # a loop is where Python delivers it
                    pass

    def _watch(self) -> None:
        watched, cpu, wall = None, 0.0, 0.0
        # Fire again and again, as a bare `except:` may swallow it.
        while not self._closed.wait(_TICK / 50 if self._fired else _TICK):
            job = self._job
            if job is None or job is not watched:
                watched, cpu, wall = job, time.process_time(), time.monotonic()
            elif max(time.process_time() - cpu, (time.monotonic() - wall) / _WAITING) > job[0]:
                with self._lock:
                    self._fired = True
                    if self._job is job:
                        raise_in_thread(self._caller, Stopped)
                    else:
                        self._fired = False

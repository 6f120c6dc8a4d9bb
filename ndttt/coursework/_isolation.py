"""Checking a file in a process of its own, with limits on its time and memory.

This contains accidents. It is not a security sandbox: the code runs with the user's own rights.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ndttt._errors import BadInput
from ndttt._formatting import quoted
from ndttt._processes import running, usage
from ndttt.coursework._assignment import CS50, INTERFACES, PLAIN, interface
from ndttt.coursework._introspection import find_helpers, found_in
from ndttt.coursework._judging import Judge
from ndttt.coursework._loading import LOADING_SECONDS, SourceCell, load
from ndttt.coursework._report import Failure, FunctionResult, Report, result_from

MEGABYTES = 1024

_GRACE = 20.0  # seconds past a function's share, in which to explain a failure
_SILENCE = 6.0  # CPU seconds with no pulse
_WAITING = 5  # wall time may be this many times the CPU limit, as on a busy machine
_START = (
    "import json, sys; job = json.loads(sys.argv.pop()); sys.path.append(job['package']); "
    "from ndttt.coursework._isolation import run_worker; run_worker(job)"
)

_CELLS, _MESSAGES = "cells.json", "news.jsonl"


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int = MEGABYTES
    by_cpu: bool = False  # so that a mark does not depend on what else the machine is doing

    def __post_init__(self) -> None:
        if not isinstance(self.seconds, int | float) or not 1 <= self.seconds <= 86_400:
            raise BadInput(f"give a time of 1 to 86,400 seconds, not {quoted(self.seconds)}")
        if not isinstance(self.megabytes, int) or self.megabytes < 100:
            raise BadInput(f"give a memory of 100 MB or more, not {quoted(self.megabytes)}")


@dataclass
class _Progress:
    """What the workers have said so far about one file."""

    file: dict[str, Any] = field(default_factory=dict)
    results: dict[str, FunctionResult] = field(default_factory=dict)
    fatal: list[str] = field(default_factory=list)
    trying: str = ""
    finished: bool = False


def judge_in_process(
    path: Path,
    cells: list[SourceCell],
    limits: Limits,
    helpers: Mapping[str, Path],
    stop: threading.Event,
) -> Report:
    """If a function ends its process, a new one carries on with the next function."""
    news = _Progress()
    while not news.finished and not stop.is_set():
        with tempfile.TemporaryDirectory(prefix="ndttt-", ignore_cleanup_errors=True) as scratch:
            (home := Path(scratch, "home")).mkdir()
            for name, helper in helpers.items():
                shutil.copyfile(helper, home / name)
            Path(scratch, _CELLS).write_text(json.dumps(cells), encoding="utf-8")
            failure = _attempt(path, home, limits, news, stop)
        if failure and not news.trying:
            note = f"While the file was loading, it {failure.actual}."
            return Report(tuple(news.results.values()), notes=(note,), broken=True)
        if failure:
            news.results[news.trying] = FunctionResult(news.trying, "failed", failure=failure)
            news.fatal.append(news.trying)
            news.trying = ""
    return _report(news)


def _report(news: _Progress) -> Report:
    interface, notes = news.file.get("interface", "plain"), news.file.get("notes", [])
    results = [news.results[t.name] for t in INTERFACES[interface] if t.name in news.results]
    if not results:
        notes.append(f"The file defines none of {', '.join(task.name for task in PLAIN)}.")
    return Report(tuple(results), interface, tuple(notes), news.file.get("broken", False))


def _attempt(
    path: Path, home: Path, limits: Limits, news: _Progress, stop: threading.Event
) -> Failure | None:
    job = {
        "package": str(Path(__file__).parents[2]),
        "path": str(path),
        "scratch": str(home.parent),
        "seconds": limits.seconds / (2 if news.fatal else 1),
        "by_cpu": limits.by_cpu,
        "done": list(news.results),
        "faulty": [name for name, result in news.results.items() if result.status != "passed"],
        "fatal": news.fatal,
    }
    (log := home.parent / _MESSAGES).touch()
    with (
        log.open("rb") as reader,
        running(
            [sys.executable, "-P", "-c", _START, json.dumps(job)],
            cwd=home,
            env=os.environ | {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OMP_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process,
    ):
        share, began, since, heard, unread = LOADING_SECONDS, time.monotonic(), 0.0, 0.0, b""
        while not news.finished and not stop.wait(0.05):
            (cpu, memory), status = usage(process), process.poll()
            *lines, unread = (unread + reader.read()).split(b"\n")
            for line in lines:
                heard = cpu
                if granted := _hear(json.loads(line), news):
                    share, began, since = granted, time.monotonic(), cpu
            spent = max(cpu - since, (time.monotonic() - began) / _WAITING)
            if news.finished:
                break
            if status is not None:
                return Failure("crash", actual=f"ended Python, with status {status}")
            if memory > limits.megabytes * 2**20:
                return Failure("out-of-memory", actual=f"used more than {limits.megabytes:,} MB")
            if spent > share + _GRACE or cpu - heard > _SILENCE:
                return Failure("endless-loop", actual="was stopped, still running")
    return None


def _hear(item: dict[str, Any], news: _Progress) -> float:
    """Take in one piece of news; if it begins a trial, the seconds granted to that."""
    if "interface" in item:
        news.file = item
    if "result" in item:
        news.results[item["result"]["name"]] = result_from(item["result"])
    news.trying = item.get("trying", news.trying)
    news.finished |= "finished" in item
    return float(item.get("seconds", 0))


def run_worker(job: dict[str, Any]) -> None:
    """Check one file, in the new process. Its news goes to a file, a JSON object on each line."""
    path, news = Path(job["path"]), Path(job["scratch"], _MESSAGES)
    lock = threading.Lock()

    def tell(**fields: Any) -> None:
        with lock, news.open("a", encoding="utf-8") as file:
            file.write(json.dumps(fields) + "\n")

    def pulse() -> None:  # it stops while one operation, such as 9**9**9, holds the interpreter
        while not threading.Event().wait(1):
            tell()

    threading.Thread(target=pulse, daemon=True).start()
    sys.dont_write_bytecode = True
    sys.path += [str(Path.cwd()), str(path.parent)]
    cells = json.loads(news.with_name(_CELLS).read_bytes())
    loaded = load(path, [SourceCell(*cell) for cell in cells])
    functions = found_in(loaded.space)
    broken = {b.defines: b for b in loaded.unparsed if b.defines not in functions}
    tasks = interface([*functions, *broken])
    lost = [task.name for task in tasks if task.name in broken]
    others = [b for b in loaded.unparsed if b.defines not in lost]
    tell(
        interface="cs50" if tasks is CS50 else "plain",
        notes=[*(f"{b.error}, at {b.where}" for b in others[:5]), *loaded.notes],
        broken=any(not block.where.startswith("cell ") for block in others),
    )
    for task in tasks:
        if block := broken.get(task.name):
            failure = Failure("not-loaded", actual=block.error, where=block.where)
            tell(result=asdict(FunctionResult(task.name, "failed", failure=failure)))
            loaded.space[task.name] = functions[task.name] = _placeholder()
    judge = Judge(
        functions,
        tasks,
        find_helpers(functions, tasks),
        job["seconds"],
        time.process_time if job["by_cpu"] else time.monotonic,
        lambda name, seconds: tell(trying=name, seconds=seconds),
        faulty={*job["faulty"], *lost},
        fatal={*job["fatal"], *lost},
    )
    for result in judge.results([n for n in functions if n not in (*job["done"], *lost)]):
        tell(result=asdict(result))
    tell(finished=True)


def _placeholder() -> Any:
    """Holds a lost function's name, so that a correct one can take its place."""
    return lambda *arguments: None

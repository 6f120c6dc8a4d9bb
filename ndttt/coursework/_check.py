"""`check` and `as_player`: what a student calls in a notebook.

A check takes four steps. A file is read and run (`_loading`), the functions are matched with the
assignment (`_introspection`), each is tried on every position (`_judging`), and what was found is
reported (`_report`). A file is run and judged in a process of its own (`_isolation`).
"""

import os
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ndttt._errors import BadInput
from ndttt._files import PathLike
from ndttt._formatting import quoted
from ndttt.coursework import _boards as truth
from ndttt.coursework._assignment import CS50, Case, describe
from ndttt.coursework._calling import StudentFunction
from ndttt.coursework._introspection import (
    Function,
    describe_error,
    is_unanswered,
    moving_task,
    understand,
    where,
)
from ndttt.coursework._isolation import Limits, judge_in_process
from ndttt.coursework._judging import CHECK_SECONDS, judge_code
from ndttt.coursework._loading import read_cells
from ndttt.coursework._report import Report
from ndttt.rules import Cell, Position


def check(*work: Any, seconds: float = CHECK_SECONDS, **named: Function) -> Report:
    """Try a student's functions on every 3x3 position, and explain the smallest failure.

    `check(successors, minimax)` knows each function by its name, and `check(minimax=mine)` names
    it. `check()` takes all that the notebook defines; a module or a file's path will also do.
    After `seconds`, larger positions are left out and the report says how many.
    """
    limits = Limits(seconds)
    if len(work) == 1 and not named and isinstance(work[0], str | os.PathLike):
        return check_file(work[0], limits)
    if not work and not named:
        caller = sys._getframe(1)
        work = ({**caller.f_globals, **caller.f_locals},)
    code = understand(work, named)
    results = judge_code(code, seconds)
    return Report(results, "cs50" if code.tasks is CS50 else "plain")


def check_file(
    path: PathLike,
    limits: Limits,
    *,
    helpers: Mapping[str, Path] | None = None,
    cancelled: threading.Event | None = None,
) -> Report:
    """`helpers` are files that the code may import, by the names that it knows them by."""
    if str(path) == "-":
        raise BadInput("check reads a file, not standard input; give the file's name")
    cells, whole_path = read_cells(path), Path(path).expanduser().absolute()
    return judge_in_process(
        whole_path, cells, limits, helpers or {}, cancelled or threading.Event()
    )


def as_player(best_move: Function, *, name: str = "your code") -> Callable[[Position], Cell]:
    """A 3x3 player for a `Board`, made from a student's `best_move` or CS50 `minimax`.

    If the function fails, loops or picks a taken cell, the player raises `BadInput` to say so.
    """
    if not callable(best_move):
        raise BadInput(f"as_player needs a function, such as best_move, not {quoted(best_move)}")
    task = moving_task(best_move)

    def player(position: Position) -> Cell:
        if position.game != truth.GAME or position.is_over:
            raise BadInput(f"{name} plays only unfinished 3x3 games; start a new one on 3^2")
        if is_unanswered(best_move):
            raise BadInput(f"{task.name} is not answered yet; write it, then run this cell again")
        case = Case(position.to_grid().replace("/", ""))
        student = StudentFunction(task, best_move)
        student.pace = 1e-5  # nothing has been measured, so allow for slow code
        reply = student.ask(case)
        index = task.index(reply.value)
        if index in truth.moves(case.board):
            return truth.GAME.cell(index + 1)
        if reply.error:
            what = f"{describe_error(reply.error)} ({where(reply.error) or 'no line to show'})"
        else:
            what = f"returned {describe(reply.value)}, which is not a free cell"
        raise BadInput(f"{task.describe_call(case)} {what}; run check({task.name}) to see why")

    player.__name__ = name
    return player

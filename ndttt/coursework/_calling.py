"""Calling a student's function: asking it a question, and watching how it finds the answer.

While it runs, it cannot print, sleep or wait for the keyboard.
"""

import builtins
import contextlib
import io
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import wraps
from types import CodeType, FrameType
from typing import Any, NamedTuple, NoReturn

from ndttt._guard import Stopped, cpu_limit, guarded
from ndttt.coursework import _boards as truth
from ndttt.coursework._assignment import Case, Task, is_number
from ndttt.coursework._boards import as_board
from ndttt.coursework._introspection import (
    AskedForInput,
    Function,
    is_own,
    namespaces,
    own_functions,
    reachable,
    recursive_functions,
)

_PATIENCE = 2.0  # CPU seconds for any call, however small
_PER_NODE = 25e-6  # and at least this much for each node of its game tree
_SURVEY_SECONDS = 3.0

_MOST_VISITS = 300_000
_NOT_BOUNDS = ("depth", "ply", "level", "sign", "col", "side", "player", "turn")

_DEPTH = 400  # frames: a game has nine moves


class Reply(NamedTuple):
    case: Case
    right: bool
    value: Any = None
    error: BaseException | None = None
    left: Any = None  # the board that was passed in, if the call changed it

    @property
    def never_ends(self) -> bool:
        return isinstance(self.error, Stopped | RecursionError | MemoryError)


@dataclass(eq=False)
class Call:
    """A call of any function; `board` is None if no argument looks like one."""

    code: CodeType
    board: str | None
    numbers: dict[str, float]
    caller: "Call | None"
    returned: Any = None
    descended: bool = False  # whether it made a recursive call

    @property
    def bounds(self) -> list[float]:
        """The arguments that may be alpha and beta."""
        return [v for name, v in self.numbers.items() if not any(w in name for w in _NOT_BOUNDS)]

    @property
    def returned_numbers(self) -> list[float]:
        """A search's answer may come with a move."""
        parts = self.returned if isinstance(self.returned, tuple | list) else [self.returned]
        return [part for part in parts if is_number(part)]


class Recording:
    """Every call made while a function runs."""

    def __init__(self) -> None:
        self.visits: list[Call] = []
        self._stack: list[Call] = []
        self._recursive: set[CodeType] = set()

    def run(self, function: Callable[[], Any]) -> None:
        before = sys.getprofile()
        sys.setprofile(self._see)
        try:
            function()
        finally:
            sys.setprofile(before)

    @property
    def nodes(self) -> list[Call]:
        """The calls of the student's own recursive functions, so not of `copy.deepcopy`."""
        return [visit for visit in self.visits if visit.code in self._recursive]

    def families(self) -> dict[Call | None, list[Call]]:
        """The nodes directly below each node, in order. Those below None began a search."""
        below: dict[Call | None, list[Call]] = {}
        for visit in self.nodes:
            parent = visit.caller
            while parent and parent.code not in self._recursive:
                parent = parent.caller
            below.setdefault(parent, []).append(visit)
        return below

    def _see(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event not in ("call", "return") or code.co_name.endswith(("comp>", "expr>")):
            return
        if event == "return":
            if self._stack:
                self._stack.pop().returned = result
            return
        given = {
            name: frame.f_locals[name]
            for name in code.co_varnames[: code.co_argcount]
            if name in frame.f_locals
        }
        board = next(filter(None, map(as_board, given.values())), None)
        numbers = {name: v for name, v in given.items() if is_number(v)}
        visit = Call(code, board, numbers, self._stack[-1] if self._stack else None)
        may_search = code.co_name != "<lambda>" and is_own(code.co_filename)
        if may_search and any(code is outer.code for outer in self._stack):
            self._recursive.add(code)
            for outer in self._stack:
                outer.descended = True
        self._stack.append(visit)
        if len(self.visits) < _MOST_VISITS:
            self.visits.append(visit)


class StudentFunction:
    """A student's function in the role that a task gives it."""

    def __init__(self, task: Task, function: Function) -> None:
        self.task, self.function = task, function
        self.caches = Caches()
        self.pace = 0.0  # seconds for each node of the game tree, as last measured

    def nodes(self, case: Case) -> int:
        return truth.tree_size(case.board) if self.task.searches else 1

    def ask(self, case: Case, *, at_most: float = 600) -> Reply:
        task, arguments = self.task, self.task.arguments(case)

        def judged() -> tuple[bool, Any]:  # even comparing an answer may run the student's code
            value = task.settle(self.function(*arguments))
            return task.accepts(case, value), value

        outcome = guarded(judged, cpu_limit(min(at_most, self._allowance(case))))
        right, value = outcome.value or (False, None)
        if task.cs50 and arguments and truth.as_board(arguments[0]) != case.board:
            return Reply(case, False, value, outcome.error, arguments[0])
        return Reply(case, right, value, outcome.error)

    def _allowance(self, case: Case) -> float:
        return _PATIENCE + self.nodes(case) * max(_PER_NODE, 10 * self.pace)

    def is_right_afresh(self, case: Case) -> bool:
        """Whether it has caches, and answers rightly when they are empty."""
        self.caches.clear()
        return bool(self.caches) and self.ask(case).right

    def record(self, case: Case) -> Recording:
        """The calls that one question leads to, starting with empty caches."""
        recording, arguments = Recording(), self.task.arguments(case)
        self.caches.clear()
        limit = cpu_limit(3 * self._allowance(case))
        guarded(lambda: recording.run(lambda: self.function(*arguments)), limit)
        return recording

    def replies(
        self, cases: Iterable[Case], before: Callable[[], None] = lambda: None
    ) -> Iterable[Reply]:
        """Replies to as many of these as a few seconds allow."""
        deadline = time.process_time() + _SURVEY_SECONDS
        for case in cases:
            if time.process_time() + self.pace * self.nodes(case) > deadline:
                return
            before()
            reply = self.ask(case)
            yield reply
            if reply.never_ends:
                return


class Caches:
    """The tables in which a function remembers its work from one call to the next."""

    def __init__(self) -> None:
        self._clears: list[Callable[[], None]] = []

    def __bool__(self) -> bool:
        return bool(self._clears)

    def clear(self) -> None:
        for clear in self._clears:
            clear()

    @contextlib.contextmanager
    def borrowed(self, function: Function, works: Callable[[], bool]) -> Iterator[None]:
        """Find and empty them, and afterwards put back what they held.

        A dictionary is a cache if the function works without its content, and refills it.
        """
        things = reachable(function)
        self._clears = [
            t.cache_clear for t in things if hasattr(type(t), "cache_clear") and own_functions(t)
        ]
        saved = [(thing, dict(thing)) for thing in things if isinstance(thing, dict)]
        try:
            if saved and works():
                self._clears += [table.clear for table in self._refilled(saved, works)]
            self.clear()
            yield
        finally:
            for table, content in saved:
                _refill(table, content)

    def _refilled(
        self, saved: list[tuple[dict[Any, Any], dict[Any, Any]]], works: Callable[[], bool]
    ) -> list[dict[Any, Any]]:
        found: list[dict[Any, Any]] = []
        for _ in range(2):  # an outer cache hides an inner one until it is found
            for table, content in saved:
                self.clear()
                for emptied in [*found, table]:
                    emptied.clear()
                if any(table is known for known in found):
                    continue
                if works() and table:
                    found.append(table)
                else:
                    _refill(table, content)
        return found


def _refill(table: dict[Any, Any], content: dict[Any, Any]) -> None:
    table.clear()
    for key, item in content.items():
        table[key] = item


def stored_item_count(function: Function) -> int:
    """How much the containers that a function can reach hold now."""
    return sum(len(thing) for thing in reachable(function) if isinstance(thing, list | set | dict))


@contextlib.contextmanager
def remembering(function: Function) -> Iterator[None]:
    """Answer a repeated recursive call with what the same code returned before.

    For code that keeps no state this changes no answer, and 2 million nodes become 20 thousand.
    """
    swaps = {id(helper): _memoised(helper) for helper in recursive_functions(function)}
    with swapped(namespaces(function), swaps):
        yield


def _memoised(function: Function) -> Function:
    answers: dict[Any, Any] = {}

    @wraps(function)
    def remembered(*args: Any, **named: Any) -> Any:
        try:
            key = _frozen((args, tuple(named.items())) if named else args)
        except TypeError:
            return function(*args, **named)
        if key in answers:
            return answers[key]
        answer = function(*args, **named)
        with contextlib.suppress(TypeError):
            if _frozen(answer) == answer:  # nothing in it can be changed later
                answers[key] = answer
        return answer

    remembered.__dict__ = function.__dict__
    return remembered


def _frozen(thing: Any) -> Any:
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if isinstance(thing, list | tuple):
        return tuple([_frozen(part) for part in thing])
    raise TypeError


@contextlib.contextmanager
def swapped(spaces: Iterable[dict[str, Any]], swaps: Mapping[int, Any]) -> Iterator[None]:
    """For a while, rebind every name whose object's `id` is in `swaps`."""
    before = [
        (space, name, thing)
        for space in spaces
        for name, thing in list(space.items())
        if id(thing) in swaps
    ]
    try:
        for space, name, thing in before:
            space[name] = swaps[id(thing)]
        yield
    finally:
        for space, name, thing in before:
            space[name] = thing


@contextlib.contextmanager
def undisturbed(spaces: Iterable[dict[str, Any]]) -> Iterator[None]:
    """Code in these namespaces prints nothing, waits for nothing and cannot recurse far."""
    caller, sleep = threading.get_ident(), time.sleep

    def skip_sleep(seconds: float) -> None:
        if threading.get_ident() != caller:
            sleep(seconds)

    spaces = [vars(builtins), vars(time), *spaces]
    swaps: dict[int, Any] = {id(sleep): skip_sleep, id(breakpoint): _ignore}
    swaps[id(input)] = _refuse_input
    for space in spaces:  # a notebook's kernel puts its own versions among the user's names
        for name, stand_in in _KERNEL_NAMES.items():
            if str(getattr(space.get(name), "__module__", "")).startswith(("IPython", "ipykernel")):
                swaps[id(space[name])] = stand_in
    limit, streams = sys.getrecursionlimit(), (sys.stdin, sys.stdout, sys.stderr)
    try:
        sys.stdin = sys.stdout = sys.stderr = _Void()
        sys.setrecursionlimit(_stack_depth() + _DEPTH)
        with swapped(spaces, swaps):
            yield
    finally:
        sys.setrecursionlimit(limit)
        sys.stdin, sys.stdout, sys.stderr = streams


class _Void(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)

    def read(self, *_: Any) -> NoReturn:
        raise AskedForInput

    def readline(self, *_: Any) -> NoReturn:
        raise AskedForInput

    def close(self) -> None:
        """Stay open: `exit()` closes standard input."""

    def reconfigure(self, **_: Any) -> None:
        """Accept a change of encoding, as the real streams do."""


def _refuse_input(*_: Any) -> NoReturn:
    raise AskedForInput


def _ignore(*_: Any, **__: Any) -> None:
    return None


_KERNEL_NAMES = {"input": _refuse_input, "display": _ignore, "exit": sys.exit, "quit": sys.exit}


def _stack_depth() -> int:
    import traceback

    return sum(1 for _ in traceback.walk_stack(None))

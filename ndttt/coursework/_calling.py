"""Calling a student's function: asking it questions, and watching how it finds the answers."""

import contextlib
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial, wraps
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ndttt._guard import Stopped, cpu_limit, guarded, stop_now
from ndttt.coursework import _boards as truth
from ndttt.coursework._assignment import NARROW, Case, Task, is_number
from ndttt.coursework._harmless import Inert, Waited, swapped
from ndttt.coursework._introspection import (
    PACKAGE,
    Function,
    has_own_class,
    is_own,
    is_self_contained,
    namespaces,
    own_functions,
    reachable,
    recursive_functions,
)
from ndttt.coursework._memory import UNSET, Memory, pure_functions, searches_with_state
from ndttt.rules import Position

REQUIRED = 4  # free cells; a slow solution must get this far to pass

_SMALL = 3  # free cells; up to here, every recursive call is really made
_PATIENCE = 2.0  # CPU seconds for any call, however small
_PER_NODE = 25e-6  # and at least this much for each node of its game tree
_SURVEY_SECONDS = 3.0
_BATCH_SECONDS = 0.5
_SIMPLE = {type(None), str, int, float, bool, Inert, Position}
_OUR_SEARCHES = tuple(
    str(Path(PACKAGE, part)) for part in ("search", "solving", "players", "counting/_census")
)


def is_our_search(code: CodeType) -> bool:
    return code.co_filename.startswith(_OUR_SEARCHES)


class Reply(NamedTuple):
    case: Case
    right: bool
    value: Any = None
    error: BaseException | None = None
    left: Any = None  # the board that was passed in, if the call changed it
    when: str = ""  # what came before the call, if that may matter

    @property
    def timed_out(self) -> bool:
        return isinstance(self.error, Stopped) and not isinstance(self.error, Waited)

    @property
    def never_ends(self) -> bool:
        return self.timed_out or isinstance(self.error, RecursionError | MemoryError)


@dataclass(eq=False)
class Call:
    """A call of any function, with the board that it began and ended with, if it has one."""

    code: CodeType
    board: Any
    caller: "Call | None"
    board_after: Any = None


def _board_among(_: CodeType, arguments: list[Any]) -> str | None:
    return next(filter(None, map(truth.as_board, arguments)), None)


class Recording:
    """Every call made while a function runs, up to `most` of them.

    With `notes_kinds`, it also notes the types of the first calls' variables, in `kinds`.
    """

    def __init__(
        self,
        most: int = 300_000,
        find_board: Callable[[CodeType, list[Any]], Any] = _board_among,
        *,
        notes_kinds: bool = False,
    ) -> None:
        self.visits: list[Call] = []
        self.notes_kinds = notes_kinds
        self.kinds: dict[tuple[str, str], set[type]] = defaultdict(set)
        self.most, self._find_board = most, find_board
        self._stack: list[tuple[Call, list[Any]]] = []
        self._recursive: set[CodeType] = set()

    def run(self, function: Callable[[], Any]) -> Any:
        before = sys.getprofile()
        sys.setprofile(self._see)
        try:
            return function()
        finally:
            sys.setprofile(before)

    @property
    def nodes(self) -> list[Call]:
        """The calls of the student's own recursive functions, so not of `copy.deepcopy`."""
        return [visit for visit in self.visits if visit.code in self._recursive]

    def roots(self) -> list[Call]:
        """The nodes that began a search."""

        def is_inside_a_node(visit: Call | None) -> bool:
            return bool(visit and (visit.code in self._recursive or is_inside_a_node(visit.caller)))

        return [node for node in self.nodes if not is_inside_a_node(node.caller)]

    def _see(self, frame: FrameType, event: str, _: Any) -> None:
        if event.startswith("c_") or (code := frame.f_code).co_name.endswith(("comp>", "expr>")):
            return
        if event == "return":
            if self._stack:
                visit, arguments = self._stack.pop()
                if self.notes_kinds and len(self.visits) < 2_000 and is_own(code.co_filename):
                    for name, value in frame.f_locals.items():
                        self.kinds[code.co_name, name].add(int if is_number(value) else type(value))
                if visit.code in self._recursive:
                    visit.board_after = self._find_board(code, arguments)
            return
        if len(self.visits) >= self.most:
            stop_now()
        is_students = is_own(code.co_filename)
        given = frame.f_locals if is_students else {}
        arguments = [given[name] for name in code.co_varnames[: code.co_argcount] if name in given]
        board = self._find_board(code, arguments) if is_students else None
        visit = Call(code, board, self._stack[-1][0] if self._stack else None)
        may_search = is_students and code.co_name != "<lambda>"
        if may_search and any(code is outer.code for outer, _ in self._stack):
            self._recursive.add(code)
        self._stack.append((visit, arguments))
        self.visits.append(visit)


class StudentFunction:
    """A student's function in the role that a task gives it."""

    def __init__(self, task: Task, function: Function, *, is_seeded: bool = True) -> None:
        self.task, self.function = task, function
        self.is_seeded = is_seeded and task.searches and not is_self_contained(function)
        self.memory = Memory(function)
        self.answers: dict[Any, Any] = {}  # see `answers_of`
        self.pace = 0.0  # seconds for each node of the game tree, as last measured
        # A whole program notes whose turn is next, or that the game is over. That is undone.
        self.starts_afresh = not task.is_homework

    def nodes(self, case: Case) -> int:
        return truth.tree_size(case.board) if self.task.searches else 1

    def answers_of(self, helper: Function) -> dict[Any, Any]:
        """What a helper has returned so far, with its code and that of its own helpers as it is."""
        version = helper, frozenset((f, f.__code__) for f in own_functions(helper))
        return self.answers.setdefault(version, {}) if self.task.is_homework else {}

    def ask(self, case: Case, *, at_most: float = 600) -> Reply:
        task, arguments = self.task, self._prepare(case)

        def judged() -> tuple[bool, Any]:  # even comparing an answer may run the student's code
            value = task.settle(self.function(*arguments))
            return task.accepts(case, value), value

        outcome = guarded(judged, cpu_limit(min(at_most, self._allowance(case))))
        right, value = outcome.value or (False, None)
        left = task.changed_board(case, arguments, value)
        return Reply(case, right and left is None, value, outcome.error, left)

    def ask_first(self, case: Case, *, at_most: float = 600) -> Reply:
        """Ask as if it had never been called."""
        self.memory.reset()
        return self.ask(case, at_most=at_most)._replace(when="on its first call")

    def _prepare(self, case: Case) -> tuple[Any, ...]:
        if self.starts_afresh:
            self.memory.restore_all_but_tables()
        if self.is_seeded:  # so that ties which are broken at random give the same report
            random.seed(_seed(case.board))
        return self.task.arguments(case)

    def _allowance(self, case: Case) -> float:
        return _PATIENCE + self.nodes(case) * max(_PER_NODE, 10 * self.pace)

    def record(
        self, case: Case, most: int = 300_000, *, at_most: float = 600, kinds: bool = False
    ) -> Recording:
        """The calls that one question leads to, if it is the first."""
        self.memory.reset()
        recording, arguments = Recording(most, notes_kinds=kinds), self._prepare(case)
        limit = cpu_limit(min(at_most, 3 * self._allowance(case)))
        guarded(lambda: recording.run(lambda: self.task.settle(self.function(*arguments))), limit)
        return recording

    def replies(
        self, cases: Iterable[Case], *, each_first: bool = False, seconds: float = _SURVEY_SECONDS
    ) -> Iterator[Reply]:
        """Replies to as many of these as a few seconds allow."""
        deadline, ask = time.process_time() + seconds, self.ask_first if each_first else self.ask
        for case in cases:
            left = deadline - time.process_time()
            if left < self.pace * self.nodes(case):
                continue
            reply = ask(case, at_most=left + 0.1)
            if reply.timed_out and time.process_time() > deadline:
                return
            yield reply
            if reply.never_ends:
                return


@cache
def _seed(board: str) -> int:
    return int(board.translate(str.maketrans(".XO", "012")), 3)


class Sweep:
    """Every question of a task, smallest problem first, until one is answered wrongly.

    No new call is begun after `seconds`, or `grace` more for the boards that a pass requires.
    `right` holds the replies that `accepts` found right. A search's pure helpers are run only
    once for each board.
    """

    def __init__(
        self,
        student: StudentFunction,
        seconds: float,
        clock: Callable[[], float] = time.process_time,
        accepts: Callable[[Reply], bool] = attrgetter("right"),
        grace: float = 0.0,
    ) -> None:
        self.grace = grace
        self.student, self.clock, self.accepts = student, clock, accepts
        self.deadline, self.cases = clock() + seconds, student.task.cases()
        self.right: dict[str, Reply] = {}
        self._replies = partial(student.replies, seconds=min(_SURVEY_SECONDS, seconds / 6))
        student.memory.reset()
        pure = pure_functions(student.function) if student.task.is_homework else []
        self._is_pure, searches = student.function in pure, recursive_functions(student.function)
        helpers = [f for f in pure if f.__code__.co_argcount == 1 and f not in searches]
        helpers *= student.task.searches and not student.task.cs50
        tables = {id(helper): _tabulated(helper, student.answers_of(helper)) for helper in helpers}
        with swapped(namespaces(student.function), tables):
            self.wrong = wrong = self._first_wrong()
        if wrong and tables and not wrong.timed_out and accepts(student.ask(wrong.case)):
            student.memory.reset()  # only the student's code exactly as written can fail
            self.deadline = max(self.deadline, clock() + min(seconds, _SURVEY_SECONDS))
            self.right.clear()
            self.wrong = self._first_wrong()

    @property
    def is_too_slow(self) -> bool:
        return any(c.board.count(".") <= REQUIRED and c.board not in self.right for c in self.cases)

    @property
    def passed(self) -> bool:
        return not self.wrong and not self.is_too_slow

    def _first_wrong(self) -> Reply | None:
        student, memory = self.student, self.student.memory
        is_move = student.task.kind == "move"
        playing = [case for case in self.cases if not (is_move and truth.is_over(case.board))]
        small = [case for case in playing if case.board.count(".") <= _SMALL]
        if wrong := self._work_through(small):
            return wrong
        if student.starts_afresh:
            memory.restore_all_but_tables()
        has_changed = bool(memory.caches) or memory.has_changed()
        firsts = student.replies(small[::60] * has_changed, each_first=True)
        wrong = next((reply for reply in firsts if not self.accepts(reply)), None)
        wrong = wrong or self._search_larger(playing[len(small) :], has_changed)
        wrong = wrong or self._work_through(self.cases[len(playing) :])
        return wrong or next((reply for reply in self._further() if not self.accepts(reply)), None)

    def _search_larger(self, cases: list[Case], has_changed: bool) -> Reply | None:
        function = self.student.function
        if not self.student.task.searches:
            return self._work_through(cases)
        if not has_changed and not searches_with_state(function):
            with remembering(function, self.student.task.held_board, self.student.answers_of):
                wrong = self._work_through(cases)
            if not wrong or wrong.timed_out:
                return wrong
            if not self.accepts(wrong := self.student.ask(wrong.case)):
                return wrong  # only the student's code exactly as written can fail
            self.right = {b: reply for b, reply in self.right.items() if b.count(".") <= _SMALL}
        # In case time runs out, a board of every shape comes before its rotations and reflections.
        shapes = {truth.shape_of(case.board): case for case in cases if case.board != truth.EMPTY}
        chosen = set(shapes.values())
        first = [case for case in cases if case.board.count(".") <= REQUIRED or case in chosen]
        wrong = self._work_through(first)
        free = wrong.case.board.count(".") if wrong else 10
        rest = [c for c in cases if c.board not in self.right and c.board.count(".") < free]
        return self._work_through(rest) or wrong

    def _work_through(self, cases: list[Case]) -> Reply | None:
        student, cases = self.student, cases[self._batch(cases) :] if self._is_pure else cases
        for free, ply in groupby(cases, lambda case: case.board.count(".")):
            deadline, nodes = self.deadline + self.grace * (free <= REQUIRED), 0
            started = now = self.clock()
            for case in ply:
                left, size = deadline - now, student.nodes(case)
                is_required = student.task.kind == "move" and truth.is_over(case.board)
                if left < student.pace * size and not is_required:
                    return None
                reply, now = student.ask(case, at_most=max(left, 0) + 2), self.clock()
                if now > deadline and reply.timed_out and not is_required:
                    return None
                if not self.accepts(reply):
                    return reply
                self.right[case.board] = reply
                nodes += size
                if nodes > 500:
                    student.pace = (now - started) / nodes
        return None

    def _batch(self, cases: list[Case]) -> int:
        """How many it gets right in a row under one guard, which costs less than one for each."""
        student, task, started, done = self.student, self.student.task, self.clock(), []

        def ask_all() -> None:
            for case in cases:
                arguments = task.arguments(case)
                reply = Reply(case, True, value := task.settle(student.function(*arguments)))
                is_tidy = task.changed_board(case, arguments, value) is None
                if not (is_tidy and task.accepts(case, value) and self.accepts(reply)):
                    return
                self.right[case.board] = reply
                done.append(case)

        guarded(ask_all, cpu_limit(_BATCH_SECONDS))
        if (nodes := sum(map(student.nodes, done))) > 500:
            student.pace = (self.clock() - started) / nodes
        return len(done)

    def _further(self) -> Iterator[Reply]:
        """Questions that going from small boards to large would never raise."""
        student, memory = self.student, self.student.memory
        reached = [case for case in self.cases if case.board in self.right]
        reached.sort(key=student.nodes)
        sample = [case for case in reached if case.board in truth.sample()]
        if student.starts_afresh:
            memory.restore_all_but_tables()
        if memory.caches or memory.has_changed():
            # A flag may be set on the first call, and a cache that is filled from the bottom up
            # holds only exact values.
            larger = [case for case in reached if case.board.count(".") > 5]
            yield from self._replies(sample + larger, each_first=True)
            starts = {truth.turn(case.board): case for case in sample[-200:]}.values()
            for start, then in [(reached[-1:], reached), *(([s], sample[::3]) for s in starts)]:
                memory.reset()
                for reply in self._replies(start + then):
                    yield reply._replace(when="after other calls")
        if student.task.kind == "window":
            memory.reset()
            yield from self._replies(Case(c.board, edges) for c in sample[::2] for edges in NARROW)


@contextlib.contextmanager
def remembering(
    function: Function, held_board: Callable[[], Any], answers_of: Function = lambda _: {}
) -> Iterator[None]:
    """Answer a repeated recursive call with what the same code returned before.

    For code that keeps no state this changes no answer, and 2 million nodes become 20 thousand.
    """
    swaps = {id(f): _memoised(f, held_board, answers_of(f)) for f in recursive_functions(function)}
    classes = [
        kind for kind in reachable(function) if isinstance(kind, type) and has_own_class(kind)
    ]
    with swapped([*namespaces(function), *classes], swaps):
        yield


def _memoised(function: Function, held_board: Callable[[], Any], answers: dict[Any, Any]) -> Any:
    is_held = held_board() is not None

    @wraps(function)
    def remembered(*args: Any, **named: Any) -> Any:
        try:
            key: Any = args
            if not _SIMPLE.issuperset(map(type, args)):
                key = tuple([_frozen(argument, is_argument=True) for argument in args])
            if named or is_held:
                key = key, _frozen((named, held_board()))
        except TypeError:
            return function(*args, **named)
        if (known := answers.get(key)) is None:
            answer = function(*args, **named)
            known = answers[key] = answer, _is_unchangeable(answer)
        return known[0] if known[1] else deepcopy(known[0])

    remembered.__dict__ = function.__dict__
    return remembered


def _tabulated(helper: Function, answers: dict[Any, Any]) -> Function:
    """A pure function of one argument, which works out its answer for each string only once."""
    shared = {id(t) for t in reachable(helper) if type(t) is list}  # a caller may change these

    @wraps(helper)
    def looked_up(board: Any) -> Any:  # `*args` would cost more than most helpers do
        if type(board) is not str:
            return helper(board)
        if (answer := answers.get(board, UNSET)) is UNSET:
            answer = helper(board)
            is_new_list = type(answer) is list and id(answer) not in shared
            if not _is_unchangeable(tuple(answer) if is_new_list else answer):
                return answer
            answers[board] = answer
        return answer.copy() if type(answer) is list else answer

    return looked_up


def _is_unchangeable(thing: Any) -> bool:
    is_simple = thing is None or isinstance(thing, (str, int, float))
    return is_simple or (type(thing) is tuple and all(map(_is_unchangeable, thing)))


def _frozen(thing: Any, is_argument: bool = False) -> Any:
    """A key that is equal for two values only if they are."""
    if type(thing) in _SIMPLE or isinstance(thing, Enum):
        return thing
    if isinstance(thing, list | tuple):
        return tuple([part if type(part) in _SIMPLE else _frozen(part) for part in thing])
    if isinstance(thing, dict) and len(thing) <= 10:
        return _frozen([*thing.items()]) if thing else ()
    if type(thing).__name__ == "ndarray":
        return thing.tobytes()
    if is_argument and has_own_class(thing) and hasattr(thing, "__dict__"):
        return type(thing), _frozen([*vars(thing).values()])  # but not an object within an object
    raise TypeError

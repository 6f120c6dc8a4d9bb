"""Trying each of a student's functions on every position, smallest problem first.

The functions are tried in turn, so that one mistake is reported once.
"""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import fmean

from ndttt._guard import Stopped, cpu_limit, guarded
from ndttt.coursework import _boards as truth
from ndttt.coursework._assignment import NARROW, Case, Task, describe
from ndttt.coursework._calling import (
    Recording,
    Reply,
    StudentFunction,
    remembering,
    stored_item_count,
    swapped,
    undisturbed,
)
from ndttt.coursework._diagnosis import diagnose
from ndttt.coursework._introspection import (
    Function,
    StudentCode,
    accepts_arguments,
    describe_error,
    is_unanswered,
    keeps_state,
    namespaces,
    where,
)
from ndttt.coursework._mistakes import TIPS
from ndttt.coursework._report import Failure, FunctionResult, Tip
from ndttt.rules import Position
from ndttt.search import alphabeta

CHECK_SECONDS = 40.0  # for all of a student's functions
_RESERVE = 0.2  # of the time, kept for each search still to come

_SMALL = 3  # free cells; up to here, every recursive call is really made
_REQUIRED = 4  # free cells; a slow solution must get this far to pass
_PROBES = ("XO..X....", "X...O...X", ".X.O...X.", "O.X.....X", "X..XO....")
_SURPRISES = ("XXOOX.O..", "XO.X.....")


def judge_code(code: StudentCode, seconds: float) -> tuple[FunctionResult, ...]:
    """A result for each function to be checked, within `seconds` for them all."""
    judge = Judge(code.functions, code.tasks, code.helpers, seconds, time.monotonic)
    return _with_causes(judge, list(judge.results(code.to_check)))


def _with_causes(judge: "Judge", results: list[FunctionResult]) -> tuple[FunctionResult, ...]:
    """Where a failure comes from a helper that was not asked about, report that helper too."""
    names = [result.name for result in results]
    failed = [result.name for result in results if result.failure]
    helpers = [
        helper.name
        for task in judge.tasks
        if task.name in failed
        for helper in judge.helpers[task.name]
        if helper.name not in names
        and (not helper.searches or is_unanswered(judge.functions[helper.name]))
    ]
    causes = [result for result in judge.results(helpers) if result.status != "passed"]
    if not causes:
        return tuple(results)
    retried = {result.name: result for result in judge.results(failed)}
    return (*causes, *(retried.get(result.name, result) for result in results))


@dataclass
class Judge:
    """`announce` hears of each function, and its share of the seconds, before it is tried."""

    functions: Mapping[str, Function]
    tasks: tuple[Task, ...]
    helpers: Mapping[str, list[Task]]
    seconds: float
    clock: Callable[[], float]
    announce: Callable[[str, float], None] = lambda name, seconds: None
    faulty: set[str] = field(default_factory=set)
    fatal: set[str] = field(default_factory=set)  # too faulty to be called again

    def results(self, names: list[str]) -> Iterator[FunctionResult]:
        waiting = [task for task in self.tasks if task.name in names]
        deadline = self.clock() + self.seconds
        while waiting:
            task = waiting.pop(0)
            reserve = self.seconds * _RESERVE
            kept = reserve * sum(later.searches for later in waiting)
            result = self._judge(task, max(reserve, deadline - self.clock() - kept))
            if result.status != "passed":
                self.faulty.add(task.name)
            if result.failure and result.failure.mistake == "endless-loop":
                self.fatal.add(task.name)
            yield result

    def _judge(self, task: Task, seconds: float) -> FunctionResult:
        suspects = [other for other in self.helpers[task.name] if other.name in self.faulty]
        fatal = [other for other in suspects if other.name in self.fatal]
        result = self._try(task, seconds, fatal)
        if result.status != "failed" or suspects == fatal:
            return result
        helped = self._try(task, seconds, suspects)
        return helped if helped.credit >= result.credit else result

    def _try(self, task: Task, seconds: float, stand_ins: list[Task]) -> FunctionResult:
        self.announce(task.name, seconds)
        function, state = self.functions[task.name], random.getstate()
        spaces = namespaces(function)
        swaps = {id(self.functions[other.name]): other.reference for other in stand_ins}
        random.seed(0)  # so that code which breaks ties at random gets the same report each time
        try:
            with undisturbed(spaces), swapped(spaces, swaps):
                result = FunctionCheck(StudentFunction(task, function), self.clock, seconds).run()
        finally:
            random.setstate(state)
        return replace(result, borrowed=tuple(other.name for other in stand_ins))


class FunctionCheck:
    """One run of one function, which stops starting new calls at `deadline`."""

    def __init__(
        self, student: StudentFunction, clock: Callable[[], float], seconds: float
    ) -> None:
        self.student, self.task, self.clock = student, student.task, clock
        self.deadline = clock() + seconds
        self.cases = self.task.cases()
        self.right: dict[str, Reply] = {}

    def run(self) -> FunctionResult:
        student, task = self.student, self.task
        if is_unanswered(student.function):
            return FunctionResult(task.name, "unanswered")
        if not accepts_arguments(student.function, len(task.parameters)):
            call = f"{task.name}({', '.join(task.parameters)})"
            return self._result(Failure("signature", call=call, actual="cannot be called this way"))
        probe = task.cases(["XO.X.O..."])

        def works() -> bool:
            return not any(reply.error for reply in student.replies(probe))

        with student.caches.borrowed(student.function, works) if task.searches else nullcontext():
            wrong = self._first_wrong() or next((r for r in self._further() if not r.right), None)
            if wrong and (wrong.value is ... or isinstance(wrong.error, NotImplementedError)):
                return FunctionResult(task.name, "unanswered")
            return self._failed(wrong) if wrong else self._finish()

    def _first_wrong(self) -> Reply | None:
        """As children come first, this is a board on whose children it is right."""
        small = [case for case in self.cases if case.board.count(".") <= _SMALL]
        function = self.student.function
        held = stored_item_count(function)
        if wrong := self._work_through(small):
            return wrong
        has_memory = (
            self.student.caches or stored_item_count(function) != held or keeps_state(function)
        )
        if self.task.searches and not has_memory:
            with remembering(function):
                wrong = self._work_through(self.cases[len(small) :])
            if not wrong or isinstance(wrong.error, Stopped):
                return wrong
        # Only the student's code exactly as written can fail.
        return self._work_through([c for c in self.cases[len(small) :] if self._is_open(c)])

    def _is_open(self, case: Case) -> bool:
        return not self.task.searches or case.board not in self.right

    def _work_through(self, cases: list[Case]) -> Reply | None:
        student = self.student
        for _, ply in groupby(cases, lambda case: case.board.count(".")):
            started, nodes = self.clock(), 0
            for case in ply:
                left = self.deadline - self.clock()
                if left < student.pace * student.nodes(case):
                    return None
                reply = student.ask(case, at_most=left + 2)
                if isinstance(reply.error, Stopped) and self.clock() > self.deadline:
                    return None
                if not reply.right:
                    return reply
                self.right[case.board] = reply
                nodes += student.nodes(case)
                if nodes > 500:
                    student.pace = (self.clock() - started) / nodes
        return None

    def _further(self) -> Iterator[Reply]:
        """Questions that going from small boards to large would never raise."""
        student, reached = self.student, [c for c in self.cases if c.board in self.right]
        if student.caches:  # filled from the bottom up, a cache holds only exact values
            larger = [c for c in reached if c.board in truth.sample() or c.board.count(".") > 5]
            yield from student.replies(larger, before=student.caches.clear)
            student.caches.clear()
            yield from student.replies(reached[-1:] + reached)
        if self.task.kind == "window":
            student.caches.clear()
            boards = [case.board for case in reached if case.board in truth.sample()][::2]
            yield from student.replies(Case(b, window) for b in boards for window in NARROW)

    def _result(self, failure: Failure | None, credit: float = 0.0) -> FunctionResult:
        total = len({case.board for case in self.cases})
        status, credit = ("failed", credit) if failure else ("passed", 1.0)
        return FunctionResult(self.task.name, status, len(self.right), total, credit, failure)

    def _failed(self, wrong: Reply) -> FunctionResult:
        task, board = self.task, wrong.case.board
        sample = [case for case in self.cases if case.board in truth.sample()]
        survey = [] if wrong.never_ends else list(self.student.replies(sample))
        later = ", after other calls" if self.student.is_right_afresh(wrong.case) else ""
        actual = guarded(lambda: _describe_reply(wrong), cpu_limit(2)).value
        failure = Failure(
            diagnose(self.student, wrong, survey),
            board,
            task.describe_call(wrong.case),
            task.describe_right(wrong.case) + (", with the board unchanged" if wrong.left else ""),
            (actual or "gave an answer that cannot be shown") + later,
            where(wrong.error) if wrong.error else "",
            tuple(_evidence(task, wrong)),
        )
        return self._result(failure, _credit(task, sample, survey))

    def _finish(self) -> FunctionResult:
        """Every answer so far is right. What remains is how it got them."""
        task = self.task
        if any(c.board.count(".") <= _REQUIRED and c.board not in self.right for c in self.cases):
            return self._result(Failure("too-slow", actual="ran out of time on the small boards"))
        if task.kind == "window":
            return self._judge_pruning()
        if task.kind == "result":
            return self._judge_refusals()
        if task.kind == "start" and len(set(map(id, self.right[truth.EMPTY].value))) < 3:
            return self._result(Failure("shared-rows", actual="returned the same row three times"))
        return replace(self._result(None), tips=tuple(self._surprises()))

    def _judge_pruning(self) -> FunctionResult:
        visited, usual, pruned = 0, 0, False
        cutting: set[str] = set()
        for case in self.task.cases(_PROBES):
            recording = self.student.record(case)
            seen = {truth.shape_of(visit.board) for visit in recording.visits if visit.board}
            codes = {visit.code for visit in recording.nodes}
            if len(seen) > 1 + case.board.count("."):
                pruned |= not seen >= set(map(truth.shape_of, truth.below(case.board)))
            else:  # it searches a board of its own design, so only its calls can be counted
                pruned |= len(recording.nodes) < truth.tree_size(case.board) - 1
            visited += len(recording.nodes) if len(codes) == 1 else len(recording.nodes) // 2
            cutting.update(_sides_that_cut(recording))
            usual += alphabeta(Position.from_grid(case.board)).nodes
        if not pruned:
            size = truth.tree_size(case.board)
            failure = Failure(
                "never-prunes",
                case.board,
                self.task.describe_call(case),
                f"to skip some of the {size:,} nodes of this board's game tree",
                "skipped nothing",
            )
            return self._result(failure, 0.25)
        return replace(self._result(None), tips=_pruning_tips(cutting, visited, usual))

    def _judge_refusals(self) -> FunctionResult:
        def allows(case: Case) -> bool:
            arguments = self.task.arguments(case)
            outcome = guarded(lambda: self.student.function(*arguments), cpu_limit(2))
            return not isinstance(outcome.error, Exception)

        board = "X...O...."
        for case in (Case(board, (action,)) for action in [(0, 0), (1, 1), (3, 0), (0, 3)]):
            if allows(case):
                call = self.task.describe_call(case)
                failure = Failure("allows-illegal", board, call, "an exception", "raised none")
                return self._result(failure, 0.5)
        tip = Tip("negative-action", TIPS["negative-action"])
        return replace(self._result(None), tips=(tip,) if allows(Case(board, ((-1, -1),))) else ())

    def _surprises(self) -> Iterator[Tip]:
        """Optimal moves that no person would play."""
        task, found = self.task, set()
        for board in [*_SURPRISES, *self.right] if task.kind == "move" else []:
            if board not in self.right or truth.is_over(board):
                continue
            mover, other = ("X", "O") if truth.turn(board) == "X" else ("O", "X")
            wins, blocks = truth.winning_moves(board, mover), truth.winning_moves(board, other)
            code, better = (
                ("slow-win", wins) if wins else ("quick-loss", blocks * (len(blocks) == 1))
            )
            played = self.right[board].value
            if better and task.index(played) not in better and code not in found:
                found.add(code)
                moves = " or ".join(str(task.move(index)) for index in better)
                text = TIPS[code].format(board=truth.grid(board), played=played, better=moves)
                yield Tip(code, text, board)


def _sides_that_cut(recording: Recording) -> Iterator[str]:
    """The side to move on each searched board that has a child which is never reached."""
    boards = {visit.board for visit in recording.nodes if visit.board}
    shapes = set(map(truth.shape_of, boards))
    for board in boards:
        if not shapes.issuperset(map(truth.shape_of, truth.children(board))):
            yield truth.turn(board)


def _pruning_tips(cutting: set[str], visited: int, usual: int) -> tuple[Tip, ...]:
    if len(cutting) == 1:
        side, other, bound = ("X", "O", "beta") if "O" in cutting else ("O", "X", "alpha")
        text = TIPS["one-sided-pruning"].format(side=side, other=other, bound=bound)
        return (Tip("one-sided-pruning", text),)
    text = TIPS["weak-pruning"].format(visited=visited, usual=usual)
    return (Tip("weak-pruning", text),) if visited > 1.8 * usual else ()


def _describe_reply(reply: Reply) -> str:
    if reply.error:
        return describe_error(reply.error)
    if reply.left is not None:
        return f"changed the board to {describe(reply.left)}"
    return f"returned {describe(reply.value)}"


def _evidence(task: Task, reply: Reply) -> Iterator[tuple[str, str]]:
    """Boards, with captions, that show why a reply is wrong."""
    board, given = reply.case.board, reply.value
    if left := truth.as_board(reply.left):
        yield left, "after the call"
    elif task.searches and not reply.error and not truth.is_over(board):
        for index, child in truth.moves(board).items():
            mine = "\nyour move" if task.kind == "move" and task.index(given) == index else ""
            yield child, f"move {task.move(index)}\nvalue {truth.value(child)}{mine}"
    elif task.kind == "boards" and isinstance(given, list | set):
        right, made = truth.children(board), sorted(filter(None, map(truth.as_board, given)))
        yield from ((child, "missing") for child in right if child not in made)
        yield from ((child, "not a successor") for child in made[:9] if child not in right)


def _credit(task: Task, sample: list[Case], survey: list[Reply]) -> float:
    """Up to half marks, for how far the sample is answered better than by a lazy guess."""
    right = {reply.case for reply in survey if reply.right}
    groups, lazy = [sample], 0.0
    if task.kind == "move":  # the first free cell
        lazy = fmean(task.accepts(case, task.move(case.board.find("."))) for case in sample)
    elif task.kind not in ("start", "boards", "actions", "result"):  # the same answer every time
        answers = {task.answer(case) for case in sample}
        groups = [[case for case in sample if task.answer(case) == a] for a in answers]
        lazy = 1 / len(groups)
    share = fmean(fmean(case in right for case in group) for group in groups) if right else 0
    return round(max(0, share - lazy) / (1 - lazy) / 2, 3)

"""Naming the likely mistake behind a wrong reply."""

import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from types import CodeType
from typing import NamedTuple

from ndttt._guard import Stopped
from ndttt.coursework import _boards as truth
from ndttt.coursework._assignment import NARROW, Task, agrees_within, is_number, sign
from ndttt.coursework._calling import Call, Recording, Reply, StudentFunction, stored_item_count
from ndttt.coursework._introspection import AskedForInput, is_unanswered, own_functions
from ndttt.coursework._mistakes import faulty_searches, shallow_searches

_ERRORS = {
    Stopped: "endless-loop",
    AskedForInput: "asks-for-input",
    SystemExit: "exits",
    MemoryError: "out-of-memory",
}
_FALLBACKS = {"value": "wrong-value", "window": "wrong-cut", "move": "wrong-move"}


def diagnose(student: StudentFunction, reply: Reply, survey: list[Reply]) -> str:
    """The code of the first explanation that fits; `survey` is its replies on a fixed sample."""
    task = student.task
    if reply.left is not None:
        return "changes-board"
    if reply.error:
        return _from_error(task, reply, reply.error)
    if any(f.__name__ == "winner" and is_unanswered(f) for f in own_functions(student.function)):
        return "empty-helper"
    if task.kind in ("boards", "actions", "result", "turn", "start"):
        return _from_moves(task, reply)
    guesses = _guesses(student, reply, [other for other in survey if not other.error])
    return next(guesses, _FALLBACKS.get(task.kind, "wrong-answer"))


def _from_error(task: Task, reply: Reply, error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "recurses-on-parent" if _repeats_a_board(error) else "endless-recursion"
    words = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    if isinstance(error, TypeError) and "'str' object does not support item assignment" in words:
        return "changes-board"
    if isinstance(error, ValueError) and "empty" in words and task.searches:
        if _is_draw(reply.case.board):
            return "draw-missed"
        return "exception" if "." in reply.case.board else "no-base-case"
    return _ERRORS.get(type(error), "exception")


def _repeats_a_board(error: RecursionError) -> bool:
    """Whether the same unfinished board is an argument all the way down."""
    boards = Counter(
        truth.as_board(frame.f_locals.get(name))
        for frame, _ in traceback.walk_tb(error.__traceback__)
        for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]
    )
    return any(board and count > 20 and "." in board for board, count in boards.items())


def _is_draw(board: str) -> bool:
    return "." not in board and not truth.owner(board)


def _from_moves(task: Task, reply: Reply) -> str:
    """For the functions that say whose turn it is, and what they can play."""
    board, given = reply.case.board, reply.value
    if given is None:
        return "no-return"
    if task.kind == "turn":
        return "wrong-turn" if isinstance(given, str) and given in ("X", "O") else "wrong-type"
    items = [given] if task.kind in ("result", "start") else given
    if not isinstance(items, list | set):
        return "wrong-type"
    if task.kind == "actions":
        if not all(isinstance(item, tuple) and task.index(item) is not None for item in items):
            return "wrong-type"
        right = task.answer(reply.case)
        if {item[::-1] for item in items} == right:
            return "swapped-axes"
        return "missing-moves" if set(items) < right else "illegal-move"
    if any(isinstance(item, str) and len(item) in (8, 10) for item in items):
        return "wrong-length"
    made = [truth.as_board(item) or "" for item in items]
    if not all(made) or not all(isinstance(item, list if task.cs50 else str) for item in items):
        return "wrong-type"
    other = "O" if truth.turn(board) == "X" else "X"
    if made and set(made) <= {truth.place(board, index, other) for index in truth.moves(board)}:
        return "wrong-turn"
    if task.kind == "result":
        ((row, column),) = reply.case.extra
        mirrored = row != column and made == [truth.place(board, 3 * column + row)]
        return "swapped-axes" if mirrored else "illegal-move"
    if set(made) < set(truth.children(board)):
        return "missing-moves"
    piled_up = any(child.count(".") < board.count(".") - 1 for child in made)
    return "changes-board" if piled_up else "illegal-move"


def _guesses(student: StudentFunction, reply: Reply, survey: list[Reply]) -> Iterator[str]:
    task, board, given = student.task, reply.case.board, reply.value
    wrong = [other for other in [reply, *survey] if not other.right]
    is_telling = len(wrong) > 5 or truth.is_over(board)
    if is_telling and all(_has_blank_line(other.case.board) for other in wrong):
        yield "blank-line"
    if task.kind == "over" and all(_is_draw(other.case.board) for other in wrong):
        yield "draw-missed"
    if task.kind in ("value", "window") and _is_out_of_range(reply):
        yield from _from_range(reply, survey)
    yield from _from_form(task, reply, survey)
    if task.kind == "move":
        small = _up_to(5, wrong)
        watched = small[:1] + small[-3:] + _up_to(4, survey)[-8:] + _up_to(3, survey)[-8:]
        cases = dict.fromkeys(other.case for other in watched)
        yield from from_steps({case.board: student.record(case) for case in cases})
    if wrong[1:] or reply.case.extra not in NARROW:
        evidence = survey if wrong[1:] else [reply, *survey]
        is_shallow = task.searches and not student.record(reply.case).nodes
        suspects = chain(shallow_searches() if is_shallow else (), faulty_searches())
        yield from (model.mistake for model in suspects if model.explains(task, evidence))
    if task.kind == "over" and not truth.is_over(board):
        yield "ends-early"
    if task.kind in ("value", "window") and board.count(".") == 1 and given == -truth.value(board):
        yield "o-maximises"  # with one move to choose from, only the sign can go wrong
    if given is None and task.kind != "winner":
        yield "no-return"
    if task.searches:
        yield from _from_watching(student, reply)


def _up_to(free: int, replies: list[Reply]) -> list[Reply]:
    return [reply for reply in replies if reply.case.board.count(".") <= free]


def _is_out_of_range(reply: Reply) -> bool:
    return is_number(reply.value) and abs(reply.value) > 1


def _from_range(reply: Reply, survey: list[Reply]) -> Iterator[str]:
    """The number that the best so far started at has come back unchanged."""
    board = reply.case.board
    full = [other for other in survey if "." not in other.case.board]
    playing = [other for other in survey if not truth.is_over(other.case.board)]
    same_side = [other for other in playing if truth.turn(other.case.board) == truth.turn(board)]
    if any(_is_draw(other.case.board) for other in full) and all(map(_is_out_of_range, full)):
        yield "no-base-case"
    if _is_draw(board):
        yield "draw-missed"
    if not truth.is_over(board) and all(map(_is_out_of_range, same_side)):
        yield "wrong-start"


def _has_blank_line(board: str) -> bool:
    return any(all(board[index] == "." for index in line) for line in truth.LINES)


def _from_form(task: Task, reply: Reply, survey: list[Reply]) -> Iterator[str]:
    """Mistakes in how the answer is given, when the search behind it may be right."""
    board, given = reply.case.board, reply.value
    if task.kind == "move":
        playing = [other for other in survey if not truth.is_over(other.case.board)]
        if truth.is_over(board):
            yield "wrong-type" if task.index(given) is None else "move-after-end"
        elif not task.cs50 and all(_is_best_index(other) for other in [reply, *playing]):
            yield "zero-based"
        elif not task.cs50 and any(
            all(_is_place_in_list(other, first) for other in [reply, *playing]) for first in (0, 1)
        ):
            yield "place-in-list"
        elif given is None:
            yield "no-move" if _is_lost(board) and any(r.right for r in playing) else "no-return"
        elif task.index(given) is None and not (is_number(given) and not task.cs50):
            yield "wrong-type"
        elif task.index(given) not in truth.moves(board):
            yield "illegal-move"
    elif task.kind in ("utility", "value", "window"):
        if given is not None and not is_number(given):
            yield "wrong-type"
        elif not all(r.right for r in survey) and all(map(_has_right_sign, [reply, *survey])):
            yield "scaled-value"


def _is_best_index(reply: Reply) -> bool:
    return is_number(reply.value) and reply.value in truth.best_moves(reply.case.board)


def _is_place_in_list(reply: Reply, first: int) -> bool:
    """Whether it says where a best move comes among the free cells, counting from `first`."""
    board = reply.case.board
    places = [first + board[:index].count(".") for index in truth.best_moves(board)]
    return is_number(reply.value) and reply.value in places


def _is_lost(board: str) -> bool:
    return truth.value(board) == (-1 if truth.turn(board) == "X" else 1)


def _has_right_sign(reply: Reply) -> bool:
    given = reply.value
    return is_number(given) and sign(given) == truth.value(reply.case.board)


def _from_watching(student: StudentFunction, reply: Reply) -> Iterator[str]:
    task, board = student.task, reply.case.board
    recording = student.record(reply.case)
    nodes = [visit for visit in recording.nodes if visit.board and not truth.is_over(visit.board)]
    has_window = task.kind == "window" or any(visit.bounds[1:] for visit in recording.nodes)
    if student.is_right_afresh(reply.case):
        yield "bound-cached" if has_window else "keeps-state"
    if task.kind == "move" and (chosen := truth.moves(board).get(task.index(reply.value) or 0)):
        for visit in recording.visits:
            bounds = visit.bounds
            if visit.board == chosen and bounds[1:] and set(visit.returned_numbers) & set(bounds):
                yield "bound-as-tie"
    searched = {visit.board for visit in nodes if visit.descended}
    if has_window and any(not visit.descended and visit.board in searched for visit in nodes):
        yield "bound-cached"
    unsearched = [v for v in nodes if not v.descended and v.board not in searched]
    if not student.caches and any(0 in visit.returned_numbers for visit in unsearched):
        yield "stops-early"
    held = stored_item_count(student.function)
    again = student.ask(reply.case).right and task.kind != "move"  # a move may be a random one
    if again or (not student.caches and stored_item_count(student.function) != held):
        yield "keeps-state"
    if has_window and not (task.kind == "move" and all(map(_keeps_promise, recording.nodes))):
        yield "wrong-cut"


def _keeps_promise(visit: Call) -> bool:
    """Whether a call with a board and a window returned what alpha-beta should."""
    if not visit.board or len(visit.bounds) != 2:
        return False
    return agrees_within(visit.returned, truth.value(visit.board), *visit.bounds)


# A function that returns only a move hides its values, and many faulty searches choose the same
# moves. Its recursive helpers return values, so the rest of this file reads those instead.


class RecursiveStep(NamedTuple):
    """One recursive call, with the values that it got and the one that it gave."""

    code: CodeType
    board: str
    bounds: list[float]
    children: list[float]
    value: float

    def best(self, values: Iterable[float]) -> float:
        return (max if truth.turn(self.board) == "X" else min)(values)

    def is_right(self) -> bool:
        """A search that fails hard returns an edge of its window."""
        return self.value in (self.best(self.children), *self.bounds)

    def is_inverted(self) -> bool:
        return self.value == (min if truth.turn(self.board) == "X" else max)(self.children)

    def stops_at_first(self) -> bool:
        is_open = len(self.bounds) != 2 or self.bounds[0] < self.bounds[1]
        return is_open and len(self.children) == 1


_SLIPS: dict[str, Callable[[RecursiveStep], bool]] = {
    "wrong-start": lambda step: abs(step.value) > 1,
    "starts-at-zero": lambda step: step.value == step.best([0, *step.children]),
    "last-child": lambda step: step.value == step.children[-1],
}


def from_steps(recordings: dict[str, Recording]) -> Iterator[str]:
    """The mistakes that fit every call made in choosing a move on each of these boards."""
    if any(_scores_parent(board, recording) for board, recording in recordings.items()):
        yield "scores-parent"
    steps = [step for recording in recordings.values() for step in _steps(recording)]
    ends = [step for step in steps if truth.is_over(step.board)]
    misjudged = [step for step in ends if sign(step.value) != truth.utility(step.board)]
    if misjudged and all(abs(s.value) > 1 and not truth.owner(s.board) for s in misjudged):
        yield "draw-missed"
    if ends and not misjudged:  # otherwise the rules are wrong, or the values are not X's
        yield from _from_choices([s for s in steps if s.children and not truth.is_over(s.board)])


def _from_choices(steps: list[RecursiveStep]) -> Iterator[str]:
    xs, os = ([step for step in steps if truth.turn(step.board) == mark] for mark in "XO")
    faulty = [side for side in (xs, os) if not all(map(RecursiveStep.is_right, side))]
    for side in (xs, os):
        open_choices = [step for step in side if step.board.count(".") > 1]
        if len(open_choices) > 5 and all(map(RecursiveStep.stops_at_first, open_choices)):
            yield "early-return"
    if not faulty:
        return
    suspects = [step for side in faulty for step in side]
    if all(map(RecursiveStep.is_inverted, suspects)):
        if len(faulty) == 1:
            yield "x-minimises" if faulty[0] is xs else "o-maximises"
        elif {step.code for step in xs} & {step.code for step in os}:
            yield "sides-swapped"
    yield from (mistake for mistake, fits in _SLIPS.items() if all(map(fits, suspects)))
    if all(step.is_right() or step.is_inverted() for step in suspects):
        yield "wrong-flag"


def _scores_parent(board: str, recording: Recording) -> bool:
    """Whether one search is started for each move, and every one from the board before it."""
    started = [visit.board for visit in recording.families().get(None, [])]
    return len(started) > 2 and started == [board] * board.count(".")


def _steps(recording: Recording) -> Iterator[RecursiveStep]:
    """Calls that only pass their board on, or whose value cannot be read, are left out."""
    families = recording.families()
    for visit in recording.nodes:
        below, value = families.get(visit, []), _value(visit)
        if visit.board and value is not None:
            legal = truth.moves(visit.board).values()
            values = [v for c in below if c.board in legal and (v := _value(c)) is not None]
            if len(values) == len(below):
                yield RecursiveStep(visit.code, visit.board, visit.bounds, values, value)


def _value(visit: Call) -> float | None:
    numbers = visit.returned_numbers
    return numbers[0] if len(numbers) == 1 else None

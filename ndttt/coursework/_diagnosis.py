"""Explaining a wrong reply. A mistake is named only after one of three tests.

- **A repair.** One small edit to the student's code makes it pass (`_repairs`).
- **A likeness.** Its answers are those of a known fault on every board tried (`_mistakes`).
- **An observation.** The call was seen to do what the name says, such as wait for the keyboard.

Otherwise the report says only what was seen.
"""

import ast
import contextlib
import io
import time
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from ndttt._formatting import counted, quoted
from ndttt._guard import Stopped, without_collecting
from ndttt.coursework import _boards as truth
from ndttt.coursework._assignment import NARROW, WIDE_OPEN, Case, Task, describe, is_number, sign
from ndttt.coursework._calling import Call, Reply, StudentFunction, Sweep
from ndttt.coursework._edits import UNNAMED
from ndttt.coursework._harmless import Waited
from ndttt.coursework._introspection import (
    Function,
    code_within,
    definition,
    describe_error,
    is_unanswered,
    own_functions,
)
from ndttt.coursework._mistakes import faulty_searches, shallow_searches
from ndttt.coursework._repairs import Repair, Repairs, applied

_REPAIR_SECONDS = 5.0  # CPU time for trying edits
_CONFIRM_SECONDS = 1.2  # and for trying one explanation on every position
_GRACE = 6.0  # more, for slow code to get through the small boards
_DECISIVE = 20  # bits
_ENOUGH = 150  # replies, for a likeness to mean something

_OBSERVED: dict[type, str] = {
    Stopped: "endless-loop",
    Waited: "asks-for-input",
    SystemExit: "exits",
    MemoryError: "out-of-memory",
}
_SYMPTOMS = {"value": "wrong-value", "window": "wrong-value", "move": "wrong-move"}
_PRINTS = "It prints its answer instead of returning it."
_HISTORIES = ("XO..X....", "XO..XO...")


class Cause(NamedTuple):
    """`is_slip` means that the thinking is right everywhere, and only its form is wrong."""

    mistake: str
    fix: str = ""
    where: str = ""
    is_slip: bool = False
    repair: Repair = ()


class Investigation:
    """`survey` holds the function's replies on a fixed sample. `innocent` functions have passed."""

    def __init__(
        self,
        student: StudentFunction,
        reply: Reply,
        survey: list[Reply],
        innocent: Collection[Function] = (),
    ) -> None:
        self.student, self.task, self.reply = student, student.task, reply
        self.replies = [reply, *(other for other in survey if other.case != reply.case)]
        self.wrong = [other for other in self.replies if not other.right]
        suspects = [f for f in own_functions(student.function) if f not in innocent]
        self.suspects = [f for f in suspects if not is_unanswered(f)]
        self.calls_a_blank = any(f.__name__ == "winner" for f in {*suspects} - {*self.suspects})

    def slip(self) -> Cause | None:
        """A fault of form, apart from which the function is right on every position."""
        for mistake, excuses in _slips(self.task):
            is_likely = len(self.replies) > 1 and all(map(excuses, self.replies))
            is_likely = is_likely and self.reply.case.extra not in NARROW
            if is_likely and self._sweep(excuses).passed:
                return Cause(mistake, is_slip=True)
        return None

    def cause(self, slip: Cause | None) -> Cause:
        reply = self.reply
        if (reply.left is not None and self.task.is_homework) or type(reply.error) in _OBSERVED:
            return Cause(self.symptom())
        if self.calls_a_blank:
            return Cause("empty-helper")
        if slip and slip.mistake == "move-after-end":
            return slip
        if named := self._table_fault():  # any edit that spoils a key would hide it
            return Cause(named)
        repaired = self._repaired()
        if reply.left is not None:
            return (repaired or Cause(""))._replace(mistake=self.symptom())
        if slip:
            return repaired._replace(mistake=slip.mistake, is_slip=True) if repaired else slip
        if repaired and repaired.mistake != UNNAMED:
            return repaired
        if not (named := next(self._behaviours(), "")):
            return repaired or Cause(self.symptom())
        return (
            repaired._replace(mistake=named)
            if repaired and named != "keeps-state"
            else Cause(named)
        )

    def _sweep(self, accepts: Callable[[Reply], bool]) -> Sweep:
        return Sweep(self.student, _CONFIRM_SECONDS, accepts=accepts, grace=_GRACE)

    # Repairs

    def _repaired(self) -> Cause | None:
        student, case = self.student, self.reply.case
        recording = student.record(case, 20_000, kinds=True)
        ran = {visit.code for visit in recording.visits}
        suspects = [f for f in self.suspects if ran.intersection(code_within(f.__code__))]
        repairs = Repairs(self.task, student.function, suspects, recording.kinds)
        hard = self._telling_cases()
        with contextlib.suppress(SyntaxError, ValueError), applied(repairs.nothing()):
            if student.ask_first(case).right:  # so no edit could take the credit
                return None
        deadline = time.process_time() + _REPAIR_SECONDS
        for repair in repairs:
            if time.process_time() > deadline:
                break
            is_likely = self._fixes(repair, hard) and self._still_prunes(repair, repairs)
            if is_likely and (count := self._passes_with(repair, hard)):
                tried = f"all {count:,} positions tried" if count > 1 else "the one position tried"
                fix = f"If you {_in_words(repair)}, it is right on {tried}."
                mistake, is_own_line = repair[0].mistake, repair[0].function is student.function
                forgets_move = mistake == "no-return" and self.task.kind == "move" and is_own_line
                is_slip = forgets_move or mistake == "false-for-nobody"
                where = "\n".join(dict.fromkeys(edit.where for edit in repair[:2]))
                return Cause(mistake, fix, where, is_slip, repair)
        return None

    def _telling_cases(self) -> list[Case]:
        """The failing case, and a few quick ones that would expose most wrong repairs."""
        quick = [r.case for r in self.replies if r.case.board.count(".") <= 4]
        wrong = [r.case for r in self.wrong if r.case.board.count(".") <= 4]
        return [self.reply.case, *wrong[::7][:8], *quick[::12]]

    def _still_prunes(self, repair: Repair, repairs: Repairs) -> bool:
        """An edit that switches pruning off hides any fault in it, and explains nothing."""
        if repair[0].mistake != UNNAMED or not (unpruned := repairs.without_pruning()):
            return True

        cases = self.task.cases(["XOX.O....", "X.O.X..O.", "XO..X...O", "O.X.XO..X"])

        def calls(edits: Repair) -> int:
            with contextlib.suppress(SyntaxError, ValueError), applied(edits):
                return sum(len(self.student.record(case).nodes) for case in cases)
            return 0

        return calls(repair) < 0.8 * max(calls(unpruned), sum(map(self.student.nodes, cases)))

    def _accepts(self, reply: Reply) -> bool:
        """If the failure is in its play, what it says once the game is over is another matter."""
        is_playing = self.task.kind == "move" and not truth.is_over(self.reply.case.board)
        return reply.right or (is_playing and truth.is_over(reply.case.board))

    def _fixes(self, repair: Repair, cases: list[Case]) -> bool:
        student, pace = self.student, 5 * max(self.student.pace, 1e-5)
        with contextlib.suppress(SyntaxError, ValueError), applied(repair), without_collecting():
            replies = (student.ask_first(c, at_most=0.05 + pace * student.nodes(c)) for c in cases)
            return all(map(self._accepts, replies))
        return False

    def _passes_with(self, repair: Repair, hard: list[Case]) -> int:
        """On how many positions it is right, if on all. `hard` learns of one that it gets wrong."""
        if not self._fixes(repair, hard[:1]):
            return 0
        with applied(repair):
            sweep = self._sweep(self._accepts)
        hard[1:1] = [sweep.wrong.case] if sweep.wrong else []
        return len(sweep.right) if sweep.passed else 0

    # Likenesses and observations

    def _behaviours(self) -> Iterator[str]:
        task, reply = self.task, self.reply
        if task.searches and not reply.never_ends and self._scores_parent():
            yield "scores-parent"
        if isinstance(reply.error, RecursionError) and self._recurses_on_parent():
            yield "recurses-on-parent"
        if not task.searches and self._depends_on_history():
            yield "keeps-state"
        if task.kind in ("boards", "actions", "result", "turn"):
            kinds = {_kind_of_wrong_move(task, other) for other in self.wrong}
            yield from kinds - {""} if len(kinds) == 1 else ()
        elif len(self.replies) > _ENOUGH and not any(other.error for other in self.replies):
            yield from self._likeness()
        yield from self._experiments()

    def _likeness(self) -> Iterator[str]:
        task = self.task
        replies = [other for other in self.replies if other.case.extra in ((), WIDE_OPEN)]
        if all(other.right for other in replies):
            return
        playing = [r.case for r in replies if truth.tree_size(r.case.board) > 30][:9]
        is_shallow = task.searches and not any(self.student.record(case).nodes for case in playing)
        models = shallow_searches() if is_shallow else faulty_searches()
        fits = [(m.surprise(task, replies), m.mistake) for m in models if m.explains(task, replies)]
        # Faults that give the same values are one fault. Moves say less, so one must fit far best.
        least, mistake = min(fits, key=lambda fit: fit[0], default=(0, ""))
        rivals = [surprise for surprise, other in fits if other != mistake and task.kind == "move"]
        if mistake and all(surprise > least + _DECISIVE for surprise in rivals):
            yield mistake

    def _scores_parent(self) -> bool:
        """Whether one search is started for each move, and every one from the board before it."""
        cases = [other.case for other in self.wrong if 3 <= other.case.board.count(".") <= 5][:5]
        return bool(cases) and all(
            [root.board for root in self.student.record(case).roots()]
            == [case.board] * case.board.count(".")
            for case in cases
        )

    def _recurses_on_parent(self) -> bool:
        calls: list[Call] = self.student.record(self.reply.case, 20_000).nodes[-50:]
        boards = {call.board for call in calls}
        return len(boards) == 1 and all(board and not truth.is_over(board) for board in boards)

    def _table_fault(self) -> str:
        """A table that only matters when the search prunes holds bounds as if they were values."""
        repairs = Repairs(self.task, self.student.function, self.suspects, {})
        without = repairs.without_a_table() if self.task.searches else ()
        if not any(self._passes_with(repair, [self.reply.case]) for repair in without):
            return ""
        return "bound-cached" if self._is_right_unpruned() else "wrong-table"

    def _is_right_unpruned(self) -> bool:
        unpruned = Repairs(self.task, self.student.function, self.suspects, {}).without_pruning()
        return bool(unpruned and self._passes_with(unpruned, [self.reply.case]))

    def _experiments(self) -> Iterator[str]:
        """What it takes to make the function right: no earlier calls, or no pruning."""
        task = self.task
        if self._depends_on_history():
            yield "keeps-state"
        if task.searches and not self.reply.error and self._is_right_unpruned():
            yield "wrong-cut"
        if task.kind == "window" and all(r.case.extra != WIDE_OPEN for r in self.wrong):
            yield "wrong-cut"
        if all(other.value is None for other in self.replies) and self._never_returns():
            yield "no-return"

    def _depends_on_history(self) -> bool:
        """Whether the same question gets another answer, repeatably, after other questions."""
        student, case, changes = self.student, self.reply.case, []
        earlier = self.task.cases(_HISTORIES if self.task.searches else [truth.EMPTY, *_HISTORIES])

        def answer_after(history: list[Case]) -> Any:
            student.memory.reset()
            reply = [student.ask(other) for other in [*history, case]][-1]
            changes.append(bool(student.memory.caches) or student.memory.has_changed())
            return reply.right if self.task.kind == "move" else _outcome(reply)

        histories = [[], [case], *([other] for other in earlier)]
        first, second = ([answer_after(history) for history in histories] for _ in range(2))
        seen = self.reply.right if self.task.kind == "move" else _outcome(self.reply)
        return any(changes) and first == second and len({seen, *first}) > 1

    def _never_returns(self) -> bool:
        tree = definition(own_functions(self.student.function)[0])
        nodes = ast.walk(tree) if tree else ()
        return bool(tree) and not any(isinstance(n, ast.Return) and n.value for n in nodes)

    def symptom(self) -> str:
        """The code that says what happened, and claims nothing about why."""
        task, reply = self.task, self.reply
        if reply.left is not None:
            return "changes-board" if task.is_homework else "move-not-undone"
        if type(reply.error) in _OBSERVED:
            return _OBSERVED[type(reply.error)]
        if isinstance(reply.error, RecursionError):
            return "endless-recursion"
        if reply.error:
            return "exception"
        if task.kind == "over" and not truth.is_over(reply.case.board):
            return "ends-early"
        if task.kind == "move" and task.index(reply.value) in truth.moves(reply.case.board):
            return "wrong-move"
        if reply.value is not None and not any(_is_well_formed(task, r) for r in self.replies):
            return "wrong-type"
        is_value = task.kind != "move" and is_number(reply.value)
        return _SYMPTOMS.get(task.kind, "wrong-answer") if is_value else "wrong-answer"

    def seen(self) -> str:
        """What the function was seen to do, which is true whatever the cause."""
        return self._printing() or self._pattern()

    def _printing(self) -> str:
        """A sentence about it, if the function prints where it should return."""
        task, reply = self.task, self.reply
        if not task.is_homework or reply.timed_out:
            return ""
        repairs = Repairs(task, self.student.function, self.suspects, {})
        if not (returning := repairs.without_printing()):
            return ""
        cases = self._telling_cases()[:40]
        is_stale = self._fixes(repairs.nothing(), cases[:1])
        if not is_stale and any(self._fixes(repair, cases) for repair in returning):
            return _PRINTS
        # None can be a deliberate answer: no winner, or no move.
        answers = self.replies if task.kind in ("winner", "move") else [reply]
        if reply.error or any(other.value is not None for other in answers):
            return ""
        with contextlib.redirect_stdout(io.StringIO()) as output:
            self.student.ask_first(reply.case, at_most=0.5)
        if not (printed := output.getvalue().strip()):
            return ""
        items = task.answer(reply.case) if task.kind in ("boards", "actions") else ()
        if items and all(str(item) in printed for item in items):  # perhaps one at a time
            return _PRINTS
        return (
            f"It printed {quoted(printed.splitlines()[-1])} and returned None. If that is its "
            "answer, return it instead of printing it."
        )

    def _pattern(self) -> str:
        """What its answers have in common."""
        task, replies, wrong = self.task, self.replies, self.wrong
        given = self.reply.value
        if task.kind == "boards" and type(given) is list and len({*map(str, given)}) < len(given):
            return "Its list has the same board more than once."
        if len(replies) < 20:
            return ""
        tried = f"on every board that was tried ({len(replies):,} of them)"
        if task.kind == "over" and not any(reply.error for reply in replies):
            if len({bool(reply.value) for reply in replies}) == 1:
                return f"Its answer counts as {str(bool(self.reply.value)).lower()} {tried}."
        elif len({_outcome(reply) for reply in replies}) == 1:
            return f"It {_outcome(self.reply)} {tried}."
        playing = [reply for reply in replies if not truth.is_over(reply.case.board)]
        for word, find in (("first", str.find), ("last", str.rfind)):
            cells = [task.index(r.value) == find(r.case.board, ".") for r in playing]
            if task.kind == "move" and all(cells):
                return f"It takes the {word} free cell {tried}."
        if task.kind == "move" and playing and all(_is_its_value(reply) for reply in playing):
            return f"It returns the board's value, and not the move that leads to it, {tried}."
        sample = "a sample of {:,} boards" if task.searches else "the {:,} boards that were tried"
        count = f"It is wrong on {len(wrong):,} of {sample.format(len(replies))}"
        for words, test in _KINDS_OF_BOARD.items():
            is_telling = len(wrong) > 5 and not all(test(reply.case.board) for reply in replies)
            if is_telling and all(test(reply.case.board) for reply in wrong):
                return f"{count}, and only {words}."
        return f"{count}." if len(wrong) > 1 else ""


def _is_its_value(reply: Reply) -> bool:
    return is_number(reply.value) and reply.value == truth.value(reply.case.board)


def _in_words(repair: Repair) -> str:
    steps = list(dict.fromkeys(edit.words for edit in repair))
    if len(steps) == len(repair) <= 2:
        return ", and ".join(steps)
    others = counted(len(repair) - 1, "other place")
    return f"{steps[0]}, and make the same kind of change in {others}"


def _outcome(reply: Reply) -> str:
    return describe_error(reply.error) if reply.error else f"returned {describe(reply.value)}"


def _is_lost(board: str) -> bool:
    return truth.value(board) == (-1 if truth.turn(board) == "X" else 1)


_KINDS_OF_BOARD: dict[str, Callable[[str], bool]] = {
    "where X has won": lambda board: truth.owner(board) == "X",
    "where O has won": lambda board: truth.owner(board) == "O",
    "where the game is drawn": lambda board: "." not in board and not truth.owner(board),
    "where the game is over": truth.is_over,
    "where every move loses": lambda board: not truth.is_over(board) and _is_lost(board),
    "when X is to move": lambda board: truth.turn(board) == "X" and not truth.is_over(board),
    "when O is to move": lambda board: truth.turn(board) == "O" and not truth.is_over(board),
}


def _is_well_formed(task: Task, reply: Reply) -> bool:
    given, right = reply.value, task.answer(reply.case)
    if task.kind == "move":
        return task.index(given) is not None or (is_number(given) and not task.cs50)
    if task.kind in ("boards", "actions"):
        items = list(given)[:1] if isinstance(given, list | set) else []
        return any(isinstance(item, str if task.kind == "boards" else tuple) for item in items)
    return is_number(given) if is_number(right) else isinstance(given, type(right))


def _kind_of_wrong_move(task: Task, reply: Reply) -> str:
    """For the functions that say whose turn it is, and what they can play."""
    board, given = reply.case.board, reply.value
    if reply.error:
        is_string = "'str' object does not support item assignment" in describe_error(reply.error)
        return "changes-board" if is_string else ""
    if task.kind == "turn":
        return "wrong-turn" if isinstance(given, str) and given in ("X", "O") else ""
    items = [given] if task.kind == "result" else given
    if not isinstance(items, list | set):
        return ""
    if task.kind == "actions":
        cells, right = {task.index(item) for item in items}, set(truth.moves(board))
        if cells == {3 * (cell % 3) + cell // 3 for cell in right}:
            return "swapped-axes"
        return "missing-moves" if cells < right else "illegal-move" * (None not in cells)
    if items and all(isinstance(item, str) and len(item) in (8, 10) for item in items):
        return "wrong-length"
    made = {truth.as_board(item) for item in items}
    other = "O" if truth.turn(board) == "X" else "X"
    if made and made <= {truth.place(board, index, other) for index in truth.moves(board)}:
        return "wrong-turn"
    if task.kind == "result":
        ((row, column),) = reply.case.extra
        if row != column and made == {truth.place(board, 3 * column + row)}:
            return "swapped-axes"
    elif made < set(truth.children(board)):
        return "missing-moves"
    return "illegal-move" if None not in made and made - set(truth.children(board)) else ""


def _slips(task: Task) -> Iterator[tuple[str, Callable[[Reply], bool]]]:
    """Each slip of form, with a test of whether a reply is right but for it."""

    def read(as_answer: Callable[[str, Any], Any]) -> Callable[[Reply], bool]:
        def excuses(reply: Reply) -> bool:
            board, is_narrow = reply.case.board, reply.case.extra not in ((), WIDE_OPEN)
            if is_narrow or (task.kind == "move" and truth.is_over(board)):
                return True
            with contextlib.suppress(TypeError, ValueError, LookupError, AttributeError):
                return not reply.error and task.accepts(reply.case, as_answer(board, reply.value))
            return False

        return excuses

    def has_no_move(reply: Reply) -> bool:
        board = reply.case.board
        return _is_lost(board) and task.index(reply.value) not in truth.moves(board)

    if task.kind == "move":
        yield "move-after-end", lambda reply: reply.right or truth.is_over(reply.case.board)
        yield from [("changes-board", read(lambda _, move: move))] * task.is_homework
        yield "no-move", lambda r: r.right or truth.is_over(r.case.board) or has_no_move(r)
        if task.cs50:
            yield "swapped-axes", read(lambda _, move: move[::-1])
            yield "wrong-type", read(lambda _, cell: divmod(cell, 3))
        else:
            yield "zero-based", read(lambda _, cell: cell + 1)
            yield "place-in-list", read(lambda board, place: [*truth.moves(board)][place] + 1)
            yield "place-in-list", read(lambda b, place: [0, *truth.moves(b)][place or 10] + 1)
            yield "wrong-type", read(lambda _, move: 3 * move[0] + move[1] + 1)
        yield "wrong-type", read(lambda board, after: task.move(_new_cell(board, after)))
    elif task.kind in ("utility", "value", "window"):
        yield "scaled-value", read(lambda _, value: sign(value) if abs(value) < 1e6 else None)
        yield "side-to-move-value", read(lambda b, value: -value if truth.turn(b) == "O" else value)
    elif task.kind == "winner":
        yield "false-for-nobody", read(lambda _, side: None if side is False else side)
    if task.searches or task.kind == "utility":
        yield "wrong-type", read(lambda _, text: int(text.strip()))
        yield "wrong-type", read(lambda _, parts: parts[0])
        yield "wrong-type", read(lambda _, parts: parts[1])


def _new_cell(board: str, after: Any) -> int:
    return {child: cell for cell, child in truth.moves(board).items()}[truth.as_board(after) or ""]

"""The checks under the lessons' exercises. An answer of `...` is one not yet given."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from numbers import Rational
from typing import Any

from ndttt._formatting import escape, quoted
from ndttt.coursework._introspection import is_unanswered
from ndttt.drawing import PALETTE

_LOOKS = {
    None: ("Not answered yet.", "✎", PALETTE["grey"]),
    True: ("Correct.", "✔", PALETTE["green"]),
    False: ("Not yet.", "✘", PALETTE["O"]),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """Whether an exercise is right (None: not answered), and why not."""

    passed: bool | None
    detail: str = ""

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __repr__(self) -> str:
        return f"{_LOOKS[self.passed][0]} {self.detail}".strip()

    def _repr_html_(self) -> str:
        words, sign, colour = _LOOKS[self.passed]
        return (
            f'<div style="border-left:5px solid {colour};padding:4px 10px">'
            f"<b>{sign} {words}</b> {escape(self.detail)}</div>"
        )


_UNANSWERED = Feedback(
    None, "Put your answer in place of the three dots, then run it and this check."
)


def expect(answer: Any, truth: Any, *, hint: str = "") -> Feedback:
    """Judge an answer without giving the right one away.

    `truth` is the right value, or a function that says whether an answer is right. The answer
    may itself be a function.
    """
    parts = answer if isinstance(answer, tuple | list) else [answer]
    if answer is None or any(map(is_unanswered, parts)):
        return _UNANSWERED
    name = getattr(answer, "__name__", None)
    try:
        right = bool(truth(answer)) if callable(truth) else _same(answer, truth)
    except Exception as error:
        return Feedback(False, f"Checking {name or quoted(answer)} raised {_named(error)}. {hint}")
    if right:
        return Feedback(True)
    cause = f"{name} does not pass." if name else f"You gave {quoted(answer)}."
    return Feedback(False, f"{cause} {hint}")


def expect_function(
    function: Callable[..., Any],
    truth: Callable[..., Any],
    cases: Iterable[tuple[Any, ...]],
    *,
    hint: str = "",
) -> Feedback:
    """Judge a function by `truth` on each tuple of arguments; put the simplest case first."""
    tried = 0
    for tried, case in enumerate(cases, 1):
        call = f"{function.__name__}({', '.join(quoted(argument, 120) for argument in case)})"
        try:
            given = function(*deepcopy(case))
        except Exception as error:
            return Feedback(False, f"{call} raised {_named(error)}. {hint}")
        right = truth(*case)
        if given is ... or (given is None and right is not None and tried == 1):
            return _UNANSWERED
        if not _same(given, right):
            return Feedback(False, f"{call} gave {quoted(given)}, not {quoted(right)}. {hint}")
    if not tried:
        raise ValueError("expect_function needs at least one case")
    return Feedback(True, f"All {tried:,} cases agree.")


def fingerprint(answer: Any) -> str:
    """Scramble an answer, so that a check can recognise the right one without showing it.

    The answer is a number, a word, or a list or tuple of them. Equal numbers get equal results.
    """
    if hasattr(answer, "tolist"):  # a NumPy array or number
        answer = answer.tolist()
    if isinstance(answer, list | tuple):
        text = f"[{' '.join(map(fingerprint, answer))}]"
    elif isinstance(answer, Rational | float):
        text = str(Fraction(answer))
    else:
        text = repr(answer.strip().casefold() if isinstance(answer, str) else answer)
    return sha256(text.encode()).hexdigest()[:8]


def _same(given: Any, right: Any) -> bool:
    """Equal, whether a list or a tuple, and whatever the case of a word."""
    if isinstance(given, str) and isinstance(right, str):
        return given.strip().casefold() == right.casefold()
    if isinstance(given, list | tuple) and isinstance(right, list | tuple):
        return len(given) == len(right) and all(map(_same, given, right))
    try:
        return bool(given == right)
    except ValueError:  # an array has no single truth value
        return _same(list(given), list(right))


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"

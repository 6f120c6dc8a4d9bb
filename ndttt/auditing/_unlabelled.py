"""Working out which boards a table is about from its figures, if no header says so."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise, product
from math import isqrt
from typing import NamedTuple

from ndttt._errors import BadInput
from ndttt._formatting import counted, quoted
from ndttt.auditing._claims import Claim, ClaimedCounts
from ndttt.auditing._headers import axes_in, filled_rows, read_label
from ndttt.auditing._judging import EVIDENCE, formula_at
from ndttt.auditing._reading import Grid, WrittenNumber, is_blank, read_number
from ndttt.counting import limit_cells

Board = tuple[int, int]  # n and d
Given = Sequence[int] | None

_VOTERS, _LARGEST_VOTER, _FINALISTS = 40, 10**60, 4
_ASK = "add a header, or give the labels, as in --n 3..6 --d 2..4"
_SAID = {
    "n": r"\b(?:n ?=|side(?: of)?) ?(\d{1,9})\b(?! ?\.\.)|(\d{1,9}) ?[x×] ?(?:\.\.\.|…)",
    "d": r"\b(?:d ?= ?(\d{1,4})\b(?! ?\.\.)|(\d{1,4})[- ]?(?:d\b|dimension))",
}
_TRIM = re.compile(r"^[\[{(]+|(\(list;.*|\.\.\.|[…\]}),;])+$")


class SpoiltFigure(BadInput):
    """The figures show what the labels are, but one cell cannot be read."""


class _Figure(NamedTuple):
    number: WrittenNumber | None  # None in an empty or spoilt cell
    place: str
    text: str


@dataclass(frozen=True)
class _Block:
    """Rows of figures, without any running numbers that stood beside or above them."""

    rows: list[list[_Figure]]
    index: list[int]
    notes: list[str]
    heading: list[str]  # the words just above it

    @cached_property
    def figures(self) -> list[_Figure]:
        return [figure for row in self.rows for figure in row]


class _Labelling(NamedTuple):
    """A board for each figure of a block."""

    shape: str
    boards: tuple[Board, ...]

    def __str__(self) -> str:
        n, d = (_listed(name, labels) for name, labels in zip("nd", self.axes(), strict=True))
        return self.shape.format(n=n, d=d)

    def axes(self) -> list[list[int]]:
        return [list(dict.fromkeys(labels)) for labels in zip(*self.boards, strict=True)]


def infer_claims(grids: Iterable[Grid], n: Given, d: Given, rows: str | None) -> ClaimedCounts:
    """The claims of a table under the one labelling that fits it, or under the one given."""
    found, errors = [], []
    for grid in grids:
        try:
            if block := _block_of(grid):
                found.append((block, _label(block, n, d, rows)))
        except BadInput as error:
            errors.append(error)
    if not found and errors:
        raise errors[0]
    if not found:
        raise BadInput(
            "found no table of line counts; it needs rows of numbers, if possible under a header "
            "row that is either wide (d\\n, 3, 4, 5) or long (n, d, lines)"
        )
    block, labelling = max(found, key=lambda pair: len(_right(*pair)))
    for number, place, text in block.figures:
        if not number and not is_blank(text):
            raise SpoiltFigure(
                f"{place}: cannot read {quoted(text)} as a number; write the count in digits, or "
                "leave the cell empty"
            )
    notes = [f"Read as {labelling}, as you said."]
    if not (n and d):
        notes = [f"Some labels are missing. Assumed that the figures are {labelling}."]
    for name, labels in zip("nd", labelling.axes(), strict=True):
        is_beside = block.index and len(block.figures) == len(labels) == len(block.index)
        if is_beside and (shift := labels[0] - block.index[0]):
            sign = "+" if shift > 0 else "-"
            notes.append(f"So {name} is the number beside each figure {sign} {abs(shift)}.")
    pairs = zip(block.figures, labelling.boards, strict=True)
    claims = [
        Claim({"n": side, "d": dimensions}, "lines", number, place, f"d={dimensions}", f"n={side}")
        for (number, place, _), (side, dimensions) in pairs
        if number
    ]
    return ClaimedCounts(claims, notes + block.notes)


def _block_of(grid: Grid) -> _Block | None:
    """The longest run of rows that hold numbers."""
    lines = [(number, _trimmed(cells, grid)) for number, cells in _captioned(grid)]
    lines = [line for line in lines if not all(map(is_blank, line[1]))]
    runs = [list(run) for is_data, run in groupby(lines, lambda x: _is_data(x[1])) if is_data]
    if not runs:
        return None
    run = max(runs, key=lambda run: sum(len(cells) for _, cells in run))
    limit_cells(sum(len(cells) for _, cells in run))
    notes = [f"Only rows {run[0][0]} to {run[-1][0]} were checked."] * (len(runs) > 1)
    above = [cells for number, cells in lines if number < run[0][0]][-2:]  # a title and a header
    heading = [cell for cells in above[::-1] for cell in cells]
    top = run[0][1]
    across = _counts_up([cell for cell in top if cell][1:]) if len(run) > 1 else []
    run = run[bool(across) :]
    index = _counts_up([cells[0] for _, cells in run])
    has_labels = bool(index) or all(cells[0][:1].isalpha() for _, cells in run)
    if len(run) == 1 and has_labels:  # it is a list that runs across the page
        index, heading = across, [top[0]] if across else heading
    rows = [
        [
            _Figure(read_number(cell), f"row {number}, column {at}", cell)
            for at, cell in enumerate(cells, 1)
            if at > has_labels
        ]
        for number, cells in run
    ]
    return _Block(rows, index, notes, heading) if any(rows) else None


def _captioned(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    """The rows. A caption such as `Table 2:` is parted from any figures that share its row."""
    rows = list(filled_rows(grid))
    has_one_colon = sum(":" in cell for _, cells in rows for cell in cells) == 1
    for number, cells in rows:
        words, _, rest = "\t".join(cells).partition(":")
        figures = [cell.strip() for cell in rest.strip().split("\t")]
        if has_one_colon and words[:1].isalpha() and len(figures) > 1 and not _counts_up(figures):
            yield number - 1, words.split("\t")
            cells = figures
        yield number, cells


def _trimmed(cells: list[str], grid: Grid) -> list[str]:
    """The cells without brackets and dots around them, and with a label such as `3:` apart."""
    cells = [*cells[0].split(":", 1), *cells[1:]]
    last = max((at for at, cell in enumerate(cells) if not is_blank(cell)), default=0)
    cells = [  # dots between figures stand for an unknown number of them, so they are no blank
        "(...)" if cell in ("...", "…") and at < last else _TRIM.sub("", cell).strip()
        for at, cell in enumerate(cells)
    ]
    while cells and is_blank(cells[-1]):
        cells.pop()
    return [cell for cell in cells if cell] if grid.by_spaces and cells[:1] != [""] else cells


def _is_data(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    if re.fullmatch(r"[0-9]\S*", " ".join(filled)):
        return True
    first, *rest = filled
    if len(rest) > 1 and all(map(read_number, rest)) and not _counts_up(rest):
        return True  # a row with a spoilt first cell must not pass for a title
    if len(rest) >= EVIDENCE and first.isalpha() and all(map(read_number, rest)):
        return True
    numbers = sum(bool(read_number(cell) or read_label(cell)) for cell in filled)
    return 2 * numbers >= len(filled) and bool(read_label(first) or read_number(first))


def _counts_up(cells: list[str]) -> list[int]:
    """The cells' numbers, if each is one more than the last. Counts of lines never do that."""
    numbers = [label[1] for label in map(read_label, cells) if label]
    is_index = len(numbers) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
    return numbers if is_index and numbers != [0, 1] else []


def _label(block: _Block, n: Given, d: Given, rows: str | None) -> _Labelling:
    if block.index and len(block.index) == len(block.figures) and len(n or d or ()) == 1:
        n, d = n or block.index, d or block.index
    every = _as_given(block, n, d) if n and d else _likely(block)
    options = [
        option
        for option in {option.boards: option for option in every}.values()
        if rows is None or not option.shape.startswith("rows") or f"rows {{{rows}}}" in option.shape
        if all(
            not given or [*given] == has for given, has in zip((n, d), option.axes(), strict=True)
        )
    ]
    right = {option: _right(block, option) for option in options}
    options.sort(key=lambda option: -len(right[option]))
    if n and d:
        if not options:
            raise BadInput(
                f"the table has {counted(len(block.figures), 'figure')} in "
                f"{counted(len(block.rows), 'row')}, which does not fit {counted(len(n), 'side')} "
                f"and {counted(len(d), 'dimension')}; correct --n or --d"
            )
        return options[0]
    if not options or not _is_convincing(block, right[options[0]]):
        raise BadInput(
            f"the table has no labels, and its figures do not show what they are; {_ASK}"
        )
    if len(options) > 1 and len(right[options[1]]) == len(right[options[0]]):
        raise BadInput(f"the figures could be {options[0]}, or {options[1]}; {_ASK}")
    if doubt := _doubt(block, options[0]):
        raise BadInput(f"the table has no labels, and {doubt}; {_ASK}")
    return _as_headed(block, options[0])


def _as_headed(block: _Block, likely: _Labelling) -> _Labelling:
    """What the words above the figures say comes before what the figures suggest."""
    words, axes = " ".join(block.heading).lower(), dict(zip("nd", likely.axes(), strict=True))
    said = {
        name: list(dict.fromkeys(int("".join(number)) for number in re.findall(pattern, words)))
        for name, pattern in _SAID.items()
    }
    first = axes_in(block.heading[0]) if block.heading and block.index else []
    could_be_side = said["d"] or ("line" in words and len(axes["n"]) > 1)
    is_running_number = block.heading[:1] == ["n"] and not could_be_side  # as in the OEIS
    if first in (["n"], ["d"]) and not is_running_number:
        said[first[0]] = block.index
    n, d = (said[name] or axes[name] for name in "nd")
    if [n, d] == likely.axes():
        return likely
    for labelling in sorted(_as_given(block, n, d), key=lambda other: other.shape != likely.shape):
        return labelling
    raise BadInput(f"the figures look like {likely}, but the words above them do not; {_ASK}")


def _layouts(block: _Block) -> Iterator[tuple[str, list[Board]]]:
    """Each way to lay a table out, with how far each figure's n and d are from the first one's."""
    count = len(block.figures)
    if len(block.rows) > 1 and max(map(len, block.rows)) > 1:
        places = [(x, y) for y, row in enumerate(block.rows) for x in range(len(row))]
        yield "rows {d} and columns {n}", places
        yield "rows {n} and columns {d}", [(y, x) for x, y in places]
    yield "for {n} and {d}", [(0, at) for at in range(count)]
    yield "for {d} and {n}", [(at, 0) for at in range(count)]
    diagonals = ((at, (isqrt(8 * at + 1) - 1) // 2) for at in range(count))
    places = [(step := at - size * (size + 1) // 2, size - step) for at, size in diagonals]
    for turned in (places, [(y, x) for x, y in places]) if count > 2 * EVIDENCE else ():
        yield "the antidiagonals of a table for {n} and {d}", turned


def _as_given(block: _Block, n: Sequence[int], d: Sequence[int]) -> Iterator[_Labelling]:
    for shape, places in _layouts(block):
        if [max(axis) + 1 for axis in zip(*places, strict=True)] == [len(n), len(d)]:
            yield _Labelling(shape, tuple((n[x], d[y]) for x, y in places))


def _likely(block: _Block) -> Iterator[_Labelling]:
    """Each figure that is the count of some board votes for where the labels start."""
    values = [figure.number.value if figure.number else 0 for figure in block.figures]
    voters = [at for at, value in enumerate(values) if 1 < value < _LARGEST_VOTER][:_VOTERS]
    boards = {at: _boards_with(values[at]) for at in voters}
    for shape, places in _layouts(block):
        votes = Counter(
            (n - places[at][0], d - places[at][1]) for at in voters for n, d in boards[at]
        )
        starts = [(n, d) for (n, d), _ in votes.most_common() if n >= -1 and d >= 0]
        for n, d in starts[:_FINALISTS]:
            yield _Labelling(shape, tuple((n + x, d + y) for x, y in places))


def _boards_with(count: int | Fraction) -> list[Board]:
    found = []
    for d in range(2, int(count).bit_length() + 1):
        sides = range(min(1 << int(count).bit_length() // (d - 1) + 1, 10**9))
        n = bisect_left(sides, count, key=lambda side: formula_at(side, d) or 0)
        found += [(n, d)] * (formula_at(n, d) == count)
    return found


def _right(block: _Block, labelling: _Labelling) -> list[int]:
    """The true count for each figure that agrees with it."""
    pairs = zip(block.figures, labelling.boards, strict=True)
    counts = ((figure.number, _near(figure.number, board)) for figure, board in pairs)
    return [
        count for number, count in counts if number and count is not None and number.fits(count)
    ]


def _near(number: WrittenNumber | None, board: Board) -> int | None:
    """The true count, unless it is plainly too long to be this number."""
    is_possible = number and board[1] <= int(number.value).bit_length() + 1
    return formula_at(*board) if is_possible or board[0] < 0 else None


def _is_convincing(block: _Block, right: list[int]) -> bool:
    filled = sum(bool(figure.number) for figure in block.figures)
    return 2 * len(right) > filled and len(set(right) - {0}) >= EVIDENCE


def _doubt(block: _Block, labelling: _Labelling) -> str:
    """A row or column may look wrong only because the labels do not go up in ones."""
    pairs = zip(block.figures, labelling.boards, strict=True)
    cells = [(number, place, board) for (number, place, _), board in pairs if number]
    wrong = [cell for cell in cells if not cell[0].fits(_near(cell[0], cell[2]) or 0)]
    places = {place for _, place, _ in wrong}
    for axis, first in enumerate(labelling.boards[0]):
        edge = [cell for cell in cells if cell[2][axis] == first]
        if len(edge) > 1 and all(place in places for _, place, _ in edge):
            return "its first row or column may hold either labels or wrong counts"
    for (figure, place, board), axis in product(wrong[:_VOTERS], (0, 1)):
        line = [(number, at[1 - axis]) for number, _, at in cells if at[axis] == board[axis]]
        for other in _boards_with(figure.value) if 1 < figure.value < _LARGEST_VOTER else ():
            moved = ((x, (other[0], at) if axis == 0 else (at, other[1])) for x, at in line)
            if all(number.fits(formula_at(*at) or 0) for number, at in moved):
                name = f"{other[0]}^{other[1]}"
                return f"{figure.text} in {place} is either wrong, or the count for {name}"
    return ""


def _listed(name: str, labels: list[int]) -> str:
    is_range = len(labels) > 2 and labels == list(range(labels[0], labels[-1] + 1))
    return f"{name} = " + (
        f"{labels[0]}..{labels[-1]}" if is_range else ", ".join(map(str, labels))
    )

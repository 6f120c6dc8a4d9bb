"""From a table to the claims that its cells make, with a note of all that was assumed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ndttt._errors import BadInput
from ndttt._formatting import counted, quoted
from ndttt.auditing._headers import (
    LongHeader,
    Row,
    Table,
    WideHeader,
    axes_in,
    cell_at,
    filled_rows,
    is_named,
    k_in,
    read_header,
    read_label,
    starts_a_table,
)
from ndttt.auditing._reading import Grid, WrittenNumber, is_blank, plain, read_number
from ndttt.counting import limit_cells
from ndttt.rules import Game

Labels = Mapping[str, Any]

_MOST_REMARKS = 20
_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: str(number) for number, word in enumerate(_WORDS, 2)}
_NAMED = {"tictactoe": "3^2", "noughtsandcrosses": "3^2", "qubic": "4^3", "connectfour": "6,7,4"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sums?|all|mean|average)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    """That `quantity` is `figure` on the board that `labels` name: n and d, m, n and k, ..."""

    labels: Labels
    quantity: str
    figure: WrittenNumber
    place: str  # in the file
    row: str  # and in the report's table
    column: str

    @property
    def is_cube_count(self) -> bool:
        """Whether this is the number of lines of some n^d."""
        return self.quantity == "lines" and self.labels.keys() == {"n", "d"}


@dataclass
class ClaimedCounts:
    """A table's claims. If nothing says which axis is which, the rows were taken for d."""

    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    axes_unnamed: bool = False
    has_other_letters: bool = False


@dataclass(frozen=True)
class _CountCell:
    """A cell that should hold a count."""

    labels: Labels
    quantity: str
    text: str
    place: str
    row: str
    column: str


def read_claims(table: Table, rows: str | None) -> ClaimedCounts:
    """What a table claims. `rows`, if given, says what a wide table's rows are."""
    grid, start, header, others = table
    reader = _ClaimReader(grid, rows)
    if others:
        names = ", ".join(map(quoted, others))
        reader.note(f"Only sheet {quoted(grid.sheet)} was checked. To check {names}, use --sheet.")
    return reader.read(start, header)


class _ClaimReader:
    """Walks down one grid."""

    def __init__(self, grid: Grid, rows: str | None) -> None:
        self.grid, self.rows = grid, rows
        self.reading = ClaimedCounts()
        self.skipped: list[int] = []
        self.carried: dict[str, Any] = {}
        self.k: int | None = None

    def read(self, start: int, header: WideHeader | LongHeader) -> ClaimedCounts:
        for cells in self.grid.rows[:start]:
            self.k = k_in(plain(" ".join(cells))) or self.k
        names = [plain(cell) for cell in self.grid.rows[start - 1] if start]
        self.check_header(header, (start, names))
        spots: list[_CountCell] = []
        width = len(header.columns if isinstance(header, WideHeader) else header.quantities)
        limit_cells(width * (sum(map(any, self.grid.rows[start:])) - _MOST_REMARKS))
        for number, cells in filled_rows(self.grid, start):
            label = cell_at(cells, header.corner if isinstance(header, WideHeader) else 0)
            again = None if read_label(label) else read_header(cells)
            if again and starts_a_table(again, cells) and _can_follow(again, header):
                header, self.k = again, k_in(" ".join(cells)) or self.k
                self.check_header(header, (number, cells))
            elif cells == names[: len(cells)]:
                continue
            elif self.is_remark(header, (number, cells)):
                if self.k:  # the title of a table's next part
                    self.k = k_in(" ".join(cells)) or self.k
            elif isinstance(header, WideHeader):
                spots += self.wide_row(header, (number, cells))
            else:
                spots += self.long_row(header, (number, cells))
            limit_cells(len(spots))
        if self.skipped:
            listed = ", ".join(map(str, self.skipped[:8])) + (", ..." if self.skipped[8:] else "")
            self.note(
                f"Skipped as a remark or a total: row{'s' * (len(self.skipped) > 1)} {listed}."
            )
        self.reading.claims = _claims([spot for spot in spots if not is_blank(spot.text)])
        if self.k and any(claim.is_cube_count for claim in self.reading.claims):
            self.note(
                f"Assumed that k={self.k} does not apply, because k is always n on an n^d board. "
                "To check another k, give the columns n, d, k and lines."
            )
        if blanks := len(spots) - len(self.reading.claims):
            self.note(f"Skipped {counted(blanks, 'empty cell')}.")
        return self.reading

    def note(self, text: str) -> None:
        if text not in self.reading.notes:
            self.reading.notes.append(text)

    def check_header(self, header: WideHeader | LongHeader, row: Row) -> None:
        number, cells = row
        self.reading.has_other_letters = header.has_other_letters
        self.reading.axes_unnamed |= header.has_other_letters and isinstance(header, LongHeader)
        ignored = [i for i in header.ignored if not is_blank(cells[i]) and not k_in(cells[i])]
        if isinstance(header, WideHeader) and len(cells) > max(header.columns):
            others = [i for i in range(header.corner + 1, len(cells)) if i not in header.columns]
            if bad := [i for i in others if re.search("[0-9]", cells[i]) and not k_in(cells[i])]:
                raise _unreadable(number, bad[0], cells[bad[0]], "a label such as 3 or n=3")
            corner = cell_at(cells, header.corner)
            is_half_named = is_named(header) and ("/" in corner or not header.across)
            if axes_in(corner) and is_half_named and not self.rows:
                down, across = self.axes(header)
                self.note(
                    f"Assumed that {quoted(corner)} means rows are {down} and columns are "
                    f"{across}. If that is wrong, use --rows {across}."
                )
        if isinstance(header, LongHeader) and header.side_by_side:
            raise BadInput(f"row {number}: there are tables side by side; put one under the other")
        if isinstance(header, LongHeader) and header.guessed:
            guessed = ", ".join(quoted(cells[i]) for i in header.guessed[:8])
            self.note(f"Assumed that the counts under {guessed} are of all the lines on a board.")
        if ignored:
            self.note(f"Columns not checked: {', '.join(quoted(cells[i]) for i in ignored[:8])}.")

    def is_remark(self, header: WideHeader | LongHeader, row: Row) -> bool:
        """Whether a row is words, or a total, and no part of the counts."""
        number, cells = row
        filled = [cell for cell in cells if not is_blank(cell)]
        keys = [header.corner] if isinstance(header, WideHeader) else list(header.keys.values())
        text = " ".join(filled)
        if re.fullmatch(r"[0-9][\W0-9]*", text) and not _DATE.fullmatch(text):
            return False
        if len(filled) < 2 and not any(map(read_number, filled)):
            if filled and len(axes_in(filled[0])) != len(filled[0]) and not read_label(filled[0]):
                self.skipped.append(number)
            return True
        numbers = sum(read_number(cell) is not None for cell in filled)
        has_key = any(
            re.match("[0-9]", cell_at(cells, i)) or read_label(cell_at(cells, i)) for i in keys
        )
        starts_as_data = filled[0][0].isdigit() or all(map(read_label, filled[:2]))
        is_prose = 2 * numbers < len(filled) and not (has_key and starts_as_data)
        if _TOTAL.match(filled[0]) or (is_prose and (not has_key or self.grid.by_spaces)):
            self.skipped.append(number)
            return True
        return False

    def wide_row(self, header: WideHeader, row: Row) -> Iterator[_CountCell]:
        number, cells = row
        label = read_label(cell_at(cells, header.corner))
        if not label:
            text = cell_at(cells, header.corner)
            raise _unreadable(number, header.corner, text, "a label such as 2 or d=2")
        self.check_width(row, {*header.columns, *header.ignored}, header.corner)
        down, across = self.axes(header)
        fixed = {"k": self.k} if "m" in (down, across) else {}
        for index, value in header.columns.items():
            given = {down: label[1], across: value}
            labels = {name: given[name] for name in "mnd" if name in given} | fixed
            place = f"row {number}, column {index + 1}"
            heads = f"{down}={label[1]}", f"{across}={value}"
            yield _CountCell(labels, "lines", cell_at(cells, index), place, *heads)

    def axes(self, header: WideHeader) -> tuple[str, str]:
        """What the rows are, and what the columns are."""
        pair = {"m", "n"} if "m" in (header.down, header.across, self.rows) else {"n", "d"}
        if self.k and "d" not in (header.down, header.across, self.rows):
            pair = {"m", "n"}
        if "m" in pair and not self.k:
            raise BadInput("an m,n,k table must say what k is; write m\\n (k=4) in its corner")
        down = self.rows or header.down or min(pair - {header.across})
        if down not in pair or not {header.down, header.across} <= pair | {None}:
            raise BadInput("the table's axes must be n and d, or m and n; fix its header")
        self.reading.axes_unnamed = not (self.rows or is_named(header) or "m" in pair)
        return down, min(pair - {down})

    def long_row(self, header: LongHeader, row: Row) -> Iterator[_CountCell]:
        number, cells = row
        known = {*header.keys.values(), *header.quantities, *header.ignored}
        self.check_width(row, known, min(known))
        if len(header.keys) == len(self.grid.rows[number - 1]) <= min(header.quantities) > 1:
            raise BadInput(
                f"row {number} is shorter than the header, so it is not clear which cell is "
                "missing; fill it in, or write - in its place"
            )
        for name, index in header.keys.items():
            text = cell_at(cells, index)
            if name == "board" and (k := read_label(cell_at(cells, header.keys.get("k", -1)))):
                text = f"{text} k={k[1]}"
            if not text and name in self.carried:
                self.note(f"Assumed that an empty {name} repeats the one above it.")
            elif name == "board" and (board := _board_in(text)):
                self.carried[name] = board
                if re.search("[a-jl-wyz]", text.lower()):
                    self.note("The boards are described in words, so check how they were read.")
            elif name in ("board", "cell") and re.search("[0-9]", text):
                self.carried[name] = text
            elif (label := read_label(text)) and label[0] in (None, name):
                self.carried[name] = label[1]
            else:
                raise _unreadable(number, index, text, f"a value of {name}")
        labels = {name: self.carried[name] for name in header.keys}
        heads = [f"{name}={value}" for name, value in labels.items()]
        for index, quantity in header.quantities.items():
            is_grid = len(header.quantities) == 1 and list(labels) == ["n", "d"]
            down, across = heads[::-1] if is_grid else (", ".join(heads), quantity)
            place = f"row {number}, column {index + 1}"
            yield _CountCell(labels, quantity, cell_at(cells, index), place, down, across)

    def check_width(self, row: Row, known: set[int], first: int) -> None:
        number, cells = row
        for index, cell in enumerate(cells):
            if index > first and index not in known and read_number(cell):
                raise BadInput(
                    f"row {number}, column {index + 1}: {quoted(cell)} has no label above it; add "
                    "one, or if a thousands separator has split a number, take it out"
                )
        if self.grid.by_spaces and len(self.grid.rows[number - 1]) <= max(known):
            self.note(
                "Assumed that the cells missing from a short row are the last ones in that row."
            )


def _board_in(words: str) -> str | None:
    """The name of a board that is described, as in "a cube (4 by 4 by 4)"."""
    with suppress(BadInput):
        Game.parse(words)
        return None
    words = words.lower()
    text = re.sub("[a-z]+", lambda word: _NUMBERS.get(word[0], word[0]), words)
    text = re.sub(r"(\d+) ?\^ ?([1-9]\d?)\b", lambda cube: "x".join([cube[1]] * int(cube[2])), text)
    text += " k=5" * ("gomoku" in text)
    if sides := re.search(r"\d+([ -]?(by|x|×)[ -]?\d+)+", text):
        k = re.search(r"(\d+)[ -]in[ -]a[ -]row|\bk ?= ?(\d+)|connect (\d+)", text)
        shape = re.findall(r"\d+", sides[0])
        if k and len(shape) == 2:
            return ",".join([*shape, k[k.lastindex or 0]])
        return "x".join(shape) + (f"k{k[k.lastindex or 0]}" if k else "")
    return _NAMED.get(re.sub("[^a-z0-9]", "", words))


def _can_follow(again: WideHeader | LongHeader, header: WideHeader | LongHeader) -> bool:
    """Whether a row is surely the header of a table's next part, and not a spoilt row of counts."""
    if isinstance(again, LongHeader) or (again.down and again.across):
        return True
    return isinstance(header, WideHeader) and (bool(again.across) or again.down == header.down)


def _claims(spots: list[_CountCell]) -> list[Claim]:
    three_places = any(spots) and all(re.search("[.,]000$", spot.text) for spot in spots)
    figures = [read_number(spot.text, three_places=three_places) for spot in spots]
    if bad := [spot for spot, figure in zip(spots, figures, strict=True) if not figure]:
        first = bad[0]
        fix = "write the count in digits, or leave the cell empty"
        if first.text.startswith("="):
            fix = "open the file in a spreadsheet and save it, so that it holds the value"
        more = (
            f" ({counted(len(bad) - 1, 'more cell')} too, from {bad[1].place})" if bad[1:] else ""
        )
        raise BadInput(
            f"{first.place} ({first.row}, {first.column}): cannot read {quoted(first.text)} as a "
            f"number{more}; {fix}"
        )
    if not spots:
        raise BadInput("the table has labels but no counts; fill in at least one cell")
    return [
        Claim(spot.labels, spot.quantity, figure, spot.place, spot.row, spot.column)
        for spot, figure in zip(spots, figures, strict=True)
        if figure
    ]


def _unreadable(number: int, index: int, text: str, wanted: str) -> BadInput:
    found = f"cannot read {quoted(text)}" if text else "the cell is empty"
    return BadInput(f"row {number}, column {index + 1}: {found}; write {wanted} there")

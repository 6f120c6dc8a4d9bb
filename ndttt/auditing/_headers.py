"""Finding a table under any titles, and working out what its header says.

A wide table has a label above each column of counts. A long table has a row for each board.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import NamedTuple

from ndttt._errors import BadInput
from ndttt._formatting import quoted
from ndttt.auditing._reading import Grid, is_blank, plain, read_number

_AXES = {
    **{name: name for name in ("n", "d", "m", "k")},
    **dict.fromkeys(["side", "sides", "size", "width", "columns", "cols"], "n"),
    **dict.fromkeys(["dim", "dims", "dimension", "dimensions"], "d"),
    **dict.fromkeys(["rows", "height"], "m"),
}
_KEYS = [{"n", "d", "k"}, {"n", "d"}, {"m", "n", "k"}, {"board", "k"}, {"board"}]
_LINES = re.compile(r"((no|number|num|n|total) )?(of )?(win\w* ?)?(lines?|l|count|value)\b.*")
_NOT_ALL_LINES = re.compile(
    r"(?!.*\b(incl\w*|with|plus|and)\b)"
    r".*\b(per|thr(u|ough)|diag\w*|straight|axis|axial|horizontal|vertical|orthogonal|length"
    r"|of (cell|position|game)s)\b"
)
_LABEL = re.compile(r"(?:([a-z]+) ?[=:_]? ?)?([0-9][0-9,.]{0,30}(?:e\+?[0-9]{1,2})?)(?:-?(d))?")
_K = re.compile(r"\bk ?= ?([0-9]{1,18})\b", re.IGNORECASE)

Row = tuple[int, list[str]]  # its number in the file, and its cells

_HEADER_WITHIN = 60  # rows
_PROSE = {"and", "by", "for", "in", "on", "the", "versus", "vs", "against", "with"}
_RULE = re.compile(r"[-=:+|_`\s]*")


@dataclass(frozen=True)
class WideHeader:
    """Row labels are in column `corner`; `columns` gives the label of each column of counts."""

    corner: int
    columns: dict[int, int]
    down: str | None
    across: str | None
    ignored: list[int] = field(default_factory=list)
    has_other_letters: bool = False


@dataclass(frozen=True)
class LongHeader:
    """Each row names a board in the columns `keys`, and gives `quantities` for it.

    Columns in `guessed` were taken for lines, though their names do not say just that.
    """

    keys: dict[str, int]
    quantities: dict[int, str]
    ignored: list[int] = field(default_factory=list)
    guessed: list[int] = field(default_factory=list)
    side_by_side: bool = False
    has_other_letters: bool = False


def read_label(text: str) -> tuple[str | None, int] | None:
    """The axis and number in `3`, `n=3` or `3D`."""
    match = _LABEL.fullmatch(text.lower().rstrip(":"))
    figure = match and read_number(re.sub(r"[.,]0+$(?<!,000)", "", match[2]))
    if not match or not figure or not isinstance(figure.value, int):
        return None
    name = match[1] or match[3]
    return None if name and name not in _AXES else (_AXES.get(name), figure.value)


def axes_in(text: str) -> list[str]:
    """The axes that a corner such as `d\\n` or `side (n)` names, in order."""
    name = _K.sub("", text.lower())
    words = [] if is_blank(name) or re.search("[0-9]", name) else re.findall("[a-z]+", name)
    if not {"n", "d", "m"}.isdisjoint(words):
        words = [word for word in words if word not in ("rows", "columns", "cols")]
    return list(dict.fromkeys(_AXES[word] for word in words if word in _AXES))


def k_in(text: str) -> int | None:
    """The k of `k=4`, anywhere in some text."""
    return int(match[1]) if (match := _K.search(text)) else None


def long_header(row: list[str]) -> LongHeader | None:
    """The header `n, d, lines`, in any order and with any other columns."""
    names = [_column_name(cell) for cell in row]
    letters = [name for name in names[:2] if len(name) == 1 and name.isalpha()]
    if len(letters) == 2 and {*letters} not in ({"n", "d"}, {"m", "n"}) and len(names) == 3:
        side, dimension = sorted(letters, key=lambda letter: letter == "d")
        header = long_header([{side: "n", dimension: "d"}.get(name, name) for name in names])
        return header and replace(header, has_other_letters="d" not in letters)
    keys = next((keys for keys in _KEYS if keys <= set(names)), None)
    if not keys or (sum(read_label(cell) is not None for cell in row) > 1 and "lines" not in names):
        return None
    keys = keys | ({"cell"} & set(names))
    quantities = {i: name for i, name in enumerate(names) if can_check(name, keys)}
    places = {name: names.index(name) for name in keys}
    others = [
        i for i, name in enumerate(names) if name and i not in [*quantities, *places.values()]
    ]
    counts = [i for i, name in quantities.items() if name == "lines"]
    guessed = counts if len(counts) > 1 else []
    if not quantities and len(others) == 1:
        guessed = [others.pop()]
        quantities[guessed[0]] = "lines"
    if not quantities:
        return None
    side_by_side = len(quantities) > 1 and all(names.count(name) > 1 for name in keys)
    order = sorted(places, key=["board", "m", "n", "d", "k", "cell"].index)
    return LongHeader(
        {name: places[name] for name in order}, quantities, others, guessed, side_by_side
    )


def _column_name(cell: str) -> str:
    name = " ".join(re.findall(r"[^\W_]+(?:-facets)?", cell.lower()))
    if is_blank(cell):
        return ""
    if name in ("lines through", "lines through it", "lines through cell"):
        return "lines through"
    if re.fullmatch(r"(\w+ )?in a row|(win\w*|line) length", name):
        return "k"
    if name == "total" or (_LINES.fullmatch(name) and not _NOT_ALL_LINES.match(name)):
        return "lines"
    axes = axes_in(name)
    if len(axes) == 1 and len(name.split()) <= 3:
        return axes[0]
    return {"game": "board"}.get(name, name)


def wide_header(row: list[str]) -> WideHeader | None:
    """A corner, then a label for each column. With no corner at all, `corner` is -1."""
    labels = {i: label for i, cell in enumerate(row) if (label := read_label(cell))}
    names = {name for name, _ in labels.values()} - {None}
    if not labels or len(names) > 1 or "k" in names:
        return None
    first = min(labels)
    filled = [i for i in range(first) if not is_blank(row[i])]
    corner = next((i for i in filled if axes_in(row[i])), first - 1)
    axes = axes_in(row[corner]) if corner >= 0 else []
    if letters := _other_letters(row[corner] if corner >= 0 else ""):
        columns = {i: label[1] for i, label in labels.items()}
        down, across = ["d" if x == "d" else "n" if "d" in letters else None for x in letters]
        return WideHeader(corner, columns, down, across, has_other_letters=True)
    if len(axes) > 2 or "k" in axes or (len(filled) > 1 and not axes):
        return None
    across = names.pop() if names else None
    if len(axes) == 2:
        across = across or axes[1]
    elif axes and row[corner].startswith("\\"):  # a DataFrame with only its columns named
        across = across or axes[0]
    down = next((axis for axis in axes if axis != across), None)
    ignored = [i for i in range(max(labels) + 1, len(row)) if not is_blank(row[i])]
    return WideHeader(corner, {i: label[1] for i, label in labels.items()}, down, across, ignored)


def _other_letters(corner: str) -> list[str]:
    """The two letters of a corner such as `n\\k`, unless they are ours."""
    letters = re.fullmatch(r"([a-z]) ?[\\/] ?([a-z])", corner.lower())
    is_ours = not letters or {*letters.groups()} in ({"n", "d"}, {"m", "n"})
    return [] if is_ours or not letters else list(letters.groups())


class Table(NamedTuple):
    """A grid, its header's row number and meaning, and any other sheets that hold a table."""

    grid: Grid
    start: int
    header: WideHeader | LongHeader
    other_sheets: list[str]


def find_table(grids: Iterable[Grid], sheet: str | None) -> Table | None:
    """The grid that reads best as a table with a header; on the sheet that is named, if one is."""
    found: list[tuple[Grid, int, WideHeader | LongHeader]] = []
    sheets = []
    for grid in map(_with_one_header_row, grids):
        sheets.append(grid.sheet)
        if sheet is None or grid.sheet.casefold() == sheet.casefold():
            found += [(grid, *start) for start in islice(_headers(grid), 1)]
        if found and not grid.sheet and is_named(found[-1][2]):
            break
    if sheet is not None and sheet.casefold() not in map(str.casefold, sheets):
        names = ", ".join(quoted(name) for name in sheets if name)
        fix = f"choose from {names}" if names else "only an xlsx file has sheets"
        raise BadInput(f"there is no sheet {quoted(sheet)}; {fix}")
    if not found:
        return None
    grid, start, header = min(found, key=lambda table: not is_named(table[2]))
    others = [other.sheet for other, *_ in found if other.sheet != grid.sheet]
    return Table(grid, start, header, others)


def table_of_rows(grids: Iterable[Grid]) -> Table | None:
    """A long table without a header, whose rows are like `3^2, 8` or `3, 2, 8`."""
    for grid in grids:
        rows = [cells for _, cells in islice(filled_rows(grid), _HEADER_WITHIN)]
        if not rows or not all(read_number(cells[-1]) for cells in rows):
            continue
        if all(len(cells) == 2 and re.search(r"\d ?([x×^]|by) ?\d", cells[0]) for cells in rows):
            return Table(grid, 0, LongHeader({"board": 0}, {1: "lines"}), [])
        if len(rows) > 2 and all(len(cells) == 3 and all(map(read_label, cells)) for cells in rows):
            header = LongHeader({"n": 0, "d": 1}, {2: "lines"}, has_other_letters=True)
            return Table(grid, 0, header, [])
    return None


def _with_one_header_row(grid: Grid) -> Grid:
    """Join a header that is spread over two rows."""
    top = [(number, list(filter(None, cells))) for number, cells in islice(filled_rows(grid), 9)]
    for ((at, names), (number, keys)), (below, after) in zip(pairwise(top), top[2:], strict=False):
        # A browser copies a name that stands beside all the rows into the first of them.
        labels = names[1 - len(after) :]
        is_beside = (
            bool(plain(grid.rows[below - 1][0]))
            and len(keys) == len(after) + 1 > 2
            and len(axes_in(keys[0])) == 1
        )
        if is_beside and len(labels) == len(after) - 1 and all(map(read_label, [*labels, keys[1]])):
            rows = list(grid.rows)
            rows[at - 1], rows[number - 1] = [keys[0], *labels], keys[1:]
            return replace(grid, rows=rows)
    for (_, names), (number, keys) in pairwise(top):  # pandas prints `n d` under the other names
        if sorted(keys) == ["d", "n"] and long_header(keys + names):
            return replace(grid, rows=[*grid.rows[: number - 1], keys + names, *grid.rows[number:]])
    return grid


def is_named(header: WideHeader | LongHeader) -> bool:
    return isinstance(header, LongHeader) or bool(header.down or header.across)


def filled_rows(grid: Grid, after: int = 0) -> Iterator[Row]:
    """The rows that hold something, without their trailing blanks."""
    for number, raw in enumerate(islice(grid.rows, after, None), after + 1):
        cells = [plain(cell) for cell in raw]
        if not all(map(_RULE.fullmatch, cells)) and not cells[0].startswith("# "):
            yield number, cells[: max(i for i, cell in enumerate(cells) if cell) + 1]


def read_header(cells: list[str]) -> WideHeader | LongHeader | None:
    return long_header(cells) or wide_header(cells)


def cell_at(cells: list[str], index: int) -> str:
    return cells[index] if 0 <= index < len(cells) else ""


def _headers(grid: Grid) -> Iterator[tuple[int, WideHeader | LongHeader]]:
    """Each row near the top that reads as a header and has data under it."""
    top = list(islice(filled_rows(grid), _HEADER_WITHIN))
    for index, (number, cells) in enumerate(top[:-1]):
        if index and sum(map(bool, map(read_label, above := top[index - 1][1]))) == len(above) > 2:
            return  # the numbers have begun, so any header has been missed
        header, below = read_header(cells), [row for _, row in top[index + 1 : index + 4]]
        if isinstance(header, LongHeader):
            words = [cells[i].lower() for i in header.ignored] * grid.by_spaces
            is_title = any(word in _PROSE or _NOT_ALL_LINES.match(word) for word in words)
            if not is_title and any(cell_at(row, i) for row in below for i in header.quantities):
                yield number, header
        elif header and (header := _confirmed(header, cells, below)):
            yield (
                number,
                _named_from(header, top[index - 1][1] if index and not grid.by_spaces else []),
            )


def _named_from(header: WideHeader, above: list[str]) -> WideHeader:
    """The axes may be named in a row of their own, above the labels."""
    names = [(at, axes[0]) for at, cell in enumerate(above) if len(axes := axes_in(cell)) == 1]
    down = next((name for at, name in names if at <= header.corner), None)
    across = next((name for at, name in names if at > header.corner), None)
    if is_named(header) or not across or not {down, across} <= {"n", "d", None} or down == across:
        return header
    return replace(header, down=down, across=across)


def _confirmed(header: WideHeader, cells: list[str], below: list[list[str]]) -> WideHeader | None:
    """A wide header, completed from the rows under it; None if it was a title or data."""
    words = [cell for cell in below[0] if cell]
    if len(words) == 1 and len(axes_in(words[0])) == 1 and not read_label(words[0]) and below[1:]:
        down = axes_in(words[0])[0]  # pandas prints the rows' name on a line of its own
        across = header.across or (header.down if header.down != down else None)
        header, below = replace(header, down=down, across=across), below[1:]
    first = below[0]
    if header.corner < 0:  # with no corner, the labels stand one place too far left
        if max(map(len, below)) != len(cells) + 1:
            return None
        header = replace(header, corner=0, columns={i + 1: n for i, n in header.columns.items()})
    elif not axes_in(cells[header.corner]) and len(first) > len(cells):
        return None
    label = next(filter(None, (read_label(cell_at(row, header.corner)) for row in below)), None)
    rival = read_header(first)
    if (
        isinstance(rival, WideHeader)
        and rival.corner == header.corner - 1
        and not cells[header.corner]
    ):
        return replace(header, down=rival.down)  # the rows' name stands beside their labels
    if not label or (rival and not read_label(cell_at(first, 0)) and starts_a_table(rival, first)):
        return None
    if not any(cell_at(row, i) for row in below for i in header.columns):
        return None
    if label[0] and label[0] != header.down:
        header = replace(header, down=label[0], across=header.across or header.down)
    return header


def starts_a_table(header: WideHeader | LongHeader, cells: list[str]) -> bool:
    if isinstance(header, LongHeader):
        return True
    return is_named(header) and not read_label(cell_at(cells, header.corner)) and header.corner >= 0


def can_check(quantity: str, names: set[str]) -> bool:
    """Whether labels with these names settle a quantity."""
    if quantity in ("lines through", "cells like it"):
        return "cell" in names
    if quantity == "threshold" or re.fullmatch(r"\d{1,5}-facets", quantity):
        return names == {"n", "d"}
    return quantity in ("lines", "cells")

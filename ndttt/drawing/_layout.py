"""Where each two-dimensional slice of a board goes, in a picture or in plain text.

Slices run across with z and down with w. Each further axis repeats that block, under a heading.
A picture's layout is measured in cells.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from ndttt._errors import TooLarge
from ndttt._formatting import amount

Cell = tuple[int, ...]

MAX_CELLS = 20_000
MAX_DIMENSIONS = 14

_TEXT_WIDTH = 78
_TEXT_GAP = "    "


def axis_name(axis: int) -> str:
    """x, y, z, w, v, then x5, x6 and so on."""
    return "xyzwv"[axis] if axis < 5 else f"x{axis}"


def slice_name(rest: Cell, first_axis: int = 2) -> str:
    """`z=1 w=0`, from the coordinates after x and y."""
    return " ".join(f"{axis_name(axis)}={at}" for axis, at in enumerate(rest, first_axis))


def reading_order(shape: Sequence[int]) -> Iterator[Cell]:
    """The cells of a small box, x varying fastest."""
    return (cell[::-1] for cell in product(*map(range, reversed(shape))))


def drawable(shape: Sequence[int]) -> bool:
    """Whether the board is small enough to draw whole."""
    return len(shape) <= MAX_DIMENSIONS and prod(shape) <= MAX_CELLS


def require_drawable(shape: Sequence[int]) -> None:
    """Refuse a board that is too large to draw."""
    if not drawable(shape):
        raise TooLarge(
            f"a board of {amount(prod(shape))} cells is too large to draw (the limit is "
            f"{MAX_CELLS:,} cells in {MAX_DIMENSIONS} dimensions); print the position for a summary"
        )


@dataclass(frozen=True)
class Layout:
    """Slices by their coordinates after x and y, and labels as (text, centre x, centre y)."""

    columns: int
    rows: int
    origins: dict[Cell, tuple[float, float]]
    labels: list[tuple[str, float, float]]
    width: float
    height: float

    def corner(self, cell: Cell) -> tuple[float, float]:
        """The top left corner of a cell."""
        left, top = self.origins[cell[2:]]
        return left + cell[0], top + (cell[1] if len(cell) > 1 else 0)


def layout(shape: Sequence[int], *, em: float = 0.5, page: float = 40) -> Layout:
    """Lay a board out; `em` is the height of a label's letters, and slices wrap at `page`."""
    require_drawable(shape)
    columns, rows, across, down = (*shape, 1, 1, 1)[:4]
    if len(shape) <= 2:
        return Layout(columns, rows, {(): (0, 0)}, [], columns, rows)
    gap, head = max(0.5, em), 1.6 * em
    origins: dict[Cell, tuple[float, float]] = {}
    labels: list[tuple[str, float, float]] = []
    if len(shape) == 3:
        per_row = even_rows(across, int(page // (columns + gap)))
        for z in range(across):
            left, top = z % per_row * (columns + gap), z // per_row * (rows + head + gap) + head
            origins[z,] = (left, top)
            labels.append((slice_name((z,)), left + columns / 2, top - head / 2))
    else:
        side, title = 3 * em, head if len(shape) > 4 else 0
        block_width = side + across * (columns + gap)
        block_height = title + head + down * (rows + gap) + gap
        per_row = even_rows(prod(shape[4:]), int((page + 4) // block_width))
        for block, rest in enumerate(reading_order(shape[4:])):
            x, y = block % per_row * block_width, block // per_row * block_height
            if rest:
                labels.append((slice_name(rest, 4), x + (side + block_width - gap) / 2, y + em / 2))
            for z, w in reading_order((across, down)):
                left, top = x + side + z * (columns + gap), y + title + head + w * (rows + gap)
                origins[z, w, *rest] = (left, top)
                if w == 0:
                    labels.append((f"z={z}", left + columns / 2, top - head / 2))
                if z == 0:
                    labels.append((f"w={w}", x + side / 2, top + rows / 2))
    width = max(left for left, _ in origins.values()) + columns
    height = max(top for _, top in origins.values()) + rows
    return Layout(columns, rows, origins, labels, width, height)


def even_rows(count: int, most: int) -> int:
    """How many to put in a row, so that rows of at most `most` are as even as they can be."""
    rows = -(-count // max(most, 1))
    return -(-count // max(rows, 1))


def board_text(shape: Sequence[int], marks: Mapping[Cell, str], *, empty: str = ".") -> str:
    """Rows of marks; with three or more dimensions, labelled slices side by side."""
    require_drawable(shape)
    columns, rows, across = (*shape, 1, 1)[:3]
    size = max(map(len, [empty, *marks.values()]))

    def grid(rest: Cell) -> list[str]:
        return [
            " ".join(
                marks.get((x, y, *rest)[: len(shape)], empty).rjust(size) for x in range(columns)
            )
            for y in range(rows)
        ]

    if len(shape) <= 2:
        return "\n".join(grid(()))
    slices = [[slice_name(rest), *grid(rest)] for rest in reading_order(shape[2:])]
    width = max(len(row) for piece in slices for row in piece)
    per_band = max(1, min(across, (_TEXT_WIDTH + len(_TEXT_GAP)) // (width + len(_TEXT_GAP))))
    bands = [
        slices[start : min(start + per_band, block + across)]
        for block in range(0, len(slices), across)
        for start in range(block, block + across, per_band)
    ]
    return "\n\n".join(
        "\n".join(
            _TEXT_GAP.join(part.ljust(width) for part in row).rstrip()
            for row in zip(*band, strict=True)
        )
        for band in bands
    )

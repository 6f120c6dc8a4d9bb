"""Working from the stones alone, for boards that are too large to list.

This finds the lines near the stones, the cells that complete a line, and the free cell nearest
the centre. Players break ties by Chebyshev distance from the centre, then by the lowest number.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import islice
from operator import add, sub

from ndttt.rules import Cell, Game, Line, Position, cells_of, lines_through
from ndttt.solving._bitboard import BitBoard, as_set, board_of, members, other, side_of, stones_of
from ndttt.solving._budget import Budget

FEW = 12
"""How many lines through a cell to look at, when there may be billions."""
MANY = 60
"""With more stones than this, listing the board is cheaper than comparing them in pairs."""

LOCAL_LINES = 900
LOCAL_COORDINATES = 100_000
LINES_A_CELL = 24
JOINING_STEPS = 10_000


def _line_cost(game: Game) -> int:
    return 1 + game.k * len(game.shape) // 16


def _steps_ahead(
    game: Game, cells: Sequence[Cell], budget: Budget
) -> Iterator[tuple[Cell, Cell, int]]:
    """Each cell, each direction in which another is within reach, and how far that one is."""
    ordered = sorted(cells)
    heads = [(*cell, 0, 0)[:3] for cell in ordered]
    for i, first in enumerate(ordered):
        x, y, z = heads[i]
        nearest: dict[Cell, int] = {}
        in_reach = range(i + 1, bisect_left(heads, (x + game.k,)))
        budget.spend(len(in_reach) // 32)
        for j in in_reach:
            u, v, w = heads[j]
            if len({0, u - x, abs(v - y), abs(w - z)}) > 2:  # three axes rule out most pairs
                continue
            budget.spend(len(first) // 32)
            gaps = list(map(sub, ordered[j], first))
            *lesser, distance = sorted({0, *map(abs, gaps)})
            if distance < game.k and lesser == [0]:
                nearest.setdefault(tuple(gap // distance for gap in gaps), distance)
        yield from ((first, step, distance) for step, distance in nearest.items())


def _along(cell: Cell, step: Cell, times: int) -> Cell:
    return tuple([at + times * s for at, s in zip(cell, step, strict=True)])


def _starts(game: Game, cell: Cell, step: Cell, distance: int) -> range:
    """How many steps from a cell a line can start, and hold it and the cell `distance` ahead."""
    least, most = distance - game.k + 1, 0
    for at, s, side in zip(cell, step, game.shape, strict=True):
        if s:
            behind, ahead = (at, side - 1 - at)[::s]
            least, most = max(least, -behind), min(most, ahead - game.k + 1)
    return range(least, most + 1)


def lines_at(game: Game, cells: Iterable[Cell], budget: Budget, most: int | None) -> set[Line]:
    """The lines through these cells: all of them, or at most `most` through each."""
    found = set()
    for cell in cells:
        for line in islice(lines_through(game.shape, game.k, cell), most):
            budget.spend(_line_cost(game))
            found.add(tuple(sorted(line)))
    return found


def lines_among(game: Game, cells: Sequence[Cell], budget: Budget) -> set[Line]:
    """Every line that holds two or more of these cells."""
    found: dict[tuple[Cell, Cell], Line] = {}
    for cell, step, distance in _steps_ahead(game, cells, budget):
        for times in _starts(game, cell, step, distance):
            start = _along(cell, step, times)
            if (start, step) not in found:
                budget.spend(_line_cost(game))
                found[start, step] = tuple(_along(start, step, t) for t in range(game.k))
    return set(found.values())


def gaps_of(
    lines: Iterable[Line], mine: Sequence[Cell], theirs: Sequence[Cell]
) -> list[list[Cell]]:
    """The free cells of each line that is live for the side with the stones `mine`."""
    own, blocked = set(mine), set(theirs)
    live = sorted(line for line in lines if blocked.isdisjoint(line))
    return [[cell for cell in line if cell not in own] for line in live]


def threats(game: Game, mine: Sequence[Cell], theirs: Sequence[Cell], budget: Budget) -> set[Cell]:
    """The cells where one more of `mine` would complete a line."""
    if len(mine) < game.k - 1:
        return set()
    if len(mine) > MANY and (board := board_of(game)):
        own, others = (as_set(board.index[cell] for cell in side) for side in (mine, theirs))
        return {board.cells[i] for i in members(board.cells_of(board.needs(own, others)[1]) & ~own)}
    lines = lines_at(game, mine, budget, 100) if game.k == 2 else lines_among(game, mine, budget)
    return {gaps[0] for gaps in gaps_of(lines, mine, theirs) if len(gaps) == 1}


def winning_cells(position: Position, side: str | None = None) -> tuple[Cell, ...]:
    """The cells where `side` (by default the side to move) would complete a line.

    It works on any board. With k = 2 it lists at most 100 for each stone.
    """
    side = side_of(position, side)
    if position.is_over:
        return ()
    mine, theirs = stones_of(position, side), stones_of(position, other(side))
    cells = threats(position.game, mine, theirs, Budget(10**15))
    return tuple(sorted(cells, key=position.game.number))


class _Gaps:
    """Finds a cell that completes a line, in packed integers: 2,000 stones make 10^6 pairs."""

    def __init__(self, game: Game, stones: Set[int], taken: Set[int]) -> None:
        self.game, self.stones, self.taken = game, stones, taken
        self.ordered = sorted(stones)
        self.ones = game._packing.ones
        self.guard = self.ones << game._packing.width - 1  # the top bit of every field
        self.pad = self.guard - game._packing.pack(game.shape)

    def __iter__(self) -> Iterator[int]:
        stones, k = self.stones, self.game.k
        for i, first in enumerate(self.ordered):
            for step in self._promising(first, self._steps(i, 1)):
                if first - step not in stones:
                    run = self._run(first, step)
                    for gap, onward in ((first - step, -step), (first + run * step, step)):
                        if run + 1 + self._run(gap + onward, onward) >= k and self._free(gap):
                            yield gap
            if k == 3:  # the only line in which no two stones need touch
                middles = (first + step for step in self._steps(i, 2))
                yield from filter(self._free, middles)

    def _steps(self, i: int, apart: int) -> list[int]:
        """The directions in which a later stone is `apart` cells from stone i."""
        packing, first = self.game._packing, self.ordered[i]
        if packing.directions:
            return [step for step in packing.directions if first + apart * step in self.stones]
        # With `apart` added, each field of the difference must be 0, `apart` or twice that.
        ones = apart * self.ones
        shift, stray = ones - first, ~(3 * ones)
        later = self.ordered[i + 1 :]
        near = [fields for stone in later if not (fields := stone + shift) & stray]
        return [fields - ones >> apart - 1 for fields in near if not fields & fields >> 1 & ones]

    def _promising(self, first: int, steps: list[int]) -> list[int]:
        """The steps along which two touching stones could be part of a line that lacks one."""
        stones, guard, pad = self.stones, self.guard, self.pad
        if self.game.k == 3:
            return [
                step
                for step in steps
                if not ((end := first - step) | end + pad) & guard
                or not ((end := first + 2 * step) | end + pad) & guard
            ]
        if self.game.k > 5:  # three stones in a row on one side of the gap
            return [step for step in steps if first + 2 * step in stones]
        return [
            step
            for step in steps
            if (third := first + 2 * step) in stones
            or third + step in stones
            or first - 2 * step in stones
        ]

    def _run(self, code: int, step: int) -> int:
        length = 0
        while code in self.stones:
            code, length = code + step, length + 1
        return length

    def _free(self, code: int) -> bool:
        return not (code | code + self.pad) & self.guard and code not in self.taken


def winning_cell(position: Position, side: str) -> Cell | None:
    """One cell where a side would complete a line, however large the board and long the game."""
    game, cells = position.game, stones_of(position, side)
    if all(len(set(axis)) < game.k - 1 for axis in zip(*cells, strict=True)):
        return None  # a line takes k values on some axis
    if game.k == 2:
        played = set(position.moves)
        return next(filter(None, (best_neighbour(game, played, cell) for cell in cells)), None)
    stones = position._mover if side == position.turn else position._waiter
    gaps = _Gaps(game, stones, position._mover | position._waiter)
    return next(map(game._packing.unpack, gaps), None)


def local_board(position: Position) -> BitBoard | None:
    """The lines through the latest stones; None if even a few lines are too long to list."""
    game = position.game
    room = min(LOCAL_LINES, LOCAL_COORDINATES // (game.k * len(game.shape)))
    if room < 4:
        return None
    recent = position.moves[::-1][: max(4, room // 20)]
    mine, theirs = recent[1::2], recent[::2]
    budget = Budget(10**15)
    seeds = recent if mine else (*recent, centre(game))
    lines = lines_at(game, seeds, budget, min(LINES_A_CELL, room // 4))
    for stones in (mine, theirs):
        with budget.at_most(JOINING_STEPS):  # with a large k, two stones share many long lines
            lines |= lines_among(game, stones, budget)
    return BitBoard(game, sorted({cell for line in lines for cell in line}), sorted(lines))


def centre(game: Game) -> Cell:
    """The middle cell, or the one after the middle on an even side."""
    return tuple(side // 2 for side in game.shape)


def distance(game: Game, cell: Cell) -> int:
    """How many king's moves a cell is from the centre."""
    return max([abs(at - side // 2) for at, side in zip(cell, game.shape, strict=True)])


def centre_rank(game: Game, cell: Cell) -> tuple[int, Cell]:
    """A key by which the preferred cell is the least."""
    return distance(game, cell), cell[::-1]


def most_central(game: Game, taken: Set[Cell]) -> Cell:
    """The best free cell of a board that has one. It looks at no more cells than it must."""
    radius = 0
    while (cell := _first_within(game, taken, radius, centre(game), radius)) is None:
        radius += 1
    return cell


def best_neighbour(game: Game, taken: Set[Cell], stone: Cell) -> Cell | None:
    """The best free cell that touches a stone, if there is one."""
    away = distance(game, stone)
    found = (_first_within(game, taken, radius, stone, 1) for radius in (away - 1, away, away + 1))
    return next(filter(None, found), None)


def _first_within(game: Game, taken: Set[Cell], radius: int, near: Cell, reach: int) -> Cell | None:
    """The lowest free cell within `radius` of the centre and within `reach` of `near`."""
    axes = list(zip(game.shape, near, strict=True))
    low = [max(0, side // 2 - radius, at - reach) for side, at in axes]
    high = [min(side - 1, side // 2 + radius, at + reach) for side, at in axes]
    sides = [last - first + 1 for first, last in zip(low, high, strict=True)]
    if min(sides) < 1:
        return None
    cells = (tuple(map(add, low, offset)) for offset in cells_of(sides))
    return next((cell for cell in cells if cell not in taken), None)

"""The engine of `census` and `positions`: one ply at a time, one position of each symmetry class.

A position is an array of its stones, in the order played. Its key is a sum with one term for each
stone, so a move just adds a term. A class is known by the least key of any of its positions.
Within the limit on positions, no count comes near the end of 64 bits.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ndttt._errors import TooLarge, whole_number
from ndttt._formatting import amount
from ndttt.rules import Game, symmetries

Array = NDArray[Any]

MAX_POSITIONS = 12_000_000
MAX_CELLS = 400

_BATCH = 1 << 16  # keys handled at once


@dataclass(frozen=True)
class Ply:
    """The classes of one ply, as arrays with an entry for each."""

    stones: Array  # of one position in the class
    won: Array
    over: Array
    members: Array  # positions in the class
    routes: Array  # move sequences that reach any of them
    distinct_routes: Array  # those sequences, up to symmetry
    merged_routes: Array  # sequences of classes that reach it
    children: Array | None  # for each unfinished class, the class that each free cell leads to


def last_ply(game: Game, max_ply: int | None) -> int:
    """The last ply that is to be counted. It is refused if there could be too many positions."""
    cells = game.cell_count
    last = cells if max_ply is None else min(cells, whole_number(max_ply, "max_ply", 0))
    if cells > MAX_CELLS:
        raise TooLarge(
            f"{game} has {amount(cells)} cells, and positions can be counted on at most "
            f"{MAX_CELLS}; count its lines instead"
        )
    total = 0
    for ply in range(last + 1):
        if (total := total + comb(cells, ply) * comb(ply, ply // 2)) > MAX_POSITIONS:
            raise TooLarge(
                f"{game} has {cells} cells, and by ply {ply} their stones can lie in more than "
                f"{MAX_POSITIONS:,} ways, which is the limit; stop sooner, with max_ply={ply - 1} "
                f"in Python or --max-ply {ply - 1} in a command"
            )
    return last


class Enumerator:
    """Lists one board's classes, and says what its symmetries do to arrays of stones."""

    def __init__(self, game: Game, last: int) -> None:
        self.cells, self.k, self.last = game.cell_count, game.k, last
        self.maps = np.array(symmetries(game), np.int16)  # by symmetry and cell
        self.lines = game.line_array()
        self.terms = _terms(self.cells, last)[:, self.maps]  # by side, symmetry and cell

    def plies(self) -> Iterator[Ply]:
        """Each ply in turn, from the empty board to the last ply or the end of the longest game."""
        stones = np.zeros((1, 0), np.int16)
        routes = merged = np.ones(1, np.int64)
        for ply in range(self.last + 1):
            parts = [self._examine(part) for part in self.batches(stones)]
            won, members, fixers, keys = (np.concatenate(x) for x in zip(*parts, strict=True))
            over = won | (ply == self.cells)
            counts = members, routes, routes * fixers // len(self.maps), merged
            if over.all() or ply == self.last:
                yield Ply(stones, won, over, *counts, None)
                return
            children, firsts = _classes(keys)
            yield Ply(stones, won, over, *counts, children)
            parents, moves = np.divmod(firsts, children.shape[1])
            stones = stones[~over]
            stones = np.column_stack([stones[parents], self.free_cells(stones)[parents, moves]])
            routes, merged = _flow(children, routes[~over], merged[~over], len(firsts))

    def batches(self, rows: Array) -> list[Array]:
        size = max(16, _BATCH // len(self.maps))
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def marks(self, stones: Array) -> Array:
        """A row for each position, with 1 for X, 2 for O and 0 for a free cell."""
        marks = np.zeros((len(stones), self.cells), np.uint8)
        sides = np.arange(stones.shape[1], dtype=np.uint8) % 2 + 1
        np.put_along_axis(marks, stones, sides[None], axis=1)
        return marks

    def free_cells(self, stones: Array) -> Array:
        cells = np.broadcast_to(self.maps[0], (len(stones), self.cells))
        free: Array = cells[self.marks(stones) == 0]
        return free.reshape(len(stones), self.cells - stones.shape[1])

    def images(self, stones: Array) -> Array:
        """The key of each position after each symmetry."""
        keys = np.zeros((len(self.maps), len(stones)), self.terms.dtype)
        for ply, cells in enumerate(stones.T):
            keys += self.terms[ply % 2].take(cells, axis=1)
        return keys

    def _examine(self, stones: Array) -> tuple[Array, ...]:
        """Which are won, the sizes of their classes, their fixers, and their children's keys."""
        ply, marks, images = stones.shape[1], self.marks(stones).T.copy(), self.images(stones)
        won = np.zeros(len(stones), np.bool_)
        if (ply + 1) // 2 >= self.k:
            won = (marks == 2 - ply % 2)[self.lines].all(axis=1).any(axis=0)
        keeps = images == images[0]
        members = len(self.maps) // keeps.sum(axis=0)
        # A symmetry keeps a sequence of moves just if it keeps every cell that they fill.
        fixers, rare = np.ones(len(stones), np.int64), members < len(self.maps)
        fixers[rare] = (self.maps[:, stones[rare]] == stones[rare]).all(axis=2).sum(axis=0)
        if ply == self.last:
            return won, members, fixers, images[:0, :0]
        images, terms = images.compress(~won, axis=1), self.terms[ply % 2]
        after = np.stack([(images + terms[:, [c]]).min(axis=0) for c in range(self.cells)], axis=1)
        keys = after[marks.T[~won] == 0].reshape(-1, self.cells - ply)
        return won, members, fixers, keys


def _terms(cells: int, last: int) -> Array:
    """Numbers for X's cells and for O's, such that different positions have different sums."""
    if cells <= 32:
        bits = 1 << np.arange(2 * cells, dtype=np.uint64).reshape(2, cells)
        return bits.astype(np.uint32 if cells <= 16 else np.uint64)
    # Modulo a prime, h different numbers are known from the sums of their first h powers.
    prime = next(p for p in range(cells, 2 * cells) if all(p % q for q in range(2, p)))
    terms, scale = np.zeros((2, cells), np.uint64), 1
    for side, most in enumerate([(last + 1) // 2, last // 2]):
        for power in range(1, most + 1):
            terms[side] += np.array([pow(c, power, prime) * scale for c in range(cells)], np.uint64)
            scale *= most * prime
    return terms


def _classes(keys: Array) -> tuple[Array, Array]:
    """A number for each different key, and a place at which each one is found."""
    flat = keys.ravel()
    order: Array
    if flat.dtype == np.uint32:  # one plain sort of (key, place) is much quicker than argsort
        pairs = np.sort(flat.astype(np.uint64) << 32 | np.arange(len(flat), dtype=np.uint64))
        order, ordered = pairs.astype(np.uint32), (pairs >> 32).astype(np.uint32)
    else:
        ordered = flat[order := flat.argsort(kind="stable")]
    is_first = np.r_[True, ordered[1:] != ordered[:-1]]
    numbers = np.empty(len(flat), np.int32)
    numbers[order] = is_first.cumsum(dtype=np.int32) - 1
    return numbers.reshape(keys.shape), order[is_first]


def _flow(children: Array, routes: Array, merged: Array, size: int) -> tuple[Array, Array]:
    """Each child's sums: of the routes for every move to it, and of the merged for each parent."""
    all_routes, all_merged = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for at, column in enumerate(columns := children.T.copy()):
        np.add.at(all_routes, column, routes)
        np.add.at(all_merged, column, merged * (columns[:at] != column).all(axis=0))
    return all_routes, all_merged

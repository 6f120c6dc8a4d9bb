"""The census's engine: one ply at a time, holding one position of each symmetry class.

A position is 32 bits: X's cells in the low half and O's in the high. Its class is known by the
least of its images. No board of 16 cells has more than 16! games, about 2e13, so 64-bit counts
cannot overflow, even multiplied by the 384 symmetries of 2^4.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ndttt.rules import Game, symmetries

Keys = NDArray[np.uint32]
Counts = NDArray[np.int64]

_HALF = 16
_LOW = (1 << _HALF) - 1
_BATCH = 1 << 18  # images handled at once


@dataclass(frozen=True)
class Ply:
    """The classes of one ply, as arrays with an entry for each."""

    won: NDArray[np.bool_]
    over: NDArray[np.bool_]
    members: Counts  # positions in the class
    routes: Counts  # move sequences that reach any of them
    distinct_routes: Counts  # those sequences, up to symmetry
    merged_routes: Counts  # sequences of classes that reach it


def plies(game: Game) -> Iterator[Ply]:
    """Each ply in turn, from the empty board to the end of the longest game."""
    board = _LookupTables(game)
    keys = np.zeros(1, np.uint32)
    routes = merged = np.ones(1, np.int64)
    for ply in range(game.cell_count + 1):
        xs, os = keys & _LOW, keys >> _HALF
        won = board.has_line[xs if ply % 2 else os]
        over = won | (ply == game.cell_count)
        # A symmetry keeps a sequence of moves just if it keeps every cell that they fill.
        distinct = routes * board.fixers[xs | os] // len(board.maps)
        yield Ply(won, over, board.members(keys), routes, distinct, merged)
        if over.all():
            return
        keys, routes, merged = _next(board, keys[~over], routes[~over], merged[~over], ply)


def _next(
    board: "_LookupTables", keys: Keys, routes: Counts, merged: Counts, ply: int
) -> tuple[Keys, Counts, Counts]:
    """The next ply's classes, each with the sums of the counts that flow into it."""
    children = np.concatenate([board.children(part, ply) for part in board.batches(keys)])
    # One plain sort of (child, parent) pairs groups the children and exposes repeated moves.
    parents = np.arange(len(keys), dtype=np.int64).repeat(children.shape[1]).view(np.uint64)
    pairs = children.ravel().astype(np.uint64) << 32 | parents
    pairs.sort()
    child, parent = (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32)
    starts = np.flatnonzero(np.r_[True, child[1:] != child[:-1]])
    first_time = np.r_[True, pairs[1:] != pairs[:-1]]
    return (
        child[starts],
        np.add.reduceat(routes[parent], starts),
        np.add.reduceat(merged[parent] * first_time, starts),
    )


class _LookupTables:
    """Look-up tables over every set of one side's cells."""

    def __init__(self, game: Game) -> None:
        self.cells = game.cell_count
        self.bits = np.uint32(1) << np.array(symmetries(game), np.uint32)  # by symmetry and cell
        self.maps = np.zeros((len(self.bits), 1), np.uint32)  # by symmetry and set
        for cell in range(self.cells):
            self.maps = np.hstack([self.maps, self.maps | self.bits[:, [cell]]])
        sets = self.maps[0]
        self.has_line = np.zeros(len(sets), np.bool_)
        for line in game.line_array():
            mask = self.bits[0, line].sum()
            self.has_line |= sets & mask == mask
        self.fixers = np.zeros(len(sets), np.int64)  # symmetries that move no cell of the set
        for bits in self.bits:
            self.fixers += sets & bits[bits != self.bits[0]].sum() == 0

    def batches(self, keys: Keys) -> list[Keys]:
        size = _BATCH // len(self.maps)
        return [keys[start : start + size] for start in range(0, len(keys), size)]

    def images(self, keys: Keys) -> Keys:
        xs, os = self.maps.take(keys & _LOW, axis=1), self.maps.take(keys >> _HALF, axis=1)
        return xs | os << np.uint32(_HALF)

    def members(self, keys: Keys) -> Counts:
        keepers = [(self.images(part) == part).sum(axis=0) for part in self.batches(keys)]
        return len(self.maps) // np.concatenate(keepers, dtype=np.int64)

    def children(self, keys: Keys, ply: int) -> Keys:
        """A row for each position: the class after each of its moves."""
        images, stones = self.images(keys), self.bits << (_HALF * (ply % 2))
        after = np.stack([(images | stones[:, [c]]).min(axis=0) for c in range(self.cells)], axis=1)
        free = (keys | keys >> _HALF)[:, None] & self.bits[0] == 0
        children: Keys = after[free].reshape(len(keys), -1)
        return children

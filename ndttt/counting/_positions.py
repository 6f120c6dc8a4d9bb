"""Every position of a board as a row of a table, with its value and its chances."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ndttt._errors import BadInput, TooLarge
from ndttt._formatting import name_of
from ndttt.counting._census_arrays import Array, Enumerator, Ply, last_ply
from ndttt.rules import Game, game_of

MAX_MARKS = 300_000_000  # in the column of boards

_SOLVED_CELLS = 16  # a board of this size is solved to its end, even if only some plies are listed
_WIN = 1000  # the score of a game that X has won; each ply before the end takes 1 off
_CHANCES = ["p_x", "p_o", "p_draw"]


class _Solved(NamedTuple):
    """What the later plies show about each class of one ply. NaN is not known."""

    score: Array
    chances: Array
    best: Array  # for each cell, whether it keeps the value; none do if that is not known


def positions(
    game: Game | str, up_to_symmetry: bool = False, max_ply: int | None = None
) -> pd.DataFrame:
    """A table with a row for each position, or for one of each set of symmetric positions.

    On a board of more than 16 cells, `max_ply` must say where to stop. Whatever depends on later
    plies is then left empty.
    """
    if not isinstance(game, Game | str):
        raise BadInput(f'positions needs a board such as "3^2", not {name_of(game)}; try census')
    last = last_ply(game := game_of(game), max_ply)
    board = Enumerator(game, game.cell_count if game.cell_count <= _SOLVED_CELLS else last)
    plies = list(board.plies())
    sizes = [
        len(ply.won) if up_to_symmetry else int(ply.members.sum()) for ply in plies[: last + 1]
    ]
    if sum(sizes) * board.cells > MAX_MARKS:
        raise TooLarge(
            f"the {sum(sizes):,} boards would take more than {MAX_MARKS:,} characters; give a "
            "smaller max_ply, or up_to_symmetry=True"
        )
    solved = list(_backwards(board, plies))[::-1]
    columns: dict[str, Array] = {}
    start = 0
    for size, ply, known, perfect in zip(
        sizes, plies, solved, _perfect_routes(board, plies, solved), strict=False
    ):
        classes, boards, best = _members(board, ply, known.best, only_one=up_to_symmetry)
        facts = {name: x[classes] for name, x in _facts(board, ply, known, perfect).items()}
        for name, part in (facts | {"board": boards, "best_moves": best}).items():
            if name not in columns:
                columns[name] = np.empty(sum(sizes), getattr(part, "dtype", object))
            columns[name][start : start + size] = part
        start += size
    return _frame(columns)


def _backwards(board: Enumerator, plies: list[Ply]) -> Iterator[_Solved]:
    """Minimax, and the average for random play, from the last ply to the first."""
    later = None
    for number, ply in reversed(list(enumerate(plies))):
        sign = -1 if number % 2 else 1  # of the player to move
        score = np.where(ply.over, -sign * _WIN * ply.won, np.nan).astype(np.float32)
        chances = np.column_stack([score > 0, score < 0, score == 0]).astype(np.float64)
        chances[~ply.over] = np.nan
        best = np.zeros((len(score), board.cells), np.bool_)
        if later and ply.children is not None:
            scores = sign * later.score[ply.children]
            highest = np.fmax.reduce(scores, axis=1)
            is_whole = ~np.isnan(scores).any(axis=1)
            highest[~is_whole & ~(highest > 0)] = np.nan  # a move that is not known may be better
            score[~ply.over] = sign * (highest - np.sign(highest))
            chances[~ply.over] = sum(later.chances[c] for c in ply.children.T) / scores.shape[1]
            keeps = (np.sign(scores) == np.sign(highest)[:, None]) & is_whole[:, None]
            best[np.flatnonzero(~ply.over)[:, None], board.free_cells(ply.stones[~ply.over])] = (
                keeps
            )
        yield (later := _Solved(score, chances, best))


def _perfect_routes(board: Enumerator, plies: list[Ply], solved: list[_Solved]) -> Iterator[Array]:
    """The move sequences without a mistake that reach each class; -1 if that is not known."""
    routes, is_known = np.ones(1, np.int64), True
    for ply, known, later in zip(plies, solved, [*plies[1:], None], strict=True):
        yield routes // ply.members if is_known else np.full(len(routes), -1)
        if later and ply.children is not None:
            best, flowing = known.best[~ply.over], routes[~ply.over]
            is_known = is_known and bool(np.all(best[flowing > 0].any(axis=1)))
            keeps = np.take_along_axis(best, board.free_cells(ply.stones[~ply.over]), axis=1)
            routes = np.zeros(len(later.won), np.int64)
            np.add.at(routes, ply.children.ravel(), (keeps * flowing[:, None]).ravel())


def _facts(board: Enumerator, ply: Ply, known: _Solved, perfect: Array) -> dict[str, Array]:
    """The columns that are the same for every position of a class."""
    number, size = ply.stones.shape[1], len(ply.won)
    to_end = np.where(known.score == 0, board.cells - number, _WIN - abs(known.score))
    return {
        "ply": np.full(size, number, np.int32),
        "turn": np.full(size, "XO"[number % 2], object),
        "is_over": ply.over,
        "winner": np.array([None, "OX"[number % 2]])[ply.won.astype(np.intp)],
        "value": np.sign(known.score),
        "plies_to_end": to_end.astype(np.float32),
        "paths": ply.routes // ply.members,
        "orbit": ply.members.astype(np.int32),
        **dict(zip(_CHANCES, known.chances.T, strict=True)),
        "perfect_paths": perfect,
    }


def _members(
    board: Enumerator, ply: Ply, best: Array, *, only_one: bool
) -> tuple[Array, Array, Array]:
    """For each position of a ply: its class, its board as text, and its best moves."""
    sources = board.maps.argsort(axis=1)  # the cell that each symmetry brings to each cell
    total = len(ply.won) if only_one else int(ply.members.sum())
    classes, boards, moves = (
        np.empty(total, np.int32),
        np.empty(total, object),
        np.empty(total, object),
    )
    start, numbers = 0, cache(_numbers)
    for part in board.batches(np.arange(len(ply.won))):
        images = board.images(ply.stones[part]).T
        order = images.argsort(axis=1)
        is_new = np.ones(images.shape, np.bool_)
        is_new[:, 1:] = False if only_one else np.diff(np.sort(images, axis=1), axis=1) != 0
        rows = slice(start, start := start + int(is_new.sum()))
        which, turned = np.nonzero(is_new)[0], sources[order[is_new]]
        classes[rows] = part[which]
        boards[rows] = _texts(board.marks(ply.stones[part])[which[:, None], turned], b".XO")
        if (listed := (best[part].any(axis=1) | ply.over[part])[which]).any():
            texts = _texts(best[part][which[listed, None], turned[listed]].view(np.uint8), b"01")
            moves[rows][listed] = np.fromiter(map(numbers, texts), object, len(texts))
    return classes, boards, moves


def _texts(rows: Array, letters: bytes) -> list[str]:
    ends = np.full((len(rows), 1), ord(" "), np.uint8)
    return np.hstack([np.frombuffer(letters, np.uint8)[rows], ends]).tobytes().decode().split()


def _numbers(flags: str) -> tuple[int, ...]:
    return tuple([number for number, flag in enumerate(flags, 1) if flag == "1"])


def _frame(columns: dict[str, Array]) -> pd.DataFrame:
    def whole(values: Array, unknown: Array, kind: Any) -> Any:
        numbers = np.where(unknown, 0, values).astype(kind, copy=False)
        return pd.arrays.IntegerArray(numbers, unknown) if unknown.any() else numbers

    data: dict[str, Any] = columns
    for name in ("value", "plies_to_end"):
        data[name] = whole(data[name], np.isnan(data[name]), np.int32)
    data["perfect_paths"] = whole(data["perfect_paths"], data["perfect_paths"] < 0, np.int64)
    names = ["board", "ply", "turn", "is_over", "winner", "value", "best_moves", "plies_to_end"]
    names += ["paths", "orbit", *_CHANCES, "perfect_paths"]
    series = {name: pd.Series(data[name], dtype=data[name].dtype, copy=False) for name in names}
    return pd.DataFrame(series, copy=False)

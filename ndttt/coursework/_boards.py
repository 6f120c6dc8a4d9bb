"""The truth about 3x3, on the strings that students use: `"X.O.X...O"`."""

from functools import cache
from typing import Any

from ndttt.rules import Game, Position, symmetries

GAME = Game.cube(3, 2)
EMPTY = "." * 9
LINES = tuple(tuple(GAME.number(cell) - 1 for cell in line) for line in GAME.lines())
_MARKS = {"X": "X", "O": "O", ".": ".", None: "."}


def turn(board: str) -> str:
    return "X" if board.count("X") == board.count("O") else "O"


@cache
def owner(board: str, lines: tuple[tuple[int, ...], ...] = LINES) -> str | None:
    """The side that fills one of the lines."""
    return next((board[a] for a, b, c in lines if board[a] == board[b] == board[c] != "."), None)


@cache
def is_over(board: str) -> bool:
    return "." not in board or owner(board) is not None


def utility(board: str) -> int:
    return {"X": 1, "O": -1, None: 0}[owner(board)]


def place(board: str, index: int, mark: str = "") -> str:
    return board[:index] + (mark or turn(board)) + board[index + 1 :]


@cache
def moves(board: str) -> dict[int, str]:
    """Each free cell's index, with the board after a move there."""
    mark = turn(board)
    return {index: place(board, index, mark) for index in range(9) if board[index] == "."}


def children(board: str) -> list[str]:
    return [] if is_over(board) else list(moves(board).values())


@cache
def value(board: str) -> int:
    if is_over(board):
        return utility(board)
    return (max if turn(board) == "X" else min)(map(value, children(board)))


def best_moves(board: str) -> list[int]:
    best = value(board)
    return [index for index, child in moves(board).items() if value(child) == best]


def winning_moves(board: str, mark: str) -> list[int]:
    return [index for index in moves(board) if owner(place(board, index, mark)) == mark]


@cache
def tree_size(board: str) -> int:
    return 1 + sum(map(tree_size, children(board)))


def below(board: str) -> list[str]:
    """Every position that a game reaches from here, the fullest first."""
    plies = [[board]]
    while plies[-1]:
        plies.append(list(dict.fromkeys(c for parent in plies[-1] for c in children(parent))))
    return [found for ply in reversed(plies) for found in ply]


@cache
def all_boards() -> tuple[str, ...]:
    """The 5,478 positions, each after all of its children."""
    return tuple(sorted(below(EMPTY), key=lambda board: (board.count("."), not is_over(board))))


@cache
def sample() -> frozenset[str]:
    """A fixed seventh of the positions with at most five free cells."""
    return frozenset([board for board in all_boards() if board.count(".") <= 5][::7])


@cache
def shape_of(board: str) -> str:
    """The same string for all of a board's rotations and reflections."""
    return min("".join(board[index] for index in order) for order in symmetries(GAME))


def to_rows(board: str) -> list[list[str | None]]:
    cells = [None if mark == "." else mark for mark in board]
    return [cells[:3], cells[3:6], cells[6:9]]


def as_board(thing: Any) -> str | None:
    """A string from nine marks, three rows of them or a `Position`; None from anything else."""
    if isinstance(thing, str):
        return thing if len(thing) == 9 and not thing.strip("XO.") else None
    if isinstance(thing, Position):  # one that is still being made has no game yet
        is_ready = hasattr(thing, "_waiter") and thing.game == GAME
        return thing.to_grid().replace("/", "") if is_ready else None
    if not isinstance(thing, list | tuple) or len(thing) not in (3, 9):
        return None
    try:
        marks = [mark for row in thing for mark in row] if len(thing) == 3 else thing
        return "".join([_MARKS[mark] for mark in marks]) if len(marks) == 9 else None
    except (KeyError, TypeError):
        return None


def grid(board: str) -> str:
    return f"{board[:3]}/{board[3:6]}/{board[6:]}"

"""The `minimax` player: the course's `alphabeta`, one ply deeper each time, within a budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from ndttt._formatting import counted
from ndttt.players._heuristics import win_or_block
from ndttt.players._player import Choice
from ndttt.rules import Position
from ndttt.search import alphabeta
from ndttt.solving import (
    NODE,
    BitBoard,
    Budget,
    Needs,
    OutOfBudgetError,
    advance,
    block,
    board_of,
    local_board,
    members,
    most_central,
    weight,
)

MAX_NODES = 25_000
WIDTH = 25
"""With more free cells than this, it looks only at those with most potential, and forced moves."""


@dataclass
class _Lookahead:
    board: BitBoard
    cells: Sequence[int]  # the moves to try, most promising first
    budget: Budget
    guessed: bool = False

    def evaluate(self, node: "_BitNode") -> float:
        """The lead in potential, scaled to lie strictly between a loss and a win."""
        self.guessed = True
        own, other = weight(node.mover), weight(node.waiter)
        return node.sign * (own - other) / (2 * (own + other))


class _BitNode:
    """A position as `alphabeta` reads it. The searching side is its "X", whichever it plays."""

    __slots__ = ("free", "mover", "search", "sign", "waiter")

    def __init__(
        self, search: _Lookahead, mover: Needs, waiter: Needs, free: int, sign: int
    ) -> None:
        self.search, self.mover, self.waiter = search, mover, waiter
        self.free, self.sign = free, sign

    @property
    def turn(self) -> str:
        return "X" if self.sign > 0 else "O"

    @property
    def is_over(self) -> bool:
        return bool(self.waiter[0]) or not (any(self.mover) or any(self.waiter))

    @property
    def utility(self) -> int:
        """A win is worth more for each cell left, so it is hurried and a loss is put off."""
        return -self.sign * (1 + self.free.bit_count()) if self.waiter[0] else 0

    def legal_moves(self) -> list[int]:
        if threats := self.mover[1] or self.waiter[1]:  # no other move can be better
            return members(self.search.board.cells_of(threats) & self.free)[:1]
        return [i for i in self.search.cells if self.free >> i & 1] or members(self.free)[:1]

    def play(self, cell: int) -> "_BitNode":
        search = self.search
        search.budget.spend(NODE * search.board.weight)
        lines = search.board.through[cell]
        mover, waiter = block(self.waiter, lines), advance(self.mover, lines)
        return _BitNode(search, mover, waiter, self.free ^ 1 << cell, -self.sign)


def minimax(position: Position) -> Choice:
    """The quickest win, else a draw, else the slowest loss; an estimate if the tree is large."""
    whole = board_of(position.game)
    if not whole and (choice := win_or_block(position)):
        return choice
    board = whole or local_board(position)
    if not board or not board.view(position, position.turn)[2]:
        cell = most_central(position.game, set(position.moves))
        return Choice(cell, "estimated: the lines are too long to search", estimated=True)
    mine, theirs, free = board.view(position, position.turn)
    if threats := mine[1] or theirs[1]:
        cell = board.cells[members(board.cells_of(threats) & free)[0]]
        return Choice(cell, "wins" if mine[1] else "blocks a win")
    both = [own | other for own, other in zip(mine, theirs, strict=True)]
    cells = sorted(members(free), key=lambda i: -weight(both, board.through[i]))
    search = _Lookahead(board, cells[:WIDTH], Budget(MAX_NODES))
    move, value, depth = _deepen(_BitNode(search, mine, theirs, free, 1))
    if value is None or not whole or len(cells) > WIDTH:
        reason = f"estimated by looking {counted(depth, 'ply', 'plies')} ahead"
        return Choice(board.cells[move], reason, estimated=True)
    plies = len(cells) + 1 - abs(value)
    ending = f"{'wins' if value > 0 else 'loses'} in {counted(plies, 'ply', 'plies')}"
    return Choice(board.cells[move], f"{ending if value else 'draws'} with best play")


def _deepen(root: _BitNode) -> tuple[int, int | None, int]:
    """The best move of the deepest search that fits, its value unless guessed, and the depth."""
    search, move = root.search, root.search.cells[0]
    for depth in count(1):
        search.guessed = False
        try:
            result = alphabeta(root, depth=depth, evaluate=search.evaluate)
        except OutOfBudgetError:
            break
        move = move if result.move is None else result.move
        if abs(result.value) >= 1 or not search.guessed:
            return move, int(result.value), depth
    return move, None, depth - 1

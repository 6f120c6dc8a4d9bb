"""Wins and blocks found from the stones alone."""

from random import Random

import pytest

from ndttt import Game, Position, players
from ndttt.solving._sparse import local_board, winning_cell


@pytest.mark.parametrize(
    "board",
    ["3^2", "4,6,3", "7,6,5", "2^6", "3^5", "4^3", "4x4x1x2x4k3", "5x1x1x2x5k4", "7x2x1x1x2k5",
     "8x1x1x1x3k6", "1x1x1x2x12k7"],
)  # fmt: skip
def test_a_winning_cell_is_found_exactly_when_there_is_one(board):
    game, found = Game.parse(board), 0
    lines = [set(line) for line in game.lines()]
    for seed in range(40 if game.cell_count < 50 else 8):
        moves = players.play(game, "random", "easy" if seed % 2 else "random", seed=seed).moves
        for ply in range(len(moves)):
            for side in "XO":
                own = set(moves[side == "O" : ply : 2])
                gaps = {cell for line in lines if len(line - own) == 1 for cell in line - own}
                gaps -= set(moves[:ply])
                cell = winning_cell(Position(game, moves[:ply]), side)
                assert cell in gaps if gaps else cell is None
                found += bool(gaps)
    assert found


def game_with_a_gap(game, side, dice, filler=40):
    """A position, X to move, where one side lacks one cell of a slanting line; and that cell."""
    n = game.k
    tracks = [range(n), range(n - 1, -1, -1), [dice.choice([0, n - 1])] * n]
    line = list(zip(range(n), *(dice.choice(tracks) for _ in game.shape[1:]), strict=True))
    gap = line.pop(dice.randrange(n))
    noise = [tuple(dice.randrange(n) for _ in game.shape) for _ in range(2 * filler + n - 1)]
    own, other = line + noise[:filler], noise[filler:]
    dice.shuffle(own)
    pairs = zip(own, other, strict=True) if side == "X" else zip(other, own, strict=True)
    return Position(game, [cell for pair in pairs for cell in pair]), gap


@pytest.mark.parametrize("name", ["champion", "minimax"])
@pytest.mark.parametrize("board", ["10^10", "3^40", "4^30", "5^20", "100^100", "500^3"])
def test_on_a_huge_board_it_takes_a_win_and_blocks_a_loss(name, board):
    dice = Random(board)
    for side in "XOXO":
        position, gap = game_with_a_gap(Game.parse(board), side, dice)
        assert players.get(name)(position) == gap


def test_the_local_board_stays_small_when_two_stones_share_many_long_lines():
    position = Position(Game.parse("4000,4000,1000"), "2000,2000;9,9;2001,2000;8,9")
    assert len(local_board(position).lines) < 100

from dataclasses import astuple
from math import comb, factorial, perm

import pytest

from ndttt import Game, Position, TooLarge
from ndttt.counting import census
from ndttt.rules import canonical, symmetries


def test_every_published_figure_for_3x3():
    counts = census("3^2")
    assert counts.table().to_dict("list") == {
        "positions": [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78],
        "position classes": [1, 3, 12, 38, 108, 174, 204, 153, 57, 15],
        "terminal": [0, 0, 0, 0, 0, 120, 148, 444, 168, 78],
        "terminal classes": [0, 0, 0, 0, 0, 21, 21, 58, 23, 15],
        "games ending": [0, 0, 0, 0, 0, 1440, 5328, 47952, 72576, 127872],
    }
    assert (counts.positions, counts.terminal, counts.games) == (5478, 958, 255_168)
    assert (counts.x_wins, counts.o_wins, counts.draws) == (626, 316, 16)
    assert astuple(counts.up_to_symmetry) == (765, 138, 91, 44, 3, 31_896)
    assert (counts.games_x_wins, counts.games_o_wins, counts.games_drawn) == (
        *(131_184, 77_904, 46_080),
    )
    assert (counts.merged_games, counts.tree_nodes) == (26_830, 549_946)


def test_a_board_on_which_any_two_cells_make_a_line():
    counts = census("2^4")
    assert (counts.games, counts.terminal) == (perm(16, 3), comb(16, 2) * 14)


def tree(position):
    yield position
    for _, child in position.successors():
        yield from tree(child)


@pytest.mark.parametrize(
    "name", ["2^2", "2^3", "2,3,2", "2,3,3", "3,2,3", "1,6,2", "1,5,3", "1,1,2", "2,2,3"]
)
def test_against_walking_the_whole_tree(name):
    game = Game.parse(name)
    nodes = list(tree(Position(game)))
    ends = [position for position in nodes if position.is_over]
    classes = {position: canonical(position) for position in set(nodes)}
    whole = {
        min(tuple(s[game.number(cell) - 1] for cell in end.moves) for s in symmetries(game))
        for end in ends
    }
    merged = {
        tuple(classes[Position(game, end.moves[: ply + 1])] for ply in range(len(end.moves)))
        for end in ends
    }

    def tally(positions):
        winners = [position.winner for position in positions if position.is_over]
        return len(positions), len(winners), *map(winners.count, ["X", "O", None])

    counts = census(game)
    assert astuple(counts)[:6] == (*tally(set(nodes)), len(ends))
    assert astuple(counts.up_to_symmetry) == (*tally(set(classes.values())), len(whole))
    assert (counts.games_x_wins, counts.games_o_wins, counts.games_drawn) == tally(ends)[2:]
    assert (counts.merged_games, counts.tree_nodes) == (len(merged), len(nodes))


@pytest.mark.parametrize(
    ("name", "positions", "classes"), [("4^2", 9_722_011, 1_217_977), ("4,4,3", 6_036_001, 756_387)]
)
def test_sixteen_cells(name, positions, classes):
    counts = census(name, progress=False)
    assert (counts.positions, counts.up_to_symmetry.positions) == (positions, classes)
    if name == "4^2":
        assert (counts.terminal, counts.games) == (659_392, 15_038_733_958_272)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "maps"), [("2x2x2x2k3", 384), ("1,16,17", 2)])
def test_the_most_games_possible_do_not_overflow(name, maps):
    counts = census(name, progress=False)
    assert counts.games == counts.games_drawn == factorial(16)
    assert counts.up_to_symmetry.games == factorial(16) // maps
    assert counts.positions == sum(comb(16, ply) * comb(ply, ply // 2) for ply in range(17))


@pytest.mark.parametrize("name", ["1,17,3", "3^3", "10^10", "3^10000"])
def test_a_larger_board_is_refused(name):
    with pytest.raises(TooLarge, match=r"stop sooner|at most 400"):
        census(name)

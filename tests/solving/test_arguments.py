"""Forcing sequences, pairings and potentials, as functions in their own right."""

import random
from fractions import Fraction
from itertools import combinations

import pytest

from ndttt import BadInput, Game, Position, TooLarge, players
from ndttt.solving import (
    cell_potentials,
    forcing_sequence,
    pairing,
    potential,
    winning_cells,
)
from ndttt.solving._budget import Budget
from ndttt.solving._sparse import MANY, lines_among
from tests.solving.truth import assert_forces, assert_pairs_block, live_lines, seeded_positions

FIGHTS = {
    "3,4,3": range(5, 11),
    "5,6,4": range(12, 26),
    "4^3": range(44, 56),
    "2x3x4k3": range(14, 22),
    "2,5,2": range(6, 11),
}


@pytest.fixture(params=["listed", "too large to list"])
def listed(request):
    if request.param != "listed":
        request.getfixturevalue("unlisted")
    return request.param == "listed"


def wins_at(position, side):
    return {cell for gaps in live_lines(position, side) if len(gaps) == 1 for cell in gaps}


def can_force(position):
    me, you = position.turn, "XO"[position.turn == "X"]
    if wins_at(position, me):
        return True
    for cell in {cell for gaps in live_lines(position, me) if len(gaps) == 2 for cell in gaps}:
        child = position.play(cell)
        if not wins_at(child, you) and can_force(child.play(min(wins_at(child, me)))):
            return True
    return False


@pytest.mark.parametrize("name", FIGHTS)
def test_sequences_are_forcing_and_none_is_missed(name, listed):
    found = 0
    for position in seeded_positions(name, FIGHTS[name], 25):
        sequence = forcing_sequence(position)
        if sequence:
            found += 1
            assert_forces(position, sequence)
        elif listed and name != "4^3":
            assert not can_force(position)
    assert found >= 5


@pytest.mark.parametrize("name", FIGHTS)
def test_winning_cells_and_potential_by_definition(name, listed):
    for position in seeded_positions(name, FIGHTS[name], 10):
        for side in "XO":
            gaps = live_lines(position, side)
            assert set(winning_cells(position, side)) == wins_at(position, side)
            assert potential(position, against=side) == sum(Fraction(1, 2 ** len(g)) for g in gaps)
            if listed:
                assert cell_potentials(position, against=side) == {
                    cell: sum(Fraction(1, 2 ** len(g)) for g in gaps if cell in g)
                    for cell in position.legal_moves()
                }


def test_winning_cells_among_many_stones():
    game = Game.parse("20,20,5")
    moves = players.play(game, "random", "random").moves
    position = Position(game, moves[:-1])
    assert len(position.moves) // 2 > MANY
    for side in "XO":
        assert set(winning_cells(position, side)) == wins_at(position, side) != set()


@pytest.mark.parametrize("name", ["7,5,3", "1,9,4", "3^4", "3x4x5k3", "4^3"])
def test_lines_among_stones_are_those_with_two_of_them(name):
    game, rng = Game.parse(name), random.Random(name)
    cells = rng.sample(list(game.cells()), game.cell_count // 3)
    expected = {tuple(sorted(line)) for line in game.lines() if len(set(line) & set(cells)) > 1}
    assert lines_among(game, cells, Budget(10**6)) == expected


def test_the_other_side_can_be_asked_what_a_pass_would_allow():
    position = Position.from_grid("XO./.../..X", k=3).play((1, 1)).play((1, 2))
    assert forcing_sequence(position, side="X") == ((0, 2),)


def test_a_sequence_on_6_to_the_5():
    tail = (1, 2, 4)
    xs = [(i, 0, *tail) for i in range(1, 5)] + [(0, i, *tail) for i in range(1, 5)]
    os = [(i % 6, i // 2, 0, i % 3, 0) for i in range(8)]
    position = Position(Game.cube(6, 5), [c for pair in zip(xs, os, strict=True) for c in pair])
    sequence = forcing_sequence(position, max_nodes=100)
    assert sequence[0] == (0, 0, *tail)
    assert_forces(position, sequence)


def test_a_sequence_in_forty_dimensions():
    position = Position(Game.cube(3, 40), [(1,) * 40, (0,) * 40])
    for cell in forcing_sequence(position):
        position = position.play(cell)
    assert position.winner == "X"


def can_pair(lines, used=frozenset()):
    if not lines:
        return True
    return any(
        can_pair([line for line in lines if not line >= {*pair}], used | {*pair})
        for pair in combinations(lines[0] - used, 2)
    )


@pytest.mark.parametrize("name", ["3,4,3", "4^2", "4,6,4", "2x4x4k4"])
def test_a_pairing_is_found_exactly_when_there_is_one(name):
    answers = set()
    for position in seeded_positions(name, range(6, 13), 30):
        for side in "XO":
            pairs = pairing(position, against=side)
            answers.add(pairs is None)
            assert (pairs is not None) == can_pair(sorted(live_lines(position, side), key=len))
            if pairs is not None:
                assert_pairs_block(position, side, pairs)
    assert answers == {True, False}


@pytest.mark.parametrize("name", ["5^2", "6^2", "8^3", "11^4", "12,12,8", "3,40,4", "31,26,9"])
def test_pairings_of_empty_boards(name):
    position = Position(Game.parse(name))
    assert_pairs_block(position, "X", pairing(position))


@pytest.mark.parametrize("name", ["3^2", "4^2", "7^3", "10^10", "5,5,4"])
def test_boards_with_no_pairing(name):
    assert pairing(Position(Game.parse(name))) is None


def test_the_tiling_holds_while_it_is_answered():
    position, rng = Position(Game.parse("40,33,9")), random.Random(0)
    pairs = pairing(position, max_nodes=1)
    for pair in rng.sample(pairs, 5):
        position = position.play(pair[0]).play(pair[1])
    assert_pairs_block(position, "X", pairing(position, max_nodes=1))


@pytest.mark.parametrize(
    "call",
    [
        lambda: pairing(Position(Game.parse("2000,2000,9"))),
        lambda: cell_potentials(Position(Game.cube(10, 10))),
        lambda: potential(Position(Game.cube(10**9, 2))),
        lambda: potential(Position(Game.cube(3, 40), [(1,) * 40])),
    ],
)
def test_what_cannot_be_listed_is_refused(call):
    with pytest.raises(TooLarge):
        call()


def test_the_potential_of_an_empty_board_of_any_size():
    assert potential(Position(Game.cube(10, 10))) == Fraction(12**10 - 10**10, 2 * 2**10)


def test_a_finished_game_has_no_sequence_and_no_defence():
    won = Position.from_grid("XXX/OO./...")
    assert (forcing_sequence(won), winning_cells(won), pairing(won, against="X")) == (
        None,
        (),
        None,
    )


def test_a_side_is_x_or_o():
    with pytest.raises(BadInput, match="not a side"):
        pairing(Position(Game.cube(3, 2)), against="x?")

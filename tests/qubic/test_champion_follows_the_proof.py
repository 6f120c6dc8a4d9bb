"""As X on 4^3, the champion wins whatever O does."""

import lzma
import random

import pytest

from ndttt import Game, Position, data_path, players
from ndttt.rules import format_moves, parse_moves, symmetries, transform
from ndttt.solving import proof_move, winning_cells
from ndttt.solving._proof_format import ALPHABET

QUBIC = Game.cube(4, 3)


def blocking(choose, seed):
    """An O that wins or blocks when it can, and otherwise picks among the cells `choose` gives."""
    chance = random.Random(seed)

    def opponent(position):
        urgent = winning_cells(position, "O") or winning_cells(position, "X")
        return chance.choice(urgent or choose(position) or list(position.legal_moves()))

    return opponent


def anywhere(position):
    return []


def own_threats(position):
    """Moves that make X block, and so break its rhythm; failing that, moves that prepare one."""
    marks = {line: [position[cell] for cell in line] for line in QUBIC.lines()}
    for stones in (2, 1):
        lines = [line for line, on in marks.items() if on.count("O") == stones and "X" not in on]
        if lines:
            return [cell for line in lines for cell in line if not position[cell]]
    return []


def rich_cells(position):
    return [cell for cell in position.legal_moves() if len(list(QUBIC.lines_through(cell))) == 7]


def x_next_move(position):
    """The cell that X would take next if O played somewhere else."""
    spare = list(position.legal_moves())[-1]
    return [cell] if (cell := proof_move(position.play(spare))) else []


def assert_wins(opponent, start=()):
    champion, position = players.get("champion"), Position(QUBIC, start)
    while not position.is_over:
        if position.turn == "X":
            cell = champion(position)
            assert cell == proof_move(position) or position.play(cell).winner, position
        else:
            cell = opponent(position)
        position = position.play(cell)
    assert position.winner == "X", position


@pytest.mark.parametrize("name", ["random", "first", "lines", "easy", "normal"])
def test_against_the_named_players(name):
    assert_wins(players.get(name))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hard", "minimax", "champion"])
def test_against_the_players_that_search(name):
    assert_wins(players.get(name))


@pytest.mark.parametrize("style", [anywhere, own_threats, rich_cells, x_next_move])
def test_against_off_beat_replies(style):
    for seed in range(12):
        assert_wins(blocking(style, seed))


def test_after_each_first_reply():
    opening = Position(QUBIC).play(players.get("champion")(Position(QUBIC)))
    for seed, (_, position) in enumerate(opening.successors()):
        assert_wins(blocking(anywhere, seed), position.moves)


def deepest_entries(count):
    """The entries that O reaches by its most stubborn defence."""
    rows = lzma.decompress(data_path("qubic.proof.xz").read_bytes()).decode().splitlines()[4:-1]
    for stones in sorted((row.split()[0] for row in rows), key=len)[-count:]:
        names = [name for pair in zip(*stones.split("/"), strict=True) for name in pair]
        yield Position(QUBIC, [QUBIC.cell(ALPHABET.index(name) + 1) for name in names])


def test_from_the_deepest_entries_turned_any_way():
    maps = symmetries(QUBIC, hidden=True)
    for seed, position in enumerate(deepest_entries(24)):
        assert_wins(blocking(own_threats, seed), transform(position, maps[8 * seed]).moves)


def test_as_a_fresh_process_for_every_move(run_ndttt):
    opponent, position = blocking(rich_cells, 0), Position(QUBIC)
    while not position.is_over:
        if position.turn == "X":
            request = f"4,3\n{format_moves(position.moves)}\n"
            (cell,) = parse_moves(run_ndttt("bot", "--player", "champion", stdin=request).stdout)
        else:
            cell = opponent(position)
        position = position.play(cell)
    assert position.winner == "X"

"""`positions` and `max_ply`, against a plain walk through the game."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache

import pandas as pd
import pytest

from ndttt import BadInput, Game, Position, TooLarge
from ndttt.counting import census, export, format_table, positions
from ndttt.rules import canonical, symmetries, transform


def text(position):
    return position.to_grid().replace("/", "")


def walk(game, last):
    """Each position up to a ply, with the number of ways to reach it."""
    found, ply = Counter(), Counter([Position(game)])
    for number in range(last + 1):
        found.update(ply)
        earlier, ply = ply, Counter()
        for position, paths in earlier.items() if number < last else ():
            for _, child in position.successors():
                ply[child] += paths
    return found


@cache
def truth(position):
    """The value, the plies to the end, the best moves, and the three chances."""
    if position.is_over:
        return position.utility, 0, (), [Fraction(position.utility == u) for u in (1, -1, 0)]
    sign = 1 if position.turn == "X" else -1
    after = {position.game.number(cell): truth(child) for cell, child in position.successors()}
    value = sign * max(sign * child[0] for child in after.values())
    best = tuple(number for number, child in after.items() if child[0] == value)
    plies = 1 + (min if value == sign else max)(after[number][1] for number in best)
    return value, plies, best, [sum(c[3][i] for c in after.values()) / len(after) for i in range(3)]


@pytest.mark.parametrize("name", ["3^2", "2^3", "2,4,3", "1,6,3"])
def test_every_column_of_a_whole_game(name):
    game, table = Game.parse(name), positions(name)
    found = walk(game, game.cell_count)
    rows = {row.board: row for row in table.itertuples()}
    assert len(rows) == len(table) == len(found)
    perfect = Counter([Position(game)])
    for position, paths in found.items():
        row, (value, plies, best, chances) = rows[text(position)], truth(position)
        assert (row.ply, row.turn, row.paths) == (len(position.moves), position.turn, paths)
        assert (row.is_over, row.winner) == (position.is_over, position.winner)
        assert (row.value, row.plies_to_end, row.best_moves) == (value, plies, best)
        assert [row.p_x, row.p_o, row.p_draw] == pytest.approx(chances)
        assert row.orbit == len({transform(position, s) for s in symmetries(game)})
        assert row.perfect_paths == perfect[position]
        for number in best:
            perfect[position.play(game.cell(number))] += perfect[position]


def test_up_to_symmetry_keeps_one_row_of_each_class():
    whole, classes = positions("3^2"), positions("3^2", up_to_symmetry=True)
    assert len({canonical(Position.from_grid(board)) for board in classes.board}) == len(classes)
    assert classes.orbit.sum() == len(whole)
    assert classes.set_index("board").equals(whole.set_index("board").loc[classes.board])


def test_a_small_board_keeps_its_values_when_it_is_cut_short():
    whole = positions("3^2")
    assert positions("3^2", max_ply=3).equals(whole[whole.ply <= 3])


@pytest.mark.parametrize(("name", "last"), [("3,6,2", 3), ("2,17,2", 3), ("4^3", 2), ("9,9,5", 2)])
def test_a_large_board_lists_only_what_is_known(name, last):
    game = Game.parse(name)
    found, table, counts = walk(game, last), positions(game, max_ply=last), census(game, last)
    assert dict(zip(table.board, table.paths, strict=True)) == {
        text(p): n for p, n in found.items()
    }
    assert (counts.positions, counts.tree_nodes) == (len(found), found.total())
    assert counts.games == sum(paths for position, paths in found.items() if position.is_over)
    assert f"up to ply {last}" in repr(counts)

    @cache
    def wins(position):
        """Whether X is seen to win by the last ply. O has too few stones."""
        if position.is_over or len(position.moves) == last:
            return position.winner == "X"
        return (any if position.turn == "X" else all)(wins(c) for _, c in position.successors())

    assert set(table.board[table.value.notna()]) == {text(p) for p in found if wins(p)}
    assert set(table.value.dropna()) <= {1}
    assert table.p_x.notna().equals(table.is_over)


@pytest.mark.parametrize(
    ("name", "counts", "terminal"),
    [
        ("3^3", [1, 27, 702, 8_775, 105_300, 807_300, 5_821_024], [13_524, 97_580]),
        ("5^2", [1, 25, 600, 6_900, 75_900, 531_300], [0, 0]),
        ("4^3", [1, 64, 64 * 63, 32 * 63 * 62, 32 * 63 * 31 * 61], [0, 0]),
    ],
)
def test_the_first_plies_of_larger_boards(name, counts, terminal):
    by_ply = census(name, max_ply=len(counts) - 1).by_ply
    assert [ply.positions for ply in by_ply] == counts
    assert [ply.terminal for ply in by_ply[-2:]] == terminal


def test_a_census_from_a_position_can_stop_early():
    counts = census(Position(Game.cube(3, 2)), max_ply=2)
    assert (counts.positions, counts.max_ply) == (82, 2)


@pytest.mark.parametrize("count", [census, positions])
@pytest.mark.parametrize(
    ("name", "max_ply", "error", "words"),
    [
        ("3^3", None, TooLarge, "max_ply=6"),
        ("3^3", 7, TooLarge, "--max-ply 6"),
        ("3^10000", 1, TooLarge, "at most 400"),
        ("3^2", -1, BadInput, "max_ply"),
        ("3^2", 2.5, BadInput, "max_ply"),
    ],
)
def test_refusals(count, name, max_ply, error, words):
    with pytest.raises(error, match=words):
        count(name, max_ply=max_ply)


@pytest.mark.parametrize("suffix", ["csv", "md", "tex", "json", "xlsx"])
def test_it_is_exported_like_any_table(suffix, tmp_path):
    table = positions("3,6,2", max_ply=2)
    path = export(table, tmp_path / f"positions.{suffix}")
    if suffix in ("csv", "xlsx"):
        again = (pd.read_csv if suffix == "csv" else pd.read_excel)(path)
        assert list(again.board) == list(table.board)
        assert again.value.isna().all()
        assert again.is_over.equals(table.is_over)
    else:
        assert all(board in path.read_text(encoding="utf-8") for board in table.board[:20])


def test_json_keeps_the_types():
    row = json.loads(format_table(positions("2^2"), "json"))["rows"][0]
    assert (row["is_over"], row["value"], row["best_moves"]) == (False, 1, [1, 2, 3, 4])


def test_the_command(run_ndttt, tmp_path):
    options = ["--positions", tmp_path / "p.csv", "--up-to-symmetry", "--json"]
    counts = json.loads(run_ndttt("census", "5^2", "--max-ply", 3, *options).stdout)
    assert (counts["positions"], counts["max_ply"]) == (7526, 3)
    assert pd.read_csv(tmp_path / "p.csv").orbit.sum() == 7526
    refused = run_ndttt("census", "3^3", "--max-ply", 6, "--positions", tmp_path / "q.csv")
    assert refused.returncode == 2 and "--up-to-symmetry" in refused.stderr

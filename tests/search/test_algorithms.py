import inspect
import runpy
from collections import Counter
from itertools import islice
from math import inf

import pytest

from ndttt import BadInput, Game, IllegalMove, Position, TooLarge, alphabeta, minimax
from ndttt.search import Event, Tree, _algorithms, _log
from tests.solving.truth import perfect

EMPTY = Position(Game.cube(3, 2))


def brute(branches, choose=max):
    if not isinstance(branches, tuple):
        return branches
    return choose(brute(child, min if choose is max else max) for child in branches)


def assert_both_are_right(positions):
    for position in positions:
        full, pruned = minimax(position), alphabeta(position)
        assert full.value == pruned.value == perfect(position)[0]
        optimal = (m for m, child in position.successors() if perfect(child)[0] == full.value)
        assert full.move == pruned.move == next(optimal, None)
        assert pruned.nodes <= full.nodes


def test_both_searches_are_right_from_the_fourth_ply(all_positions):
    assert_both_are_right(p for p in all_positions if len(p.moves) >= 4)


@pytest.mark.slow
def test_both_searches_are_right_before_the_fourth_ply(all_positions):
    assert len(all_positions) == 5478
    assert_both_are_right(p for p in all_positions if len(p.moves) < 4)


def test_the_node_counts_of_the_empty_board():
    assert minimax(EMPTY).nodes == 549_946
    assert alphabeta(EMPTY).nodes == 18_297


def test_not_cutting_on_equality_costs_the_published_count(tmp_path):
    changed = tmp_path / "strict.py"
    source = inspect.getsource(_algorithms).replace("beta <= alpha", "beta < alpha")
    changed.write_text(source, encoding="utf-8")
    assert runpy.run_path(str(changed))["alphabeta"](EMPTY).nodes == 146_120


@pytest.mark.parametrize("turn", "XO")
def test_toy_trees_agree_with_brute_force(turn):
    for seed in range(150):
        grown = Tree.random(seed, depth=1 + seed % 5, branching=1 + seed % 3, values=range(-4, 5))
        tree = Tree([grown, seed % 7 - 3, [grown]], turn)
        value = brute(tree.branches, max if turn == "X" else min)
        for result in (minimax(tree), alphabeta(tree)):
            assert result.value == value == minimax(tree.play(result.move)).value
        assert minimax(tree).nodes == tree.node_count


def test_perfect_order_reaches_the_minimal_tree():
    def best_first(node):
        sign = -1 if node.turn == "X" else 1
        return sorted(node.legal_moves(), key=lambda move: sign * minimax(node.play(move)).value)

    events = []
    tree = Tree.random(3, depth=5, branching=3, values=range(10**9))
    alphabeta(tree, order=best_first, watch=events.append)
    assert Counter(event.kind for event in events)["leaf"] == 3**3 + 3**2 - 1


def test_a_watcher_sees_every_step():
    events = []
    alphabeta(Tree([3, [2, 9]]), watch=events.append)
    assert events == [
        Event("enter", (), None, -inf, inf),
        Event("enter", (0,), None, -inf, inf),
        Event("leaf", (0,), 3, -inf, inf),
        Event("update", (), 3, 3, inf),
        Event("enter", (1,), None, 3, inf),
        Event("enter", (1, 0), None, 3, inf),
        Event("leaf", (1, 0), 2, 3, inf),
        Event("update", (1,), 2, 3, 2),
        Event("cut", (1,), 2, 3, 2),
        Event("return", (1,), 2, 3, 2),
        Event("update", (), 3, 3, inf),
        Event("return", (), 3, 3, inf),
    ]


def test_a_depth_limit_uses_the_guess_only_for_unfinished_games():
    def centre(position):
        return 0.5 if position[1, 1] == "X" else 0

    assert alphabeta(EMPTY, depth=1, evaluate=centre).move == (1, 1)
    assert alphabeta(Position.from_grid("XX./OO./..."), depth=1, evaluate=centre).value == 1
    assert alphabeta(EMPTY, depth=0).move is None
    assert alphabeta(EMPTY, depth=1, evaluate=lambda _: -inf).move == (0, 0)


@pytest.mark.parametrize(
    ("search", "game", "options", "instead"),
    [
        (minimax, "4^3", {}, "solve"),
        (minimax, "3,4,3", {}, "solve"),
        (minimax, "10^10", {}, "solve"),
        (alphabeta, "4^2", {}, "depth="),
        (alphabeta, "3^40", {}, "depth="),
        (alphabeta, "10^10", {"depth": 1}, "order="),
        (alphabeta, "15,15,5", {"depth": 6}, "smaller depth"),
        (alphabeta, "10^10", {"depth": 2, "order": Position.legal_moves}, "smaller depth"),
    ],
)
def test_a_hopeless_search_is_refused_before_its_first_node(search, game, options, instead):
    events = []
    with pytest.raises(TooLarge, match=instead):
        search(Position(Game.parse(game)), watch=events.append, **options)
    assert not events


def test_a_search_that_would_end_quickly_is_not_refused():
    assert minimax(Position.from_grid("XX../OO../....", k=3)).value == 1
    assert alphabeta(Position(Game.parse("3,4,3"))).value == 1
    assert alphabeta(Position(Game.parse("15,15,5")), depth=2).nodes == 1 + 225 + 2 * 224
    huge = Position(Game.parse("10^10"))
    assert alphabeta(huge, depth=0).nodes == 1
    assert alphabeta(huge, depth=3, order=lambda p: islice(p.legal_moves(), 4)).value == 0


def test_a_search_that_outgrows_its_estimate_is_stopped(monkeypatch):
    monkeypatch.setattr(_log, "MAX_NODES", 10_000)
    events = []
    with pytest.raises(TooLarge):
        alphabeta(EMPTY, watch=events.append)
    assert events


def test_a_very_long_line_of_play_is_refused_before_python_overflows():
    with pytest.raises(TooLarge, match="moves ahead"):
        minimax(Position(Game.mnk(1, 3000, 3)), order=lambda p: islice(p.legal_moves(), 1))


@pytest.mark.parametrize(
    ("root", "options", "words"),
    [
        ("X.O/.X./..O", {}, "from_grid"),
        ([[1, 2], [3]], {}, "Tree"),
        (EMPTY.game, {}, r"Position\(game\)"),
        (Position, {}, "from_grid"),
        (EMPTY, {"depth": -1}, "depth"),
        (EMPTY, {"depth": 1.5}, "whole number"),
        (EMPTY, {"order": [(0, 0)]}, "order must be a function"),
        (EMPTY, {"watch": True}, "watch must be a function"),
        (EMPTY, {"order": lambda _: []}, "at least one move"),
        (Position(Game.parse("4^2")), {"order": lambda _: None}, "at least one move"),
        (EMPTY, {"depth": 1, "evaluate": lambda _: None}, "must return a number"),
        (EMPTY, {"depth": 1, "evaluate": lambda _: inf - inf}, "must return a number"),
    ],
)
def test_bad_arguments_are_explained(root, options, words):
    with pytest.raises(BadInput, match=words):
        alphabeta(root, **options)


def test_an_order_cannot_play_a_taken_cell():
    with pytest.raises(IllegalMove, match="already taken"):
        minimax(EMPTY, order=lambda position: position.game.cells())

import contextlib

import numpy as np
import pytest
from hypothesis import given, strategies as st

from ndttt import BadInput, IllegalMove, TooLarge, alphabeta, minimax
from ndttt.search import Tree


@pytest.mark.parametrize(
    "given",
    [
        "[[3, -12], [2.5, 4]]",
        "((3 -12) (2.5 4))",
        "\ufeff {3; −12},\r\n{+2.5, 4,}",
        "[3,\u00a0–12] [25e-1,4]",
        [Tree([3, -12]), (2.5, 4)],
        np.array([[3, -12], [2.5, 4]]),
    ],
)
def test_a_tree_is_read_however_it_is_written(given):
    assert Tree(given).branches == ((3, -12), (2.5, 4))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("[[1, 2], [3", r"\[ at character 10 is never closed"),
        ("[1, 2]]", "character 7 matches no bracket"),
        ("[1, 2)", "matches no bracket"),
        ("[1, two]", "'two' at character 5 is not a number"),
        ("[1, 1e999]", "must lie between"),
        ("[1, []]", "empty"),
        (" ", "empty"),
        ([1, "2"], "must be a number"),
        ([1, True], "must be a number"),
        ([float("nan")], "must be a number"),
        (None, "must be a number"),
        ("[" * 100_000 + "1" + "]" * 100_000, "at most"),
        ([[[[0] * 100] * 100] * 100] * 100, "at most"),
    ],
    ids=lambda thing: thing[:20] if isinstance(thing, str) else "lists",
)
def test_a_bad_tree_is_explained(given, words):
    with pytest.raises(BadInput, match=words):
        Tree(given)


@given(st.text("[](){},; 0123456789.-+e−\n") | st.text())
def test_any_text_is_a_tree_or_a_clear_error(text):
    with contextlib.suppress(BadInput):
        tree = Tree.parse(text)
        assert minimax(tree).value == alphabeta(tree).value


@given(
    st.recursive(
        st.integers(-99, 99) | st.floats(-9, 9),
        lambda t: st.lists(t, min_size=1, max_size=3),
        max_leaves=8,
    )
)
def test_a_tree_reads_its_own_text(branches):
    assert Tree.parse(str(Tree(branches))) == Tree(branches)


def test_a_random_tree_follows_its_seed_and_shape():
    tree = Tree.random(7, depth=2, branching=3, values=[1, 2])
    assert np.array(tree.branches).shape == (3, 3)
    assert set(np.ravel(tree.branches)) == {1, 2}
    assert Tree.random("ada") == Tree.random("ada") != Tree.random("bob")
    with pytest.raises(TooLarge):
        Tree.random(depth=40)
    for options in ({"seed": None}, {"values": []}, {"branching": 0}):
        with pytest.raises(BadInput):
            Tree.random(**options)


def test_inner_nodes_are_lettered_by_level_without_the_players_letters():
    tree = Tree.random(depth=6)
    assert [tree.name(path) for path in [(), (1,), (0, 0), (0,) * 6]] == ["A", "C", "D", ""]
    assert not {"X", "O"} & set(tree._names.values())


def test_a_move_must_be_a_child():
    for move in (-1, 2, 1.0, "0"):
        with pytest.raises(IllegalMove):
            Tree([1, 2]).play(move)

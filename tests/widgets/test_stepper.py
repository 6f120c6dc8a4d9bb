import contextlib
import json
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from ndttt import BadInput, Game, Position, alphabeta, minimax
from ndttt.search import Tree
from ndttt.widgets import Stepper
from ndttt.widgets._stepper import read_start

LATE = "XOX/.O./.X."


def ask(stepper, **message):
    replies = []
    stepper.send = replies.append
    state = json.loads(stepper._state)
    stepper._receive({k: state[k] for k in ("algorithm", "order", "quiz", "code")} | message, b"")
    return replies[0], json.loads(stepper._state)


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        (' "xox/.o./.x." ', Position.from_grid(LATE)),
        ("XOX.O..X.", Position.from_grid(LATE)),
        ("3x3", Position(Game.cube(3, 2))),
        ("2.5 -1", Tree([2.5, -1])),
        ("0.0, 0", Tree([0, 0])),
        ([[1, 2], 3], Tree([[1, 2], 3])),
    ],
)
def test_a_start_is_recognised(typed, start):
    assert read_start(typed) == start


@given(st.text("XOx./^[],0123 -\n"))
def test_any_text_is_a_start_or_a_clear_error(text):
    with contextlib.suppress(BadInput):
        assert isinstance(read_start(text), Position | Tree)


@pytest.mark.parametrize(
    ("start", "options", "words"),
    [
        ("4^3", {}, "depth"),
        ("10^10", {"depth": 1}, "400 cells"),
        (Tree.random(depth=13), {}, "10,000 nodes"),
        (None, {}, "a Position or a Tree"),
        (LATE, {"algorithm": "negamax"}, '"minimax" or "alphabeta"'),
        (LATE, {"algorithm": max}, '"minimax" or "alphabeta"'),
        (LATE, {"algorithm": "minimax", "depth": 1}, "no depth limit"),
        (LATE, {"order": "random"}, '"best first"'),
        (LATE, {"order": [1, 2]}, "a function"),
        (LATE, {"order": lambda _: None}, "at least one move"),
        (LATE, {"height": "tall"}, "height"),
    ],
    ids=lambda thing: thing if isinstance(thing, str) else "",
)
def test_bad_arguments_are_explained(start, options, words):
    with pytest.raises(BadInput, match=words):
        Stepper(start, **options)


def test_the_counts_offered_are_the_real_searches():
    position = Position.from_grid(LATE)
    state = json.loads(Stepper(position)._state)
    nodes = {name: search["nodes"] for name, search in state["searches"].items()}
    assert state["treeSize"] == nodes["minimax/reversed"] == minimax(position).nodes
    assert nodes["alphabeta/reading order"] == alphabeta(position).nodes
    assert nodes["alphabeta/best first"] < nodes["alphabeta/worst first"]


def test_a_refused_start_leaves_the_search_as_it_was():
    stepper = Stepper(LATE)
    for text in ["XXX/.../...", "4^3", "[1,"]:
        reply, state = ask(stepper, ask="start", text=text)
        assert reply["error"]
        assert state["text"] == LATE


def test_a_typed_grid_keeps_its_game_and_a_toy_tree_drops_the_boards_functions():
    start = Position(Game.parse("3,4,3"))
    stepper = Stepper(start, depth=1, evaluate=lambda p: Fraction(p.moves[-1][0], 7))
    assert ask(stepper, ask="start", text="X.../..../....")[1]["turn"] == "O"
    assert ask(stepper, ask="start", text="[[1, 2], 3]")[1]["order"] == "left to right"
    assert ask(stepper, ask="start", text="X.../..../....")[1]["order"] == "reading order"


def test_a_reader_with_no_kernel_gets_a_picture_and_a_quiz_keeps_its_answers():
    tree = Tree([[3, 5], [2, 9]])
    assert "≤ 2" in Stepper(tree)._picture().svg
    assert "≤ 2" not in Stepper(tree, quiz=True)._picture().svg
    assert "<img" in Stepper(tree)._repr_mimebundle_()[0]["text/html"]


def test_saving_does_not_replace_a_notebook(tmp_path):
    with pytest.raises(BadInput, match=r"search\.html"):
        Stepper(LATE).save(tmp_path / "lesson.ipynb")
    assert not list(tmp_path.iterdir())

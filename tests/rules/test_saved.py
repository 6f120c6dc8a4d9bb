import contextlib
import json

import pytest
from hypothesis import given, strategies as st

from ndttt import BadInput, Game, Position, players
from ndttt.players._match import SavedGame

GOOD = {"format": "ndttt game", "version": 1, "game": "3^2", "moves": "1,1;0,0"}


def test_the_version_1_sample_opens_whole(root):
    path = root / "tests" / "formats" / "game-1.json"
    saved = SavedGame.read(path)
    assert saved.position.game == Game.mnk(rows=3, cols=4, k=3)
    assert saved.position.moves == ((1, 1), (2, 1), (3, 0), (0, 2))
    assert (saved.x, saved.o, saved.ply) == ("human", "normal", 2)
    assert saved.to_text() == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["3^2", "3,4,3", "4,3,3", "2x3x4k3", "3^4", "5k3"])
def test_a_game_comes_back_as_it_was_saved(name):
    end = players.play(name, "random", "random")
    back = SavedGame.from_text(SavedGame(end, 'Zoë "<b>"', "random", 1).to_text())
    assert (back.position.game, back.position.moves) == (end.game, end.moves)
    assert (back.x, back.ply) == ('Zoë "<b>"', 1)


def test_the_players_and_the_ply_may_be_left_out():
    position = Position(Game.cube(3, 2), "1,1;0,0")
    assert SavedGame.from_text(json.dumps(GOOD)) == SavedGame(position, "human", "human", 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_again_on_windows_reads_the_same(tmp_path, encoding):
    text = json.dumps(GOOD | {"x": "Zoë"}, indent=1, ensure_ascii=False)
    (tmp_path / "game.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert SavedGame.read(tmp_path / "game.json") == SavedGame.from_text(text)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2.*upgrade ndttt"),
        ({"version": True}, "whole number"),
        ({"format": "other"}, "not a saved game"),
        ({"game": "three"}, "not a board's name"),
        ({"moves": "1,1;1,1"}, "move 2.*already taken"),
        ({"moves": "3,3"}, "off the 3\\^2 board"),
        ({"moves": [[1, 1]]}, '"moves".*must be text'),
        ({"ply": 3}, '"ply" can be at most 2'),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(BadInput, match=cause):
        SavedGame.from_text(json.dumps(GOOD | change))


values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text("0123^,;xk -", max_size=12), st.lists
)


@given(st.dictionaries(st.sampled_from([*GOOD, "x", "o", "ply"]), values), st.integers(0, 400))
def test_any_file_gives_a_game_or_a_refusal(change, length):
    with contextlib.suppress(BadInput):
        saved = SavedGame.from_text(json.dumps(GOOD | change)[:length])
        assert 0 <= saved.ply <= len(saved.position.moves)

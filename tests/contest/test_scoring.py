import random
from collections import defaultdict
from itertools import count

import matplotlib
import pytest

from ndttt import BadInput, Game, Position, players
from ndttt.contest import CONTEST_GAMES, Record, _results, tournament

GAME = Game.cube(3, 2)
NAMES = ["random", "first", "lines", "normal"]
BOARDS = ["3^2", "4^2", "3^3"]


@pytest.fixture(scope="module")
def results():
    return tournament(NAMES, games=BOARDS, seed=3)


def played(x, o, winner, moves=()):
    return Record(GAME, x, o, moves, winner, "line" if winner else "draw")


@pytest.mark.parametrize(
    ("as_x", "as_o", "points"),
    [
        ("X", "O", (6, 0)),
        ("X", None, (3, 0)),
        (None, "O", (3, 0)),
        ("X", "X", (1, 1)),
        ("O", "O", (1, 1)),
        (None, None, (1, 1)),
        ("O", None, (0, 3)),
        (None, "X", (0, 3)),
        ("O", "X", (0, 6)),
    ],
)
def test_every_pair_of_outcomes_scores_as_the_rules_say(as_x, as_o, points):
    scored = _results.pair_points([played("a", "b", as_x), played("b", "a", as_o)])
    assert (scored[GAME, "a", "b"], scored[GAME, "b", "a"]) == points


def test_half_a_pair_scores_nothing_yet():
    assert not _results.pair_points([played("a", "b", "X")])


def test_equal_points_rank_by_games_lost_and_then_share_a_rank():
    games = [played("a", "b", "X"), played("b", "a", "X")]
    games += [played("c", "d", None), played("d", "c", None)]
    rows = _results.rank_entries("dcba", games, frozenset())
    assert [(r["name"], r["rank"], r["points"], r["lost"]) for r in rows] == [
        ("c", 1, 1, 0),
        ("d", 1, 1, 0),
        ("a", 3, 1, 1),
        ("b", 3, 1, 1),
    ]


def test_the_tables_agree_with_games_played_by_hand(results):
    def utility(board, x, o):
        return players.play(board, x, o, seed=3).utility

    cross, by_board = results.cross_table(), results.by_board()
    standings = results.standings().set_index("name")
    for name in NAMES:
        margins = {
            (board, other): utility(board, name, other) - utility(board, other, name)
            for board in BOARDS
            for other in NAMES
            if other != name
        }
        points = {key: {2: 6, 1: 3, 0: 1}.get(margin, 0) for key, margin in margins.items()}
        assert standings.loc[name, "points"] == sum(points.values())
        for other in NAMES:
            assert cross.loc[name, other] == sum(points.get((b, other), 0) for b in BOARDS)
        for board in BOARDS:
            assert by_board.loc[name, board] == sum(points.get((board, o), 0) for o in NAMES)
    assert (standings[["won", "drawn", "lost"]].sum(axis=1) == 18).all()
    assert len(results.games()) == 36
    assert results.forfeits().empty and results.flags().empty


def test_a_class_of_thirty_is_13920_games():
    results = tournament({"a": "first", "b": "first"}, games="3^2")
    plan = type(results._plan)(dict.fromkeys(map(str, range(30)), ""), CONTEST_GAMES, 60, 0)
    assert len(set(plan.fixtures(frozenset()))) == 13_920


def test_any_game_can_be_looked_up(results):
    assert results.record("3x3x3", "first", "lines").position == players.play(
        "3^3", "first", "lines"
    )
    with pytest.raises(BadInput, match="no game"):
        results.record("5^2", "first", "lines")


def test_disqualifying_later_equals_never_having_played(results):
    after = results.disqualify("lines")
    assert after == tournament(NAMES, games=BOARDS, seed=3, disqualify=["lines"])
    assert after.records == tournament(["random", "first", "normal"], games=BOARDS, seed=3).records
    last = after.standings().iloc[-1]
    assert (last["name"], last["points"], last["rank"], after.unplayed) == ("lines", -1, 4, 0)


def test_an_entry_that_changes_its_mind_is_flagged_even_with_one_opponent():
    calls = count()

    def fickle(position):
        free = list(position.legal_moves())
        return free[next(calls) % len(free)]

    results = tournament([fickle, "first"], games="4^2")
    assert set(results.flags()["name"]) == {"fickle"}
    assert results.standings().set_index("name")["flagged"].to_dict() == {
        "fickle": True,
        "first": False,
    }


def test_a_bot_seeded_by_its_input_is_not_flagged():
    def seeded(position):
        return random.Random(repr(position)).choice(list(position.legal_moves()))

    assert tournament([seeded, "first", "random"], games="3^2").flags().empty


def test_flags_are_exactly_the_histories_with_two_answers():
    chance, records, answers = random.Random(1), [], defaultdict(set)
    for _ in range(200):
        names, position = chance.sample("abc", 2), Position(GAME)
        while not position.is_over and chance.random() > 0.05:
            cell = chance.choice(list(position.legal_moves())[:2])
            answers[names[len(position.moves) % 2], position.moves].add(cell)
            position = position.play(cell)
        records.append(played(*names, position.winner, position.moves))
    found = {
        (flag["name"], Position(GAME, flag["moves"]).moves): flag["answers"].count(";") + 1
        for flag in _results.find_flags(records)
    }
    assert found == {key: len(cells) for key, cells in answers.items() if len(cells) > 1} != {}


def test_names_stay_text_in_html_and_in_the_heat_map():
    matplotlib.use("agg")
    results = tournament({"<b>a</b>": "first", r"$\nope$": "lines"}, games="3^2")
    assert "<b>" not in results._repr_html_() + results.records[0]._repr_html_()
    axes = results.heat_map()
    axes.figure.canvas.draw()
    assert [int(text.get_text()) for text in axes.texts] == list(results.by_board()["3^2"])


@pytest.mark.parametrize(
    ("entries", "options", "message"),
    [
        (["first"], {}, "at least two"),
        ("first", {}, "list of entries"),
        (["first", "First"], {}, "two entries are called"),
        (["first", "human"], {}, "human cannot"),
        (["first", "frist"], {}, "not a player"),
        (["first", "mine="], {}, "no command"),
        (["first", "=random"], {}, "name needs"),
        (["first", "a='python"], {}, "quotes"),
        ({"a": "first", "b": 3}, {}, "a function or a command"),
        (NAMES, {"games": []}, "needs a board"),
        (NAMES, {"games": [3]}, "not a board"),
        (NAMES, {"timeout": float("nan")}, "time-out"),
        (NAMES, {"jobs": 0}, "jobs"),
        (NAMES, {"jobs": 2, "scheduler": "x"}, "only one"),
        (NAMES, {"executor": 2}, "not a concurrent"),
        (NAMES, {"disqualify": "nobody"}, "no entry is called"),
    ],
)
def test_bad_requests_are_refused(entries, options, message):
    with pytest.raises(BadInput, match=message):
        tournament(entries, **options)

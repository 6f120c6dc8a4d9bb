import pytest

from ndttt import Game, Position, players

MINIMAX = players.get("minimax")


def test_on_3x3_every_move_is_the_quickest_win_or_a_draw_or_the_slowest_loss(all_positions, merit):
    for position in all_positions:
        if not position.is_over:
            choice = MINIMAX.choose(position)
            best = max(merit(child) for _, child in position.successors())
            assert merit(position.play(choice.cell)) == best, position
            assert not choice.estimated


@pytest.mark.parametrize("side", "XO")
def test_it_never_loses_on_3x3(side):
    def winners(position):
        if position.is_over:
            return {position.winner}
        moves = [MINIMAX(position)] if position.turn == side else position.legal_moves()
        return set().union(*(winners(position.play(cell)) for cell in moves))

    assert winners(Position(Game.cube(3, 2))) == {side, None}


def test_what_it_claims_on_a_rectangle_is_true(merit):
    for seed in range(40):
        end = players.play("3,4,3", "random", "random", seed=seed)
        position = Position(end.game, end.moves[:4])
        choice, best = MINIMAX.choose(position), -merit(position)
        assert not choice.estimated
        assert merit(position.play(choice.cell)) == best
        if choice.reason not in ("wins", "blocks a win"):
            word = "wins" if best > 0 else "loses"
            assert choice.reason.startswith(f"{word} in {9 - abs(best)} pl" if best else "draws")


@pytest.mark.parametrize("board", ["4^2", "9,9,5", "100,100,5", "1000000^3"])
def test_it_says_when_it_is_estimating(board):
    choice = MINIMAX.choose(Position(Game.parse(board)))
    assert choice.estimated
    assert "estimated" in choice.reason

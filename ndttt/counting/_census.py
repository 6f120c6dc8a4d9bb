"""How many positions and games a small board has, or a game of the user's own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any, overload

from ndttt._errors import whole_number
from ndttt._formatting import amount, counted, name_of
from ndttt._progress import progress_bar
from ndttt.counting._tables import frame
from ndttt.rules import Game, GameGraph, Node, Position, game_of, is_own_game, winner_of

if TYPE_CHECKING:
    from pandas import DataFrame

    from ndttt.counting._census_arrays import Ply

CENSUS_COLUMNS = [
    "ply",
    "positions",
    "position classes",
    "terminal",
    "terminal classes",
    "games ending",
]


@dataclass(frozen=True)
class Tally:
    """Positions; the terminal ones, and their results; and the games that end in them."""

    positions: int
    terminal: int
    x_wins: int
    o_wins: int
    draws: int
    games: int


@dataclass(frozen=True, repr=False)
class Census(Tally):
    """How many positions and games a board has: in total, by ply, and up to symmetry.

    The symmetries are the board's rotations and reflections. `up_to_symmetry.games` counts two
    games as one if a single symmetry turns one into the other. `merged_games` counts them as one if
    their positions are symmetric after every move.
    """

    game: Game
    up_to_symmetry: Tally
    games_x_wins: int
    games_o_wins: int
    games_drawn: int
    merged_games: int
    tree_nodes: int
    by_ply: tuple[Tally, ...]
    by_ply_up_to_symmetry: tuple[Tally, ...]
    max_ply: int | None = None  # where the count stopped, if some games go on

    def table(self) -> "DataFrame":
        """The counts with a row for each ply."""
        return frame(self._rows(), CENSUS_COLUMNS, keys=1)

    def _rows(self) -> list[list[int]]:
        both = zip(self.by_ply, self.by_ply_up_to_symmetry, strict=True)
        return [[ply, *_row(*pair)] for ply, pair in enumerate(both)]

    def __repr__(self) -> str:
        classes = self.up_to_symmetry
        return (
            f"{self.game}{_up_to(self.max_ply)}: {counted(self.positions, 'position')} "
            f"({classes.positions:,} up to symmetry)\n"
            f"terminal: {self.terminal:,} = {_results(self.x_wins, self.o_wins, self.draws)}\n"
            f"terminal, up to symmetry: {classes.terminal:,} = "
            f"{_results(classes.x_wins, classes.o_wins, classes.draws)}\n"
            f"games: {self.games:,} = "
            f"{_results(self.games_x_wins, self.games_o_wins, self.games_drawn)}\n"
            f"games, up to symmetry: {classes.games:,} as whole games, "
            f"{self.merged_games:,} if symmetric positions are merged after every move\n"
            f"nodes in the game tree: {self.tree_nodes:,}"
        )


@dataclass(frozen=True, repr=False)
class NodeCensus(Tally):
    """How many positions and games there are from one node onwards, in total and by ply.

    A position that games of different lengths reach is in several plies, and once in the total.
    """

    start: Node
    games_x_wins: int
    games_o_wins: int
    games_drawn: int
    tree_nodes: int
    by_ply: tuple[Tally, ...]
    max_ply: int | None = None

    def table(self) -> "DataFrame":
        """The counts with a row for each ply."""
        rows = [[ply, t.positions, t.terminal, t.games] for ply, t in enumerate(self.by_ply)]
        return frame(rows, ["ply", "positions", "terminal", "games ending"], keys=1)

    def __repr__(self) -> str:
        return (
            f"{name_of(self.start)}{_up_to(self.max_ply)}: {counted(self.positions, 'position')}\n"
            f"terminal: {self.terminal:,} = {_results(self.x_wins, self.o_wins, self.draws)}\n"
            f"games: {amount(self.games)} = "
            f"{_results(self.games_x_wins, self.games_o_wins, self.games_drawn)}\n"
            f"nodes in the game tree: {amount(self.tree_nodes)}"
        )


def _up_to(max_ply: int | None) -> str:
    return "" if max_ply is None else f", up to ply {max_ply}"


def _row(plain: Tally, classes: Tally) -> list[int]:
    return [plain.positions, classes.positions, plain.terminal, classes.terminal, plain.games]


def _results(x_wins: int, o_wins: int, draws: int) -> str:
    return f"{amount(x_wins)} won by X + {amount(o_wins)} won by O + {amount(draws)} drawn"


@overload
def census(game: Game | str, max_ply: int | None = None, *, progress: bool = True) -> Census: ...
@overload
def census(game: Node, max_ply: int | None = None, *, progress: bool = True) -> NodeCensus: ...
def census(game: Any, max_ply: int | None = None, *, progress: bool = True) -> Census | NodeCensus:
    """Count every position and game of a board of up to 16 cells, or of a larger one to `max_ply`.

    Given a position, of any game, it counts all that can follow, up to 250,000 positions.
    """
    if isinstance(game, Position) or is_own_game(game):
        return _count_from(
            game, max_ply if max_ply is None else whole_number(max_ply, "max_ply", 0)
        )
    from ndttt.counting._census_arrays import Enumerator, last_ply

    last = last_ply(game := game_of(game), max_ply)
    plain, classes, games = [], [], []
    merged = 0
    with progress_bar(f"{game}", total=last + 1, unit="ply", show=progress) as bar:
        for number, ply in enumerate(Enumerator(game, last).plies()):
            plain.append(_tally(number, ply, ply.members, ply.routes))
            classes.append(_tally(number, ply, ply.members > 0, ply.distinct_routes))
            games.append(_tally(number, ply, ply.routes, ply.routes))
            merged += int(ply.merged_routes[ply.over].sum())
            bar.update()
    tree = _total(games)
    return Census(
        **vars(_total(plain)),
        game=game,
        up_to_symmetry=_total(classes),
        games_x_wins=tree.x_wins,
        games_o_wins=tree.o_wins,
        games_drawn=tree.draws,
        merged_games=merged,
        tree_nodes=tree.positions,
        by_ply=tuple(plain),
        by_ply_up_to_symmetry=tuple(classes),
        max_ply=None if ply.over.all() else last,
    )


def _count_from(start: Node, max_ply: int | None) -> NodeCensus:
    graph = GameGraph(start)
    if max_ply is None:
        graph.from_the_end  # noqa: B018  (it finds any cycle)

    def tally(routes: Mapping[int, int], *, counts_routes: bool = False) -> Tally:
        results: Counter[str | None] = Counter()
        ended = {n: u for n in routes if (u := graph.facts[n].utility) is not None}
        for number, utility in ended.items():
            results[winner_of(utility)] += routes[number] if counts_routes else 1
        total = sum(routes.values()) if counts_routes else len(routes)
        games = sum(routes[number] for number in ended)
        return Tally(total, results.total(), results["X"], results["O"], results[None], games)

    ply, by_ply, all_routes = Counter([0]), [], Counter[int]()
    while ply:
        by_ply.append(tally(ply))
        all_routes.update(ply)
        if len(by_ply) - 1 == max_ply:
            break
        routes, ply = ply, Counter()
        for number, count in routes.items():
            for child in graph.children(number):
                ply[child] += count
    tree = tally(all_routes, counts_routes=True)
    return NodeCensus(
        **vars(tally(all_routes)),
        start=start,
        games_x_wins=tree.x_wins,
        games_o_wins=tree.o_wins,
        games_drawn=tree.draws,
        tree_nodes=tree.positions,
        by_ply=tuple(by_ply),
        max_ply=max_ply if any(graph.facts[number].moves for number in ply) else None,
    )


def _tally(number: int, ply: "Ply", weights: Any, routes: Any) -> Tally:
    """One ply's counts, with each class counted `weights` times."""
    terminal, wins = int(weights[ply.over].sum()), int(weights[ply.won].sum())
    x_wins, o_wins = (wins, 0) if number % 2 else (0, wins)
    games = int(routes[ply.over].sum())
    return Tally(int(weights.sum()), terminal, x_wins, o_wins, terminal - wins, games)


def _total(tallies: Sequence[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))

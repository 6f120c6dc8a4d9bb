"""How a refereed game ended."""

from dataclasses import dataclass
from typing import Any

from ndttt._formatting import escape
from ndttt.rules import Cell, Game, Position, format_moves

LINE, DRAW = "line", "draw"
INVALID, CRASH, FLOOD, TIME_OUT = FORFEITS = "invalid move", "crash", "flood of output", "time-out"

Fixture = tuple[Game, str, str]  # a game to be played: the board, X's name, O's name


class Forfeit(Exception):
    """An entry gave no move. `reason` is one of `FORFEITS`, and `detail` is for its author."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        line = "".join(c if c.isprintable() else "?" for c in " ".join(detail.split()))
        self.reason = reason
        self.detail = line if len(line) <= 300 else line[:297] + "..."


@dataclass(frozen=True, repr=False)
class Record:
    """One finished game between the entries named `x` and `o`.

    `winner` is "X", "O" or None. `reason` is "line", "draw", or why the loser forfeited, which
    `detail` explains. `other_answers` holds (moves played, cell) wherever an entry, shown a
    position of this game again, chose a different cell.
    """

    game: Game
    x: str
    o: str
    moves: tuple[Cell, ...]
    winner: str | None
    reason: str
    detail: str = ""
    other_answers: tuple[tuple[int, Cell], ...] = ()

    @property
    def position(self) -> Position:
        """The last position, with all its moves; `Board.replay` steps through it."""
        return Position(self.game, self.moves)

    @property
    def won_by(self) -> str | None:
        """The winning entry's name; None for a draw."""
        return {"X": self.x, "O": self.o, None: None}[self.winner]

    @property
    def lost_by(self) -> str | None:
        """The losing entry's name; None for a draw."""
        return {"X": self.o, "O": self.x, None: None}[self.winner]

    def __repr__(self) -> str:
        verdict = f"{self.won_by} wins" if self.winner else "draw"
        forfeit = f" ({self.reason}: {self.detail})" if self.reason in FORFEITS else ""
        return f"{self.game}, {self.x} as X against {self.o} as O: {verdict}{forfeit}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self)}</p>{self.position._repr_html_()}"


def fixture_of(record: Record) -> Fixture:
    """Which of a tournament's games this is."""
    return record.game, record.x, record.o


def as_json(record: Record) -> dict[str, Any]:
    """A game as `--json` prints it and the results file stores it."""
    row: dict[str, Any] = {
        "game": str(record.game),
        "x": record.x,
        "o": record.o,
        "winner": record.winner,
        "reason": record.reason,
        "moves": format_moves(record.moves),
    }
    if record.detail:
        row["detail"] = record.detail
    if record.other_answers:
        row["other_answers"] = [[ply, format_moves([cell])] for ply, cell in record.other_answers]
    return row

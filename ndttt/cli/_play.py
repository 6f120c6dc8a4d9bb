"""`ndttt play`: its options, and the game in the terminal. `--gui` is served by `_window`."""

import argparse
import io
import sys
from collections.abc import Callable
from typing import TypeVar

from ndttt import players
from ndttt._errors import BadInput
from ndttt._files import write_whole
from ndttt._formatting import amount, counted, quoted, render_page
from ndttt.drawing import axis_name, board_text, drawable, require_drawable
from ndttt.players import Match, SavedGame, caveat, hint
from ndttt.rules import Cell, Game, Position, format_moves, parse_cell

_Answer = TypeVar("_Answer")

_MOST_NUMBERED = 625  # cells; a larger board's numbering is only described
_LEVELS = [name for name in players.NAMES if name != "human"]


def configure_play(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Players: {', '.join(players.NAMES)}. If you name no player, you are asked to choose."
    )
    parser.add_argument("x", nargs="?", metavar="X", help="who plays X, which moves first")
    parser.add_argument("o", nargs="?", metavar="O", help="who plays O (default: minimax)")
    parser.add_argument("--game", help="the board: 4^3, or rows,columns,k (default: 3^2)")
    parser.add_argument("--load", metavar="FILE", help="continue a saved game")
    parser.add_argument("--gui", action="store_true", help="play in the browser")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="the seed for the random player"
    )


def run_play(args: argparse.Namespace) -> int:
    if args.load is not None and args.game is not None:
        raise BadInput("a saved game has its own board; give --load or --game, not both")
    match = _match_from(args)
    if args.gui:
        require_drawable(match.start.game.shape)
        _play_in_window(match)
        return 0
    if isinstance(sys.stdin, io.TextIOWrapper):  # stray bytes are a bad entry, not a crash
        sys.stdin.reconfigure(errors="replace")
    try:
        if args.x is None and args.load is None:
            game = match.start.game if args.game is not None else ask_board()
            match = Match(Position(game), *ask_players(), seed=args.seed)
        play_in_terminal(match)
    except Quit:
        print("Stopped before the end of the game.")
    return 0


def _play_in_window(match: Match) -> None:
    from ndttt.cli._window import PAGES, serve
    from ndttt.widgets import Board

    def page() -> str:
        board = Board._resumed(match.saved(), seed=match.seed)
        return render_page(PAGES / "board.html", board=board.model_id)

    serve("board", page)


def _match_from(args: argparse.Namespace) -> Match:
    seats = {side: name for side, name in (("X", args.x), ("O", args.o)) if name is not None}
    if args.load is None:
        start = Position(Game.parse("3^2" if args.game is None else args.game))
        return Match(start, seats.get("X", "human"), seats.get("O", "minimax"), seed=args.seed)
    known = {name: name for name in players.NAMES}
    match, note = Match.resume(SavedGame.read(args.load), known, seats=seats, seed=args.seed)
    if note:
        print(note, file=sys.stderr)
    return match


class Quit(Exception):
    """The person has left, or the input has ended."""


def _ask(question: str, read: Callable[[str], _Answer]) -> _Answer:
    """Ask until `read` accepts the answer, giving the reason each time that it does not."""
    while True:
        print(question, end=" ", flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not line or not sys.stdin.isatty():  # no Enter key was echoed
            print()
        answer = line.replace("\ufeff", "").strip()
        if not line or answer.lower() in ("q", "quit", "exit"):
            raise Quit
        try:
            return read(answer)
        except BadInput as error:
            print(error)


def _one_of(*words: str, default: str) -> Callable[[str], str]:
    """A reader of one of these words, or of enough of its start to tell which."""

    def read(answer: str) -> str:
        fits = [word for word in words if word.lower().startswith((answer or default).lower())]
        if len(fits) != 1:
            raise BadInput(f"{quoted(answer)} is not a choice; type one of {', '.join(words)}")
        return fits[0]

    return read


def ask_board() -> Game:
    """A board's name; or m alone, after which n and k are asked for."""

    def read(answer: str) -> Game:
        if answer.isascii() and answer.isdigit():
            print(f"m = {answer} row{'s' * (answer != '1')}.")
            answer += (
                f",{_ask('How many columns (n)?', str)},{_ask('How many in a row win (k)?', str)}"
            )
        return Game.parse(answer or "3^2")

    return _ask("Which board: m,n,k (rows, columns, in a row) or n^d? [3^2]", read)


def ask_players() -> tuple[str, str]:
    """Who plays X, and who plays O."""
    side = _ask("Will you be X, who moves first, or O? [X]", _one_of("X", "O", default="X"))
    print(*(f"  {name:9}{players.NAMES[name]}" for name in _LEVELS), sep="\n")
    level = _ask("Which level? [minimax]", _one_of(*_LEVELS, "human", default="minimax"))
    return ("human", level) if side == "X" else (level, "human")


def play_in_terminal(match: Match) -> None:
    """Play a game, and more for as long as a person wants them."""
    game = match.start.game
    print(f"{match.names['X']} (X) against {match.names['O']} (O) on {game}: {game.k} in a row.")
    print(_instructions(game, typing=match.has_human))
    while True:
        if match.ply:
            _show(match.position)
        while not match.position.is_over:
            _turn(match)
        if line := match.position.winning_line:
            print(f"The winning line: {format_moves(line)}")
        print(match.position.status)
        if not match.has_human or not _wants_another():
            return
        match.again()
        print("\nScore: X {X}, O {O}, drawn {draw}\n".format_map(match.score))


def _wants_another() -> bool:
    try:
        return _ask("Play again? [y/N]", _one_of("yes", "no", default="no")) == "yes"
    except Quit:
        return False


def _turn(match: Match) -> None:
    side = match.position.turn
    if match.is_human(side):
        _ask(f"{side} to move:", lambda entry: _obey(match, entry))
        return
    sys.stdout.flush()
    choice = match.mover().choose(match.position)
    note = f", {caveat(choice)}" if choice.estimated else ""
    print(f"{side} ({match.names[side]}) plays {_named(match.start.game, choice.cell)}{note}")
    match.play(choice.cell)
    _show(match.position)


def _obey(match: Match, entry: str) -> None:
    game = match.start.game
    word, _, rest = entry.partition(" ")
    match word.lower():
        case "help" | "?":
            print(_instructions(game, typing=True))
        case "hint":
            cell, words = hint(match.position)
            print(f"Hint: {_named(game, cell)} {words}.")
        case "undo":
            if (ply := match.undo_ply()) is None:
                raise BadInput("you have no move to undo; type a cell")
            match.go_to(ply)
            _show(match.position)
        case "save":
            if not (name := rest.strip().strip("'\"")):
                raise BadInput("save needs a file's name, as in: save game.json")
            write_whole(name, match.saved().to_text())
            print(f"Saved {name}. To continue it later, use --load.")
        case _:
            cell = parse_cell(game, entry)
            if owner := match.position[cell]:
                raise BadInput(
                    f"{_named(game, cell)} is already taken by {owner}; choose a free cell"
                )
            match.play(cell)
            _show(match.position)


def _named(game: Game, cell: Cell) -> str:
    """`5 (1,1)`; on a board too large to draw, the coordinates alone."""
    at = format_moves([cell])
    return f"{game.number(cell)} ({at})" if drawable(game.shape) else at


def _instructions(game: Game, *, typing: bool) -> str:
    if game.cell_count <= _MOST_NUMBERED and drawable(game.shape):
        numbers = {cell: str(number) for number, cell in enumerate(game.cells(), 1)}
        text = f"The cells are numbered:\n\n{board_text(game.shape, numbers)}\n"
    else:
        text = (
            f"The cells are numbered from 1 to {amount(game.cell_count)}, with x changing "
            "fastest.\n"
        )
    if not typing:
        return text
    d = len(game.shape)
    axes = ",".join(map(axis_name, range(d))) if d <= 5 else counted(d, "coordinate")
    return (
        f"{text}\nType a cell's number"
        + (f", or its {axes} counted from 0 at the top left" if d > 1 else "")
        + ".\nOr type: hint, undo, save FILE, help, quit.\n"
    )


def _show(position: Position) -> None:
    shape = position.game.shape
    if len(shape) != 2 or max(shape) <= 4 or not drawable(shape):
        print(f"\n{position}\n")
        return
    # Past four cells across, counting to a cell is a chore: print x above and y beside.
    marks = {(x + 1, y + 1): mark for (x, y), mark in position.stones.items()}
    marks |= {(x + 1, 0): str(x) for x in range(shape[0])}
    marks |= {(0, y + 1): str(y) for y in range(shape[1])}
    ruled = (shape[0] + 1, shape[1] + 1)
    print(f"\n{board_text(ruled, marks | {(0, 0): ''}) if drawable(ruled) else position}\n")

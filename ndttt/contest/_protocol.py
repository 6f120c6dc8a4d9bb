"""The contest's protocol: a program reads `n,d` and the moves so far, and prints one cell."""

import re
import sys
from contextlib import redirect_stdout
from typing import IO, Any

from ndttt import players
from ndttt._errors import BadInput, IllegalMove, TooLarge
from ndttt._files import decode
from ndttt._formatting import quoted
from ndttt.players import Strategy
from ndttt.rules import Cell, Game, Position, format_moves, parse_moves

MAX_BYTES = 5_000_000
MAX_MOVES = 100_000
MAX_PAIRED_MOVES = 10_000
"""Past four dimensions lines are found by comparing stones in pairs, which allows fewer."""

_BOARD = re.compile(r"\+?([0-9]{1,30})\s*,\s*\+?([0-9]{1,30})\s*;?")
_EXAMPLE = "send n,d and then the moves so far, as in 3,2 and 1,1;0,2"


def write_request(position: Position) -> str:
    """The two lines that ask a program for its move."""
    game = position.game
    if not game.is_cube or game.k < 3 or len(game.shape) < 2:
        raise BadInput(f"the contest is not played on {game}; use n^d with n >= 3 and d >= 2")
    return f"{game.k},{len(game.shape)}\n{format_moves(position.moves)}\n"


def read_request(text: str) -> Position:
    """The unfinished position that two lines describe. The second may be missing."""
    first, second, *_ = [*text.lstrip("\ufeff").lstrip().splitlines(), "", ""]
    if not first:
        raise BadInput(f"the input is empty; {_EXAMPLE}")
    if not (board := _BOARD.fullmatch(first.strip())):
        raise BadInput(f"line 1, {quoted(first.strip())}, is not n,d; {_EXAMPLE}")
    n, d = map(int, board.groups())
    if n < 3 or d < 2:
        raise BadInput(f"line 1 is {n},{d}; the contest needs n >= 3 and d >= 2")
    game, moves = Game.cube(n, d), parse_moves(second)
    if len(moves) > (most := MAX_MOVES if d <= 4 else MAX_PAIRED_MOVES):
        raise TooLarge(f"{len(moves):,} moves are too many on {game}; send at most {most:,}")
    position = Position(game, moves)
    if position.is_over:
        raise IllegalMove(
            f"move {len(moves)}, {quoted(moves[-1])}, ended the game ({position.status}); "
            "send a game that is still being played"
        )
    return position


def read_answer(position: Position, text: str) -> Cell:
    """The legal move in what a program printed."""
    answer = text.lstrip("\ufeff").strip()
    try:
        [cell] = parse_moves(answer)
    except ValueError:
        example = format_moves([(0,) * min(len(position.game.shape), 8)])
        printed = f"the answer {quoted(answer)} is not one cell" if answer else "there is no answer"
        raise IllegalMove(f"{printed}; print only the move, as in {example}") from None
    return position.play(cell).moves[-1]


def _read_two_lines(stream: IO[Any]) -> str:
    """The start of the input, as far as the end of line 2. It never waits for more."""
    if not hasattr(stream, "buffer"):  # a notebook's or a test's stand-in for stdin
        return str(stream.readline() + stream.readline())
    content, text = b"", ""
    while chunk := stream.buffer.read1(1 << 20):
        content += chunk
        if len(content) > MAX_BYTES:
            raise TooLarge(f"the input is over {MAX_BYTES:,} bytes; send a shorter game")
        # A zero in the text means that only half of a UTF-16 character has arrived.
        if (text := decode(content)).lstrip().count("\n") >= 2 and "\0" not in text:
            break
    return text


def answer_request(player: str | Strategy, *, seed: int = 0) -> None:
    """Read a request from stdin and print the move. Whatever the player prints goes to stderr."""
    chosen = players.get(player, seed=seed)
    if chosen == players.get("human"):
        raise BadInput("a bot cannot be human; choose another player, or use `ndttt play`")
    position = read_request(_read_two_lines(sys.stdin) if sys.stdin else "")
    with redirect_stdout(sys.stderr):
        cell = chosen(position)
    print(format_moves([cell]), flush=True)


def run_bot(player: str | Strategy, *, seed: int = 0) -> None:
    """Be a contest program: make one move with a function from a position to a cell.

    Bad input or an illegal move ends the program with status 2 and one line on stderr.
    """
    try:
        answer_request(player, seed=seed)
    except BadInput as error:
        print(f"ndttt: {error}", file=sys.stderr)
        raise SystemExit(2) from None

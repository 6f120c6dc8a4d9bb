"""Turns a finished search into a certificate, in the format that `ndttt verify` checks."""

import lzma
from collections.abc import Iterator

from ndttt import Position
from ndttt.rules import format_moves
from ndttt.solving._proof_format import ALPHABET, VERSION
from tools.qubic.bits import as_set, members
from tools.qubic.cube import (
    ALL_CELLS,
    GAME,
    SYMMETRIES,
    Stones,
    canonical,
    cells_of,
    gaps,
    threats_made,
)
from tools.qubic.forcing import Sequence, spoilers
from tools.qubic.search import Search, replies

Cells = tuple[int, ...]


def certificate_lines(search: Search, position: Position) -> Iterator[str]:
    """The certificate of a search that has proved `position`, a line at a time."""
    yield f"ndttt proof {VERSION}"
    yield f"game {GAME}"
    yield f"moves {format_moves(position.moves)}".strip()
    yield "X wins"
    cells = cells_of(position)
    yield from _entries(search, cells[::2], cells[1::2], set())
    yield "end"


def compress(text: str) -> bytes:
    """A certificate as an xz file, with settings that suit text of one character a cell."""
    settings = {"preset": 9 | lzma.PRESET_EXTREME, "dict_size": 1 << 20, "lc": 4, "pb": 0}
    return lzma.compress(text.encode("ascii"), filters=[{"id": lzma.FILTER_LZMA2, **settings}])


def _entries(search: Search, xs: Cells, os: Cells, written: set[Stones]) -> Iterator[str]:
    """The entry for a position with X to move, then those for O's defences, depth first."""
    x, o = as_set(xs), as_set(os)
    stones, _ = canonical(x, o)
    if stones in written:
        return
    written.add(stones)
    move = _winning_move(search, x, o)
    x |= 1 << move
    sequences, defences = _cover(_sequences(search, x, o), x, o)
    words = sorted(_spell(_stored(sequence, x, o)) for sequence in sequences)
    yield " ".join([f"{_spell(xs)}/{_spell(os)}", _spell((move,)), *words])
    for reply in members(defences):
        yield from _entries(search, (*xs, move), (*os, reply), written)


def _winning_move(search: Search, x: int, o: int) -> int:
    proved = [child for child in search.node(x, o).children or () if child.proof == 0]
    best = min(proved, key=lambda child: child.defences.bit_count())
    moves = members(ALL_CELLS & ~(x | o))
    return next(cell for cell in moves if canonical(x | 1 << cell, o)[0] == (best.x, best.o))


def _sequences(search: Search, x: int, o: int) -> list[Sequence]:
    """A shortest forcing sequence after each reply of O's that allows one.

    They are looked for in the canonical position, as the search did, and then carried back: a
    search that is cut short may find a sequence in one copy of a position and not in another.
    """
    (x, o), symmetry = canonical(x, o)
    found = [search.forcing.find(x, o | 1 << cell) for cell in members(replies(x, o))]
    if not gaps(x, o, 3):
        found.append(search.forcing.find(x, o))
    back = SYMMETRIES[symmetry].index
    return [tuple(map(back, sequence)) for sequence in dict.fromkeys(found) if sequence]


def _cover(sequences: list[Sequence], x: int, o: int) -> tuple[list[Sequence], int]:
    """A few sequences that answer every reply that any of them does, and the replies left over."""
    spoiled = {sequence: spoilers(x, o, sequence) for sequence in sequences}
    chosen, left = [], replies(x, o)
    while spoiled := {s: cells for s, cells in spoiled.items() if left & ~cells}:
        best = max(spoiled, key=lambda s: ((left & ~spoiled[s]).bit_count(), -len(s)))
        chosen.append(best)
        left &= spoiled[best]
    return chosen, left


def _stored(sequence: Sequence, x: int, o: int) -> Cells:
    """X's moves, and only those blocks that do not go without saying."""
    cells = []
    for move, block in zip(sequence[::2], sequence[1::2], strict=False):
        threats = threats_made(x | 1 << move, o, move)
        cells += [move] if threats == 1 << block else [move, block]
        x, o = x | 1 << move, o | 1 << block
    return (*cells, sequence[-1])


def _spell(cells: Cells) -> str:
    return "".join(ALPHABET[cell] for cell in cells)

"""The search, which answers one yes/no question: can the attacker force a win?

`attack` and `defend` call each other. Everything else here is a way to stop early or to skip
moves, and each has a name in TECHNIQUE_NAMES by which it can be switched off.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ndttt._errors import BadInput
from ndttt._formatting import quoted
from ndttt.rules import Position
from ndttt.solving._bitboard import BitBoard, Needs, advance, as_set, block, members
from ndttt.solving._budget import NODE, Budget, OutOfBudgetError
from ndttt.solving._pairing import Pair, search_pairs
from ndttt.solving._potential import below_half, weight
from ndttt.solving._threats import Forcing, spoilers

TECHNIQUE_NAMES = (
    "ordering",
    "forcing sequence",
    "pairing",
    "potential",
    "strategy stealing",
    "zones",
    "domination",
    "symmetry",
    "table",
    "hunting",
    "proof",
)
"""The names that `solve(without=...)` takes."""

TABLE_BYTES = 200_000_000
MAX_PLIES = 240  # keeps within Python's limit on recursion
SYMMETRY_STONES = 6  # fuller positions are hardly ever symmetric

QUIET_MOVES, THREATENING_MOVES = 3, 12  # how many of the best a hunt tries
FIRST_ROUND = 500  # nodes


def techniques_left(without: Iterable[str]) -> frozenset[str]:
    """The techniques that stay switched on."""
    names = [without] if isinstance(without, str) else list(without)
    for name in names:
        if name not in TECHNIQUE_NAMES:
            raise BadInput(
                f"{quoted(name)} is not a technique; choose from {', '.join(TECHNIQUE_NAMES)}"
            )
    return frozenset(TECHNIQUE_NAMES).difference(names)


class SearchState(NamedTuple):
    """A position as the search sees it."""

    attacker: Needs
    defender: Needs
    stones: int  # the attacker's
    free: int
    moves: float = math.inf  # how many the attacker has left to win in

    def limited(self, moves: float) -> "SearchState":
        """The same position, without the lines that the attacker has no time to finish."""
        needs = [level if m <= moves else 0 for m, level in enumerate(self.attacker)]
        return self._replace(attacker=needs, moves=moves)


class Answer(NamedTuple):
    """An answer. The attacker wins in at most `length` moves; 0 means that it cannot.

    A defence has a `zone`: it still holds if the attacker is given every cell outside that.
    """

    length: int
    move: int | None = None  # for the side to move, if the answer is in its favour
    zone: int = 0
    sequence: Sequence[int] = ()


class Search:
    """One attacker's searches on one board, which share a table of answers."""

    def __init__(self, board: BitBoard, budget: Budget, using: frozenset[str]) -> None:
        self.board, self.budget, self.using = board, budget, using
        self.forcing = Forcing(board, budget)
        self._table: dict[tuple[int, int, float], Answer] = {}
        self._capacity = TABLE_BYTES // 2 // (400 + len(board.cells) // 2)

    def start(self, position: Position, attacker: str) -> SearchState:
        """A position, as seen when that side attacks."""
        mine, theirs, free = self.board.view(position, attacker)
        return SearchState(mine, theirs, self.board.stones(position, attacker), free)

    def attacked(self, node: SearchState, cell: int) -> SearchState:
        """The position after a move of the attacker's."""
        lines, bit = self.board.through[cell], 1 << cell
        attacker, defender = advance(node.attacker, lines), block(node.defender, lines)
        if node.moves < len(attacker):
            attacker[int(node.moves)] = 0
        return SearchState(attacker, defender, node.stones | bit, node.free ^ bit, node.moves - 1)

    def defended(self, node: SearchState, cell: int) -> SearchState:
        """The position after a move of the defender's."""
        lines = self.board.through[cell]
        attacker, defender = block(node.attacker, lines), advance(node.defender, lines)
        return SearchState(attacker, defender, node.stones, node.free ^ 1 << cell, node.moves)

    def attack(self, node: SearchState, ply: int = 0, *, looked: bool = False) -> Answer:
        """The attacker is to move. `looked`: it is known that `_blocked` finds nothing."""
        self.budget.spend(NODE * self.board.weight)
        if ply > MAX_PLIES:
            raise OutOfBudgetError
        if node.attacker[1]:
            win = members(self.board.cells_of(node.attacker[1]) & node.free)[0]
            return Answer(1, win, sequence=[win])
        outcome = self.recall(node)
        if outcome is None:
            held = None if looked else self._blocked(node)
            outcome = held or self._forced(node) or self._try_attacks(node, ply)
            self.remember(node, outcome)
        return outcome

    def recall(self, node: SearchState) -> Answer | None:
        """The answer for a position with the attacker to move, if it is in the table."""
        return self._table.get((node.stones, node.free, node.moves))

    def remember(self, node: SearchState, outcome: Answer) -> None:
        """Put an answer in the table. A full table keeps its emptiest positions, the dearest."""
        if len(self._table) >= self._capacity:
            keys = sorted(self._table, key=lambda key: -key[1].bit_count())
            self._table = {key: self._table[key] for key in keys[: self._capacity // 2]}
        if "table" in self.using:
            self._table[node.stones, node.free, node.moves] = outcome

    def defend(self, node: SearchState, ply: int = 0) -> Answer:
        """The defender is to move."""
        board = self.board
        self.budget.spend(NODE * board.weight)
        if node.defender[1]:
            return Answer(0, members(board.cells_of(node.defender[1]) & node.free)[0], node.free)
        if not any(node.attacker):
            return Answer(0)
        todo = board.cells_of(node.attacker[1]) & node.free or node.free
        if node.attacker[1] and todo.bit_count() > 1:
            return Answer(1)
        if counter := self._sequence(node.defender, node.attacker, node.free, math.inf):
            return Answer(0, counter[0], node.free)
        cells = self.ordered(node, todo, 0.6)
        children = {}
        for cell in cells[:3]:  # a cheap look at a few before a deep one at any
            children[cell] = self.defended(node, cell)
            if held := self._blocked(children[cell]):
                return Answer(0, cell, held.zone | 1 << cell)
        longest = 0
        for cell in cells:
            if todo >> cell & 1:
                child = children.get(cell) or self.defended(node, cell)
                outcome = self.attack(child, ply + 1, looked=cell in children)
                if not outcome.length:
                    return Answer(0, cell, outcome.zone | 1 << cell)
                longest = max(longest, outcome.length)
                if outcome.sequence and "zones" in self.using:
                    todo &= spoilers(board, node.defender, node.free, outcome.sequence)
                for image in self.symmetries(node):
                    todo &= ~(1 << image[cell])
        return Answer(longest)

    def attacks(self, node: SearchState, ply: int) -> list[int]:
        """The moves for the attacker to try."""
        return self.ordered(node, node.free, 1.0)

    def _try_attacks(self, node: SearchState, ply: int) -> Answer:
        if node.defender[1]:
            return self._answer_threat(node, ply)
        live, maps = sum(node.attacker) | sum(node.defender), self.symmetries(node)
        todo, zone = node.free, 0
        tried: list[int] = []
        for cell in self.attacks(node, ply):
            lines = self.board.through[cell] & live
            if not todo >> cell & 1 or self._dominated(lines, tried):
                continue
            outcome = self.defend(self.attacked(node, cell), ply + 1)
            if outcome.length:
                return Answer(outcome.length + 1, cell)
            tried.append(lines)
            zone |= outcome.zone | 1 << cell
            # Extra stones would save the attacker time, so zones fail against the clock.
            if "zones" in self.using and node.moves == math.inf:
                todo &= outcome.zone
            for image in maps:
                todo &= ~(1 << image[cell])
        return Answer(0, zone=node.free if maps else zone)

    def _answer_threat(self, node: SearchState, ply: int) -> Answer:
        """The attacker has to block."""
        zone = self.board.cells_of(node.defender[1]) & node.free
        if zone.bit_count() == 1:
            cell = zone.bit_length() - 1
            outcome = self.defend(self.attacked(node, cell), ply + 1)
            if outcome.length:
                return Answer(outcome.length + 1, cell)
            zone |= outcome.zone
        # A threat forces nothing if the attacker can win first: leave each line two cells short.
        lines = members(sum(node.attacker))
        self.budget.spend(self.board.weight * (len(lines) // 50))
        for line in lines:
            gaps = self.board.lines[line] & node.free
            while (gaps & zone).bit_count() < 2:
                zone |= 1 << (gaps & ~zone).bit_length() - 1
        return Answer(0, zone=zone)

    def _blocked(self, node: SearchState) -> Answer | None:
        """A defence that needs no search, with the attacker to move."""
        if not any(node.attacker):
            return Answer(0)
        if pairs := self.pairs(node):
            return Answer(0, zone=as_set(cell for pair in pairs for cell in pair))
        if "potential" in self.using and below_half(node.attacker):
            return Answer(0, zone=self.board.cells_of(sum(node.attacker)) & node.free)
        return None

    def pairs(self, node: SearchState) -> list[Pair] | None:
        """A pairing against the attacker, if one is found at a glance."""
        if "pairing" in self.using and weight(node.attacker) < 5 << self.board.k - 1:
            with self.budget.at_most(100 * self.board.weight):
                return search_pairs(self.board, node.attacker, node.free, self.budget)
        return None

    def _forced(self, node: SearchState) -> Answer | None:
        """A win that needs no search, with the attacker to move."""
        found = self._sequence(node.attacker, node.defender, node.free, node.moves)
        return Answer(len(found) // 2 + 1, found[0], sequence=found) if found else None

    def _sequence(self, mine: Needs, theirs: Needs, free: int, moves: float) -> list[int] | None:
        if mine[2] and "forcing sequence" in self.using:
            return self.forcing.glance(mine, theirs, free, moves)
        return None

    def ordered(self, node: SearchState, cells: int, defender_share: float) -> list[int]:
        """The cells that lie on a live line, those on most potential first."""
        through, count = self.board.through, cells.bit_count()
        if count == 1:
            return members(cells)
        self.budget.spend(self.board.weight * (count // 16))
        levels = [
            (level, share * 0.5 ** min(m, 500))
            for needs, share in ((node.attacker, 1.0), (node.defender, defender_share))
            for m, level in enumerate(needs)
            if level
        ]
        scored = []
        for cell in members(cells):
            lines, score = through[cell], 0.0
            for level, worth in levels:
                score += worth * (level & lines).bit_count()
            if score:
                scored.append((-score, cell))
        return [cell for _, cell in (sorted(scored) if "ordering" in self.using else scored)]

    def _dominated(self, lines: int, tried: list[int]) -> bool:
        """Whether a move that has failed lay on all of these lines, and perhaps more."""
        self.budget.spend(self.board.weight * (len(tried) // 100))
        return "domination" in self.using and any(lines | other == other for other in tried)

    def symmetries(self, node: SearchState) -> list[Sequence[int]]:
        """The maps that leave a position as it is, or none if only the identity does."""
        taken = self.board.everywhere ^ node.free
        if "symmetry" not in self.using or taken.bit_count() > SYMMETRY_STONES:
            return []
        maps = list(self.board.maps)
        self.budget.spend(len(maps) // 100)
        for stones in (node.stones, taken ^ node.stones):
            for cell in members(stones):
                maps = [image for image in maps if stones >> image[cell] & 1]
        return maps if len(maps) > 1 else []


class Hunt(Search):
    """A search that trusts only its wins, and so can leave out most of the attacker's moves.

    After `quiet` moves, each of them must threaten a forcing sequence, which also leaves the
    defender few replies. After `reach` moves it gives up.
    """

    def __init__(self, full: Search, quiet: int, reach: int) -> None:
        super().__init__(full.board, full.budget, full.using)
        self.full, self.quiet, self.reach = full, quiet, reach

    def attack(self, node: SearchState, ply: int = 0, *, looked: bool = False) -> Answer:
        outcome = self.full.recall(node)
        if outcome is None:
            outcome = super().attack(node, ply, looked=looked)
            if outcome.length:
                self.full.remember(node, outcome)
        return outcome

    def defend(self, node: SearchState, ply: int = 0) -> Answer:
        if ply // 2 < self.quiet or node.attacker[1] or self._forced(node):
            return super().defend(node, ply)
        self.budget.spend(self.board.weight)
        return Answer(0, zone=node.free)

    def attacks(self, node: SearchState, ply: int) -> list[int]:
        if ply // 2 >= self.reach:
            return []
        return super().attacks(node, ply)[
            : QUIET_MOVES if ply // 2 < self.quiet else THREATENING_MOVES
        ]


class SearchRounds:
    """One attacker's question, asked with more and more effort.

    A depth-first search that starts with a poor move can spend everything on refuting it, when
    the next move wins in three. So it is run in rounds, and between them a `Hunt` gets a turn.
    """

    def __init__(self, board: BitBoard, budget: Budget, using: frozenset[str]) -> None:
        self.search = Search(board, budget, using)

    def rounds(self, node: SearchState, *, attacker_moves: bool) -> Iterator[Answer | None]:
        """Yield None after each round that ends without the answer, and at last the answer."""
        full, budget = self.search, self.search.budget
        hunts = (Hunt(full, quiet=level // 2, reach=level + 2) for level in count())
        hunt = next(hunts) if "hunting" in full.using else None
        allowance, answer = FIRST_ROUND * NODE * full.board.weight, None
        while True:
            budget.spend(NODE * full.board.weight)
            with budget.at_most(allowance):
                answer = full.attack(node) if attacker_moves else full.defend(node)
            with budget.at_most(allowance // 2):
                while hunt and not answer and hunt.reach <= node.free.bit_count():
                    outcome = hunt.attack(node) if attacker_moves else hunt.defend(node)
                    answer, hunt = (outcome, None) if outcome.length else (None, next(hunts))
            yield answer
            allowance += allowance // 2

    def answer(self, node: SearchState, *, attacker_moves: bool) -> Answer:
        """The answer, unless the budget runs out."""
        return next(filter(None, self.rounds(node, attacker_moves=attacker_moves)))

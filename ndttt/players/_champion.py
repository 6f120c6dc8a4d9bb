"""The `champion` player: a proved move where it finds one, else the best that it cannot refute."""

from ndttt.players._heuristics import win_or_block
from ndttt.players._player import Choice
from ndttt.rules import Position
from ndttt.solving import (
    NODE,
    SIGN,
    BitBoard,
    Budget,
    Search,
    ThreatSearch,
    ThreatState,
    below_half,
    board_of,
    heaviest,
    local_board,
    members,
    most_central,
    other,
    proof_move,
    solve,
    techniques_left,
    tile_partner,
    weight,
)

SEQUENCE_NODES = 1500
ATTACK_NODES = 4000
SOLVER_NODES = 5000
DEFENCE_NODES = 5000
UNLIMITED = 10**12
DEPTH = 3
"""The most moves that a win by threats makes before its forcing sequence."""
CANDIDATES = 30
CAUTION = 0.5
FORK_NEEDS = 5
"""A line that lacks more stones than this is too far from making a fork to wait for."""
SOLVABLE_LINES = 90
"""The solver is asked when the two sides together have at most this many live lines."""
SMALL_BOARD_NODES = {14: UNLIMITED, 48: 20_000}
"""The solver's budget on a board with at most so many lines. 6^2 has 14, so it is perfect there."""


def champion(position: Position) -> Choice:
    """The strongest move that a fixed amount of work finds, on a board of any size."""
    game = position.game
    if board := board_of(game):
        return _Turn(position, board, whole=True).choose()
    if choice := win_or_block(position) or _paired(position):
        return choice
    board = local_board(position)
    if board and board.view(position, position.turn)[2]:
        cell = _Turn(position, board, whole=False).choose().cell
        return Choice(cell, "estimated from the lines near the latest stones", estimated=True)
    return Choice(most_central(game, set(position.moves)), "nearest the centre", estimated=True)


def _paired(position: Position) -> Choice | None:
    """On a large n^2, the reply by a pairing of the whole plane, which no line gets past."""
    game = position.game
    if game.is_cube and len(game.shape) == 2 and position.moves:
        cell = tile_partner(game, position.moves[-1], (0, 0))
        if cell and position[cell] is None:
            return Choice(cell, "keeps to a pairing")
    return None


class _Turn:
    """The work on one move. The board is the whole game's, or only the lines near the play."""

    def __init__(self, position: Position, board: BitBoard, *, whole: bool) -> None:
        self.position, self.board, self.whole = position, board, whole
        self.state = ThreatState(*board.view(position, position.turn))
        self.budget = Budget(UNLIMITED)
        self.threats = ThreatSearch(board, self.budget)
        # Each budget is divided by this, as a large board's long history has taken time already.
        self.divisor = 1 if whole else 4

    def choose(self) -> Choice:
        if choice := self._forced() or self._attack():
            return choice
        cells = self._candidates()
        safe = self._keeping_the_draw(cells)
        if choice := self._solved(cells, safe):
            return choice
        if safe is not None:
            return self._choice(safe, "estimated, but it cannot lose", estimated=True)
        return self._choice(self._hardiest(cells), "estimated from potentials", estimated=True)

    def _choice(self, cell: int, reason: str, *, estimated: bool = False) -> Choice:
        return Choice(self.board.cells[cell], reason, estimated)

    def _forced(self) -> Choice | None:
        state, threats = self.state, self.threats
        if lines := state.mover[1] or state.waiter[1]:
            cell = threats.ranked(state, threats.gaps(state, lines), 1)[0]
            return self._choice(cell, "wins" if state.mover[1] else "blocks a win")
        return None

    def _attack(self) -> Choice | None:
        """A move that is proved to win."""
        if move := proof_move(self.position):
            return Choice(move, "wins by the Qubic proof")
        if sequence := self.threats.sequence(self.state, SEQUENCE_NODES // self.divisor):
            return self._choice(sequence[0], "wins by a forcing sequence")
        with self.budget.at_most(ATTACK_NODES * NODE // self.divisor):
            for depth in range(1, DEPTH + 1):
                if (cell := self.threats.win(self.state, depth)) is not None:
                    return self._choice(cell, "wins by threatening forcing sequences")
        return None

    def _candidates(self) -> list[int]:
        """The most promising moves; if the opponent has a sequence, those that may stop it."""
        state, threats = self.state, self.threats
        danger = threats.sequence(state.passed(), SEQUENCE_NODES // self.divisor)
        cells = threats.defences(state, danger) if danger else state.free
        spare = cells & self._spare_threats()
        ranked = [
            *threats.ranked(state, spare, CAUTION),
            *threats.ranked(state, cells ^ spare, CAUTION),
        ]
        return ranked[: CANDIDATES // self.divisor]

    def _spare_threats(self) -> int:
        """Threats are saved for forks. These have no fork in sight, and may go unnoticed."""
        mine, cells = self.state.mover, 0
        useful = sum(mine[2 : FORK_NEEDS + 1])
        for line in members(mine[2]):
            gaps = self.threats.gaps(self.state, 1 << line)
            if self.board.lines_of(gaps) & useful == 1 << line:
                cells |= gaps
        return cells

    def _keeping_the_draw(self, cells: list[int]) -> int | None:
        """While the opponent's potential is below 1, a move that keeps it so whatever the reply."""
        board, one = self.board, 1 << self.board.k
        if not self.whole or weight(self.state.waiter) >= one:
            return None
        for cell in cells[:4]:
            theirs, _, free = self.threats.after(self.state, cell)
            if below_half(theirs):
                return cell
            if weight(theirs) + weight(theirs, board.through[heaviest(board, theirs, free)]) < one:
                return cell
        return heaviest(board, self.state.waiter, self.state.free)

    def _solved(self, cells: list[int], safe: int | None) -> Choice | None:
        """A best move, if the solver finds that the position is won or drawn."""
        position, board = self.position, self.board
        live = sum(self.state.mover).bit_count() + sum(self.state.waiter).bit_count()
        if not self.whole or live > SOLVABLE_LINES:
            return None
        budgets = [nodes for most, nodes in SMALL_BOARD_NODES.items() if len(board.lines) <= most]
        solution = solve(position, max_nodes=max([SOLVER_NODES, *budgets]))
        if solution.move is None or solution.value == -SIGN[position.turn]:
            return None
        if solution.value:
            return Choice(solution.move, "wins with best play")
        cell = self._holding(cells) if safe is None else safe
        return Choice(solution.move if cell is None else board.cells[cell], "draws with best play")

    def _holding(self, cells: list[int]) -> int | None:
        """The most ambitious move that is quickly proved not to lose."""
        search = Search(self.board, self.budget, techniques_left(()))
        node = search.start(self.position, other(self.position.turn))
        for cell in cells[:8]:
            with self.budget.at_most(SOLVER_NODES * NODE // 16):
                if not search.attack(search.defended(node, cell)).length:
                    return cell
        return None

    def _hardiest(self, cells: list[int]) -> int:
        """The first move that is not refuted; if all are, the one with the deepest refutation."""
        resistance = {}
        stop = self.budget.left - DEFENCE_NODES * NODE // self.divisor
        for cell in cells:
            with self.budget.at_most(max((self.budget.left - stop) // 3, 100 * NODE)):
                if found := self._refutation(self.threats.after(self.state, cell)):
                    resistance[cell] = found
            if cell not in resistance:
                return cell
        return max(resistance, key=resistance.__getitem__)

    def _refutation(self, state: ThreatState) -> tuple[int, int] | None:
        """How hard the opponent's win is to find: its depth, and then its sequence's length."""
        if sequence := self.threats.sequence(state, SEQUENCE_NODES // 2):
            return 0, len(sequence)
        for depth in range(DEPTH + 1):
            if self.threats.win(state, depth) is not None:
                return depth, 0
        return None

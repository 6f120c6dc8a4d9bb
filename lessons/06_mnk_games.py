# %% [markdown]
# # 06. k in a row on any rectangle
#
# **The question.** On a 15 by 15 board minimax would never finish. How can a program play well
# without searching the tree, and how do we find out exactly where it goes wrong?
#
# **Before you start:** the value of a position ([lesson 03](03_minimax.ipynb)). **Length:** about
# 45 minutes.

# %%
from collections import Counter
from functools import cache

import matplotlib.pyplot as plt
import pandas as pd

from ndttt import Game, Position, players, solve
from ndttt.coursework import expect, expect_function, fingerprint
from ndttt.drawing import PALETTE, gallery, plot_style
from ndttt.solving import winning_cells
from ndttt.widgets import Board

plot_style()

# %% [markdown]
# ## The m,n,k game
#
# Take $m$ rows and $n$ columns, and let $k$ stones in a row win: across, down or diagonally.
# Tic-tac-toe is 3,3,3, and gomoku is 15,15,5. The smallest step away from home is one more column.

# %%
small = Game.mnk(rows=3, cols=4, k=3)
small.draw(numbers=True)

# %% [markdown]
# A *line* is now any $k$ cells in a row, so it need not reach from edge to edge, and two lines can
# overlap. **Predict:** 3,3,3 has 8 lines. How many has 3,4,3?

# %%
lines = [small.draw(lines=[line], size=24) for line in small.lines()]
gallery(lines, columns=7, title=f"{small} has {small.line_count} lines")

# %% [markdown]
# To count them on any board, count the places where a line can start. It can start in $n - k + 1$
# columns if it runs across, and in $m - k + 1$ rows if it runs down. A diagonal needs room both
# ways, and there are two diagonal directions.


# %%
def count_lines(m, n, k):
    across, down = max(n - k + 1, 0), max(m - k + 1, 0)
    return m * across + n * down + 2 * across * down


count_lines(3, 4, 3), count_lines(6, 7, 4), count_lines(15, 15, 5)

# %% [markdown]
# A formula deserves a check against the lines themselves, listed one by one.

# %%
sizes = [(m, n, k) for m in range(1, 8) for n in range(1, 8) for k in range(2, 7)]
all(count_lines(*size) == len(list(Game.mnk(*size).lines())) for size in sizes)

# %% [markdown]
# The cells are not equal. Here is the number of lines through each cell of 6,7,4, which is the
# Connect Four board without gravity.

# %%
wide = Game.mnk(6, 7, 4)
lines_at = {cell: wide.line_count_through(cell) for cell in wide.cells()}
wide.draw(heat=lines_at, size=38, title="Lines through each cell")

# %% [markdown]
# ## Three levels
#
# A *heuristic* is a rule of thumb: quick, usually sensible, and with no guarantee. We will meet
# three players built from heuristics, called `easy`, `normal` and `hard`.
#
# All three settle ties in the same way, and the last picture says why: **prefer the centre**.
# Distance is counted in a chess king's steps (the *Chebyshev distance*). If that ties too, the cell
# with the lowest number wins.


# %%
def tie_break(game, cell):
    distance = max(abs(at - side // 2) for at, side in zip(cell, game.shape, strict=True))
    return distance, game.number(cell)


def preferred(game, cells):
    return min(cells, key=lambda cell: tie_break(game, cell))


# %%
distances = {cell: tie_break(wide, cell)[0] for cell in wide.cells()}
wide.draw(heat=distances, size=38, title="Steps from the centre: paler is better")

# %% [markdown]
# We will show all three the same position, with four in a row to win. It is O's move.
# **Predict:** where would you play?

# %%
puzzle = Position.from_grid("XO.../X..../...../...../.....", k=4)
puzzle.draw(numbers=True)

# %% [markdown]
# ### `easy` stays close to home
#
# It plays a free cell that touches one of its own stones; if there is none, any free cell. It never
# looks at what the opponent is doing.


# %%
def touching(position):
    own = [cell for cell, mark in position.stones.items() if mark == position.turn]
    free = position.legal_moves()
    return [(x, y) for x, y in free if any(abs(x - a) <= 1 and abs(y - b) <= 1 for a, b in own)]


def easy(position):
    return preferred(position.game, touching(position) or position.legal_moves())


# %%
puzzle.draw(
    highlight=touching(puzzle), last=easy(puzzle), numbers=True, title="easy takes the framed cell"
)

# %% [markdown]
# ### `normal` compares runs
#
# A *run* is an unbroken row of one side's stones. For each free cell, `normal` asks how long a run
# it would make by playing there, and how long a run the opponent would.


# %%
def draw_runs(position, side):
    runs = players.run_lengths(position, side)
    fills = {cell: "yellow" if run == 2 else "amber" for cell, run in runs.items() if run > 1}
    return position.draw(labels=runs, fills=fills, size=44, title=f"if {side} played there")


gallery([draw_runs(puzzle, side) for side in "OX"])

# %% [markdown]
# If its own best run is at least as long as the opponent's, it makes that run. Otherwise it takes
# the opponent's cell. Here X could make 3 and O only 2, so it blocks. Since a run of $k$ is a win,
# this one rule also takes a win and blocks a loss. You will write it in exercise 2.

# %%
normal = players.get("normal")
puzzle.draw(last=normal(puzzle), numbers=True, title="normal takes the framed cell")

# %% [markdown]
# ### `hard` imagines the rest of the game
#
# A *play-out* finishes a game with a quick player on both sides. `hard` tries each free cell, and
# plays out the game with `normal` against `normal`. Here are three of the futures that it imagines.
# The small numbers give the order of play, and the move being tried is framed.


# %%
def play_out(position, cell):
    return players.play(position.play(cell), normal, normal)


def in_order(position, **options):
    return position.draw(labels={cell: i for i, cell in enumerate(position.moves, 1)}, **options)


# %%
tried = [puzzle.game.cell(number) for number in (13, 8, 18)]
gallery(
    [in_order(play_out(puzzle, cell), last=cell, size=44) for cell in tried],
    captions=[f"cell {puzzle.game.number(c)}: {play_out(puzzle, c).status}" for c in tried],
)

# %% [markdown]
# Each play-out gives a verdict on its cell: 1 if the side to move wins, 0 for a draw, −1 for a
# loss. `hard` wins at once if it can, else blocks a win, and else takes a cell with the best
# verdict. (`winning_cells` lists the cells that would complete a line for a side.)


# %%
def sign(position):
    return 1 if position.turn == "X" else -1


def opponent(position):
    return "O" if position.turn == "X" else "X"


def verdicts(position):
    return {c: sign(position) * play_out(position, c).utility for c in position.legal_moves()}


# %%
def best_of(game, scores):
    best = max(scores.values())
    return preferred(game, [cell for cell in scores if scores[cell] == best])


def hard(position):
    urgent = winning_cells(position) or winning_cells(position, opponent(position))
    if urgent:
        return preferred(position.game, urgent)
    return best_of(position.game, verdicts(position))


# %% [markdown]
# Here is the verdict on every free cell. Many tie, so `hard` takes the one nearest the centre.


# %%
def draw_verdicts(position, scores, **options):
    words = {1: "win", 0: "draw", -1: "loss"}
    colours = {1: "sky", 0: "paper", -1: "amber"}
    fills = {cell: colours[score] for cell, score in scores.items()}
    return position.draw(fills=fills, labels={c: words[s] for c, s in scores.items()}, **options)


draw_verdicts(puzzle, verdicts(puzzle), last=hard(puzzle), title="hard takes the framed cell")

# %% [markdown]
# So one position gets three different answers. The package's own three levels follow the same
# rules, with faster bookkeeping, and we use those from here on. First let us check that they agree
# with our `easy` and `hard`, here and on every position of ten random games.

# %%
levels = ["easy", "normal", "hard"]
{name: puzzle.game.number(players.get(name)(puzzle)) for name in levels}

# %%
ends = [players.play("4,5,4", "random", "random", seed=seed) for seed in range(10)]
sample = [Position(end.game, end.moves[:ply]) for end in ends for ply in range(len(end.moves))]
len(sample), all(f(p) == players.get(f.__name__)(p) for f in (easy, hard) for p in sample)

# %% [markdown]
# **Your turn.** You are X against `normal`, and the shading shows each cell that would make you a
# run. Win, and then choose `hard` as O.


# %%
def long_runs(position):
    return {cell: run for cell, run in players.run_lengths(position).items() if run > 1}


Board("7,7,4", o="normal", heat=long_runs)

# %% [markdown]
# ## Are the names deserved?
#
# These players are *deterministic*: the same position always gets the same move. Playing two of
# them a thousand times would give one game a thousand times over. So we make X's first move for it,
# once on every cell, and play each such *opening* twice, with the sides swapped.


# %%
def match(game, one, other):
    """How many games `one` wins (1), draws (0) and loses (-1)."""
    openings = [Position(game, [cell]) for cell in game.cells()]
    as_x = Counter(players.play(opening, one, other).utility for opening in openings)
    as_o = Counter(-players.play(opening, other, one).utility for opening in openings)
    return as_x + as_o


match(small, "hard", "normal")

# %% [markdown]
# **Predict:** does `hard` ever lose to `normal`? And is its lead greater on a small board or a
# large one?

# %%
pairs = [("easy", "random"), ("normal", "easy"), ("hard", "easy"), ("hard", "normal")]
boards = ["3,3,3", "4,4,3", "5,5,4", "6,7,4"]
matches = {(f"{a} v {b}", name): match(Game.parse(name), a, b) for a, b in pairs for name in boards}
table = pd.DataFrame(matches).T.reindex(columns=[1, 0, -1]).fillna(0).astype(int)
table.columns = ["won", "drawn", "lost"]

# %% jupyter={"source_hidden": true}
figure, panels = plt.subplots(1, 4, figsize=(9.5, 3.2), sharey=True)
for panel, pair in zip(panels, table.index.unique(0), strict=True):
    counts = table.loc[pair]
    shares = 100 * counts.div(counts.sum(axis=1), axis=0)
    colours = [PALETTE["X"], PALETTE["grid"], PALETTE["amber"]]
    shares.plot.barh(ax=panel, stacked=True, width=0.75, color=colours, legend=False, title=pair)
    for bars, column in zip(panel.containers, counts, strict=True):
        ink = "white" if column == "won" else "black"
        labels = [count or "" for count in counts[column]]
        panel.bar_label(bars, labels, label_type="center", color=ink, fontsize=10)
    panel.set(xlim=(0, 100), xlabel="% of games", ylabel="board")
panels[0].invert_yaxis()
figure.legend(panels[0].containers, table.columns, loc="outside lower center", ncols=3)
figure.suptitle("Beyond 3,3,3, each level beats the one below (numbers count games)", weight="bold")
plt.show()

# %% [markdown]
# The order is right, and the gaps widen with the board. On 3,3,3 `easy` is no better than
# `random`: its stones touch, but it does not care whether they lie in a row.
#
# The success of `hard` against `normal` is no accident: against that one opponent, a play-out is
# not a guess but a forecast. If it says "win", then `normal` will make exactly the moves imagined,
# so `hard` need only follow the script, or switch to another that also wins. It loses only from
# openings where every script was already lost.
#
# That should make us suspicious. We have tested `hard` on the very opponent that it has in mind.
#
# ## Where `hard` loses
#
# Perfect play draws 3,3,3. **Predict:** can `hard` be beaten there?
#
# We need not guess. Against a deterministic player the game tree branches only at *our* moves, so
# we can play every game that anybody could ever play against it.


# %%
def every_game(position, player, side):
    """Each way that the game can end, when `player` plays `side`."""
    if position.is_over:
        yield position
    elif position.turn == side:
        yield from every_game(position.play(player(position)), player, side)
    else:
        for _, child in position.successors():
            yield from every_game(child, player, side)


# %%
empty = Position(Game.mnk(3, 3, 3))
endings = {
    (name, f"as {side}"): Counter(end.status for end in every_game(empty, players.get(name), side))
    for name in levels
    for side in "XO"
}
pd.DataFrame(endings).T.fillna(0).astype(int)[["X wins", "Draw", "O wins"]]

# %% [markdown]
# As X, `hard` cannot be beaten: we have just proved it. As O it loses exactly four games.

# %%
defeats = [end for end in every_game(empty, players.get("hard"), "O") if end.winner == "X"]
defeats.sort(key=lambda end: len(end.moves))
gallery([in_order(end, size=50) for end in defeats])

# %% [markdown]
# Which move was at fault? A *mistake* is a move that changes the position's value. With a cache,
# minimax gives us every value on this board in a moment.


# %%
@cache
def value(position):
    if position.is_over:
        return position.utility
    best = max if position.turn == "X" else min
    return best(value(child) for _, child in position.successors())


def before_first_mistake(end, side, value=value):
    position = Position(end.game)
    for cell in end.moves:
        if position.turn == side and value(position.play(cell)) != value(position):
            return position
        position = position.play(cell)
    return None


# %%
trap = before_first_mistake(defeats[0], "O")
truth = {cell: sign(trap) * value(child) for cell, child in trap.successors()}
gallery(
    [draw_verdicts(trap, scores, last=hard(trap), size=56) for scores in (verdicts(trap), truth)],
    captions=["what hard believes", "the truth, by minimax"],
    title="O to move, and hard takes the framed cell",
)

# %% [markdown]
# `hard` thinks that the framed cell wins, and in truth it loses. Compare the game that it imagined
# with the one that was played.

# %%
gallery(
    [in_order(end, size=56) for end in (play_out(trap, hard(trap)), defeats[0])],
    captions=["imagined", "played"],
)

# %% [markdown]
# A *threat* is a line that lacks only one stone. In the game that was played, move 5 is a *fork*:
# it makes two threats at once, and O can block only one. To `normal` that cell is worth a run of 2,
# the same as several others, so the imagined X walks past it.
#
# **A play-out follows one reply at each turn, and minimax follows them all.** That is why `hard` is
# fast, and it is why `hard` is blind to any danger that `normal` would not think of.
#
# Four games sounds like very few. But a player steers its own games, and so never meets most of the
# positions that it would get wrong. Let us put each level in *every* position.

# %%
positions, ply = [], {empty}
while ply:
    positions += [p for p in ply if not p.is_over]
    ply = {child for p in ply for _, child in p.successors()}


def mistakes(player):
    return [p for p in positions if value(p.play(player(p))) != value(p)]


# %%
wrong = {name: len(mistakes(players.get(name))) for name in ["random", *levels]}
axes = pd.Series(wrong).plot.barh(figsize=(7.5, 2.8), width=0.7)
axes.bar_label(axes.containers[0], fmt="{:,.0f}", padding=4)
axes.invert_yaxis()
axes.set(
    xlabel=f"mistakes, in the {len(positions):,} unfinished positions of 3,3,3", ylabel="player"
)
axes.set_title(f"Even hard is wrong in {wrong['hard']} positions")
plt.show()

# %% [markdown]
# ### On a larger board
#
# There is more room to go wrong on 5,5,4. That tree is far too large for our `value`, but `solve`
# (the subject of [lesson 08](08_who_wins.ipynb)) finds exact values there. The empty board is a
# draw.


# %%
@cache
def exact(position):
    return solve(position).value


exact(Position(Game.mnk(5, 5, 4)))

# %% [markdown]
# So a perfect player never loses it, from either side. Here are two scripts of cell numbers: one
# beats `hard` when it is X, and one when it is O. As `hard` is deterministic, they work every time.


# %%
def against_hard(side, script):
    game = Game.mnk(5, 5, 4)
    cells = (game.cell(number) for number in script)
    sides = ["hard", lambda position: next(cells)]
    return players.play(game, *(sides if side == "X" else sides[::-1]))


scripts = {"X": [7, 18, 9, 14, 22, 24, 23, 25], "O": [13, 7, 14, 12, 15]}

# %% [markdown]
# The frame marks the move with which `hard` turned a draw into a loss.

# %%
pictures, captions = [], []
for side, script in scripts.items():
    end = against_hard(side, script)
    ply = len(before_first_mistake(end, side, exact).moves)
    pictures.append(in_order(end, last=end.moves[ply], size=46))
    captions.append(f"hard as {side}: {end.status}\nmove {ply + 1} was the mistake")
gallery(pictures, captions=captions)

# %% [markdown]
# Now beat it yourself. This is 3,3,3 again, and you are one move from setting the trap.

# %%
Board(Position(trap.game, trap.moves[:-1]), o="hard", numbers=True, controls="compact")

# %% [markdown]
# ## Summary
#
# - In the m,n,k game, lines overlap, and central cells lie on the most.
# - `easy` looks at its own stones, `normal` one move ahead for both sides, and `hard` down one
#   imagined game for each cell.
# - To compare deterministic players, vary the opening and swap the sides.
# - Winning matches shows only that a player beats *those opponents*. To find its faults, play every
#   reply against it, or compare its moves with exact values.
# - `hard` loses even on 3,3,3, to a fork that its imagined opponent does not see.
#
# ## Exercises
#
# **1.** Without running anything: how many lines has a Go board, 19 by 19, with five in a row?

# %%
go_lines = 1020  # ANSWER

# %%
expect(go_lines, Game.mnk(19, 19, 5).line_count, hint="A line across can start in 15 columns.")

# %% [markdown] tags=["solution"]
# There are $19 \times 15$ lines across, as many down, and $15 \times 15$ in each diagonal
# direction.

# %% [markdown]
# **2.** Write `normal` yourself. `players.run_lengths(position, side)` gives a dictionary from each
# free cell to the run that `side` would make there, and `best_of(game, scores)` picks from such a
# dictionary.


# %%
def my_normal(position):
    # BEGIN ANSWER
    mine = players.run_lengths(position, position.turn)
    theirs = players.run_lengths(position, opponent(position))
    return best_of(position.game, mine if max(mine.values()) >= max(theirs.values()) else theirs)
    # END ANSWER


# %%
cases = sorted(((p,) for p in sample), key=lambda case: len(case[0].moves))
expect_function(my_normal, normal, cases, hint="When the best runs are equal, make your own.")

# %% [markdown]
# **3.** A mistake can throw away a win and still draw, or it can lose the game. In how many
# positions of 3,3,3 does `hard` make a mistake after which its opponent can force a win? Use
# `mistakes`, `value` and `sign`.

# %%
slips = mistakes(players.get("hard"))
fatal = sum(value(p.play(hard(p))) == -sign(p) for p in slips)  # ANSWER

# %%
expect(
    fatal,
    lambda count: fingerprint(count) == "86e50149",
    hint="A value is always X's, so O has lost when it is +1.",
)

# %% [markdown]
# **4.** Improve `hard`. Write `harder`, which judges each cell by the *worst* that the opponent can
# do: after the cell, try every reply, and only then play out. Choose among the worst cases with
# `best_of`. It passes if no game on 3,3,3 can be won against it.


# %%
def harder(position):
    # BEGIN ANSWER
    def worst_case(cell):
        after = position.play(cell)
        return abs(after.utility) if after.is_over else -max(verdicts(after).values())

    return best_of(position.game, {cell: worst_case(cell) for cell in position.legal_moves()})
    # END ANSWER


# %%
def unbeaten(player):
    sides = [("X", "O"), ("O", "X")]
    return all(end.winner != foe for side, foe in sides for end in every_game(empty, player, side))


expect(
    harder, lambda player: unbeaten(cache(player)), hint="verdicts(after) is the opponent's view."
)

# %% [markdown] tags=["solution"]
# This is minimax to a depth of two plies, with a play-out as its evaluation. It sees the fork
# because it tries the forking move itself and does not wait for `normal` to think of it. It is
# still a heuristic: `mistakes(harder)` is not empty. And the price is a play-out for every *pair*
# of free cells. Choosing which branches deserve their play-outs is the idea behind Monte Carlo tree
# search.

# %% [markdown]
# **Next:** [lesson 07](07_higher_dimensions.ipynb) leaves the plane.

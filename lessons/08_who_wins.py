# %% [markdown]
# # 08. Who wins?
#
# **The question.** If both sides play perfectly, who wins on a given board? Minimax cannot even
# finish 5×5. Yet we know the answer for 8×8×8, and not for 5×5×5. How can that be?
#
# **Before you start:** minimax ([lesson 03](03_minimax.ipynb)), m,n,k games
# ([lesson 06](06_mnk_games.ipynb)) and boards drawn as slices
# ([lesson 07](07_higher_dimensions.ipynb)). **Length:** about 75 minutes.
#
# You will meet three arguments that settle a game with no search at all, and try to beat two of
# them. Then we put them inside a search, check its proofs, and map what is known.

# %%
import random
from fractions import Fraction
from string import ascii_lowercase

import matplotlib.pyplot as plt
import pandas as pd

from ndttt import Game, Position, data_path, solve
from ndttt.coursework import expect, expect_function, fingerprint
from ndttt.drawing import PALETTE, draw, gallery, plot_style
from ndttt.solving import (
    TECHNIQUES,
    analyse,
    cell_potentials,
    forcing_sequence,
    pairing,
    potential,
    prove,
    verify,
)
from ndttt.widgets import Board, show_source

plot_style()

# %% [markdown]
# ## Three possible answers
#
# A position's **value** is the result of perfect play from it: +1 if X wins, −1 if O wins, and 0
# for a draw. To **solve** a game is to find the value of its empty board. `solve` does that, and
# says why.


# %%
def empty(name):
    return Position(Game.parse(name))


solve(empty("3^2")).reason

# %% [markdown]
# It has answered two questions: can X force a win, and can O? A draw is two noes.
#
# **Predict** the values of the boards below. Remember that `3,4,3` is three rows, four columns, and
# three in a row. Does O win any of them?

# %%
RESULT = {1: "X wins", 0: "draw", -1: "O wins"}
names = ["3,3,3", "3,4,3", "4,4,3", "4,4,4", "5,5,4", "5,6,4"]
gallery(map(empty, names), captions=names, size=20)

# %%
{name: RESULT[solve(empty(name)).value] for name in names}

# %% [markdown]
# One more column can turn a draw into a win. But O never wins, and that is no accident.
#
# ## Argument 1: steal the strategy
#
# A **strategy** is a rule that gives your move in every position you can meet. Suppose that O had
# one that always wins. Then X could steal it:
#
# 1. X puts a stone anywhere, and pretends that it is not there.
# 2. O moves. In X's pretend game that is the first move, so X is the second player, and follows the
#    winning strategy.
# 3. If the strategy ever asks for the cell with the forgotten stone, X has it already. So X
#    remembers that stone, plays anywhere else, and forgets the new one instead.
#
# The spare stone cannot hurt: it blocks only O's lines. So X wins, playing against a strategy that
# always wins. That is absurd, so there is no such strategy. **From the empty board, O cannot force
# a win**, whatever the size and dimension. Even here, on ten billion cells:

# %%
vast = solve(empty("10^10"))
vast.value, (vast.lower, vast.upper), vast.reason

# %% [markdown]
# The value is 0 or 1, and `solve` will not guess which.
#
# Step 1 says "anywhere". **Predict:** does it follow that no first move loses? `analyse` finds the
# outcome of every move, so we can look.

# %%
COLOUR = {"win": "sky", "draw": "paper", "loss": "amber"}
outcomes = {cell: move.outcome for cell, move in analyse(empty("3,4,3")).moves.items()}
fills = {cell: COLOUR[outcome] for cell, outcome in outcomes.items()}
empty("3,4,3").draw(labels=outcomes, fills=fills, size=60, title="X's first moves on 3,4,3")

# %% [markdown]
# Two of them lose! "Anywhere" was good enough only while we supposed something false. The argument
# shows that a safe move exists, and gives no hint of where it is.
#
# ### A board with no draw
#
# Stealing leaves two values, and on some boards we can rule out the draw as well. A drawn game ends
# with a full board and no line. So try to fill a board with no line, one cell at a time, going back
# whenever we are stuck. We will not even insist that the sides have equal shares.


# %%
def fill(game, marks):
    """A way to mark all the other cells without making a line, or None."""
    cell = next((cell for cell in game.cells() if cell not in marks), None)
    if cell is None:
        return marks
    for mark in "XO" if len(marks) % 2 else "OX":
        tried = marks | {cell: mark}
        made = any(all(tried.get(c) == mark for c in line) for line in game.lines_through(cell))
        if not made and (full := fill(game, tried)):
            return full
    return None


# %%
flat = [Game.parse(name) for name in ("3^2", "4^2", "5,6,4")]
gallery([draw(game.shape, fill(game, {}), size=32) for game in flat], captions=flat)

# %% [markdown]
# Those three can be filled. Lesson 07 found that the 3×3×3 cube cannot, and `fill` agrees.

# %%
print(fill(Game.cube(3, 3), {}))

# %% [markdown]
# There is no way at all, so every game on 3^3 has a winner. It cannot be O, so **X wins 3^3**, and
# we have proved it without looking at one move.
#
# You need not take the computer's word. Suppose that there is a way, and call the centre's mark X.
# Of two opposite face centres at least one is O, so reflect the cube until they are the three
# O's that have no number in the picture below. From here on, use just one rule: if two cells of a
# line agree, the third must differ.


# %%
def deduce(game, marks):
    """Follow the rule until a line is made; return the marks and that line."""
    for line in game.lines():
        if {marks.get(cell) for cell in line} in ({"X"}, {"O"}):
            return marks, line
    for line in game.lines():
        seen = [marks.get(cell) for cell in line]
        if seen.count(None) == 1 and len(set(seen)) == 2:
            return deduce(game, marks | {line[seen.index(None)]: "O" if "X" in seen else "X"})
    return marks, ()


# %% [markdown]
# The corner numbered 1 below is either X or O. Follow the numbers: both cases end in a line.

# %%
start = {(1, 1, 1): "X", (0, 1, 1): "O", (1, 0, 1): "O", (1, 1, 0): "O"}
pictures = []
for mark in "XO":
    marks, line = deduce(Game.cube(3, 3), start | {(2, 0, 0): mark})
    order = {cell: i for i, cell in enumerate(list(marks)[len(start) :], 1)}
    pictures.append(draw((3, 3, 3), marks, labels=order, highlight=line, size=44))
gallery(pictures, captions=["if the corner is X", "if the corner is O"], columns=1)

# %% [markdown]
# The Hales–Jewett theorem says that this always happens in the end: for each side n, a cube with
# enough dimensions has no draw. X can also win where a draw is possible: we filled 5,6,4 without a
# line, and X wins there all the same.
#
# ## Argument 2: pair the cells
#
# Now for ways to show that X *cannot* win. A **pairing** is a set of pairs of cells, no cell used
# twice, such that every line holds both cells of some pair. Here is one for five in a row on 5×5.
# Choose any row, column or diagonal, and find its letter twice.


# %%
def draw_pairs(position, pairs, **options):
    """A letter for each pair: blue in rows, amber in columns, green on diagonals."""
    letters, fills = {}, {}
    for letter, (a, b) in zip(ascii_lowercase, pairs, strict=False):
        letters[a] = letters[b] = letter
        fills[a] = fills[b] = "sky" if a[1] == b[1] else "amber" if a[0] == b[0] else "green"
    return position.draw(labels=letters, fills=fills, **options)


five = empty("5^2")
draw_pairs(five, pairing(five), size=50)

# %% [markdown]
# O's strategy needs no thought: whenever X takes one cell of a pair, take the other. X never gets a
# whole pair, so X never gets a whole line.


# %%
def follower(pairs):
    """A player who answers each move with its partner."""
    partner = dict(pairs) | {b: a for a, b in pairs}

    def pairing_player(position):
        answer = partner.get(position.moves[-1]) if position.moves else None
        return answer if answer and position[answer] is None else next(iter(position.legal_moves()))

    return pairing_player


# %% [markdown]
# Try to beat it. A stroke joins each pair as you break into it.


# %%
def challenge(position, pairs):
    def broken_pairs(now):
        return [(a, b) for a, b in pairs if "X" in (now[a], now[b])]

    return Board(position, o=follower(pairs), lines=broken_pairs, controls="none")


challenge(five, pairing(five))

# %% [markdown]
# ### Finding a pairing
#
# Each line needs two cells of its own. This is a **matching** problem, like giving each student two
# books from their own wish list. Let the lines choose in turn. When a line finds a cell taken, it
# asks the owner to move to another cell, and the owner may have to ask someone else.


# %%
def claim(line, owner, asked):
    """Get this line one more cell, moving other lines if need be."""
    for cell in sorted(line, key=owner.__contains__):  # free cells first
        if cell not in asked and owner.get(cell) != line:
            asked.add(cell)
            if cell not in owner or claim(owner[cell], owner, asked):
                owner[cell] = line
                return True
    return False


# %%
def find_pairs(game):
    """Two cells for every line, or None."""
    owner, lines = {}, list(game.lines())
    if all(claim(line, owner, set()) for line in lines + lines):
        return [[cell for cell in line if owner.get(cell) == line] for line in lines]
    return None


six = empty("6^2")
pairs = find_pairs(six.game)
draw_pairs(six, pairs, size=44, title="A pairing of 6^2, with cells to spare")

# %% [markdown]
# This time every pair is drawn from the start, so you know O's whole plan. Does that help?

# %%
Board(six, o=follower(pairs), lines=pairs, controls="none")

# %% [markdown]
# Two lines of an n^d cube share at most one cell, so they cannot share a pair. A pairing therefore
# needs at least **two cells for each line**. **Predict:** in three dimensions, how large must the
# cube be?

# %%
cubes = [Game.cube(n, 3) for n in range(4, 10)]
pd.DataFrame(
    {
        "cells": [game.cell_count for game in cubes],
        "cells needed": [2 * game.line_count for game in cubes],
        "has a pairing": [pairing(Position(game)) is not None for game in cubes],
    },
    index=map(str, cubes),
)

# %% [markdown]
# As soon as there are enough cells, the matching succeeds. Here is the pairing of 8^3, with the
# pairs numbered. The blue ones join two slices, and the grey cells are not needed.

# %%
eight = empty("8^3")
pairs8 = find_pairs(eight.game)
numbers = {cell: i for i, pair in enumerate(pairs8, 1) for cell in pair}
spare = {cell: "grid" for cell in eight.game.cells() if cell not in numbers}
across = {cell: "sky" for a, b in pairs8 if a[2] != b[2] for cell in (a, b)}
eight.draw(labels=numbers, fills=spare | across, size=28, title=f"{len(pairs8)} pairs")

# %% [markdown]
# Those pairs are a complete proof that X cannot win a game of 512 cells. Try it.

# %%
challenge(eight, pairs8)

# %% [markdown]
# In an m,n,k game the lines overlap, and one pair can serve several. This pattern of dominoes
# repeats every eight cells, and any nine cells in a row hold a whole domino. So nine in a row is a
# draw on a board of **any** size.

# %%
plane = empty("40,40,9")
dominoes = [pair for pair in pairing(plane) if max(pair[0] + pair[1]) < 16]
draw((16, 16), lines=dominoes, size=24, title="One corner of a pairing against nine in a row")

# %% [markdown]
# ## Argument 3: weigh the danger
#
# 4×4 has 10 lines and only 16 cells, so it has no pairing. We need a subtler idea, due to Erdős and
# Selfridge.
#
# A line is **live** for X while O has no stone on it. If the free cells were shared out by tossing
# coins, X would complete a live line that lacks $m$ stones with probability $2^{-m}$. Call that the
# line's weight. The **potential** is the total weight of X's live lines.


# %%
def my_potential(position):
    lines = [[position[cell] for cell in line] for line in position.game.lines()]
    return sum(Fraction(1, 2 ** line.count(None)) for line in lines if "O" not in line)


four = empty("4^2")
my_potential(four), potential(four, against="X")

# %% [markdown]
# A cell's **heat** is the total weight of the live lines through it. An O there kills those lines,
# so the potential falls by the heat. An X there doubles their weights, so it rises by the heat.
# The pictures count both in sixteenths, so a completed line would weigh 16.


# %%
def heat(position):
    return {cell: float(16 * h) for cell, h in cell_potentials(position, against="X").items()}


steps = [Position(four.game, [(0, 0), (1, 1), (3, 0)][:n]) for n in range(4)]
captions = [f"potential {16 * potential(step, against='X')}/16" for step in steps]
gallery([step.draw(heat=heat(step), size=44) for step in steps], captions=captions)

# %% [markdown]
# Let O always take the hottest cell. X's next cell is no hotter than that one was, so X adds no
# more than O has just removed. Measured at O's turns, **the potential never rises**. But a
# completed line weighs $2^0 = 1$ by itself. So:
#
# > If the potential is below 1 with O to move, X cannot win.
#
# X's move can at most double the potential, so with X to move it is enough to be below ½. The empty
# 4×4 board is just too heavy for that. **Predict:** is it below 1 after every first move?

# %%
max(potential(child, against="X") for _, child in four.successors())

# %% [markdown]
# It is, so 4×4 is a draw. Watch O's rule at work against some random play.


# %%
def hottest(position):
    heats = heat(position)
    return max(heats, key=heats.get)


def history(position, rng):
    """The potential after each move of a game."""
    yield potential(position, against="X")
    while not position.is_over:
        cells = list(position.legal_moves())
        position = position.play(rng.choice(cells) if position.turn == "X" else hottest(position))
        yield potential(position, against="X")


# %%
_, axes = plt.subplots()
for seed in range(25):
    axes.plot(list(history(four, random.Random(seed))), color=PALETTE["X"], alpha=0.3, lw=1.5)
axes.axhline(1, color=PALETTE["O"], linestyle="--")
axes.text(16, 0.93, "X needs to reach 1", color=PALETTE["O"], ha="right")
axes.set(xlabel="moves played", ylabel="potential")
axes.set_title("X never gains more than O has just taken away")
plt.show()
# %% [markdown]
# Your turn. The heat map is live, and O takes the hottest cell. Then change `four` to
# `empty("3^2")`, where the potential starts at 1 and the theorem promises nothing. Can you beat the
# rule there?

# %%
Board(four, o=hottest, heat=heat, controls="none", size=64)

# %% [markdown]
# ## Putting them inside a search
#
# Pairings and the potential treat O as a mere blocker. Some draws need more: O survives only by
# making threats that X must answer. Neither argument settles 3×3 or 5,5,4 from the empty board. But
# they apply to any position, so a search can stop wherever one of them holds.
#
# There is also a short cut for wins. A **threat** is a line that lacks one stone. In a
# **forcing sequence** every move is a threat, so every reply is forced, until a **fork** makes
# two threats at once. **Predict:** how does X win here, with four in a row?

# %%
puzzle = Position.from_grid("....../....../O...../OX..X./..XO..", k=4)
puzzle.draw(numbers=True)

# %%
sequence = forcing_sequence(puzzle)
finish = Position(puzzle.game, puzzle.moves + sequence)
finish.draw(labels={cell: i for i, cell in enumerate(sequence, 1)}, title="In order of play")

# %% [markdown]
# `solve` is a depth-first search with these short cuts and a few more:
#
# | technique | what it does |
# |---|---|
# | ordering | tries the hottest cell first |
# | zones | skips every move that cannot disturb a defence, or a sequence, found already |
# | domination | skips a cell if one that failed lies on all its live lines |
# | symmetry | skips the mirror images of a move that failed |
# | table | remembers positions that it has solved |
# | hunting | now and then looks for a win among X's threatening moves only |
#
# Each is a small piece of code. Here is one; put in any other name from the table. For speed, a set
# of lines is a whole number with a bit for each line, so `a | b == b` says that `b` includes `a`.

# %%
show_source(TECHNIQUES["domination"])

# %% [markdown]
# What is each worth? Switch it off, and count the **nodes**, the solver's unit of work. We try a
# draw and a win, and stop at 20 times the usual work. **Predict:** will the same techniques matter
# for both?


# %%
def cost_without(name, technique):
    usual = solve(empty(name)).nodes
    return solve(empty(name), without=technique, max_nodes=20 * usual).nodes / usual


techniques = [name for name in TECHNIQUES if name != "proof"]  # that one is lesson 10
boards = {"4,5,4": "4,5,4 (a draw)", "5,7,4": "5,7,4 (X wins)"}
costs = pd.DataFrame({boards[b]: {t: cost_without(b, t) for t in techniques} for b in boards})

# %%
ranked = costs.loc[costs.sum(axis=1).sort_values().index]
axes = ranked.plot.barh(width=0.8, figsize=(7.5, 5.2), xlim=(0, 22), legend="reverse")
for bars in axes.containers:
    axes.bar_label(bars, fmt=lambda cost: "20+" if cost > 19.9 else f"{cost:.1f}", padding=3)
axes.set(xlabel="work without it, as a multiple of the usual work", ylabel="technique")
axes.set_title("Pairings prove draws, and forcing sequences prove wins")
plt.show()
# %% [markdown]
# A good order matters to both. The potential seems to save nothing, but that is because a pairing
# nearly always gets there first. Take both away to see its worth:

# %%
for without in ([], ["pairing"], ["pairing", "potential"]):
    print(f"{solve(empty('4^2'), without=without).nodes:>6,} nodes for 4^2 without {without}")

# %% [markdown]
# ### Why believe it?
#
# A clever search has many places to hide a bug. So the solver can write down its strategy as a
# **certificate**, for a short, separate checker to test against every reply. Here is the whole
# proof that 3×3 is a draw.

# %%
proof = prove(empty("3^2"))
print(proof)

# %% [markdown]
# Cells go by their numbers, 1 to 9. The row `5/ 1` says: if X has 5 and O has nothing, play 1. A
# colon brings in a pairing, so X's whole strategy for not losing is one row: take the centre, then
# use the pairs 12, 47, 89 and 36.
#
# **Predict:** what will the checker say if we make O answer the centre on an edge?

# %%
print(verify(proof).message)
print(verify(proof.replace("5/ 1", "5/ 2")).message)

# %% [markdown]
# It refuses, and names the reply that now has no answer: the corner at column 0, row 0.
#
# ## The atlas
#
# The course comes with a table of boards. Each has one of three standings:
#
# - **proved here**: `solve` settled it, and `python tools/atlas.py` will do so again;
# - **reported**: somebody else has published a value, which we have not checked;
# - **open**: we could not settle it, and found no published proof.

# %%
atlas = pd.read_csv(data_path("atlas.csv"), index_col="game")
atlas["standing"].value_counts().to_frame("boards")

# %% [markdown]
# In the maps, **X** is a win for X and **=** is a draw. Solid squares are proved here, pale ones in
# brackets are reported, and **?** is open.


# %% jupyter={"source_hidden": true}
def chart(axes, rows, columns, name_of):
    """A square for each board of the atlas."""
    for y in rows:
        for x in (x for x in columns if name_of(y, x) in atlas.index):
            value, standing = atlas.loc[name_of(y, x), ["value", "standing"]]
            sign, colour = {1: ("X", "X"), 0: ("=", "grey")}.get(value, ("?", "yellow"))
            text, alpha = (f"({sign})", 0.3) if standing == "reported" else (sign, 1)
            ink = PALETTE["paper" if standing == "proved here" else "ink"]
            axes.bar(x, 0.92, 0.92, y - 0.46, color=PALETTE[colour], alpha=alpha)
            axes.text(x, y, text, color=ink, ha="center", va="center", weight="bold")
    axes.set(xticks=columns, yticks=rows, ylim=(max(rows) + 0.5, min(rows) - 0.5), aspect=1)


# %%
figure, panels = plt.subplots(2, 2, figsize=(7, 7.2))
for k, axes in zip(range(3, 7), panels.flat, strict=True):
    chart(axes, range(3, 10), range(3, 10), lambda m, n, k=k: f"{m},{n},{k}")
    axes.set(title=f"{k} in a row", xlabel="columns, n", ylabel="rows, m")
figure.suptitle("m,n,k: the longer the line, the more room X needs", weight="bold")
plt.show()
# %%
_, axes = plt.subplots(figsize=(7.5, 3.2))
chart(axes, range(2, 6), range(3, 15), lambda d, n: f"{n}^{d}")
axes.set(xlabel="side, n", ylabel="dimensions, d")
axes.set_title("n^d: the gap between wins and draws widens with d")
plt.show()
# %% [markdown]
# The hard boards are not the large ones. They are the ones in between, with too many lines for a
# pairing and too few for a quick win. Here is who reported what, and then the gomoku board, where
# the same gap opens as the line gets longer.

# %%
pd.set_option("display.max_colwidth", None)
atlas["result"] = atlas["value"].map(RESULT).fillna("?")
atlas.loc[atlas["standing"] == "reported", ["result", "evidence"]]

# %%
atlas.loc[atlas.index.str.startswith("15,15"), ["result", "standing", "evidence"]].fillna("")

# %% [markdown]
# It is tempting to fill the gaps by saying that a win on one board must be a win on a larger one.
# But that does not follow: more room gives O more threats too.
#
# ## Summary
#
# - From the empty board O cannot win, or X would steal the strategy. Where no draw exists, X wins.
# - A pairing stops every line with no thought, and matching finds one if the cells suffice.
# - If the potential is below 1 at the blocker's turn, taking the hottest cell stops every line.
# - Inside a search, these arguments and forcing sequences settle boards far beyond minimax. A
#   certificate lets us trust the answer without trusting the search.
# - The hard boards lie between the quick wins and the pairings: 5×5×5 is still open.
#
# ## Exercises
#
# **1. Four dimensions.** What is the smallest side n at which n^4 has two cells for each line?

# %%
smallest_side = 11  # ANSWER

# %%
hint = "Compare game.cell_count with game.line_count."
expect(smallest_side, lambda side: fingerprint(side) == "4fc82b26", hint=hint)

# %% [markdown]
# **2. Check a pairing.** Write `blocks(game, pairs)`: is this a pairing of the empty board? There
# are two conditions.


# %%
def blocks(game, pairs):
    # BEGIN ANSWER
    cells = [cell for pair in pairs for cell in pair]
    covered = all(any(a in line and b in line for a, b in pairs) for line in game.lines())
    return covered and len(set(cells)) == len(cells)
    # END ANSWER


# %%
good = pairing(five)
greedy = [line[:2] for line in five.game.lines()]
crossed = list(zip([a for a, _ in good], [b for _, b in good][::-1], strict=True))
cases = [(five.game, tried) for tried in (good, good[1:], greedy, crossed)]
hint = "Every line needs a whole pair, and no cell may be in two pairs."
expect_function(blocks, lambda game, tried: tried == good, cases, hint=hint)

# %% [markdown]
# **3. Weigh it by hand.** What is the potential of X's live lines here? Give a `Fraction`. Does it
# show that X cannot win?

# %%
weighed = Position.from_grid("X../.O./..X")
weighed.draw()

# %%
by_hand = Fraction(1)  # ANSWER

# %%
expect(by_hand, potential(weighed, against="X"), hint="Leave out the lines through O's stone.")

# %% [markdown] tags=["solution"]
# Four live lines each lack two stones, so the potential is 4 × ¼ = 1. That is not *below* 1, so the
# theorem is silent. Indeed the hottest cells are the corners, and they lose. O draws only by taking
# an edge, which makes a threat.

# %% [markdown]
# **4. Beat the hottest cell.** Give X's moves, as cell numbers, in a game of 3×3 that X wins
# against `hottest`.

# %%
my_moves = [1, 9, 7, 8]  # ANSWER


# %%
def beats_hottest(numbers):
    position = empty("3^2")
    for number in numbers:
        position = position.play(position.game.cell(number))
        position = position if position.is_over else position.play(hottest(position))
    return position.winner == "X"


expect(my_moves, beats_hottest, hint="Exercise 3 shows a position to aim for.")

# %% [markdown]
# **5. Off the map.** The atlas stops at nine columns. What are the values of 5,12,4 and 4,12,5?
# Guess from the maps, then ask `solve` for its reasons.

# %%
two_values = (1, 0)  # ANSWER

# %%
expect(two_values, (solve(empty("5,12,4")).value, solve(empty("4,12,5")).value))

# %% [markdown]
# **Next:** [lesson 09](09_contest.ipynb) builds a player from these ideas, and
# [lesson 10](10_qubic.ipynb) proves who wins 4×4×4.

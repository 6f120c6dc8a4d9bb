# %% [markdown]
# # 05. Counting positions and games
#
# **The question.** How big is tic-tac-toe? You will find the answers 255,168, 5,478, 765 and 138,
# all stated with confidence. They are all right. What does each of them count?
#
# **Before you start:** positions and successors, from [lesson 03](03_minimax.ipynb); Python's sets
# and dictionaries. **Length:** about 45 minutes.
#
# We compute each figure in a few lines, and check it in a second way. Then we count a board with
# fifteen trillion games, without playing any of them.

# %%
from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb, factorial, perm

import matplotlib.pyplot as plt
import pandas as pd

from ndttt import Game, Position
from ndttt.counting import census
from ndttt.coursework import expect, expect_function, fingerprint
from ndttt.drawing import PALETTE, draw, gallery, plot_style
from ndttt.rules import canonical, symmetries, transform

plot_style()

# %% [markdown]
# ## Two quick guesses
#
# A **position** is what stands on the board. A **game** is a whole sequence of moves, from the
# empty board to the end. Each cell holds an X, an O or nothing, which suggests $3^9$ positions. The
# cells can be filled in any order, which suggests $9!$ games.

# %%
3**9, factorial(9)

# %% [markdown]
# Both are too high. **Predict.** Why can neither of these boards arise?

# %%
game = Game.cube(3, 2)
impossible = ["XX./XX./O..", "XXX/OOO/..."]
marks = [zip(game.cells(), grid.replace("/", ""), strict=True) for grid in impossible]
gallery(
    [draw(game.shape, {c: mark for c, mark in pairs if mark != "."}, size=36) for pairs in marks]
)

# %% [markdown]
# The players take turns, and play stops at the first line. The safe way to respect the rules is to
# play by them.
#
# ## 5,478 positions
#
# A **ply** is one move by one player, so the positions at ply $p$ have $p$ stones. Each ply's
# positions are the successors of the ply before. A set keeps just one copy of each.

# %%
plies = [{Position(game)}]
while successors := {child for parent in plies[-1] for _, child in parent.successors()}:
    plies.append(successors)

positions = [position for ply in plies for position in ply]
[len(ply) for ply in plies], len(positions)

# %% [markdown]
# To check, count the ways to choose $p$ cells, and then the half of them that are O's.
#
# **Predict.** That ignores wins. Up to which ply will it be right?

# %%
arrangements = [comb(9, p) * comb(p, p // 2) for p in range(10)]
pd.DataFrame({"arrangements": arrangements, "positions": map(len, plies)}).rename_axis("ply").T

# %% [markdown]
# X can first win at ply 5, so ply 6 is the first with arrangements that go on after the end.
#
# A position is **terminal** if the game is over: somebody has a line, or the board is full.

# %%
terminal = [position for position in positions if position.is_over]
len(terminal), Counter(position.status for position in terminal).most_common()

# %% [markdown]
# ## 255,168 games
#
# There are far more games than positions, because different orders of moves reach the same
# position. Here are the four **routes** to one position, with the moves numbered.

# %%
xs, os = [(0, 0), (2, 1)], [(1, 1), (0, 2)]
orders = [(a, b, c, d) for a, c in (xs, xs[::-1]) for b, d in (os, os[::-1])]
gallery(
    Position(game, order).draw(labels={cell: ply for ply, cell in enumerate(order, 1)}, size=46)
    for order in orders
)

# %% [markdown]
# We need not walk every route to count them. The routes to a position are the routes to its
# parents, added up. So pass the counts down, one ply at a time.

# %%
routes = Counter({Position(game): 1})
for position in positions:  # they are in order of ply, so parents come first
    for _, child in position.successors():
        routes[child] += routes[position]

sum(routes[position] for position in terminal)

# %% [markdown]
# Each route to a terminal position is a game. Each route to *any* position is a node of the game
# tree, so their total is the number of nodes that minimax visits.

# %%
routes.total()

# %% [markdown]
# For a check, recall that $9!$ counts the orders of filling the
# board. A game that ends at ply $p$ is the start of $(9-p)!$ of them. So, weighted in that way, the
# games must add up to $9!$ exactly.

# %%
sum(routes[end] * factorial(9 - len(end.moves)) for end in terminal) == factorial(9)

# %% [markdown]
# **Predict.** Do most games end early, or late? And who wins most of them?

# %%
ends = pd.DataFrame([(len(end.moves), end.status, routes[end]) for end in terminal])
games = ends.pivot_table(2, index=0, columns=1, aggfunc="sum", fill_value=0)
games = games[["X wins", "O wins", "Draw"]].rename_axis(index="ply", columns=None)
games.sum().to_dict()

# %%
axes = games.plot.bar(stacked=True, rot=0, color=[PALETTE[name] for name in ("X", "O", "grid")])
for bars, hatch in zip(axes.containers, ["", "//", ".."], strict=True):
    plt.setp(bars, hatch=hatch, edgecolor="white")
axes.bar_label(axes.containers[-1], [f"{total:,}" for total in games.sum(axis=1)])
axes.set(xlabel="ply at which the game ends", ylabel="games", ylim=(0, 140_000))
axes.set_title("Half of all games last to the ninth move")
axes.legend()
plt.show()
# %% [markdown]
# X wins about half of the games. That says nothing about good play, which always ends in a draw:
# most of these games are full of blunders.
#
# ## 765 positions, up to symmetry
#
# Turn the board, or look at it in a mirror, and nothing that matters has changed. A square has
# eight such **symmetries**, if we count leaving it alone.

# %%
sample = Position.from_grid("XO./.X./...")
copies = [transform(sample, symmetry) for symmetry in symmetries(game)]
gallery(copies, title="Eight positions, but one class")

# %% [markdown]
# Positions that are copies of each other form a **class**. To count classes, we let one agreed
# member stand for each: `canonical` returns the same copy, whichever of them it is given.
#
# **Predict.** There are eight symmetries, so are there $5478 / 8$ classes?

# %%
classes = Counter(map(canonical, positions))
len(classes), len(positions) / 8

# %% [markdown]
# There are more, because a position that is itself symmetric has fewer than eight different copies.
# The nine first moves, for instance, fall into classes of four, four and one.

# %%
openings = sorted((p for p in classes if len(p.moves) == 1), key=Position.to_grid, reverse=True)
gallery(openings, captions=[f"class of {classes[opening]}" for opening in openings], size=36)

# %% [markdown]
# Most classes do have eight members. Here is how many there are of each size.

# %%
dict(sorted(Counter(classes.values()).items()))

# %% [markdown]
# ## 138 ways for a game to end
#
# Put the two ideas together: terminal positions, up to symmetry. There are few enough to see them
# all. They are in order of ply, with a winning line lit.

# %%
finals = sorted((p for p in classes if p.is_over), key=lambda p: (len(p.moves), p.to_grid()))


def exhibit(status, **options):
    shown = [position for position in finals if position.status == status]
    return gallery(shown, title=f"{status}: {len(shown)} of {len(finals)}", **options)


exhibit("X wins")

# %%
exhibit("O wins")

# %% [markdown]
# **Predict.** Good players always draw. How many different drawn boards are there?

# %%
exhibit("Draw", size=40)

# %% [markdown]
# ## A second opinion: Burnside's lemma
#
# Our 765 and 138 rest on `canonical` being right. There is a way to count classes that never picks
# a member of one. Say that a symmetry **fixes** a position if it leaves it looking the same.
#
# > **Burnside's lemma.** The number of classes is the average, over all the symmetries, of the
# > number of positions that each one fixes.
#
# Why? A position in a class of size $s$ is fixed by $8/s$ of the symmetries. So each class,
# whatever its size, adds $s \times 8/s = 8$ to the total of the fixed counts. Divide by 8, and each
# counts once.
#
# Here a symmetry is a tuple that says where each of the nine cells goes. We can name it by where it
# sends the two top corners.

# %%
names = {
    (0, 2): "leave alone",
    (2, 8): "quarter turn",
    (8, 6): "half turn",
    (6, 0): "three quarters",
    (2, 0): "left-right",
    (6, 8): "top-bottom",
    (0, 6): "main diagonal",
    (8, 2): "other diagonal",
}
named = {symmetry[0:3:2]: symmetry for symmetry in symmetries(game)}
gallery([transform(sample, named[corners]) for corners in names], captions=[*names.values()])


# %%
def fixed(group):
    boards = [position.to_grid().replace("/", "") for position in group]
    return {
        name: sum(all(board[named[corners][i]] == board[i] for i in range(9)) for board in boards)
        for corners, name in names.items()
    }


# %%
groups = {"positions": positions, "terminal": terminal}
groups |= {status: [p for p in terminal if p.status == status] for status in games.columns}
burnside = pd.DataFrame({name: fixed(group) for name, group in groups.items()})
burnside

# %%
burnside.mean().to_dict()

# %% [markdown]
# Every average is a whole number, and each matches our galleries.
#
# ## Games up to symmetry: two answers
#
# You will see both 31,896 and 26,830 given as the number of "essentially different" games. They
# answer different questions.
#
# The first calls two games the same if *one* symmetry carries every move of one to the other. A
# symmetry that fixes a game must fix each of its cells, and a game uses at least five. But no
# mirror or turn fixes more than three cells. So by Burnside's lemma we can simply divide by 8.

# %%
divmod(sum(routes[end] for end in terminal), 8)

# %% [markdown]
# The second calls two moves the same whenever they lead to positions of one class. That merges
# more, because a position can be symmetric when the route to it was not. Below, the first three
# moves make a symmetric position. O's two replies are mirror images, but no mirror keeps X's moves
# in order.

# %%
start = [(0, 0), (1, 1), (2, 0)]
twins = [Position(game, [*start, reply]) for reply in [(0, 1), (2, 1)]]
gallery(p.draw(labels={cell: ply for ply, cell in enumerate(p.moves, 1)}, size=46) for p in twins)


# %%
@cache
def merged_games(position):
    children = {canonical(child) for _, child in position.successors()}
    return sum(map(merged_games, children)) if children else 1


merged_games(Position(game))

# %% [markdown]
# ## The census
#
# `census` does all of this for any board of up to 16 cells. It goes ply by ply as we did, but keeps
# just one position of each class, packed into 32 bits of a NumPy array.

# %%
small = census("3^2")
small

# %%
small.table()

# %% [markdown]
# **Predict.** $4^2$ has seven more cells. How many times as many positions has it? And games?

# %%
large = census("4^2")
large

# %%
print(f"{large.positions // small.positions:,} times the positions")
print(f"{large.games // small.games:,} times the games")

# %% [markdown]
# The tree grows with almost every ply, while positions peak and then fall. The gap between the
# curves is what a search saves by remembering the positions that it has seen, as in
# [lesson 04](04_alpha_beta.ipynb). Symmetry can save only a further factor of 8.

# %%
table = large.table().astype(float)
nodes = [1]
for ply, ending in enumerate(table["games ending"][:-1]):
    nodes.append((nodes[-1] - int(ending)) * (16 - ply))  # a child for each free cell

sum(nodes) == large.tree_nodes

# %%
axes = plt.subplots()[1]
axes.plot(nodes, "o-", label="nodes of the game tree")
axes.plot(table["positions"], "s-", label="positions")
axes.plot(table["position classes"], "^-", label="classes")
axes.set(yscale="log", xlabel="ply", ylabel="count on 4^2")
axes.set_title(f"On 4^2 the tree has {sum(nodes) // large.positions:,} nodes for each position")
axes.legend()
plt.show()
# %% [markdown]
# In a terminal this is `ndttt census 4^2`.
#
# ## Summary
#
# | 3×3 | as they stand | up to symmetry |
# |---|--:|--:|
# | positions | 5,478 | 765 |
# | terminal positions | 958 | 138 = 91 + 44 + 3 |
# | games | 255,168 | 31,896, or 26,830 merging at every move |
#
# - Count games by passing route counts down through the positions, not by playing them.
# - Dividing by the number of symmetries undercounts classes. Burnside's lemma counts them exactly.
# - Before you quote a figure, say what it counts.
#
# ## Exercises
#
# **1.** With pencil and paper: how many games end at ply 5? Choose X's line, the order of its
# cells, and O's two moves.

# %%
quickest = 8 * factorial(3) * perm(6, 2)  # ANSWER

# %%
expect(quickest, small.by_ply[5].games, hint="The order of O's moves matters too.")

# %% [markdown]
# **2.** In how many terminal positions has X two lines at once? `game.lines()` and `position[cell]`
# will help.


# %%
def x_lines(position):
    """How many lines X has filled."""
    # BEGIN ANSWER
    return sum(all(position[cell] == "X" for cell in line) for line in game.lines())
    # END ANSWER


double_wins = sum(x_lines(position) == 2 for position in terminal)  # ANSWER

# %%
hint = "Count the lines of each terminal position."
expect(double_wins, lambda count: fingerprint(count) == "785f3ec7", hint=hint)

# %% [markdown]
# **3.** Use Burnside's lemma to count the different first moves on an $n \times n$ board. How many
# cells does each of the eight symmetries fix? It depends on whether $n$ is odd.


# %%
def first_moves(n):
    # BEGIN ANSWER
    odd = n % 2
    return (n * n + 3 * odd + 2 * n * odd + 2 * n) // 8
    # END ANSWER


# %%
counted = {2: 1, 3: 3, 4: 3, 5: 6, 6: 6, 7: 10, 8: 10, 9: 15}
expect_function(first_moves, counted.get, [(n,) for n in counted])

# %% [markdown] tags=["solution"]
# Leaving the board alone fixes $n^2$ cells, and each diagonal mirror fixes $n$. If $n$ is odd, the
# other two mirrors fix $n$ each, and the three turns fix the centre. If it is even, they fix
# nothing.

# %% [markdown]
# **4.** If both players move at random, how likely is X to win? It is not X's share of the games,
# because a short game is likelier than a long one. Give an exact `Fraction`.


# %%
def chance(end):
    """The chance that random play ends in this terminal position."""
    # BEGIN ANSWER
    return Fraction(routes[end], perm(9, len(end.moves)))
    # END ANSWER


x_chance = sum(chance(end) for end in terminal if end.winner == "X")  # ANSWER

# %%
hint = "A game of five moves has chance 1/(9·8·7·6·5)."
expect(x_chance, lambda fraction: fingerprint(fraction) == "1fcbfb13", hint=hint)

# %% [markdown]
# Next: [06. m,n,k games](06_mnk_games.ipynb).

# %% [markdown]
# # 07. Higher dimensions
#
# **The question.** Nobody can picture a five-dimensional cube. So how can you see a line in one,
# well enough to play there and win?
#
# **Before you start:** the clickable board ([lesson 00](00_start_here.ipynb)). Lessons
# [01](01_winning_lines.ipynb) and [06](06_mnk_games.ipynb) help, but are not needed. **Length:**
# about 40 minutes, half of it spent playing.

# %%
from itertools import combinations

import matplotlib.pyplot as plt

from ndttt import Game, Position, players
from ndttt.coursework import expect, expect_function
from ndttt.drawing import draw_cube, gallery, plot_style
from ndttt.solving import analyse, winning_cells
from ndttt.widgets import Board

plot_style()

# %% [markdown]
# ## A cube is a stack of squares
#
# The game $n^d$ is played on a cube of side $n$ in $d$ dimensions, and $n$ in a row wins. Start
# with $3^3$. A cell has three coordinates $(x, y, z)$, each counted from 0: $x$ runs to the right,
# $y$ down the page, and $z$ says which square of the stack. Here is X on $(0, 0, 0)$ and O on
# $(2, 1, 1)$.

# %%
cube = Game.cube(3, 3)
two_stones = Position(cube, [(0, 0, 0), (2, 1, 1)])
draw_cube(cube.shape, two_stones.stones, size=230)

# %% [markdown]
# Lift the squares off and lay them side by side. Each is a *slice*: the cells that share one $z$.
# Nothing is lost, and unlike the solid, this picture will survive a fourth dimension.

# %%
two_stones.draw(axes=True)

# %% [markdown]
# ## Read a line one coordinate at a time
#
# Some lines lie inside a slice, and you know those already. The new ones take one cell from each
# slice. Here is one of each new kind, first as a solid and then sliced.

# %%
kinds = {
    "straight through": [(0, 2, 0), (0, 2, 1), (0, 2, 2)],
    "through and across": [(0, 2, 0), (1, 2, 1), (2, 2, 2)],
    "corner to corner": [(0, 2, 0), (1, 1, 1), (2, 0, 2)],
}
solids = [draw_cube(cube.shape, lines=[line], highlight=line, size=200) for line in kinds.values()]
gallery(solids, captions=list(kinds))

# %%
sliced = [cube.draw(lines=[line], highlight=line, size=30) for line in kinds.values()]
gallery(sliced, captions=list(kinds), columns=1)

# %% [markdown]
# Now ignore the pictures, and follow each coordinate on its own along the line. We will call that
# its *track*.


# %%
def tracks(cells):
    return list(zip(*cells, strict=True))


for kind, line in kinds.items():
    print(f"{kind:19} x {tracks(line)[0]}   y {tracks(line)[1]}   z {tracks(line)[2]}")

# %% [markdown]
# Only three things ever happen, and that is the whole secret:
#
# > Along a line, every coordinate **stays** the same, **rises** $0, 1, 2$ or **falls** $2, 1, 0$.
# > At least one of them moves.
#
# The rule does not mention how many coordinates there are. As code, for a cube of any side:


# %%
def is_line(cells):
    rising = tuple(range(len(cells)))
    moving = [track for track in tracks(sorted(cells)) if len(set(track)) > 1]
    return bool(moving) and all(track in (rising, rising[::-1]) for track in moving)


# %% [markdown]
# Does it match the rules of the game? Try it on every set of three cells, and compare.

# %%
found = {frozenset(cells) for cells in combinations(cube.cells(), 3) if is_line(cells)}
len(found), found == {frozenset(line) for line in cube.lines()}

# %% [markdown]
# The same 49 lines. **Predict:** which of these four are lines? Say each coordinate's track aloud.

# %%
suspects = {
    "A": [(2, 0, 0), (2, 1, 1), (2, 2, 2)],
    "B": [(0, 0, 0), (1, 1, 1), (2, 0, 2)],
    "C": [(2, 2, 0), (1, 1, 1), (0, 0, 2)],
    "D": [(1, 0, 0), (0, 1, 1), (2, 2, 2)],
}
pictures = [
    cube.draw(marks=dict.fromkeys(cells, "X"), title=name, size=26)
    for name, cells in suspects.items()
]
gallery(pictures, columns=2)

# %%
{name: is_line(cells) for name, cells in suspects.items()}

# %% [markdown]
# In B, $y$ goes $0, 1, 0$: it turns back. In D, $x$ goes $1, 0, 2$: every value, but out of order.
#
# There is a quick way to see this. A line takes **equal steps**, so with the slices in one row its
# cells are evenly spaced along a straight line *on the page*. Lay a ruler on A or C.
#
# ## Win on 3×3×3
#
# A cell is worth roughly the number of lines through it. On the flat board the centre has 4 and a
# corner 3, which is a small advantage. In the cube it is not small.


# %%
def line_counts(game):
    return {cell: game.line_count_through(cell) for cell in game.cells()}


cube.draw(heat=line_counts(cube), title="The centre is on 13 lines; a corner is on 7")

# %% [markdown]
# A *threat* is a line that lacks one stone, with that cell free: the opponent must block it at
# once. A *fork* is a move that makes two threats, and only one can be blocked. Take the centre, and
# look for a threat whose block leaves you a fork. Point at a cell to light its lines; the dashed
# cells are threats.

# %%
Board(cube, o="minimax", threats=True, controls="compact")

# %% [markdown]
# That was a perfect opponent, and you can beat it every time. **Predict:** what if X is polite, and
# starts in a corner? `analyse` works out each move's result, and how many moves the game then
# lasts.

# %%
openings = analyse(Position(cube)).moves
cube.draw(
    labels={cell: f"{move.outcome[0].upper()}{move.plies}" for cell, move in openings.items()},
    fills={cell: "sky" if move.outcome == "win" else "amber" for cell, move in openings.items()},
    title="X's first move: a win (W) or a loss (L), and the game's length",
)

# %% [markdown]
# The centre wins on move 7. **Every other first move loses**, because O takes the centre instead.
#
# ## Where did the draws go?
#
# No cell above says "draw". Could two players draw on $3^3$ even if they tried to? They would have
# to fill the cube with no line in one mark. Count the ways: mark the cells in order, and abandon a
# marking as soon as it holds a line.


# %%
def markings_with_no_line(game):
    markings = [{}]
    for cell in game.cells():
        lines = list(game.lines_through(cell))
        markings = [
            marks | {cell: mark}
            for marks in markings
            for mark in "XO"
            if not any(all(marks.get(c) == mark for c in line if c != cell) for line in lines)
        ]
    return len(markings)


markings_with_no_line(Game.cube(3, 2)), markings_with_no_line(cube)

# %% [markdown]
# The square has 32 such markings and the cube has none, so a draw on $3^3$ is **impossible**. That
# count is a proof. It rules out a draw on $3^4$ and beyond too, as each of them contains a $3^3$.
#
# The same happens for every side $n$ once $d$ is large enough. That is the Hales–Jewett theorem,
# which we only quote. You can watch it coming, by letting two random players loose.


# %%
def share_filled(game, games=40):
    ends = (players.play(game, "random", "random", seed=seed) for seed in range(games))
    return sum(len(end.moves) for end in ends) / games / game.cell_count


dimensions = [2, 3, 4, 5]
for n, marker in [(3, "o"), (4, "s")]:
    shares = [100 * share_filled(Game.cube(n, d)) for d in dimensions]
    plt.plot(dimensions, shares, marker=marker, label=f"side {n}")
plt.gca().set(xticks=dimensions, ylim=(0, 100), xlabel="dimensions, d", ylabel="board filled (%)")
plt.title("The more dimensions, the emptier the board when the game ends")
plt.legend(title="mean of 40 random games")
plt.show()
# %% [markdown]
# More dimensions give more lines for each cell, and so help the attacker. A longer side makes each
# line easier to spoil, and so helps the defender. An interesting game balances the two.
#
# ## 4×4×4, the one worth playing
#
# $4^3$ is known as Qubic. It has no centre cell. **Predict:** which cells are on the most lines?

# %%
qubic = Game.cube(4, 3)
qubic.draw(heat=line_counts(qubic), title="Eight corners and eight inner cells are on 7 lines")

# %% [markdown]
# Those 16 cells are where the four corner-to-corner lines run. Take them early. Play `normal`
# first. Then move up in the menu: to `hard`, to `lines`, which judges a cell by the lines through
# it, and to `champion`, the course's best player. When you feel brave, switch **Threats** off. X
# can always win this game, but it took a computer to show how ([lesson 10](10_qubic.ipynb)).

# %%
Board(qubic, o="normal", threats=True)

# %% [markdown]
# ## Four dimensions: a square of squares
#
# A cube was a row of squares. So a four-dimensional cube is a column of cubes, one for each value
# of a new coordinate, $w$. The page now holds a **big board whose cells are small boards**:
# $(z, w)$ chooses the small board, and $(x, y)$ the cell in it.

# %%
tesseract = Game.cube(3, 4)
examples = {
    "one small board,\na line inside it": [(0, 0, 1, 0), (1, 1, 1, 0), (2, 2, 1, 0)],
    "a line of small boards,\nthe same cell in each": [(2, 0, 0, 0), (2, 0, 1, 1), (2, 0, 2, 2)],
    "a line of small boards,\na line of cells": [(0, 0, 2, 0), (1, 1, 1, 1), (2, 2, 0, 2)],
}
pictures = [tesseract.draw(lines=[line], highlight=line, size=21) for line in examples.values()]
gallery(pictures, captions=list(examples))

# %% [markdown]
# These are the only three kinds. So you play ordinary tic-tac-toe twice at once, on the big board
# and on the small one, and on either you may stand still. That even counts the lines. Each board
# has 9 ways to stand still and 8 lines, and two lines can be paired up in 2 directions:

# %%
9 * 8 + 8 * 9 + 8 * 8 * 2, tesseract.line_count

# %% [markdown]
# **Your turn.** X can win in one move here. Find it by reading tracks: take two X stones, and ask
# whether every coordinate could be staying, rising or falling. If you miss, press **Undo**.

# %%
hidden = Position(tesseract, "2,0,2,0;1,1,1,1;0,1,0,0;0,0,2,1;1,0,0,1;1,2,1,0;2,2,0,2;0,1,1,2")
Board(hidden, o="lines", controls="compact")

# %% [markdown]
# Here is the winning cell, and the tracks of its line.

# %%
(cell,) = winning_cells(hidden)
line = hidden.play(cell).winning_line
cell, dict(zip("xyzw", tracks(line), strict=True))

# %% [markdown]
# ## Five dimensions, and beyond
#
# Do it again: $3^5$ is a row of three four-dimensional boards, one for each value of $v$. You have
# nothing new to learn, only one more track to read. **Predict:** the centre was on 4 lines in two
# dimensions and 13 in three. How many in five? Point at the very middle of this board to find out.
# Then take it, and win.

# %%
Board("3^5", o="lines", threats=True, controls="compact")

# %%
[Game.cube(3, d).line_count_through((1,) * d) for d in range(2, 6)]

# %% [markdown]
# Each of the other cells pairs up with its opposite to make a line through the centre, so there are
# $(3^d - 1)/2$ such lines: 121 here.
#
# Larger boards are better watched than played. This is a finished game on $4^4$. Press **Watch**,
# or drag the slider, and try to spot each threat before it is blocked. **Threats** shows if you
# were right.

# %%
finished = players.play("4^4", "champion", "lines")
Board.replay(finished, x="champion", o="lines")

# %% [markdown]
# In ten dimensions the pictures give out, but the rule does not. Let the coordinates take turns to
# rise, fall and stay, and you have a winning line on a board of ten billion cells.

# %%
huge = Game.cube(10, 10)
line = [(i, 9 - i, 4, i, 9 - i, 7, i, 9 - i, 0, i) for i in range(10)]
replies = [(0,) * 9 + (i,) for i in range(9)]
moves = [cell for pair in zip(line, replies, strict=False) for cell in pair] + [line[-1]]
is_line(line), Position(huge, moves).status

# %% [markdown]
# ## Summary
#
# - Draw a board of any dimension as **slices**: squares in a row, then a grid, then a row of grids.
# - Along a line each coordinate **stays, rises or falls**, and at least one moves.
# - Cells on many lines are strong, and games are won by **forks**.
# - Dimensions help the attacker: $3^3$ cannot be drawn, and its centre wins by force.
#
# ## Exercises
#
# **1.** On $3^5$, X has $(0, 2, 1, 0, 2)$ and $(1, 1, 1, 0, 1)$. Which cell completes the line?

# %%
third = (2, 0, 1, 0, 0)  # ANSWER

# %%
expect(
    third,
    lambda cell: is_line([(0, 2, 1, 0, 2), (1, 1, 1, 0, 1), tuple(cell)]),
    hint="Continue each of the five tracks by the step that it has just taken.",
)

# %% [markdown]
# **2.** You are O, and X threatens to win. Give the cell $(x, y, z, w)$ that blocks.

# %%
danger = Position(
    Game.cube(4, 4), "3,1,0,0;0,0,0,0;1,2,2,0;2,1,1,2;2,1,1,1;3,3,1,3;0,3,0,2;1,1,3,1;0,1,3,3"
)
danger.draw(axes=True, size=24)

# %%
block = (1, 1, 2, 2)  # ANSWER

# %%
expect(
    block,
    lambda cell: tuple(cell) in winning_cells(danger, "X"),
    hint="First find three X stones whose small boards lie on a line of the big board.",
)

# %% [markdown] tags=["solution"]
# The stones $(3,1,0,0)$, $(2,1,1,1)$ and $(0,1,3,3)$ have $x$ falling, $y$ staying, and $z$ and $w$
# rising. The gap is the third place along the line.

# %% [markdown]
# **3.** How many lines pass through a corner of $n^d$? Find a formula: think about what each
# coordinate of $(0, 0, \ldots, 0)$ is able to do.


# %%
def corner_lines(n, d):
    return 2**d - 1  # ANSWER


# %%
expect_function(
    corner_lines,
    lambda n, d: Game.cube(n, d).line_count_through((0,) * d),
    [(n, d) for d in range(2, 9) for n in range(3, 7)],
    hint="Starting from 0 a coordinate cannot fall, and they cannot all stay.",
)

# %% [markdown] tags=["solution"]
# Walking away from the corner, each coordinate stays or rises: $2^d$ choices, less the one in which
# nothing moves. The side does not matter.

# %% [markdown]
# **4.** Write `forks(position)`: the cells, in reading order, after which the side to move has two
# or more winning cells. `position.successors()` gives each move with the position it leads to, and
# `winning_cells(position, side)` gives the cells that would complete a line for that side.


# %%
def forks(position):
    # BEGIN ANSWER
    return [
        cell
        for cell, after in position.successors()
        if len(winning_cells(after, position.turn)) >= 2
    ]
    # END ANSWER


# %%
starts = [
    Position(game, players.play(game, "random", "random", seed=seed).moves[:ply])
    for game, ply in [(cube, 4), (qubic, 14), (tesseract, 6)]
    for seed in range(8)
]
quiet = [(p,) for p in starts if not p.is_over and not winning_cells(p)]
found = [  # These are the numbers of the cells that fork in each of those positions.
    *([2, 14, 25], [6, 13, 14, 24], [6, 14, 15, 21], [7, 9], [2, 14], [14, 19], [], [], [26], []),
    *([], [16], [], [19, 21, 32, 41, 46, 48, 52, 54], [3, 24, 40, 41, 60]),
    *([5, 14, 15, 22, 24, 41, 42, 60, 78], [2, 10, 14, 25, 27, 41, 63, 81]),
    [6, 7, 31, 32, 35, 36, 40, 41, 44, 55, 61],
]
hint = "After the move, it is the other side's turn."
expect_function(forks, lambda p: list(map(p.game.cell, found[quiet.index((p,))])), quiet, hint=hint)

# %% [markdown]
# When it works, let it coach you. This board marks every fork that your function finds.

# %%
Board(qubic, o="hard", heat=lambda position: dict.fromkeys(forks(position) or [], 2), threats=True)

# %% [markdown]
# **Next:** [lesson 08](08_who_wins.ipynb) asks who wins on each board, and how anyone can be sure.
# Or write a player for these boards in [lesson 09](09_contest.ipynb).

# %% [markdown]
# # 05. Counting positions and games
#
# **The question.** How big is tic-tac-toe? Some people say 5,478, and others say 255,168. You
# may also hear 765, or even 138. All four numbers are right, because they count different things.
# What does each of them count?
#
# **Before you start:** read [lesson 03](03_minimax.ipynb), for game trees and recursion. You also
# need Python's tuples, dictionaries and comprehensions.
#
# **Length:** about 80 minutes, and 30 more for the exercises.
#
# We will compute each of these numbers, and check it by a second method. Then we will count the
# games on a 4×4 board, where there are far too many to play one at a time.
#
# Run each box of code with **Shift+Enter** as you come to it. This first box loads the tools that
# the lesson uses.

# %%
from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb, factorial

import matplotlib.pyplot as plt
import pandas as pd

from ndttt import Game, Position, counting
from ndttt.counting import census
from ndttt.coursework import check_exercise, reveal
from ndttt.drawing import draw, gallery, plot_style
from ndttt.rules import canonical, symmetries, transform

plot_style()

# %% [markdown]
# ## Positions
#
# In lesson 03, a board was a string of nine characters, and its cells were numbered from 1 to 9.
# That suits the 3×3 board, but we also want to study larger ones. So from here on we use two kinds
# of object from the course's package, which work on a board of any size.
#
# A `Game` holds the rules: the shape of the board, and how many marks in a row you need to win.
# `Game.cube(3, 2)` is ordinary tic-tac-toe. Its board is 3 cells wide and has 2 dimensions.

# %%
game = Game.cube(3, 2)

# %% [markdown]
# A `Game` names each cell by its **coordinates**, a tuple `(x, y)`, and not by a number. The
# coordinate $x$ counts columns from left to right, and $y$ counts rows from top to bottom. Both
# start at 0. This picture shows the two ways of naming the same cells.

# %%
numbered = game.draw(numbers=True, size=72, title="Cell numbers (lesson 03)")
named = game.draw(labels={cell: cell for cell in game.cells()}, size=72, title="Coordinates (x, y)")
gallery([numbered, named])

# %% [markdown]
# For example, cell 3 is `(2, 0)`, and cell 7 is `(0, 2)`. The column comes first. The rest of this
# lesson uses only coordinates.
#
# A **position** is an arrangement of marks on the board that can arise in play. A `Position` object
# holds one. `Position(game)` is the position at the start, when the board is empty.

# %%
start = Position(game)
start

# %% [markdown]
# ### Making a move: `play`
#
# A **method** is a function that belongs to an object, and we call it with a dot. The method `play`
# takes a cell, and returns the position after the next player marks that cell. X always moves
# first.
#
# To see the result, we call `draw`. With `axes=True`, it writes the values of $x$ under the board
# and the values of $y$ on its left.

# %%
after_one = start.play((2, 0))
after_one.draw(axes=True)

# %% [markdown]
# Like a string, a `Position` never changes. `play` made a new position, and `start` is still empty.
#
# To make several moves at once, give `Position` a list of cells. X takes the first cell, O takes
# the second, and so on. We will use this position for the next few examples.

# %%
example = Position(game, [(0, 0), (1, 1), (2, 0), (1, 0), (0, 2), (0, 1)])
example.draw(axes=True)

# %% [markdown]
# ### Whose move it is: `turn`
#
# `turn` is the player who moves next, `"X"` or `"O"`. It is an **attribute**, which is a value that
# belongs to an object, so we write it without brackets after it.

# %%
example.turn

# %% [markdown]
# Each player has made three moves, so it is X's turn.
#
# ### The possible moves: `legal_moves`
#
# `legal_moves()` gives the cells that the player can choose from. It produces them one at a time,
# so we use `list` to see them all.

# %%
list(example.legal_moves())

# %% [markdown]
# These are the three empty cells. When a game has ended there are no legal moves, even if some
# cells are still empty.
#
# ### The end of the game: `is_over`
#
# Suppose that X plays `(2, 2)`. Then O can play `(2, 1)` and fill the middle row. A row, column or
# diagonal that wins the game is called a **line**, and the picture shows it in yellow.

# %%
finished = example.play((2, 2)).play((2, 1))
finished.draw(axes=True)

# %% [markdown]
# The attribute `is_over` is `True` if a player has filled a line or the board is full. Such a
# position is called **terminal**.

# %%
example.is_over, finished.is_over

# %% [markdown]
# ### The result: `utility`
#
# The **utility** of a terminal position is its result as a number, as in lesson 03. It is 1 if X
# has won, −1 if O has won, and 0 for a draw.

# %%
finished.utility

# %% [markdown]
# O has won, so the utility is −1. A game that is not over has no result yet, so `example.utility`
# would raise an error. Test `is_over` first.
#
# ### Every next position: `successors`
#
# A **successor** of a position is a position that one legal move leads to. In a game tree, the
# successors are the **children** of the position, and the position is their **parent**.
#
# `successors()` gives a pair for each legal move: the move, and the child that it leads to. Here we
# draw each child, with its move underneath.

# %%
gallery(
    [child.draw(axes=True) for move, child in example.successors()],
    captions=[move for move, child in example.successors()],
)

# %% [markdown]
# In this lesson we often need only the children, so we write a short function that lists them.


# %%
def children(position):
    return [child for move, child in position.successors()]


len(children(start)), len(children(example)), len(children(finished))

# %% [markdown]
# The empty board has nine children, our example has three, and a terminal position has none.
#
# ### Looking inside a position
#
# `position[cell]` is the mark in a cell, or `None` if the cell is empty.

# %%
example[(0, 0)], example[(1, 1)], example[(2, 2)]

# %% [markdown]
# The attribute `moves` holds the moves that were played, in order. The attribute `status` says in
# words how the game stands.

# %%
finished.moves, finished.status

# %% [markdown]
# Two positions are equal if they have the same marks in the same cells. The order of the moves does
# not matter. Below, X's two moves are played in different orders.

# %%
Position(game, [(0, 0), (1, 1), (2, 0)]) == Position(game, [(2, 0), (1, 1), (0, 0)])

# %% [markdown]
# You can also make a position from text. `Position.from_grid` takes the rows from top to bottom,
# with a `/` between them and a dot for each empty cell. This is our example again.

# %%
Position.from_grid("XOX/OO./X..") == example

# %% [markdown]
# ## Counting the positions
#
# Each of the nine cells holds an X, an O or nothing. So a first guess at the number of positions is
# $3^9$.

# %%
3**9

# %% [markdown]
# This guess is too high, because it includes arrangements of marks that cannot arise in play. Here
# are two of them. They are not positions, so we draw them from dictionaries of marks.

# %%
board_a = {(0, 0): "X", (1, 0): "X", (0, 1): "X", (1, 1): "X", (0, 2): "O"}
board_b = {(0, 0): "X", (1, 0): "X", (2, 0): "X", (0, 1): "O", (1, 1): "O", (2, 1): "O"}
gallery([draw(game.shape, board_a), draw(game.shape, board_b)], captions=["A", "B"])

# %% [markdown]
# **Predict:** Why can board A never arise? Why can board B never arise?

# %% [markdown] tags=["reveal"]
# On board A, X has four marks and O has one. The players take turns, so X must have the same number
# of marks as O, or one more.
#
# On board B, both players have a line. But the game stops as soon as one of them has a line.

# %% [markdown]
# The safest way to count only real positions is to make them by playing legal moves.
#
# A **ply** is one move by one player. A position is "at ply 2" if two moves have been made, so that
# it has two marks. The positions at each ply are the children of the positions at the ply before.
#
# The function below collects those children in a **set**. A set keeps only one copy of equal
# values, so a position that is the child of two different parents is counted once.


# %%
def next_ply(parents):
    found = set()
    for parent in parents:
        found.update(children(parent))  # add each child to the set
    return found


len(next_ply({start}))

# %% [markdown]
# There are 9 positions at ply 1. A game has at most nine moves, so we take this step nine times,
# and keep each set in a list.

# %%
plies = [{start}]
for _ in range(9):
    plies.append(next_ply(plies[-1]))

[len(ply) for ply in plies]

# %% [markdown]
# These are the numbers of positions at plies 0 to 9. We put all the positions into one list, in
# order of ply.

# %%
positions = [position for ply in plies for position in ply]
len(positions)

# %% [markdown]
# That is the first of our four numbers: tic-tac-toe has **5,478 positions**, including the empty
# board.
#
# We can check part of this count with a formula. At ply 3, there are three marks, and one of them
# is an O. `comb(a, b)` is the number of ways to choose `b` things from `a` things. So there are
# `comb(9, 3)` ways to choose the marked cells, and `comb(3, 1)` ways to choose which holds the O.
#
# In general, O has half of the marks, rounded down.


# %%
def arrangements(ply):
    return comb(9, ply) * comb(ply, ply // 2)


arrangements(3), len(plies[3])

# %% [markdown]
# The formula is right at ply 3. But it ignores the rule that the game stops when somebody wins.
#
# **Predict:** What is the first ply at which the formula gives too many?

# %%
compared = {ply: [arrangements(ply), len(plies[ply])] for ply in range(10)}
reveal(pd.DataFrame(compared, index=["formula", "positions"]).rename_axis(columns="ply"))

# %% [markdown] tags=["reveal"]
# It is ply 6. The earliest win is at ply 5, with X's third move, and those wins are real positions.
# At ply 6, the formula starts to include boards on which O has moved after X has won.

# %% [markdown]
# Now we pick out the terminal positions.

# %%
terminal = [position for position in positions if position.is_over]
len(terminal)

# %% [markdown]
# To see how these 958 positions divide, we use a `Counter`. It is a dictionary that records how
# many times each value occurs in a list.

# %%
Counter([position.status for position in terminal])

# %% [markdown]
# ## Counting the games
#
# When we count **games**, we mean whole sequences of moves, from the empty board to a terminal
# position. There are many more games than positions, because different sequences of moves can lead
# to the same position. We call each sequence that leads to a position a **route** to it.
#
# The next function draws a position with a small number on each mark, to show the order of the
# moves. `enumerate(moves, 1)` pairs each move with its number, starting from 1.


# %%
def draw_route(moves):
    order = {cell: number for number, cell in enumerate(moves, 1)}
    return Position(game, moves).draw(labels=order, axes=True)


# %% [markdown]
# Here are all four routes to one position. X's two moves can come in either order, and so can O's.

# %%
four_routes = [
    [(0, 0), (1, 1), (2, 1), (0, 2)],
    [(2, 1), (1, 1), (0, 0), (0, 2)],
    [(0, 0), (0, 2), (2, 1), (1, 1)],
    [(2, 1), (0, 2), (0, 0), (1, 1)],
]
gallery([draw_route(moves) for moves in four_routes])

# %% [markdown]
# We can count routes without listing them. The position above has two parents, because O's last
# move was either `(0, 2)` or `(1, 1)`. There are 2 routes to each parent, so there are $2 + 2 = 4$
# routes to the position.
#
# In general, the number of routes to a position is the sum of the numbers of routes to its parents.
# So we start with 1 route to the empty board, and add each position's count to each of its
# children. The list `positions` is in order of ply, so a count is complete before we pass it on.


# %%
def count_routes():
    counts = dict.fromkeys(positions, 0)  # every count starts at 0
    counts[start] = 1
    for parent in positions:
        for child in children(parent):
            counts[child] += counts[parent]
    return counts


# %% [markdown]
# The result is a dictionary from each position to its number of routes. We try it on the position
# above.

# %%
routes = count_routes()
routes[Position(game, four_routes[0])]

# %% [markdown]
# A game is a route to a terminal position, so we add up the routes to those.

# %%
game_count = sum(routes[end] for end in terminal)
game_count

# %% [markdown]
# That is the second of our numbers: tic-tac-toe has **255,168 games**.
#
# Here is a way to check it. Imagine that the players go on after a win, until the board is full.
# Then there are $9! = 9 \times 8 \times \dots \times 1$ ways to play. A real game that ends at ply
# 7 leaves two empty cells, so it can be continued in $2!$ ways. One that ends at ply $p$ can be
# continued in $(9-p)!$ ways. If our counts are right, all these continuations add up to $9!$.

# %%
continuations = sum(routes[end] * factorial(9 - len(end.moves)) for end in terminal)
continuations, factorial(9)

# %% [markdown]
# They do. The route counts also tell us the size of the game tree. The tree has one node for each
# route to any position, whether that position is terminal or not.

# %%
sum(routes.values())

# %% [markdown]
# Plain minimax visits all of these nodes when it searches from the empty board. That is about 100
# visits for each different position.
#
# Next we sort the games by their length and their result. This function counts the games that end
# at a given ply with a given status.


# %%
def games_ending(ply, status):
    return sum(routes[end] for end in plies[ply] if end.status == status)


# %% [markdown]
# **Predict:** A game lasts from 5 to 9 moves. Which length is the most common? And which result is
# the most common: a win for X, a win for O, or a draw?

# %%
results = ["X wins", "O wins", "Draw"]
lengths = {ply: [games_ending(ply, status) for status in results] for ply in range(5, 10)}
endings = pd.DataFrame(lengths, index=results).rename_axis(columns="moves")
reveal(endings.assign(total=endings.sum(axis="columns")))

# %% [markdown] tags=["reveal"]
# The most common length is nine moves, with $81{,}792 + 46{,}080 = 127{,}872$ games. That is about
# half of all games. The most common result is a win for X, which is also about half.
#
# This does not mean that X can force a win. We counted every legal game, however badly it was
# played. When both players play perfectly, the game is a draw.

# %% [markdown]
# ## Symmetry
#
# If you rotate the board, or look at it in a mirror, lines are still lines. So the new position is
# just as good or bad for each player as the old one was. A rotation or a reflection that maps the
# board onto itself is called a **symmetry**.
#
# We can write a symmetry as a function that says where each cell goes. For example, a quarter turn
# clockwise sends the top left cell, `(0, 0)`, to the top right, `(2, 0)`.


# %%
def quarter_turn(x, y):
    return (2 - y, x)


quarter_turn(0, 0)

# %% [markdown]
# To apply a symmetry to a position, we apply it to every move.


# %%
def apply(symmetry, position):
    return Position(position.game, [symmetry(x, y) for x, y in position.moves])


sample = Position(game, [(0, 0), (1, 0), (1, 1)])
turned = apply(quarter_turn, sample)
gallery([sample.draw(axes=True), turned.draw(axes=True)], captions=["before", "after"])

# %% [markdown]
# A square has eight symmetries: three rotations, four reflections, and the one that changes
# nothing. Here they are in a dictionary. The expression `lambda x, y: (2 - x, y)` is a short way to
# write a function that takes `x` and `y` and returns `(2 - x, y)`.

# %%
SYMMETRIES = {
    "no change": lambda x, y: (x, y),
    "quarter turn": quarter_turn,
    "half turn": lambda x, y: (2 - x, 2 - y),
    "three-quarter turn": lambda x, y: (y, 2 - x),
    "left-right mirror": lambda x, y: (2 - x, y),
    "top-bottom mirror": lambda x, y: (x, 2 - y),
    "diagonal mirror": lambda x, y: (y, x),
    "other diagonal mirror": lambda x, y: (2 - y, 2 - x),
}

# %% [markdown]
# Applying all eight to a position gives its symmetric **copies**.


# %%
def copies(position):
    return [apply(symmetry, position) for symmetry in SYMMETRIES.values()]


gallery(copies(sample), captions=list(SYMMETRIES), columns=4)

# %% [markdown]
# The positions that are copies of each other form a **class**. (This has nothing to do with
# Python's `class` statement.) The class above has eight members. To count positions **up to
# symmetry** is to count the classes.
#
# The next function chooses one position from each class. Whenever it chooses a position, it records
# all the copies of that position, so that it can skip them later.


# %%
def one_per_class(group):
    chosen, seen = [], set()
    for position in group:
        if position not in seen:
            chosen.append(position)
            seen.update(copies(position))
    return chosen


# %% [markdown]
# The size of a class is the number of different copies in it.


# %%
def class_size(position):
    return len(set(copies(position)))


class_size(sample)

# %% [markdown]
# **Predict:** X has nine possible first moves. How many classes do those nine positions form, and
# how large is each class?

# %%
openings = one_per_class(children(start))
reveal(gallery(openings, captions=[f"class of {class_size(each)}" for each in openings], size=40))

# %% [markdown] tags=["reveal"]
# There are three classes: the four corners, the four cells in the middle of a side, and the centre.
# None has eight members, because each of these positions is itself symmetric, so some of its eight
# copies are equal.

# %% [markdown]
# Now we count the classes of all the positions.

# %%
classes = one_per_class(positions)
len(classes)

# %% [markdown]
# That is the third of our numbers: there are **765 positions up to symmetry**.
#
# We could not have found it by dividing by 8, because $5478 / 8 = 684.75$. Dividing would work only
# if every class had eight members. Here is how many classes there are of each size.

# %%
Counter([class_size(position) for position in classes])

# %% [markdown]
# Most classes have eight members, but some are smaller.
#
# The package has tools for symmetry that work on any board. `symmetries(game)` lists the rotations
# and reflections, and `transform` applies one of them to a position. They should make the same
# copies as our function does.

# %%
{transform(sample, symmetry) for symmetry in symmetries(game)} == set(copies(sample))

# %% [markdown]
# The package's function `canonical` returns the same member of a class, whichever member you give
# it. So the number of different results should be the number of classes.

# %%
len({canonical(position) for position in positions})

# %% [markdown]
# ## The ways a game can end
#
# There are few enough classes of terminal positions that we can look at all of them. This function
# draws one member of each class that has a given status.


# %%
def draw_endings(status, size):
    shown = [position for position in classes if position.status == status]
    return gallery(shown, title=f"{status}: {len(shown)} classes", size=size)


# %% [markdown]
# **Predict:** We saw that 16 terminal positions are draws. How many classes do they form?

# %%
reveal(draw_endings("Draw", size=40))

# %% [markdown] tags=["reveal"]
# There are only three. Every drawn game of tic-tac-toe ends in a copy of one of these boards.

# %% [markdown]
# Here are the wins for X, with the shortest games first. One winning line is yellow on each board.

# %%
draw_endings("X wins", size=16)

# %% [markdown]
# And here are the wins for O.

# %%
draw_endings("O wins", size=16)

# %% [markdown]
# Finally, we count all the classes of terminal positions together.

# %%
len(one_per_class(terminal))

# %% [markdown]
# That is the last of our four numbers: there are **138 terminal positions up to symmetry**.
#
# ## A second way to count classes: Burnside's lemma
#
# There is a way to count classes without forming them, and we can use it to check 765 and 138.
#
# We say that a symmetry **fixes** a position if it leaves the position the same. For example, the
# left-right mirror fixes the position below, but the quarter turn does not.

# %%
balanced = Position(game, [(0, 0), (1, 1), (2, 0)])
balanced.draw(axes=True)

# %% [markdown]
# Let us list all the symmetries that fix it, and find the size of its class.

# %%
fixing = [name for name in SYMMETRIES if apply(SYMMETRIES[name], balanced) == balanced]
fixing, class_size(balanced)

# %% [markdown]
# Two symmetries fix this position, and its class has four members. Notice that $2 \times 4 = 8$.
# The eight symmetries make eight copies, and each different copy is made equally often. So a
# position in a class of size $s$ is always fixed by $8/s$ symmetries.
#
# Now suppose that we count, for every position, the symmetries that fix it, and add up the counts.
# A class of size $s$ adds $s \times 8/s = 8$ to the total, whatever $s$ is. So the total is 8 times
# the number of classes.
#
# We get the same total if we count, for every symmetry, the positions that it fixes. This gives the
# rule:
#
# > **Burnside's lemma.** Count the positions that each symmetry fixes. The average of these counts
# > is the number of classes.
#
# The next function makes one of those counts.


# %%
def count_fixed(symmetry, group):
    return len([position for position in group if apply(symmetry, position) == position])


# %% [markdown]
# We make a table with a row for each symmetry. One column is for all the positions, and the other
# is for the terminal positions.

# %%
fixed = pd.DataFrame(index=list(SYMMETRIES))
fixed["positions"] = [count_fixed(symmetry, positions) for symmetry in SYMMETRIES.values()]
fixed["terminal"] = [count_fixed(symmetry, terminal) for symmetry in SYMMETRIES.values()]
fixed

# %% [markdown]
# "No change" fixes every position, and the other symmetries fix only a few. Here is the average of
# each column.

# %%
fixed.mean().to_dict()

# %% [markdown]
# The averages are 765 and 138, the same numbers that we found by forming the classes.
#
# ## Games up to symmetry: two answers
#
# How many games are there up to symmetry? There are two reasonable ways to say when two games are
# the same, and they give different answers.
#
# **The first way** says that two games are the same if a single symmetry turns every move of one
# into the matching move of the other.
#
# We can use Burnside's lemma on games too. To fix a game, a symmetry must leave each of its moves
# in the same cell, and a game has at least five moves. But a mirror leaves only three cells in
# place, and a rotation leaves only the centre. So "no change" fixes every game, and the other seven
# symmetries fix none. The average is the number of games divided by 8.

# %%
game_count / 8

# %% [markdown]
# **The second way** compares the games one ply at a time. It says that two games are the same if,
# after every move, their positions are in the same class. The symmetry may be different at
# different plies. Here is an example.

# %%
reply_left = [(0, 0), (1, 1), (2, 0), (0, 1)]
reply_right = [(0, 0), (1, 1), (2, 0), (2, 1)]
gallery([draw_route(reply_left), draw_route(reply_right)])

# %% [markdown]
# The first three moves are identical, and after the fourth move the positions are mirror images. So
# the second way treats these two routes as the same. The first way does not, because the mirror
# would also swap move 1 with move 3.
#
# To count games in the second way, we explore the game tree by recursion, but at each position we
# follow only one child from each class.
#
# The line `@cache` above the function is a **decorator**, which adds a feature to the function
# below it. This decorator makes the function remember its result for each argument. When the
# recursion reaches a position for a second time, the stored result is returned at once.


# %%
@cache
def merged_games(position):
    if position.is_over:
        return 1
    return sum(merged_games(child) for child in one_per_class(children(position)))


merged_games(start)

# %% [markdown]
# So there are 31,896 games up to symmetry in the first sense, and 26,830 in the second. When you
# quote such a number, say which one you mean.
#
# ## A larger board
#
# The package's function `census` makes all of these counts for any board of up to 16 cells. It goes
# one ply at a time, as we did. It is much faster, because it keeps only one position from each
# class, and handles a whole ply at once, as an array.
#
# First we check that it agrees with us. In its report, `3^2` is the name of the 3×3 game.

# %%
small = census(game)
small

# %% [markdown]
# These are the totals that we found. The method `table` gives the counts for each ply.

# %%
small.table()

# %% [markdown]
# Now we try the 4×4 board, where you need four in a row to win. The count takes a few seconds.

# %%
four_by_four = Game.cube(4, 2)
large = census(four_by_four)

# %% [markdown]
# **Predict:** The 4×4 board has only seven more cells than the 3×3 board. Does it have about ten
# times as many positions, or a hundred times, or more than a thousand times? What about its games?

# %%
reveal(large)

# %% [markdown] tags=["reveal"]
# It has nearly ten million positions, which is about 1,800 times as many. It has about fifteen
# trillion games, which is about 59 million times as many. We can count that many games only because
# we add up routes, and never play the games one at a time.

# %% [markdown]
# To see how the game grows from move to move, we will plot some counts for each ply. One of them is
# the number of nodes in the game tree, which we can work out from the table.
#
# At ply 0 there is one node. A node at ply $p$ has no children if its game ends there. Otherwise it
# has one child for each of the $16 - p$ empty cells.

# %%
by_ply = large.table()
nodes = [1]
for ply in range(16):
    going_on = nodes[ply] - by_ply["games ending"][ply]
    nodes.append(going_on * (16 - ply))

sum(nodes) == large.tree_nodes

# %% [markdown]
# Our total agrees with the census, so we can draw the plot. You do not need to follow the plotting
# commands.

# %%
figure, axes = plt.subplots()
axes.plot(nodes, "o-", label="nodes of the game tree")
axes.plot(by_ply["positions"], "s-", label="positions")
axes.plot(by_ply["position classes"], "^-", label="positions up to symmetry")
axes.set(yscale="log", xlabel="ply", ylabel="count (logarithmic scale)")
axes.set_title("On the 4×4 board, the tree has far more nodes than there are positions")
axes.legend()
plt.show()

# %% [markdown]
# The number of positions is largest at plies 10 and 11. After that it falls, because a nearly full
# board can be arranged in fewer ways. The tree goes on growing until ply 15, because there are more
# and more routes to each position.
#
# The same position appears in the tree once for each route to it. Here is the average number of
# nodes for each position.

# %%
round(large.tree_nodes / large.positions)

# %% [markdown]
# Plain minimax would search each position millions of times, on average. A search that remembers
# its results, as `merged_games` does, has to work out each position only once.
# [Lesson 12](12_limited_search.ipynb) uses this idea.
#
# A search can save more by remembering just one position from each class. Here is how many times
# fewer classes there are than positions.

# %%
round(large.positions / large.up_to_symmetry.positions, 2)

# %% [markdown]
# With the eight symmetries of a square, this saving can be at most a factor of 8.
#
# ### More ways to keep the lines
#
# On the 4×4 board, rotations and reflections are not the only ways to move the cells so that lines
# are still lines. For example, we can swap columns 0 and 1, swap columns 2 and 3, and do the same
# with the rows.


# %%
def swap_pairs(x, y):
    partner = {0: 1, 1: 0, 2: 3, 3: 2}
    return (partner[x], partner[y])


# %% [markdown]
# Here is what that does to a position.

# %%
before = Position(four_by_four, [(0, 0), (1, 0), (3, 0)])
after = apply(swap_pairs, before)
gallery([before.draw(axes=True), after.draw(axes=True)], captions=["before", "after"])

# %% [markdown]
# X's marks have moved from the corners to the middle, which no rotation or reflection can do. Let
# us check that each of the board's ten lines becomes a line. We compare lines as sets of cells,
# because the order of the cells may change.

# %%
lines = [set(line) for line in four_by_four.lines()]
[{swap_pairs(x, y) for x, y in line} in lines for line in lines]

# %% [markdown]
# Every line becomes a line, so the two positions above are equally good for X. A function like
# `swap_pairs`, which keeps the lines but is not a rotation or a reflection, is called a **hidden
# symmetry** in this course. With `hidden=True`, the function `symmetries` lists the hidden ones
# together with the rotations and reflections. We count them on both boards.

# %%
len(symmetries(game, hidden=True)), len(symmetries(four_by_four, hidden=True))

# %% [markdown]
# The 3×3 board has only the usual 8, but the 4×4 board has 32 in all. A search that uses all of
# them can save up to a factor of 32. The counts from `census` use only the rotations and
# reflections.
#
# In a terminal, the command `ndttt census "4^2"` makes the same counts.
#
# ### The first plies of a still larger board
#
# A board of more than 16 cells has too many positions to count. But we can stop early, with
# `max_ply`. Here are the first six plies on the 3×3×3 cube.

# %%
census(Game.cube(3, 3), max_ply=6).table()

# %% [markdown]
# ## Ask your own questions
#
# A census answers a fixed list of questions. To ask others, we need the positions themselves.
# `counting.positions` gives them as a pandas table, with a row for each one. We will look at the
# rows for three of X's first moves.

# %%
table = counting.positions(game).set_index("board")
table.loc[["X........", ".X.......", "....X...."]].T

# %% [markdown]
# We turned that table on its side with `.T`, so that it fits. So the names down its left side
# are the columns of `table`. This is what they mean.
#
# | column | meaning |
# |---|---|
# | `ply`, `turn`, `is_over`, `winner` | These say how the game stands. |
# | `value` | The minimax value. |
# | `best_moves` | The numbers of the cells that keep that value, from 1 to 9 as in lesson 03. |
# | `plies_to_end` | How long the game will last, if a winner hurries and a loser holds out. |
# | `paths` | The number of routes to the position. |
# | `perfect_paths` | The number of those routes on which every move is a best move. |
# | `orbit` | The size of the position's class. |
# | `p_x`, `p_o`, `p_draw` | The chances of each result, if both players now move at random. |
#
# Now each question takes only a line or two.
#
# **How likely is X to win, if both players move at random?** `loc` picks a row and a column.

# %%
print(table.loc[".........", "p_x"])

# %% [markdown]
# **How many games are perfect?** Every game is a route to a terminal position, so we keep only the
# rows in which `is_over` is true.
#
# **Predict:** in how many of the 255,168 games does neither player make a mistake? Is it nearer to
# 1% of them, or to 10%?

# %%
terminal_rows = table[table.is_over]
reveal(int(terminal_rows.perfect_paths.sum()))

# %% [markdown] tags=["reveal"]
# There are 3,584, which is about 1.4%. All of them are draws.

# %% [markdown]
# **How long do games last, and how do they end?** `pivot_table` adds up `paths` for each pair of a
# ply and a value. The value of a terminal position is its result.

# %%
terminal_rows.pivot_table("paths", index="ply", columns="value", aggfunc="sum", fill_value=0)

# %% [markdown]
# **In how many positions can X force a win, at each ply?** `crosstab` counts the rows for each pair
# of a value and a ply. The row for the value 1 has the answer.

# %%
pd.crosstab(table.value, table.ply)

# %% [markdown]
# To count classes instead, call `counting.positions(game, up_to_symmetry=True)`. To take a table to
# another program, call `counting.export(table, "positions.csv")`.
#
# Many of these counts are in the *On-Line Encyclopedia of Integer Sequences*. The manual
# [sets ours beside them](../docs/oeis.md).
#
# ## Summary
#
# | On the 3×3 board | all of them | up to symmetry |
# |---|--:|--:|
# | positions | 5,478 | 765 |
# | terminal positions | 958 | 138 |
# | terminal positions won by X | 626 | 91 |
# | terminal positions won by O | 316 | 44 |
# | drawn terminal positions | 16 | 3 |
# | games | 255,168 | 31,896 or 26,830 |
#
# - A `Position` has the attributes `turn`, `is_over` and `utility`, and the methods `legal_moves`,
#   `play` and `successors`. It names cells by their coordinates, `(x, y)`.
# - To count games without playing them, add each position's number of routes to its children.
# - Dividing by the number of symmetries gives too few classes if some positions are symmetric.
#   Burnside's lemma gives the exact number.
# - `counting.positions` gives a table of every position, for questions of your own.
# - When you quote one of these numbers, say what it counts.
#
# ## Exercises
#
# Replace each `...` with your answer and run that box. Then run the box below it, which checks
# your answer.
#
# **1.** On the 4×4 board, the shortest games end at ply 7, when X makes a fourth move. How many
# games end at ply 7? Work it out with pencil and paper. Count the choices for X's line, for the
# order in which X fills it, and for O's moves. Give a whole number, or a product such as `2 * 3`.

# %%
quickest = 10 * factorial(4) * 12 * 11 * 10  # ANSWER

# %%
check_exercise("05/quickest", quickest)

# %% [markdown] tags=["solution"]
# X can fill any of the 10 lines, in any of $4!$ orders. O makes three moves among the other 12
# cells, in $12 \times 11 \times 10$ ways. Three marks cannot fill a line, so O never wins first.

# %% [markdown]
# **2.** One move can complete two lines at once. Write `x_lines(position)`, which returns the
# number of lines that X has filled in a position of the 3×3 game. For example, `x_lines(finished)`
# is 0, because the only filled line there belongs to O.
#
# `game.lines()` gives the eight lines, each as a tuple of three cells.


# %%
def x_lines(position):
    # BEGIN ANSWER
    count = 0
    for line in game.lines():
        if all(position[cell] == "X" for cell in line):
            count += 1
    return count
    # END ANSWER


# %%
check_exercise("05/x_lines", x_lines)

# %% [markdown]
# **3.** Write `first_moves(n)`, which returns the number of different first moves on an
# $n \times n$ board, up to the eight symmetries of a square. Return an integer. For example,
# `first_moves(2)` is 1. You can assume that $n$ is at least 2.
#
# Use Burnside's lemma. A first move is one cell, so count the cells that each symmetry leaves in
# place. Some of these counts depend on whether $n$ is odd.


# %%
def first_moves(n):
    # BEGIN ANSWER
    total = n * n + 2 * n  # no change, and the two diagonal mirrors
    if n % 2 == 1:
        total += 2 * n + 3  # the other two mirrors, and the three rotations
    return total // 8
    # END ANSWER


# %%
check_exercise("05/first_moves", first_moves)

# %% [markdown] tags=["solution"]
# "No change" fixes all $n^2$ cells, and each diagonal mirror fixes the $n$ cells on its diagonal.
# If $n$ is odd, the other two mirrors fix the $n$ cells of the middle column or row, and each of
# the three rotations fixes the centre. If $n$ is even, those five symmetries fix no cells.

# %% [markdown]
# **4.** (Harder.) Suppose that both players choose their moves at random, and that every legal move
# is equally likely. Write `x_chance(position)`, which returns the probability that X wins from a
# position of the 3×3 game. Use recursion, and keep the `@cache` line so that it runs quickly.
#
# Return an exact fraction. In Python, `Fraction(1, 3)` is exactly one third, and you can add and
# divide such fractions without any rounding. For example, `x_chance(finished)` is `Fraction(0)`,
# because O has already won, and `x_chance(after_one)` is `Fraction(17, 28)`.


# %%
@cache
def x_chance(position):
    # BEGIN ANSWER
    if position.is_over:
        return Fraction(1) if position.utility == 1 else Fraction(0)
    chances = [x_chance(child) for child in children(position)]
    return sum(chances) / len(chances)
    # END ANSWER


# %%
check_exercise("05/x_chance", x_chance)

# %% [markdown] tags=["solution"]
# Every child is equally likely, so the probability for a position is the average of the
# probabilities for its children. `x_chance(start)` is $737/1260$, or about 58%. That is more than
# X's share of the 255,168 games, which is about 51%. The two differ because a particular short game
# is more likely than a particular long one.

# %% [markdown]
# **Next:** [lesson 06](06_mnk_games.ipynb) builds players for larger boards. If you have read
# lesson 04, you can go first to [lesson 12](12_limited_search.ipynb), which makes alpha-beta
# faster.

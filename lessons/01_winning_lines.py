# %% [markdown]
# # 01. Winning lines
#
# **The question.** Ordinary tic-tac-toe has eight ways to get three in a row. How many ways are
# there to get four in a row on a 4×4×4 cube? What about a board with ten dimensions? And what does
# "in a row" mean on a board that we cannot picture?
#
# **Before you start:** you need Python's functions, lists, tuples, dictionaries and comprehensions.
#
# **Length:** about 60 minutes, and 30 more for the exercises. The section "Tables for your own
# work" is optional, and takes another 15.
#
# We will count the ways to win on small boards by trying every possibility. Then we will find a
# formula, and check that the two methods agree. The formula also works on boards that are far too
# large to list.
#
# Run each box of code with **Shift+Enter** as you come to it. This first box loads the tools that
# the lesson uses.

# %%
from itertools import combinations, product
from math import comb

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from ndttt import Game, counting
from ndttt.coursework import check_exercise, reveal
from ndttt.drawing import draw_cube, gallery, plot_style
from ndttt.widgets import Sliders, download_link

plot_style()

# %% [markdown]
# ## Boards, cells and lines
#
# The ordinary board is 3 cells wide and has 2 dimensions, so it has $3^2 = 9$ cells. We call it
# "the $3^2$ board". In general, the **$n^d$ board** has $d$ dimensions, and its **side** is $n$
# cells long. The side is always at least 2. In code and in pictures, $3^2$ is written `3^2`.
#
# A `Game` object describes a board and the ways to win on it. `Game.cube(n, d)` makes the game that
# is played on the $n^d$ board. We say "cube" whatever the number of dimensions is.

# %%
square = Game.cube(3, 2)
square

# %% [markdown]
# In this lesson we name a cell by its **coordinates**, a tuple `(x, y)`. The coordinate $x$ counts
# columns from left to right, and $y$ counts rows from top to bottom. Both start at 0.
#
# The picture below shows the coordinates of each cell.

# %%
square.draw(labels={cell: cell for cell in square.cells()}, axes=True, size=72)

# %% [markdown]
# For example, the top right cell is `(2, 0)`. The grey numbers under the board are the values of
# $x$, and the grey numbers on its left are the values of $y$.
#
# To win on the $n^d$ board, you need $n$ cells in a straight row. We call those $n$ cells a
# **line**. `square.lines()` gives every line, as a tuple of cells.

# %%
list(square.lines())

# %% [markdown]
# Here are the same lines as pictures. The function `gallery` puts several pictures side by side.

# %%
gallery([square.draw(lines=[line], axes=True, size=26) for line in square.lines()])

# %% [markdown]
# There are three rows, three columns and two diagonals.
#
# Some questions in this course are marked "Predict". Decide on your own answer first, and then
# click to see ours.
#
# **Predict:** How many lines does the $10^2$ board have? On that board you need ten in a row.

# %%
reveal(len(Game.cube(10, 2).lines()))

# %% [markdown] tags=["reveal"]
# It has 10 rows and 10 columns, but still only 2 diagonals that are ten cells long. That makes 22
# lines. In the same way, the $n^2$ board has $2n + 2$ lines.

# %% [markdown]
# ## A rule that recognises a line
#
# On a flat board we can see whether some cells form a line. In ten dimensions we cannot, so we need
# a rule that uses only the coordinates. To find the rule, we compare two lines with three cells
# that are not a line.

# %%
row = [(0, 1), (1, 1), (2, 1)]
diagonal = [(0, 2), (1, 1), (2, 0)]
bent = [(0, 0), (1, 1), (2, 1)]

gallery(
    [square.draw(lines=[cells], axes=True) for cells in [row, diagonal, bent]],
    captions=["row", "diagonal", "bent"],
)

# %% [markdown]
# Let us follow one coordinate at a time, from the first cell to the last. The function `follow`
# collects the values of one coordinate. Its argument `axis` is 0 for $x$ and 1 for $y$.


# %%
def follow(cells, axis):
    return [cell[axis] for cell in cells]


follow(diagonal, 0), follow(diagonal, 1)

# %% [markdown]
# Along the diagonal, $x$ takes the values 0, 1, 2, and we say that it **rises**. The coordinate $y$
# takes the values 2, 1, 0, and we say that it **falls**. Along the row, $y$ takes the values 1, 1,
# 1, and we say that it **stays**.
#
# The next function gives one of these three names to a list of values, or `"other"` if none fits.
# A `set` keeps one copy of each value, so it has length 1 when all the values are equal.


# %%
def behaviour(values):
    upwards = list(range(len(values)))
    if values == upwards:
        return "rises"
    if values == list(reversed(upwards)):
        return "falls"
    return "stays" if len(set(values)) == 1 else "other"


# %% [markdown]
# Now we can describe some cells by saying what each of their coordinates does.


# %%
def describe(cells):
    dimensions = len(cells[0])
    return [behaviour(follow(cells, axis)) for axis in range(dimensions)]


describe(row), describe(diagonal), describe(bent)

# %% [markdown]
# Only `bent` has a coordinate that is `"other"`: its $y$ takes the values 0, 1, 1. This suggests
# the rule, which we take as the definition of a line in any number of dimensions.
#
# > Along a line, each coordinate stays the same, or rises from $0$ to $n-1$, or falls from $n-1$
# > to $0$. At least one coordinate rises or falls.
#
# We say that a coordinate **moves** if it rises or falls. If no coordinate moved, we would have one
# cell repeated $n$ times. Here is the rule in Python, for $n$ cells that are listed in order.


# %%
def is_line(cells):
    words = describe(cells)
    something_moves = "rises" in words or "falls" in words
    return something_moves and "other" not in words


is_line(row), is_line(diagonal), is_line(bent)

# %% [markdown]
# ## Counting by brute force
#
# To solve a problem by **brute force** is to try every possibility. Here, that means trying every
# way to choose $n$ cells, and keeping the choices that are lines.
#
# First we need all the cells. `product(range(n), repeat=d)` gives every tuple of $d$ numbers from
# $0$ to $n-1$. These are the cells of the $2^2$ board.

# %%
list(product(range(2), repeat=2))

# %% [markdown]
# Next, `combinations(items, n)` gives every way to choose $n$ of the items. It keeps the chosen
# items in their original order. Here are the ways to choose two of three letters.

# %%
list(combinations(["a", "b", "c"], 2))

# %% [markdown]
# `product` gives the cells in sorted order, and the sorted cells of a line run from one of its ends
# to the other. So `is_line` will meet each line exactly once, with its cells in order.


# %%
def brute_force(n, d):
    cells = product(range(n), repeat=d)
    return [choice for choice in combinations(cells, n) if is_line(choice)]


len(brute_force(3, 2))

# %% [markdown]
# It finds the eight lines that we know.
#
# ## Three dimensions
#
# The $3^3$ board is a stack of three flat boards, which we call **slices**. A cell has three
# coordinates, `(x, y, z)`, and $z$ says which slice it is in.
#
# We can draw the slices side by side, or as a stack. Both pictures below show the same line.

# %%
cube = Game.cube(3, 3)
sloping = [(0, 2, 0), (1, 2, 1), (2, 2, 2)]

gallery([cube.draw(lines=[sloping], axes=True, size=36), draw_cube(cube.shape, lines=[sloping])])

# %% [markdown]
# Along this line $x$ rises, $y$ stays at 2, and $z$ rises. In the stack, $x$ runs from left to
# right, $y$ from back to front, and $z$ from top to bottom.
#
# Nothing in `brute_force` depends on the number of dimensions, so it can list the lines of this
# board too.

# %%
cube_lines = brute_force(3, 3)

# %% [markdown]
# **Predict:** Each of the three slices has 8 lines of its own, which makes 24. How many lines does
# the $3^3$ board have in all?

# %%
reveal(len(cube_lines))

# %% [markdown] tags=["reveal"]
# It has 49 lines. The other 25 have one cell in each slice. Nine of them go straight down. The
# remaining 16 slope: seen from above, each looks like one of the 8 lines of a flat board, and each
# of those 8 can slope down towards either of its ends.

# %% [markdown]
# ## Where the lines start and end
#
# There are too many lines to see in one picture, so we will sort them into groups. The
# **direction** of a line is the list that `describe` gives for it, such as
# `["stays", "stays", "rises"]`.
#
# The next function draws all the lines that have one direction. It colours the first and the last
# cell of each line yellow.


# %%
def draw_direction(direction):
    lines = [line for line in cube_lines if describe(line) == direction]
    ends = [line[0] for line in lines] + [line[-1] for line in lines]
    title = f"{', '.join(direction)}: {len(lines)}"
    return draw_cube(cube.shape, lines=lines, highlight=ends, title=title, size=200)


draw_direction(["stays", "stays", "rises"])

# %% [markdown]
# The title says what $x$, $y$ and $z$ do, and how many lines have this direction. These nine lines
# start on the top **face** of the cube and end on the opposite face, at the bottom.
#
# To see more directions at once, we pick them by how many coordinates stay.


# %%
def draw_directions(staying):
    directions = []
    for line in cube_lines:
        direction = describe(line)
        if direction.count("stays") == staying and direction not in directions:
            directions.append(direction)
    return gallery([draw_direction(direction) for direction in directions])


# %% [markdown]
# First, here are the directions in which two coordinates stay.

# %%
draw_directions(staying=2)

# %% [markdown]
# A cube has 3 pairs of opposite faces, and 9 lines join each pair. That is 27 lines.
#
# Next come the directions in which one coordinate stays.

# %%
draw_directions(staying=1)

# %% [markdown]
# This time the yellow cells form two opposite **edges** of the cube. There are 6 pairs of opposite
# edges, and 3 lines join each pair. That is 18 lines.
#
# Last come the directions in which no coordinate stays.

# %%
draw_directions(staying=0)

# %% [markdown]
# Each of these lines runs from a corner to the opposite corner. A corner is also called a
# **vertex** (plural: vertices), and a line that joins two opposite vertices is a **long diagonal**.
# There are 4 of them. Together the three groups hold $27 + 18 + 4 = 49$ lines.
#
# We need one word for vertices, edges and faces, and we call them all **facets**. In this course, a
# facet is a face of any dimension: a vertex has 0 dimensions, an edge has 1, an ordinary face has
# 2, and so on. This is not the usual sense of the word. In most geometry books, a facet of a cube
# with $d$ dimensions is only a face with $d - 1$ dimensions.
#
# With this word, the pictures say that the lines of each direction join two opposite facets.
# [Lesson 02](02_facet_formula.ipynb) turns that into a formula.
#
# ## Four dimensions
#
# A cell of the $3^4$ board has four coordinates, `(x, y, z, w)`. We draw the board as a grid of
# flat slices. The coordinate $z$ chooses the column of the grid, and $w$ chooses the row. Inside a
# slice, $x$ and $y$ mean what they did before.
#
# Here are three choices of cells on that board.

# %%
choices = {
    "A": [(2, 0, 1, 0), (2, 0, 1, 1), (2, 0, 1, 2)],
    "B": [(0, 0, 0, 0), (1, 2, 1, 1), (2, 1, 2, 2)],
    "C": [(0, 1, 2, 0), (1, 1, 1, 0), (2, 1, 0, 0)],
}

# %% [markdown]
# In the pictures below, the cells of each choice are yellow.

# %%
gallery(
    [Game.cube(3, 4).draw(highlight=cells, axes=True, size=19) for cells in choices.values()],
    captions=list(choices),
)

# %% [markdown]
# **Predict:** Which of A, B and C are lines? Use the rule, one coordinate at a time.

# %%
words_by_name = {name: describe(choices[name]) for name in choices}
reveal(pd.DataFrame(words_by_name, index=list("xyzw")))  # pd.DataFrame makes a table

# %% [markdown] tags=["reveal"]
# A and C are lines, because every coordinate stays, rises or falls, and at least one moves. B is
# not a line, because its $y$ takes the values 0, 2, 1.

# %% [markdown]
# ## A formula
#
# Brute force soon becomes too slow. `comb(a, b)` is the number of ways to choose `b` things from
# `a` things, so this is how many choices it would have to try on the $6^5$ board.

# %%
comb(6**5, 6)

# %% [markdown]
# At a billion choices a second, that would take thousands of years. So instead of searching for
# lines, we will count the ways to build one.
#
# Start with the $3^2$ board. To build a line, we decide what $x$ does and what $y$ does. Each has
# five options. Let us count the ways to pick one option for each.

# %%
options = ["stays at 0", "stays at 1", "stays at 2", "rises", "falls"]
picks = list(product(options, repeat=2))
len(picks)

# %% [markdown]
# There are $5^2 = 25$ picks, but not all of them are lines. If both coordinates stay, we get a
# single cell. That happens in $3^2 = 9$ picks, one for each cell. We remove those.

# %%
moving_picks = [pick for pick in picks if "rises" in pick or "falls" in pick]
len(moving_picks)

# %% [markdown]
# That leaves 16 picks, which is twice the number of lines. The reason is that we can walk along a
# line from either end. For example, "$x$ rises, $y$ stays at 0" and "$x$ falls, $y$ stays at 0" are
# both the top row. So we divide by 2, and get 8.
#
# The same three steps work on any $n^d$ board.
#
# 1. Each of the $d$ coordinates has $n + 2$ options: it stays at one of $n$ values, or rises, or
#    falls. That makes $(n+2)^d$ picks.
# 2. In $n^d$ of the picks nothing moves, so we subtract those.
# 3. Every line has been counted twice, once from each end, so we divide by 2.
#
# $$\text{lines}(n, d) = \frac{(n+2)^d - n^d}{2}$$
#
# We call this formula the **closed form**, which means a formula with no long sum in it.


# %%
def closed_form(n, d):
    return ((n + 2) ** d - n**d) // 2


closed_form(3, 2)

# %% [markdown]
# It is easy to make a mistake in an argument like this, so we compare the formula with brute force
# on some small boards. `pd.DataFrame`, from the pandas library, shows a list of rows as a table.

# %%
small_boards = [(2, 2), (3, 2), (4, 2), (2, 3), (3, 3), (2, 4), (3, 4)]
compared = [(n, d, len(brute_force(n, d)), closed_form(n, d)) for n, d in small_boards]
pd.DataFrame(compared, columns=["n", "d", "brute force", "closed form"])

# %% [markdown]
# The two methods agree on every one of these boards. Now we can answer the opening question, for
# the $4^3$ board and for the $10^{10}$ board, which has ten dimensions.

# %%
closed_form(4, 3), closed_form(10, 10)

# %% [markdown]
# The 4×4×4 cube has 76 lines, and the $10^{10}$ board has about 26 billion.
#
# ### The formula in a picture
#
# There is a way to see why the closed form is right. Put a frame, one cell thick, around the $3^2$
# board. Then extend a line by one step past each of its ends. For example, the row `(0, 1)`,
# `(1, 1)`, `(2, 1)` reaches `(-1, 1)` and `(3, 1)`, and both of those are in the frame.
#
# In the next picture the frame is blue. We have given each of the eight lines a letter, and written
# it on the two cells of the frame that the line reaches. The row in our example has the letter G.
# You do not need to follow the code that draws the picture.

# %%
letters = ["ABCDE", "F...F", "G...G", "H...H", "EBCDA"]
frame = {(x, y): letters[y][x] for x in range(5) for y in range(5) if letters[y][x] != "."}
Game.cube(5, 2).draw(labels=frame, fills=dict.fromkeys(frame, "sky"), size=40)

# %% [markdown]
# Each cell of the frame is reached by exactly one line, and each line reaches two cells. The frame
# has $5^2 - 3^2 = 16$ cells, so there are 8 lines. The frame of the $n^d$ board has
# $(n+2)^d - n^d$ cells, and half of that is the closed form.
#
# ### Keep the counts exact
#
# `closed_form` divides with `//`, which gives an integer. Python's integers are exact, however
# large they are. The operator `/` gives a float, which keeps only about 16 digits. Here is the
# count for $3^{25}$, computed in both ways.

# %%
(5**25 - 3**25) // 2, int((5**25 - 3**25) / 2)

# %% [markdown]
# The second number is wrong in its last digit, and Python gave no warning. When you count things,
# divide with `//`.
#
# ## How fast the count grows
#
# The course's package has the closed form too. `counting.line_table` uses it to make a table, with
# a row for each $d$ and a column for each $n$.

# %%
counting.line_table(n=range(3, 9), d=range(1, 8))

# %% [markdown]
# The counts grow quickly as we go down a column, but so does the number of cells. To compare the
# two, we plot the number of lines divided by the number of cells. You do not need to follow the
# plotting commands.


# %%
def plot_lines_per_cell(n):
    dimensions = range(1, 11)
    figure, axes = plt.subplots()
    axes.plot(dimensions, [closed_form(n, d) / n**d for d in dimensions], "o-")
    axes.axhline(1, color="grey", linestyle=":")
    axes.set(xlabel="dimensions d", ylabel="lines ÷ cells", yscale="log", ylim=(0.05, 1000))
    axes.set_title(f"With side {n}, lines grow faster than cells as d grows")
    return figure


# %% [markdown]
# `Sliders` calls the function again whenever you move the slider. Try a longer side.

# %%
Sliders(plot_lines_per_cell, n=range(2, 13), start={"n": 3})

# %% [markdown]
# The vertical scale is logarithmic: each labelled step multiplies the value by 10. Above the dotted
# line, a board has more lines than cells. Adding dimensions raises the number of lines per cell,
# and making the side longer lowers it.
#
# This ratio matters in play. When a board is crowded with lines, it is easier to make threats and
# harder to block them all. [Lesson 08](08_who_wins.ipynb) studies who wins on which boards.
#
# ## The cells with the most lines
#
# A mark in a cell helps you on every line that passes through that cell. `line_count_through`
# counts those lines. Here are the counts for the centre and for a corner of the ordinary board.

# %%
square.line_count_through((1, 1)), square.line_count_through((0, 0))

# %% [markdown]
# A **heat map** shows this count for every cell, with a darker colour for a larger count.


# %%
def heat_map(n, d):
    game = Game.cube(n, d)
    counts = {cell: game.line_count_through(cell) for cell in game.cells()}
    return game.draw(heat=counts, axes=True, title=f"Lines through each cell of {game}")


heat_map(3, 2)

# %% [markdown]
# **Predict:** On the $3^2$ board, the centre is on more lines than a corner. The $4^2$ board has
# four middle cells. Is each of them on more lines than a corner?

# %%
reveal(heat_map(4, 2))

# %% [markdown] tags=["reveal"]
# No. A middle cell and a corner are both on 3 lines: one row, one column and one diagonal. When the
# side is even, the two diagonals do not share a cell.

# %% [markdown]
# Use the sliders to look at other boards. Where are the darkest cells when the side is odd? Where
# are they when it is even?

# %%
Sliders(heat_map, n=range(2, 7), d=range(2, 5), start={"n": 3, "d": 3})

# %% [markdown]
# Let us find the largest count on each of several boards.


# %%
def most_lines(n, d):
    game = Game.cube(n, d)
    return max(game.line_count_through(cell) for cell in game.cells())


largest = {n: {d: most_lines(n, d) for d in [2, 3, 4]} for n in [3, 4, 5, 6]}
pd.DataFrame(largest).rename_axis(index="d", columns="n")

# %% [markdown]
# In this table, the largest count depends only on $d$ and on whether $n$ is odd or even.
#
# - If $n$ is odd, the best cell is the centre, which is on $(3^d - 1)/2$ lines.
# - If $n$ is even, the best cells are those on a long diagonal. Each is on $2^d - 1$ lines.
#
# We have only seen these patterns on a few boards. The solution to exercise 4 shows why they hold
# on every board.
#
# ## Shorter lines on a rectangle
#
# In the **m,n,k game**, the board has $m$ rows and $n$ columns, and you need $k$ in a row to win.
# For example, the game Connect Four has the same lines as the 6,7,4 game. Here are two of those
# lines.

# %%
connect_four = Game.mnk(rows=6, cols=7, k=4)
across = [(1, 5), (2, 5), (3, 5), (4, 5)]
upward = [(3, 3), (4, 2), (5, 1), (6, 0)]
connect_four.draw(lines=[across, upward], axes=True, size=36)

# %% [markdown]
# These lines do not reach from one side of the board to the other, so a moving coordinate has a
# choice of where to start. Apart from that, we can count them with the same three steps.
#
# The coordinate $x$ can stay at any of 7 values. It can rise through four values in 4 ways, because
# it can start at 0, 1, 2 or 3. It can fall in 4 ways too. The coordinate $y$ can stay in 6 ways,
# rise in 3 ways and fall in 3 ways.
#
# We multiply the numbers of options, subtract the picks in which nothing moves, and divide by 2.

# %%
x_options = 7 + 4 + 4
y_options = 6 + 3 + 3
(x_options * y_options - 7 * 6) // 2

# %% [markdown]
# To check this, we ask the game to list its lines, and we count them.

# %%
len(list(connect_four.lines()))

# %% [markdown]
# ## Tables for your own work
#
# This section is for readers who want to use these counts in a report or a program. The exercises
# do not depend on it, so you can skip to the summary.
#
# ### More tables
#
# We have already used `line_table`. The function `mnk_table` does the same for the m,n,k game. The
# 69 lines of Connect Four are in the row for $m = 6$ and the column for $n = 7$.

# %%
counting.mnk_table(m=range(3, 9), n=range(3, 9), k=4)

# %% [markdown]
# Two cells are on the same number of lines if turning or reflecting the board takes one to the
# other. For example, all the corners are alike. `cell_table` shows one cell of each kind. It takes
# the names of boards, such as `"4^3"`, or `"6,7,4"` for an m,n,k game.

# %%
counting.cell_table("3^3", "4^3")

# %% [markdown]
# It never lists all the cells, so it works on huge boards. We can use it to test our two patterns
# for the best cell in ten dimensions. First, here is an odd side.

# %%
max(counting.cell_table("9^10")["lines through"]), (3**10 - 1) // 2

# %% [markdown]
# And here is an even side.

# %%
max(counting.cell_table("10^10")["lines through"]), 2**10 - 1

# %% [markdown]
# Suppose that we can give every line a pair of its cells, with no cell in two pairs. Then O can
# avoid losing: whenever X takes one cell of a pair, O takes the other. This is called a
# **pairing**, and it needs at least two cells for each line.
#
# `pairing_table` shows which boards have that many. Its **threshold** is the shortest side that
# gives enough cells.

# %%
counting.pairing_table(n=range(3, 7), d=2)

# %% [markdown]
# `pairing_threshold(d)` gives the threshold for $d$ dimensions.

# %%
{d: counting.pairing_threshold(d) for d in range(2, 7)}

# %% [markdown]
# Each extra dimension needs a side that is about 3 cells longer. Having enough cells does not yet
# prove that a pairing exists. [Lesson 08](08_who_wins.ipynb) shows how to find one.
#
# ### Millions of lines at once
#
# To compute with the lines of a large board, use `line_array`. It returns an array from the NumPy
# library, with a row for each line. The array names each cell by its **index**, which counts the
# cells row by row from 0. Here are the indexes of the $3^2$ board.

# %%
square.draw(labels={cell: index for index, cell in enumerate(square.cells())}, axes=True)

# %% [markdown]
# So the top row of the board appears in the array as `[0, 1, 2]`.

# %%
square.line_array()

# %% [markdown]
# The $4^9$ board has nearly five million lines. Below, `ravel` joins all the rows of its array into
# one, and `np.bincount` counts how often each index occurs. That is the number of lines through
# each cell, so the largest count should be $2^9 - 1$.

# %%
through = np.bincount(Game.cube(4, 9).line_array().ravel())
int(through.max()), 2**9 - 1

# %% [markdown]
# ### Saving a table
#
# `counting.format_table` turns any of these tables into text that you can paste into a report. The
# format `"tex"` is for LaTeX, and `"md"` is for Markdown.

# %%
table = counting.line_table(n=range(3, 7), d=range(2, 5))
print(counting.format_table(table, "tex"))

# %% [markdown]
# `counting.export` writes a table to a file. The end of the file's name, such as `.csv` or `.xlsx`,
# chooses the format. For example, `counting.export(table, "lines.csv")` makes a CSV file.
#
# The tables hold exact integers, but a spreadsheet keeps only 15 digits of a number. So in an xlsx
# file, `export` stores the longer counts as text. Here we save the count for $3^{100}$, and read
# the last row of the file back. The file, `line_counts.xlsx`, goes in the same folder as this
# notebook, and replaces any earlier file of that name. After you run the box, you can find it in
# the list of files on the left, or download it with the link that appears.

# %%
path = counting.export(counting.line_table(n=3, d=[2, 100]), "line_counts.xlsx")
print(pd.read_excel(path, dtype=str).iloc[-1].tolist())
download_link(path)

# %% [markdown]
# All 70 digits are there.
#
# You can also work in a terminal. The command `ndttt lines "4^3"` counts the lines of one board,
# and `ndttt table -o lines.xlsx` writes a table. [The analyst's guide](../docs/analysts.md) lists
# all the tables and formats.
#
# ## Summary
#
# - Along a line, each coordinate stays, rises or falls, and at least one coordinate moves.
# - The lines of each direction join two opposite facets: two vertices, two edges, two faces, and so
#   on.
# - The $n^d$ board has $\big((n+2)^d - n^d\big)/2$ lines. We checked this formula against brute
#   force on small boards.
# - More dimensions give more lines per cell, and a longer side gives fewer.
# - The best cell is on $(3^d - 1)/2$ lines if $n$ is odd, and on $2^d - 1$ lines if $n$ is even.
#
# ## Exercises
#
# Replace each `...` with your answer and run that box. Then run the box below it, which checks
# your answer.
#
# **1.** A line on the $4^4$ board starts with the cells `(0, 3, 2, 3)` and `(1, 2, 2, 3)`. What is
# its last cell? Give a tuple of four coordinates, such as `(1, 1, 0, 2)`.

# %%
last_cell = (3, 0, 2, 3)  # ANSWER

# %%
check_exercise("01/last_cell", last_cell)

# %% [markdown]
# **2.** What is the smallest $d$ for which the $3^d$ board has more than a million lines? Give a
# whole number.

# %%
least_d = 10  # ANSWER

# %%
check_exercise("01/least_d", least_d)

# %% [markdown] tags=["solution"]
# `closed_form(3, 9)` is 966,721, which is just under a million. `closed_form(3, 10)` is 4,853,288.

# %% [markdown]
# **3.** Write `mnk_lines(m, n, k)`, which returns the number of lines in the m,n,k game, as an
# integer. For example, `mnk_lines(6, 7, 4)` is 69. You can assume that $k$ is at least 2. Take care
# when a side of the board is shorter than $k$: for example, `mnk_lines(1, 5, 4)` is 2.


# %%
def mnk_lines(m, n, k):
    # BEGIN ANSWER
    options_for_x = n + 2 * max(n - k + 1, 0)
    options_for_y = m + 2 * max(m - k + 1, 0)
    return (options_for_x * options_for_y - m * n) // 2
    # END ANSWER


# %%
check_exercise("01/mnk_lines", mnk_lines)

# %% [markdown] tags=["solution"]
# On a side of length $s$, a coordinate can rise from $s - k + 1$ starting points, and it can fall
# from as many. If the side is too short, there are no starting points, so we use `max` to stop that
# number from being negative.

# %% [markdown]
# **4.** (Harder.) Write `lines_through(cell, n)`, which returns the number of lines through a cell
# of the $n^d$ board, as an integer. The number of dimensions is `len(cell)`. For example,
# `lines_through((0, 0), 3)` is 3, and `lines_through((1, 1, 2), 4)` is 7.
#
# Work from the cell's coordinates, without listing the lines of the board and without calling
# `line_count_through`. Start with an even $n$, and ask which of the cell's coordinates can move
# along the same line. Then think about what changes for a coordinate in the exact middle of an odd
# side.


# %%
def lines_through(cell, n):
    # BEGIN ANSWER
    distances = [min(value, n - 1 - value) for value in cell]
    total = 0
    for distance in set(distances):
        sharing = distances.count(distance)
        if 2 * distance == n - 1:  # the exact middle of an odd side
            total += (3**sharing - 1) // 2
        else:
            total += 2**sharing - 1
    return total
    # END ANSWER


# %%
check_exercise("01/lines_through", lines_through)

# %% [markdown] tags=["solution"]
# After $t$ steps along a line, a rising coordinate equals $t$ and a falling one equals $n - 1 - t$.
# Both values are the same distance from the nearer end of the side. So coordinates of a cell can
# move along the same line only if they are at the same distance from an end.
#
# Suppose that $a$ coordinates share a distance. Each of them can either move or stay, and at least
# one must move, which gives $2^a - 1$ choices. Each choice makes exactly one line, because the
# coordinates that are equal must move the same way, and the others must move the opposite way.
#
# The middle of an odd side is different, because there $t = n - 1 - t$. Each of the $a$ coordinates
# can stay, rise or fall, and at least one must move. That counts each line from both of its ends,
# so there are $(3^a - 1)/2$ lines.
#
# The total is largest when all $d$ coordinates share one distance, and when that is the middle if
# the side has one. This gives the two patterns that we saw in the heat maps.

# %% [markdown]
# Next: [02. The facet formula](02_facet_formula.ipynb).

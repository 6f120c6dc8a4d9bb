# %% [markdown]
# # 02. The facet formula, and how to catch a wrong table
#
# **The question.** Suppose that a formula gives the right count on every board that you try. How
# can you be sure about the boards that you did not try? And when somebody else publishes a formula
# or a table, how can you tell whether it is right?
#
# **Before you start:** read [lesson 01](01_winning_lines.ipynb). It helps if you have met binomial
# coefficients and proof by induction, but we will recall both.
#
# **Length:** about 70 minutes, and 25 more for the exercises.
#
# We will find a second formula for the number of lines, and prove that it is right on every board.
# Then we will check a published formula and a published table, and find mistakes in both.
#
# Run each box of code with **Shift+Enter** as you come to it. This first box loads the tools that
# the lesson uses.

# %%
from collections import Counter
from math import comb

import matplotlib.pyplot as plt
import pandas as pd
import sympy as sp

from ndttt import Game, counting, data_path
from ndttt.coursework import check_exercise, reveal
from ndttt.drawing import draw_cube, gallery, plot_style
from ndttt.widgets import Auditor

plot_style()

# %% [markdown]
# ## What we know from lesson 01
#
# The $n^d$ board has $d$ dimensions and a side of $n$ cells. We name a cell by its coordinates,
# each of which runs from $0$ to $n-1$. A **line** is $n$ cells in a row. Along a line, each
# coordinate either **stays** the same or **moves**, which means that it rises from $0$ to $n-1$ or
# falls from $n-1$ to $0$. At least one coordinate moves.
#
# Here is the $3^3$ board, with the cell `(x, y, z) = (2, 0, 0)` in yellow. The first picture shows
# its three flat **slices** side by side, and the second shows them in a stack.

# %%
cube = Game.cube(3, 3)
vertex = [(2, 0, 0)]
gallery([cube.draw(highlight=vertex, axes=True, size=36), draw_cube(cube.shape, highlight=vertex)])

# %% [markdown]
# In the stack, $x$ runs from left to right, $y$ from back to front, and $z$ from top to bottom.
#
# Lesson 01 counted the lines with a formula that we called the **closed form**:
#
# $$\frac{(n+2)^d - n^d}{2}$$
#
# ## Counting facets
#
# The yellow cell above is a corner, or **vertex**, of the cube. Here it is again, beside an edge
# and a face.

# %%
edge = [(x, 0, 0) for x in range(3)]
face = [(x, y, 0) for x in range(3) for y in range(3)]

gallery(
    [draw_cube(cube.shape, highlight=cells, size=200) for cells in [vertex, edge, face]],
    captions=["a vertex", "an edge", "a face"],
)

# %% [markdown]
# On this edge, $x$ can have any value, so we say that $x$ is **free**. The coordinates $y$ and $z$
# are **pinned**: each is fixed at one end of its range, which means at $0$ or at $n-1$. On the
# face, two coordinates are free and one is pinned. On the vertex, all three are pinned.
#
# We call all of these **facets**. In this course, a facet is a face of any dimension: a vertex, an
# edge, an ordinary face, and so on. This is not the usual sense of the word. In most geometry
# books, a facet of a cube with $d$ dimensions is only a face with $d - 1$ dimensions.
#
# An **$i$-facet** is a facet with $i$ free coordinates. So a vertex is a 0-facet, an edge is a
# 1-facet, and an ordinary face is a 2-facet.
#
# Let us count the edges of the cube. There are 3 ways to choose the free coordinate. Each of the
# other two coordinates can be pinned at either of 2 ends.

# %%
3 * 2 * 2

# %% [markdown]
# A cube does have 12 edges. We can count the $i$-facets in $d$ dimensions in the same way.
#
# 1. Choose which $i$ of the $d$ coordinates are free. The number of ways to do that is the
#    **binomial coefficient** $\binom{d}{i} = \frac{d!}{i!\,(d-i)!}$, or `comb(d, i)` in Python.
#    Here $d!$ is the **factorial** of $d$, which is $1 \times 2 \times \dots \times d$.
# 2. Choose an end for each of the other $d - i$ coordinates. There are $2^{d-i}$ ways to do that.
#
# So the number of $i$-facets is $2^{d-i} \binom{d}{i}$. Here it is for the ordinary cube.


# %%
def facet_count(d, i):
    return 2 ** (d - i) * comb(d, i)


facet_count(3, 0), facet_count(3, 1), facet_count(3, 2)

# %% [markdown]
# The cube has 8 vertices, 12 edges and 6 faces. (The package has this function too, as
# `counting.facet_count`.)
#
# **Predict:** How many vertices does a cube with four dimensions have? How many edges?

# %%
reveal(f"vertices: {facet_count(4, 0)}, edges: {facet_count(4, 1)}")

# %% [markdown] tags=["reveal"]
# For a vertex, all four coordinates are pinned, so there are $2^4 = 16$ vertices. For an edge, we
# choose one of the 4 coordinates to be free and pin the other three, so there are
# $4 \times 2^3 = 32$ edges.

# %% [markdown]
# ## The facet sum
#
# Every facet has an **opposite** facet. It has the same free coordinates, and each of its pinned
# coordinates is at the other end. The next function draws some lines, and colours their first and
# last cells yellow.


# %%
def draw_with_ends(lines):
    ends = [line[0] for line in lines] + [line[-1] for line in lines]
    return draw_cube(cube.shape, lines=lines, highlight=ends)


# %% [markdown]
# We use it to draw the lines that run from a vertex, an edge and a face to the opposite facet.

# %%
from_vertex = [[(2, 0, 0), (1, 1, 1), (0, 2, 2)]]
from_edge = [[(x, 0, 0), (x, 1, 1), (x, 2, 2)] for x in range(3)]
from_face = [[(x, y, 0), (x, y, 1), (x, y, 2)] for x in range(3) for y in range(3)]

gallery(
    [draw_with_ends(lines) for lines in [from_vertex, from_edge, from_face]],
    captions=["two vertices: 1 line", "two edges: 3 lines", "two faces: 9 lines"],
)

# %% [markdown]
# In each picture, the free coordinates stay, and the pinned coordinates move from one end to the
# other. We say that such a line **joins** the two facets. Every line joins exactly one pair of
# opposite facets, because the line itself tells us which coordinates stay and where the others
# start.
#
# One of these lines starts at each cell of the facet. An $i$-facet has $n^i$ cells, so $n^i$ lines
# join each pair of opposite $i$-facets.
#
# The $3^3$ board has 4 pairs of vertices, 6 pairs of edges and 3 pairs of faces. So we can count
# its lines like this, and compare the result with the package's count.

# %%
4 * 1 + 6 * 3 + 3 * 9, cube.line_count

# %% [markdown]
# On any board, the number of pairs is half the number of facets, which is $2^{d-i-1} \binom{d}{i}$.
# So the number of lines that join $i$-facets is
#
# $$t(d, i) = 2^{d-i-1} \binom{d}{i}\, n^i.$$
#
# At least one coordinate must move, so $i$ runs from $0$ to $d - 1$. Adding these **terms** gives
# our second formula for the number of lines, which we call the **facet sum**:
#
# $$F(d) = \sum_{i=0}^{d-1} t(d, i) = \sum_{i=0}^{d-1} 2^{d-i-1} \binom{d}{i}\, n^i.$$
#
# Both $t$ and $F$ also depend on $n$. We leave $n$ out of their names to keep the formulas short.
#
# `counting.facet_table` shows the terms and their total. For example, its column "1-facets" is the
# number of lines that join edges.

# %%
counting.facet_table(n=4, d=[2, 3, 4])

# %% [markdown]
# We can test each term separately. A line joins $i$-facets when exactly $i$ of its coordinates
# stay, and a coordinate stays if it is the same in the first two cells of the line.


# %%
def count_staying(line):
    first, second = line[0], line[1]
    return len([axis for axis in range(len(first)) if first[axis] == second[axis]])


count_staying(from_edge[0])

# %% [markdown]
# One coordinate stays along that line, as we expect for a line that joins edges.
#
# Now we do this for every line of the $4^4$ board. A `Counter` is a dictionary that records how
# many times each value occurs in a list.

# %%
Counter([count_staying(line) for line in Game.cube(4, 4).lines()])

# %% [markdown]
# For example, 256 lines have 3 coordinates that stay. All four counts match the last row of the
# table.
#
# ### Which term is the largest?
#
# On the $3^3$ board, the last term is the largest: 27 of the 49 lines join faces. The next function
# plots each term's share of the lines, for any board. You do not need to follow the plotting
# commands.


# %%
def plot_shares(n, d):
    terms = counting.facet_table(n, d).iloc[0].tolist()[:-1]  # leave out the total
    figure, axes = plt.subplots()
    axes.bar(range(d), [100 * term / sum(terms) for term in terms])
    axes.set(xlabel="dimension i of the facets that are joined", ylabel="share of the lines (%)")
    axes.set_title(f"On the {n}^{d} board, the largest term has i = {terms.index(max(terms))}")
    return figure


# %% [markdown]
# **Predict:** On the $3^{30}$ board, $i$ runs from 0 to 29. Which $i$ gives the most lines? Is it
# 29, or 15, or something else?

# %%
reveal(plot_shares(3, 30))

# %% [markdown] tags=["reveal"]
# It is 18. Each coordinate has five options: it can stay at one of three values, or rise, or fall.
# So along a typical line, about $3/5$ of the 30 coordinates stay. On any board, the largest term
# has $i$ close to $d\,n/(n+2)$.

# %% [markdown]
# ## A proof for every board
#
# We have two formulas, the facet sum and the closed form. The package has a function for each, so
# we can look for a board on which they differ.

# %%
boards = [(n, d) for n in range(2, 42) for d in range(1, 26)]
differing = [(n, d) for n, d in boards if counting.facet_sum(n, d) != counting.closed_form(n, d)]
len(boards), differing

# %% [markdown]
# They agree on all 1,000 boards. That is good evidence, but there are infinitely many boards that
# we have not tried. We gave a counting argument for each formula, but an argument can hide a
# mistake. So we will prove both formulas in another way, in which a computer can check most steps.
#
# The method is **induction** on $d$. We show that a formula is right when $d = 1$. Then we show
# that if it is right for some $d$, it is also right for $d + 1$. It follows that the formula is
# right for $d = 2$, and so for $d = 3$, and so on for every $d$.
#
# ### Step 1: what happens when we add a dimension
#
# We get the $3^3$ board by stacking three copies of the $3^2$ board. The lines of the stack are of
# three kinds, depending on what the new coordinate $z$ and the old coordinates do.
#
# In the first kind, $z$ stays. The line is one of the lines of the flat board, placed in one of the
# slices. Here is one diagonal, placed in each of the 3 slices.

# %%
in_slices = [[(0, 2, z), (1, 1, z), (2, 0, z)] for z in range(3)]
draw_cube(cube.shape, lines=in_slices, size=200)

# %% [markdown]
# In the second kind, $z$ moves, and so does at least one old coordinate. Seen from above, the line
# is again a line of the flat board. As we walk along that line, $z$ can rise or fall, so each line
# of the flat board gives 2 lines of this kind.

# %%
z_rises = [(0, 2, 0), (1, 1, 1), (2, 0, 2)]
z_falls = [(0, 2, 2), (1, 1, 1), (2, 0, 0)]
draw_cube(cube.shape, lines=[z_rises, z_falls], size=200)

# %% [markdown]
# In the third kind, $z$ moves and all the old coordinates stay. The line is vertical, and there is
# one such line for each cell of the flat board.

# %%
vertical = [(2, 2, 0), (2, 2, 1), (2, 2, 2)]
draw_cube(cube.shape, lines=[vertical], size=200)

# %% [markdown]
# The flat board has 8 lines and 9 cells. Adding up the three kinds should give the 49 lines of the
# $3^3$ board.

# %%
3 * 8 + 2 * 8 + 9

# %% [markdown]
# The same reasoning works on any board. Write $L(d)$ for the true number of lines of the $n^d$
# board. When we add a dimension, we get $n\,L(d)$ lines of the first kind, $2\,L(d)$ of the second
# kind, and $n^d$ of the third. Also, a board with one dimension is a single line. So
#
# $$L(1) = 1, \qquad L(d+1) = (n+2)\,L(d) + n^d.$$
#
# A rule like this, which gives each value from the one before it, is called a **recurrence**.
#
# If a formula equals 1 at $d = 1$ and obeys the same recurrence, then by induction it equals $L(d)$
# for every $d$. So that is what we have to show for each of our two formulas.
#
# Our program cannot check Step 1, which comes from the pictures and the definition of a line. Steps
# 2 and 3 are algebra, which it can check.
#
# ### Step 2: the closed form obeys the recurrence
#
# **SymPy** is a Python library that does algebra. It works with **symbols**, which are letters that
# have no particular value. We make three symbols that stand for any positive integers, and write
# the closed form with them.

# %%
n, d, i = sp.symbols("n d i", integer=True, positive=True)
closed = ((n + 2) ** d - n**d) / 2
closed

# %% [markdown]
# The result is a formula, not a number. Its method `subs` substitutes something for a symbol. We
# put 1 in place of $d$, to check the start of the induction.

# %%
closed.subs(d, 1)

# %% [markdown]
# That is 1, as it should be. Next we write down the two sides of the recurrence. For the left side,
# we put $d + 1$ in place of $d$. `sp.Eq` shows the two sides as an equation.

# %%
left = closed.subs(d, d + 1)
right = (n + 2) * closed + n**d
sp.Eq(left, right)

# %% [markdown]
# To check the equation, we subtract one side from the other, and ask SymPy to multiply out the
# brackets.

# %%
sp.expand(left - right)

# %% [markdown]
# The difference is 0. Because $n$ and $d$ are symbols, this one calculation covers every board. The
# closed form is proved.
#
# ### Step 3: each term of the facet sum
#
# The facet sum is harder. It has $d$ terms, so we cannot write it out while $d$ is a symbol.
# Instead, we look for a rule that gives each term from the terms for one dimension fewer.
#
# Here are the terms for $n = 3$. Ignore the last column, which is the total. The zeros only fill
# the gaps, because the row for $d$ has just $d$ terms.

# %%
counting.facet_table(n=3, d=range(1, 6))

# %% [markdown]
# Look at the 48 in the row for $d = 4$. The number above it is 18, and the number to the left of
# that is 4. Then look at the 120, which has 48 above it and 8 to the left of that.
#
# **Predict:** What rule makes 48 from 18 and 4, and also makes 120 from 48 and 8? It has the form
# "something times the first, plus something times the second".

# %% [markdown] tags=["reveal"]
# Take 2 times the number above, plus 3 times the number above and to the left:
# $48 = 2 \times 18 + 3 \times 4$, and $120 = 2 \times 48 + 3 \times 8$. The 3 is the side, $n$.
#
# The reason is that the new coordinate either moves, in one of 2 ways, or stays, in one of $n$
# ways. If it stays, the line has one more staying coordinate, so it is counted one column further
# to the right.

# %% [markdown]
# To check a rule of this kind for every board, we need the term $t(d, i)$ as a SymPy formula.
# `sp.binomial` is like `comb`, but it also accepts symbols.


# %%
def t(d, i):
    return 2 ** (d - i - 1) * sp.binomial(d, i) * n**i


t(d, i)

# %% [markdown]
# Now take any term $t(d+1, i)$ that is neither the first nor the last of its row, so that
# $0 < i < d$. The term above it is $t(d, i)$. We divide one by the other, and `sp.combsimp`
# simplifies the result by cancelling factorials.

# %%
above = sp.combsimp(t(d, i) / t(d + 1, i))
above

# %% [markdown]
# We do the same for the term above and to the left, which is $t(d, i-1)$.

# %%
above_left = sp.combsimp(t(d, i - 1) / t(d + 1, i))
above_left

# %% [markdown]
# The binomial coefficients have gone, and two simple fractions are left. We multiply the first by 2
# and the second by $n$, and add them.

# %%
sp.simplify(2 * above + n * above_left)

# %% [markdown]
# The result is 1, whatever $n$, $d$ and $i$ are. Multiplying both sides by $t(d+1, i)$ gives the
# rule:
#
# $$t(d+1,\, i) = 2\,t(d,\, i) + n\,t(d,\, i-1) \qquad \text{for } 0 < i < d.$$
#
# We must be careful here. SymPy cancels without asking whether it divides by 0. For example, it
# turns $(n - 10)/(n - 10)$ into 1, although that fraction has no value when $n = 10$. Our steps are
# safe, because $0 < i < d$ and $n \ge 2$. So every factorial is of a number that is 0 or more, and
# the term $t(d+1, i)$, by which we divided, is positive.
#
# The first term of a row has no term above and to the left, so it needs its own rule. It is
# $t(d+1, 0) = 2\,t(d, 0)$. As before, we check that the difference of the two sides is 0.

# %%
sp.simplify(t(d + 1, 0) - 2 * t(d, 0))

# %% [markdown]
# The last term of a row has no term above it. Its rule is $t(d+1, d) = n\,t(d, d-1) + n^d$, where
# the $n^d$ counts the new vertical lines.

# %%
sp.simplify(t(d + 1, d) - (n * t(d, d - 1) + n**d))

# %% [markdown]
# Finally, the induction needs its start. When $d = 1$ the sum has only one term, which must be 1.

# %%
t(1, 0)

# %% [markdown]
# ### Step 4: add the terms
#
# We have a rule for every term of $F(d+1)$. For example, these are the rules for the three terms of
# $F(3)$:
#
# $$\begin{aligned}
# t(3, 0) &= 2\,t(2, 0) \\
# t(3, 1) &= 2\,t(2, 1) + n\,t(2, 0) \\
# t(3, 2) &= n\,t(2, 1) + n^2
# \end{aligned}$$
#
# Add the three equations. The left sides add up to $F(3)$. On the right, each term of $F(2)$
# appears twice: once multiplied by 2, and once multiplied by $n$. There is also $n^2$. So
# $F(3) = (n+2)\,F(2) + n^2$.
#
# The same thing happens for every $d$:
#
# $$F(d+1) = (n+2)\,F(d) + n^d.$$
#
# This is the recurrence from Step 1. So the facet sum, the closed form and the true number of lines
# are equal for every $n \ge 2$ and $d \ge 1$, and the proof is complete.
#
# The package can repeat the algebra of Steps 2 and 3 in one call. It first shows that nothing is
# ever divided by 0. The result counts as `True` only if every step holds, so a program can test it.

# %%
proof = counting.verify_facet_formula()
bool(proof)

# %% [markdown]
# Here are its steps. Under each claim are the two sides that were compared.

# %%
proof.steps

# %% [markdown]
# ## Checking a formula
#
# To **audit** a formula or a table is to check it against the true counts. `audit_formula` takes a
# formula as text. It tries the formula on some boards, and it also attempts the proof above.
#
# In the text, `^` is a power, `!` is a factorial, and `C(d, i)` is a binomial coefficient. Things
# that are written side by side are multiplied. In `sum(..., i = 0..d-1)`, the last part says that
# $i$ runs from 0 to $d - 1$. Here is the facet sum.

# %%
counting.audit_formula("sum(2^(d-i-1) C(d, i) n^i, i = 0..d-1)")

# %% [markdown]
# The audit proves it. We should also see what the audit does with a formula that is wrong.
#
# A published answer to a programming contest called "The Tic-tac-toe Games" derives the facet sum
# correctly. Then it writes the binomial coefficient with factorials, and prints this:
#
# $$\sum_{i=0}^{d-1} \frac{2^{d-i-1}\, n^i\, d!}{i!\,(n-i)!}$$
#
# **Predict:** One letter in this formula is wrong. Which one? On which boards will the mistake make
# no difference?

# %%
reveal(counting.audit_formula("sum(2^(d-i-1) n^i d! / (i! (n-i)!), i = 0..d-1)"))

# %% [markdown] tags=["reveal"]
# The formula has $(n-i)!$ where it should have $(d-i)!$. In the audit's table, each wrong value is
# crossed out, and the true count is under it. Some values are fractions. Others are undefined,
# because they need the factorial of a negative number.
#
# The mistake makes no difference when $n = d$. A reader who tried only $3^3$ and $4^4$ would have
# believed the formula.

# %% [markdown]
# A board on which a formula is wrong is called a **counterexample**. One counterexample is enough
# to show that a formula is false. Examples on which it is right are not enough to prove it.
#
# ## Checking a table
#
# The same contest answer has a table of line counts, with a row for each $d$ and a column for each
# $n$. Its numbers come with this course. `data_path` finds their file, and pandas reads it.

# %%
published = pd.read_csv(data_path("published_table.csv"), index_col=0)
published

# %% [markdown]
# The columns for $n = 0$ and $n = 1$ are not boards that we can play on. The audit compares them
# with the values of the closed form. In an audit's report, a "cell" is one number of the table.
#
# **Predict:** Look up two boards that you know: $3^2$ has 8 lines, and $4^3$ has 76. How many of
# the 90 numbers in the table do you expect to be right?

# %%
reveal(counting.audit(published))

# %% [markdown] tags=["reveal"]
# None of them is right. But the numbers are not random. For example, 520 is the true count for
# $4^4$, and the table has it in the column for $n = 4$ and the row for $d = 3$.

# %% [markdown]
# Mistakes in a table often have one simple cause. The labels may be shifted, or the rows and
# columns may be swapped, or every line may have been counted from both ends. The audit tries each
# of these causes. If one of them explains most of the wrong numbers, the audit reports it as its
# **diagnosis**.

# %%
report = counting.audit(published)
print(report.diagnosis)

# %% [markdown]
# So the row that is labelled $d$ holds the counts for $d + 1$ dimensions. `after_diagnosis` checks
# the table again, reading each row in that way.

# %%
report.after_diagnosis()

# %% [markdown]
# Read like this, 63 numbers are right. The other 27 are in three rows, and the wrong numbers in a
# row are all wrong by the same amount. `row_offsets` gives that amount for each of the three rows.

# %%
report.diagnosis.row_offsets

# %% [markdown]
# In the rows labelled 2, 4 and 8, the wrong numbers are too low by 2, 4 and 7. The audit can
# describe this pattern, but it cannot say what caused it, and we do not know either.
#
# An audit should not invent a diagnosis when there is no pattern. To test that, we give it a table
# of true counts that we have put in the wrong places. A table can be given as text.

# %%
counting.audit("""
      n=3   n=4   n=5
d=2   520    49   272
d=3    12   888     8
d=4    76   109    10
""")

# %% [markdown]
# The audit marks the wrong numbers and gives no diagnosis, which is the right response.
#
# ## Checking your own tables
#
# You can give `audit` a pandas table, the path of a file, or text that you have pasted.
#
# Real tables are often untidy. The next one has a title, semicolons between its columns, and dots
# between the thousands. A spreadsheet has also rounded its last count to `1,49E+17`, which means
# $1.49 \times 10^{17}$.

# %%
counting.audit("""
Winning lines, from my spreadsheet

Lines;N;D
76;4;3
12.496;6;5
3.951.442;8;7
1,49E+17;3;25
""")

# %% [markdown]
# The audit finds that the count for $8^7$ is wrong: its last two digits are swapped. It reports the
# rounded count as neither right nor wrong, because its last digits are missing.
#
# The form below runs the same audit as you type. You can paste a table into it, upload a file (such
# as CSV, xlsx, Markdown or LaTeX), or type a formula on one line. It starts with a table in which
# every line was counted twice.

# %%
Auditor("""
       n=3   n=4   n=5
d=2     16    20    24
d=3     98   152   218
""")

# %% [markdown]
# In a terminal, the command `ndttt audit FILE` checks the table in a file.
#
# ## Summary
#
# - A cube with $d$ dimensions has $2^{d-i}\binom{d}{i}$ facets of dimension $i$, and $n^i$ lines
#   join each opposite pair. Adding up these lines gives the facet sum.
# - The true count obeys the recurrence $L(d+1) = (n+2)\,L(d) + n^d$, with $L(1) = 1$. The facet sum
#   and the closed form obey it too, which proves that both are right on every board.
# - One counterexample shows that a formula is false. When you test a formula, include boards on
#   which $n$ and $d$ are different.
# - A wrong table may have a simple cause, which you can find by comparing all of its numbers with
#   the true counts.
#
# ## Exercises
#
# Replace each `...` with your answer and run that box. Then run the box below it, which checks
# your answer.
#
# **1.** Write `facet_terms(n, d)`, which returns the terms of the facet sum as a list of integers,
# in order from $i = 0$ to $i = d - 1$. For example, `facet_terms(3, 3)` is `[4, 18, 27]`. The terms
# must be exact even on very large boards.


# %%
def facet_terms(n, d):
    # BEGIN ANSWER
    return [facet_count(d, i) // 2 * n**i for i in range(d)]
    # END ANSWER


# %%
check_exercise("02/facet_terms", facet_terms)

# %% [markdown]
# **2.** A friend counts the $d\,n^{d-1}$ lines on which only one coordinate moves, and the
# $2^{d-1}$ lines that join vertices. Your friend says that the total number of lines is
# $d\,n^{d-1} + 2^{d-1}$.
#
# Among the boards with $n \ge 2$ and $d \ge 2$, find the counterexample that has the fewest cells.
# Give it as a tuple `(n, d)`. For example, you would write the $5^4$ board as `(5, 4)`.

# %%
counterexample = (2, 3)  # ANSWER

# %%
check_exercise("02/counterexample", counterexample)

# %% [markdown] tags=["solution"]
# Your friend has counted only the terms for $i = d - 1$ and $i = 0$. When $d = 2$ there are no
# other terms, so the formula is right on every flat board. When $d = 3$, it leaves out the lines
# that join edges. The smallest such board is $2^3$, which has 28 lines. The formula gives 16.

# %% [markdown]
# **3.** The facet sum groups the lines by $i$, the number of coordinates that stay. Write a sum
# that groups them by $j$, the number of coordinates that *move*. Its term for $j$ must be the
# number of lines on which exactly $j$ coordinates move, and $j$ must run from 1 to $d$.
#
# Give the sum as text, in the notation of `audit_formula`. For example,
# `"sum(C(d, j) n^j, j = 1..d)"` has the right form but the wrong terms.

# %%
by_moving = "sum(2^(j-1) C(d, j) n^(d-j), j = 1..d)"  # ANSWER

# %%
check_exercise("02/by_moving", by_moving)

# %% [markdown] tags=["solution"]
# There are $\binom{d}{j}$ ways to choose the coordinates that move. Each of them rises or falls,
# which gives $2^j$ choices, and we divide by 2 because each line is counted from both ends. Each of
# the other $d - j$ coordinates stays at one of $n$ values.

# %% [markdown]
# **4.** Two mistakes were made in this table of line counts, and each affects every number in it.
#
# | | $n = 3$ | $n = 4$ | $n = 5$ |
# |---|--:|--:|--:|
# | $d = 2$ | 24 | 28 | 32 |
# | $d = 3$ | 218 | 296 | 386 |
# | $d = 4$ | 1776 | 2800 | 4160 |
#
# Compare it with the true counts, and work out what the mistakes are. Which board was really
# counted to get the 2800? Give it as a tuple `(n, d)`.

# %%
real_board = (6, 4)  # ANSWER

# %%
check_exercise("02/real_board", real_board)

# %% [markdown] tags=["solution"]
# Every line was counted from both ends, so each number is twice a true count. Also, the column that
# is labelled $n$ holds the counts for side $n + 2$. The $6^4$ board has 1400 lines, and
# $2 \times 1400 = 2800$.

# %% [markdown]
# Next: [03. Minimax](03_minimax.ipynb).

# %% [markdown]
# # 02. The facet formula, and how to catch a wrong table
#
# **The question.** A formula matches every board that you try. How can you be sure of the boards
# that you did not try? And when somebody prints a table or a formula, how do you tell if it is
# right?
#
# **Before you start:** [lesson 01](01_winning_lines.ipynb), binomial coefficients, and proof by
# induction. **Length:** about 50 minutes.
#
# We derive a second formula for the lines of $n^d$, and have SymPy check a proof for every $n$ and
# $d$ at once. Then we turn the same tools on a published formula and table, which are both wrong.

# %%
from collections import Counter
from itertools import product
from math import comb

import matplotlib.pyplot as plt
import pandas as pd
import sympy as sp
from IPython.display import Math

from ndttt import Game, counting, data_path
from ndttt.coursework import expect, expect_function, fingerprint
from ndttt.drawing import draw_cube, gallery, plot_style
from ndttt.widgets import Auditor

plot_style()

# %% [markdown]
# ## Counting facets
#
# An **$i$-facet** is a piece of a cube's surface with $i$ dimensions: a vertex for $i = 0$, an edge
# for $i = 1$, a face for $i = 2$, and so on. On it, $i$ coordinates are free. Each of the others is
# pinned to its lowest or its highest value.

# %%
cube = Game.cube(3, 3)
facets = {
    "a vertex\nx, y and z pinned": [(2, 0, 0)],
    "an edge\nx free": [(x, 0, 0) for x in range(3)],
    "a face\nx and y free": [(x, y, 0) for x in range(3) for y in range(3)],
}
pictures = [draw_cube(cube.shape, highlight=cells, size=200) for cells in facets.values()]
gallery(pictures, captions=[*facets])

# %% [markdown]
# To name an $i$-facet, choose which $i$ of the $d$ coordinates are free, then choose an end for
# each of the other $d - i$. So their number is
#
# $$N(i) = 2^{d-i} \binom{d}{i}.$$
#
# **Predict.** A square has 4 vertices and 4 edges, and a cube has 8 and 12. How many of each has a
# cube of four dimensions?

# %%
counts = {d: [counting.facet_count(d, i) if i < d else "" for i in range(5)] for d in range(1, 6)}
pd.DataFrame(counts).T.rename_axis(index="d", columns="i")

# %% [markdown]
# ## The facet sum
#
# Every line joins two opposite facets: the coordinates that stay are the facets' free ones, and the
# coordinates that move go from one pinned end to the other. An $i$-facet has $n^i$ cells, and just
# one line runs from each of them to the opposite facet.

# %%
pairs = {
    "vertices: 1 line": [[(t, t, t) for t in range(3)]],
    "edges: n lines": [[(x, t, t) for t in range(3)] for x in range(3)],
    "faces: n² lines": [[(x, y, t) for t in range(3)] for x in range(3) for y in range(3)],
}
ends = {name: [line[end] for line in lines for end in (0, -1)] for name, lines in pairs.items()}
pictures = [draw_cube(cube.shape, lines=pairs[name], highlight=ends[name]) for name in pairs]
gallery(pictures, captions=[*pairs], title="The lines between one pair of opposite facets")

# %% [markdown]
# There are $N(i)/2$ pairs, with $n^i$ lines each. That gives the **facet sum**:
#
# $$F(d) = \frac12 \sum_{i=0}^{d-1} N(i)\, n^i = \sum_{i=0}^{d-1} 2^{d-i-1} \binom{d}{i} n^i.$$
#
# `facet_table` gives the terms: its column "1-facets" counts the lines that join edges.

# %%
counting.facet_table(n=[3, 4], d=[2, 3, 4])

# %% [markdown]
# We can test each term, not just the total. List the lines of $4^4$, and count the coordinates that
# stay in each. The result should match the last row above.

# %%
lines = Game.cube(4, 4).lines()
staying = Counter(sum(a == b for a, b in zip(*line[:2], strict=True)) for line in lines)
dict(sorted(staying.items()))

# %% [markdown]
# **Predict.** On $3^3$ most lines join faces, the largest facets. On $3^{30}$, which $i$ gives the
# most lines: 29, 15, or something else?

# %%
axes = plt.subplots()[1]
for side, marker in [(2, "o"), (3, "s"), (8, "^")]:
    *terms, total = counting.facet_table(side, 30).iloc[0]
    label = f"n = {side}: peak at {terms.index(max(terms))}"
    axes.plot([100 * term / total for term in terms], marker=marker, label=label)
axes.set(xlabel="dimension i of the facets joined", ylabel="share of the lines (%)")
axes.set_title("In 30 dimensions, most lines have i near 30 n / (n + 2)")
axes.legend()
plt.show()
# %% [markdown]
# Of a coordinate's $n + 2$ choices, $n$ are ways to stay, so in a typical line that share of them
# do.
#
# ## A proof for every n and d
#
# The facet sum and lesson 01's closed form agree on every board that we try.

# %%
boards = list(product(range(2, 42), range(1, 26)))
len(boards), all(counting.facet_sum(*board) == counting.closed_form(*board) for board in boards)

# %% [markdown]
# A thousand boards are good evidence, but they leave infinitely many untried. For a proof we use
# induction on $d$, and leave $n$ and $d$ as symbols throughout.
#
# ### Step 1: what the true count must do
#
# Write $L(d)$ for the true number of lines of $n^d$. A board of one dimension is one line, so
# $L(1) = 1$. To add a dimension, stack $n$ copies of the board. A line of the stack is of one of
# three kinds.

# %%
old = [(0, 2), (1, 1), (2, 0)]  # one line of the flat board
kinds = {
    "an old line, in any slice\nn L(d)": [[(*cell, z) for cell in old] for z in range(3)],
    "an old line, climbing either way\n2 L(d)": [
        [(*cell, z) for z, cell in enumerate(cells)] for cells in (old, old[::-1])
    ],
    "a pillar on an old cell\nn^d": [[(2, 2, z) for z in range(3)]],
}
gallery([draw_cube(cube.shape, lines=lines) for lines in kinds.values()], captions=[*kinds])

# %% [markdown]
# So the count obeys a **recurrence**, a rule that gives each value from the one before:
#
# $$L(1) = 1, \qquad L(d+1) = (n+2)\,L(d) + n^d.$$
#
# Those two facts fix every value, so *any* formula that obeys both is right. SymPy cannot check
# this step. It comes from the picture above. All the rest is algebra, which SymPy can check.

# %%
3 * 8 + 2 * 8 + 3**2, cube.line_count

# %% [markdown]
# ### Step 2: the closed form obeys it
#
# To check an identity, take one side from the other and see whether SymPy reduces the result to 0.

# %%
n, d, i = sp.symbols("n d i", integer=True, positive=True)
closed = ((n + 2) ** d - n**d) / 2
closed.subs(d, 1) - 1, sp.expand(closed.subs(d, d + 1) - ((n + 2) * closed + n**d))

# %% [markdown]
# ### Step 3: the facet sum, term by term
#
# The facet sum has $d$ terms, so with $d$ a symbol it cannot be written out. We reason about one
# term, $t(d, i)$, instead.


# %%
def t(d, i):
    return 2 ** (d - i - 1) * sp.binomial(d, i) * n**i


t(d, i)

# %% [markdown]
# **Predict.** Here are the terms for $n = 3$. As in Pascal's triangle, each inner one comes from
# two in the row above it. How?

# %%
counting.facet_table(n=3, d=range(1, 6)).droplevel("n")

# %% [markdown]
# It is twice the one above, plus $n$ times the one above and to the left. For example,
# $48 = 2 \times 18 + 3 \times 4$. In general we claim that
#
# $$t(d+1,\, i) = 2\,t(d,\, i) + n\,t(d,\, i-1) \qquad \text{for } 0 < i < d.$$
#
# Divide by the left side, which is not zero, and the binomials cancel. These are the shares of the
# two terms on the right.

# %%
shares = [sp.combsimp(term / t(d + 1, i)) for term in (2 * t(d, i), n * t(d, i - 1))]
Math(f"{sp.latex(shares[0])} + {sp.latex(shares[1])} = {sp.latex(sp.simplify(sum(shares)))}")

# %% [markdown]
# They add up to 1, whatever $n$, $d$ and $i$ are. The first and last terms of a row have only one
# neighbour above, so they need identities of their own, and the induction needs its start.

# %%
identities = {
    "F(1) = 1": t(1, 0) - 1,
    "t(d+1, 0) = 2 t(d, 0)": t(d + 1, 0) - 2 * t(d, 0),
    "t(d+1, d) = n t(d, d-1) + n^d": t(d + 1, d) - n * t(d, d - 1) - n**d,
}
{claim: sp.simplify(gap) for claim, gap in identities.items()}

# %% [markdown]
# ### Step 4: add them up
#
# Add the identities for $i = 0, 1, \ldots, d$. The left sides make $F(d+1)$. On the right, every
# term of $F(d)$ appears once times 2 and once times $n$, and $n^d$ is left over:
#
# $$F(d+1) = (n+2)\,F(d) + n^d.$$
#
# That is the recurrence. So the facet sum, the closed form and the true count are equal for every
# $n \ge 2$ and $d \ge 1$. ∎
#
# `verify_facet_formula` has SymPy check all of these identities again, in one call. Its result is
# true only if every one of them holds.

# %%
proof = counting.verify_facet_formula()
bool(proof)

# %% [markdown]
# Here are its steps. Under each claim are the two sides that SymPy compared.

# %%
proof.steps

# %% [markdown]
# To check a formula of your own, give it to `audit_formula` as text. It tries the formula on some
# boards, and then goes through the same steps.

# %%
counting.audit_formula("sum(2^(d-i-1) n^i d! / (i! (d-i)!), i = 0..d-1)")

# %% [markdown]
# ## A published formula
#
# A checker that approves everything is worthless, so give it something false. An answer to the
# programming contest "The Tic-tac-toe Games" derives the facet sum correctly, and then prints it as
#
# $$\sum_{i=0}^{d-1} \frac{2^{d-i-1}\, n^i\, d!}{i!\,(n-i)!}.$$
#
# **Predict.** One letter is wrong. Which? And on which boards will the slip make no difference?

# %%
counting.audit_formula("sum(2^(d-i-1) n^i d! / (i! (n-i)!), i = 0..d-1)")

# %% [markdown]
# It has $(n-i)!$ for $(d-i)!$. Each struck-out value has the truth under it. The formula gives
# fractions, and asks for the factorial of a negative number. Yet it is right whenever $n = d$, so a
# reader who tried only $3^3$ and $4^4$ would have been satisfied. One **counterexample** refutes a
# formula; no number of examples proves one.
#
# ## A published table
#
# The same answer has a table of line counts. Its figures are in the course's data.

# %%
published = pd.read_csv(data_path("published_table.csv"), index_col=0)
published

# %% [markdown]
# **Predict.** Look up the boards that you know, $3^2$ and $4^3$. How many of these 90 cells do you
# expect to be right?
#
# `audit` takes a DataFrame, a file's path or pasted text.

# %%
report = counting.audit(published)
report

# %% [markdown]
# None is right. Yet the numbers are not nonsense: 520 is the count for $4^4$, and it stands in the
# row labelled 3. The audit tries the usual slips (a shifted label, swapped axes, every line counted
# from both ends) and reports one only if it explains most of the wrong cells. That is its
# **diagnosis**. Here is what remains if row $d$ is read as $d + 1$.

# %%
report.after_diagnosis()

# %% [markdown]
# The cells that are still wrong fall in three rows, and in each row they are all out by one amount.

# %%
report.diagnosis.row_offsets

# %% [markdown]
# The audit can say *how* they are wrong, but not *why*, and we do not know why. An honest tool must
# also be able to say "no idea". Shuffle the cells of a true table, and there is no slip to find.

# %%
shuffled = counting.line_table(n=range(3, 7), d=range(2, 5))
shuffled[:] = shuffled.stack().sample(frac=1, random_state=1).to_numpy().reshape(shuffled.shape)
counting.audit(shuffled)

# %% [markdown]
# ## Your own tables
#
# Real tables come with titles, separators and gaps, and a spreadsheet may have rounded the large
# counts. A rounded cell is reported as neither right nor wrong.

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
# Paste a table into this box, upload a file (CSV, xlsx, Markdown, LaTeX, ...), or type a formula on
# one line. In a terminal, the same check is `ndttt audit FILE`.

# %%
Auditor("""
       n=3   n=4   n=5
d=2     16    20    24
d=3     98   152   218
""")

# %% [markdown]
# ## Summary
#
# - There are $2^{d-i}\binom{d}{i}$ facets of dimension $i$, and $n^i$ lines join each opposite
# pair.
# - The true count obeys $L(d+1) = (n+2)L(d) + n^d$. So do the facet sum and the closed form, which
#   proves both for every board.
# - One counterexample refutes a formula. Try boards with $n \ne d$.
# - A wrong table often has a simple cause, which shows when you compare *all* of its cells.
#
# ## Exercises
#
# **1.** Write the facet sum in Python. Use `comb`, and keep to whole numbers.


# %%
def facet_sum(n, d):
    # BEGIN ANSWER
    return sum(2 ** (d - i - 1) * comb(d, i) * n**i for i in range(d))
    # END ANSWER


# %%
cases = [(3, 2), (4, 3), (3, 5), (3, 25), (10, 100)]
expect_function(facet_sum, counting.closed_form, cases, hint="Is there a / in your code?")

# %% [markdown]
# **2.** A friend counts $d\,n^{d-1}$ lines parallel to the axes and $2^{d-1}$ long diagonals. That
# is right on every flat board. Give a board `(n, d)` on which it is wrong. Which lines are missing?

# %%
counterexample = (3, 3)  # ANSWER


# %%
def refutes(board):
    n, d = board
    return d * n ** (d - 1) + 2 ** (d - 1) != Game.cube(n, d).line_count


expect(counterexample, refutes, hint="Which terms of the facet sum has your friend counted?")

# %% [markdown] tags=["solution"]
# The friend has only the terms $i = d-1$ and $i = 0$. On $3^3$ that leaves out the 18 lines that
# join edges.

# %% [markdown]
# **3.** Rewrite the facet sum so that it runs over $j$, the number of coordinates that *move*. Give
# it as text, like `"sum(..., j = 1..d)"`, with `C(d, j)` for the binomial. The check is a proof.

# %%
by_moving = "sum(2^(j-1) C(d, j) n^(d-j), j = 1..d)"  # ANSWER

# %%
expect(
    by_moving,
    lambda text: "j" in text and counting.audit_formula(text).proved,
    hint="Put i = d - j. counting.audit_formula(by_moving) shows where yours fails.",
)

# %% [markdown]
# **4.** This table was made with two slips. By eye first, then with `audit`: which board, `(n, d)`,
# does the cell labelled $n = 3$, $d = 2$ really count?
#
# From here on, some checks use `fingerprint`, which scrambles an answer into a short code. That
# lets a check recognise the right answer without showing it to you.

# %%
mystery = """
d\\n    3     4     5
2      20    24    28
3     152   218   296
4    1040  1776  2800
"""
real_board = (4, 2)  # ANSWER

# %%
hint = "Every count in it is even."
expect(real_board, lambda board: fingerprint(board) == "1d38c535", hint=hint)

# %% [markdown] tags=["solution"]
# Every line is counted from both ends, and each column belongs to the next side up.

# %% [markdown]
# Next: [03. Minimax](03_minimax.ipynb).

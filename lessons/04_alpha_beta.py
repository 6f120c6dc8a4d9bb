# %% [markdown]
# # 04. Alpha-beta
#
# **The question.** Minimax visits 549,946 nodes to solve 3×3. How many of them matter?
#
# **Before you start:** minimax ([lesson 03](03_minimax.ipynb)). **Length:** about 60 minutes.
#
# Choose **Run ▸ Run All Cells** first, so that the pictures with buttons come alive.

# %%
from functools import cache
from math import inf
from statistics import mean

import matplotlib.pyplot as plt

from ndttt import Game, Position, TooLarge, alphabeta, minimax
from ndttt.coursework import check, expect, expect_function, fingerprint
from ndttt.drawing import gallery, plot_style
from ndttt.rules import canonical, symmetries, transform
from ndttt.search import Tree, draw_tree
from ndttt.widgets import Board, Stepper, show_source

plot_style()

# %% [markdown]
# ## A leaf that cannot matter
#
# **Predict:** what is the root worth? Now suppose that you may change the last leaf to any number
# you like. Can you change the root's value?

# %%
Tree([[3, 5], [2, 9]])

# %%
{leaf: minimax(Tree([[3, 5], [2, leaf]])).value for leaf in [-1000, 0, 9, 1000]}

# %% [markdown]
# You cannot. X is sure of 3 by going to B. At C, O has already found a 2, so C is worth *at most*
# 2, and X will not go there. One good reply is enough to refute a move; there is no need to find
# the best reply. Skipping the rest is called a **cut**, or **pruning**.

# %%
Tree([[3, 5], [2, 9]]).draw(search="alphabeta", title="C is never known exactly")

# %% [markdown]
# ## Two numbers
#
# To notice such chances, the search carries two numbers down the tree:
#
# - **α** (alpha): the most that X is already sure of, here or higher on this branch. It starts at
#   −∞, and rises.
# - **β** (beta): the least that O is already sure of. It starts at +∞, and falls.
#
# Only a value between them can change the result, so the pair is called the **window**. When
# **β ≤ α** the window has shut: one side has something at least as good elsewhere, and the node's
# other moves are cut. This is **alpha-beta**.
#
# **Predict** which leaves it will skip. Then step through, and watch α and β above each node.

# %%
Stepper("[[3, 12, 8], [2, 4, 6], [14, 5, 2]]")

# %% [markdown]
# Nothing was saved at D, as its refutation came last. Keep that in mind.
#
# A cut node returns a **bound**, such as ≤ 2, and not its value. Exactly what a call promises is
# worth learning, as most alpha-beta bugs forget it:
#
# | if the call returns a score that is | then the node's true value is |
# |---|---|
# | α or less | that score **or lower** |
# | strictly between α and β | **exactly** that score |
# | β or more | that score **or higher** |
#
# The root's window is (−∞, +∞), so its score is always exact: **alpha-beta gives the same value as
# minimax**.
#
# ## Cut or not?
#
# In a deeper tree, the reason for a cut may lie several plies above. Press **Next question**.

# %%
deep = Tree([[[[5, 7], [4, 9]], [[6, 8], [1, 3]]], [[[2, 8], [5, 6]], [[9, 7], [3, 4]]]])
Stepper(deep, quiz=True, code=False)

# %% [markdown]
# ## On a real board
#
# Here O is to move. Use **Next cut**, and say why each cut is safe before you read the reason. At
# the end, press **Minimax** to see what was saved.

# %%
Stepper("XOX/.O./.X.")

# %% [markdown]
# This is the code that you have been watching. It is minimax, with two lines that move α and β and
# a test that cuts. (We come to `depth` and `order` below.)

# %%
show_source(alphabeta)

# %% [markdown]
# ## Improvement 1: pruning
#
# **Predict:** on the empty board, does alpha-beta skip a half of the tree, nine tenths, or more? We
# will keep the score as we go.

# %%
empty = Position(Game.parse("3^2"))
nodes = {"minimax": minimax(empty).nodes, "+ pruning": alphabeta(empty).nodes}
nodes

# %% [markdown]
# Just 18,297 nodes are left, one in thirty. Here is that whole search. A finished subtree folds
# into a stack of cards, with its count of nodes. Try **Step over**, and drag the slider.

# %%
Stepper(empty)

# %% [markdown]
# ## Improvement 2: good moves first
#
# A cut comes as soon as a good enough move is found, so it pays to try the good moves first. We do
# not know which they are, but we can guess: a cell on more lines is likely to be better.

# %%
game = empty.game
lines_at = {cell: game.line_count_through(cell) for cell in game.cells()}
game.draw(heat=lines_at, title="Lines through each cell")


# %%
def most_lines_first(position):
    return sorted(position.legal_moves(), key=lines_at.get, reverse=True)


nodes["+ ordering"] = alphabeta(empty, order=most_lines_first).nodes
nodes

# %% [markdown]
# A bad guess costs time, but never changes the value. Try each **Order** in the stepper above.
#
# How much can order give? Take a tree with $b$ moves at each node and $d$ plies, so $b^d$ leaves.
# To prove that the root is worth *at least* $v$, we need one move at each of X's turns and every
# move at each of O's: $b^{\lfloor d/2 \rfloor}$ leaves. To prove *at most* $v$ it is the other way
# round: $b^{\lceil d/2 \rceil}$. The two proofs share one leaf, so no search can look at fewer than
#
# $$b^{\lceil d/2 \rceil} + b^{\lfloor d/2 \rfloor} - 1.$$
#
# Does alpha-beta get there, if an oracle hands it the best move first?


# %%
def best_first(node):
    sign = -1 if node.turn == "X" else 1
    return sorted(node.legal_moves(), key=lambda move: sign * alphabeta(node.play(move)).value)


def leaves_seen(tree, order=None):
    steps = []
    alphabeta(tree, order=order, watch=steps.append)
    return sum(step.kind == "leaf" for step in steps)


# %%
depths = range(1, 8)
forests = [
    [Tree.random(s, depth=d, branching=3, values=range(10**9)) for s in range(8)] for d in depths
]
best = [leaves_seen(forest[0], best_first) for forest in forests]
best, best == [3 ** ((d + 1) // 2) + 3 ** (d // 2) - 1 for d in depths]

# %%
plt.semilogy(depths, [3**d for d in depths], "s-", label="minimax")
plt.semilogy(
    depths, [mean(map(leaves_seen, f)) for f in forests], "^-", label="random order (mean of 8)"
)
plt.semilogy(depths, best, "o-", label="best move first")
plt.xlabel("plies, with 3 moves at each node")
plt.ylabel("leaves seen")
plt.title("With the best order, the same work looks about twice as deep")
plt.legend()
plt.show()
# %% [markdown]
# ## Improvement 3: remember positions
#
# The same position arises from the same moves in another order. That is a **transposition**.

# %%
routes = [Position(game, "0,0;1,1;2,0"), Position(game, "2,0;1,1;0,0")]
gallery(p.draw(labels={cell: i for i, cell in enumerate(p.moves, 1)}, size=44) for p in routes)

# %% [markdown]
# In lesson 03 we remembered each position's value in a table. Let us do the same here. First, one
# step of alpha-beta, which leaves the search of each child to the function `search`.


# %%
def expand(position, alpha, beta, search):
    if position.is_over:
        return position.utility
    scores = []
    for move in most_lines_first(position):
        scores.append(search(position.play(move), alpha, beta))
        if position.turn == "X":
            alpha = max(alpha, scores[-1])
        else:
            beta = min(beta, scores[-1])
        if beta <= alpha:
            break
    return max(scores) if position.turn == "X" else min(scores)


# %% [markdown]
# **Predict:** this is the obvious way to add a table. What is wrong with it?


# %%
def careless(root):
    table = {}

    def search(position, alpha, beta):
        if position not in table:
            table[position] = expand(position, alpha, beta, search)
        return table[position]

    return search(root, -inf, inf)


careless(empty)

# %% [markdown]
# It says that X wins! Yet it is right most of the time, which is how this bug survives. Try it on
# every position with up to three stones.

# %%
early = [empty]
for position in early:
    if len(position.moves) < 3:
        early += [child for move, child in position.successors() if child not in early]

truth = {p: alphabeta(p, order=most_lines_first).value for p in early}
wrong = [p for p in early if careless(p) != truth[p]]
gallery(
    wrong[:6],
    captions=[f"says {careless(p)}\ntruly {truth[p]}" for p in wrong[:6]],
    title=f"Wrong on {len(wrong)} of {len(early)} positions",
)

# %% [markdown]
# It stores a *bound* and later reads it as a *value*, under a window where the difference matters.
# To fix this, store a lower and an upper bound for each position. They are equal if the value is
# exact. An entry is used only if it is exact, or if it already falls outside the window.


# %%
def careful(root, key=lambda position: position):
    table, visited = {}, []

    def search(position, alpha, beta):
        visited.append(position)
        low, high = table.get(key(position), (-inf, inf))
        if low == high or low >= beta:
            return low
        if high <= alpha:
            return high
        score = expand(position, alpha, beta, search)
        table[key(position)] = (score if score > alpha else low, score if score < beta else high)
        return score

    return search(root, -inf, inf), len(visited)


# %%
nodes["+ transpositions"] = careful(empty)[1]
all(careful(p)[0] == truth[p] for p in early), nodes

# %% [markdown]
# (A node that the table answers still counts as visited.)
#
# ## Improvement 4: symmetry
#
# Turning the board, or flipping it over, does not change its value. These eight positions are one
# problem.

# %%
gallery(transform(Position.from_grid("XO./.../..."), s) for s in symmetries(game))

# %% [markdown]
# `canonical` picks the same one of the eight, whichever it is given. Use that as the table's key.

# %%
value, nodes["+ symmetry"] = careful(empty, key=canonical)
value, nodes

# %%
bars = plt.barh(list(nodes), list(nodes.values()), log=True)
plt.bar_label(bars, fmt="{:,.0f}", padding=4)
plt.gca().invert_yaxis()
plt.xlim(100, 3e6)
plt.xlabel("nodes visited from the empty board (log scale)")
plt.title(f"The same answer from {nodes['minimax'] / min(nodes.values()):,.0f} times fewer nodes")
plt.show()
# %% [markdown]
# ## When the tree is still too big
#
# Pruning slows the growth of the tree, and does not stop it. Take four in a row on a 5×5 board.

# %%
larger = Position(Game.parse("5,5,4"))
try:
    alphabeta(larger)
except TooLarge as refusal:
    print(refusal)

# %% [markdown]
# So stop early, at a **depth limit**, and guess. The guess is an **evaluation function**. Ours
# looks at the lines that only one side has stones on, and counts fuller lines for more. It stays
# between −1 and +1, so that no guess outweighs a real win.

# %%
lines_of = cache(lambda game: list(game.lines()))


def promise(position):
    stones, total = position.stones, 0
    for line in lines_of(position.game):
        marks = [stones[cell] for cell in line if cell in stones]
        if len(set(marks)) == 1:
            total += len(marks) ** 2 * (1 if marks[0] == "X" else -1)
    return total / (1 + abs(total))


# %%
Stepper(empty, depth=2, evaluate=promise, code=False)

# %% [markdown]
# Two plies are enough to choose the centre. But the result is now an **estimate**: the search is
# blind to whatever lies just past its limit, its **horizon**.
#
# **Predict:** O is to move below. How many plies must it look ahead to find a move that does not
# lose?

# %%
trap = Position.from_grid(".X./X.O/...")
trap.draw(numbers=True, title=trap.status)

# %%
choices = {depth: alphabeta(trap, depth=depth, evaluate=promise).move for depth in range(1, 6)}
fate = {0: "draws", 1: "loses"}
gallery(
    [trap.play(move).draw(last=move, size=36) for move in choices.values()],
    captions=[f"depth {d}\n{fate[alphabeta(trap.play(m)).value]}" for d, m in choices.items()],
)

# %% [markdown]
# At three plies the centre looks best. But X answers in cell 1, makes two threats at once, and wins
# on the fourth ply: just over the horizon. Can you lay such a trap for three plies on the larger
# board?


# %%
def three_plies(position):
    return alphabeta(position, depth=3, evaluate=promise).move


Board(larger, x="human", o=three_plies, controls="compact")

# %% [markdown]
# ## Find the bug
#
# As in lesson 03, boards are now strings, and `check` tries each function on every position. These
# helpers are right.

# %%
read = cache(Position.from_grid)


def successors(board):
    return [board[:i] + read(board).turn + board[i + 1 :] for i in range(9) if board[i] == "."]


# %% [markdown]
# ### Bug 1


# %%
def alphabeta_1(board, alpha, beta):
    if read(board).is_over:
        return read(board).utility
    scores = []
    for child in successors(board):
        scores.append(alphabeta_1(child, alpha, beta))
        if read(board).turn == "X":
            alpha = max(alpha, scores[-1])
        else:
            beta = min(beta, scores[-1])
        if beta <= alpha:
            continue
    return max(scores) if read(board).turn == "X" else min(scores)


# %% [markdown]
# **Predict:** from the root, every value that it gives is right. So what is there to complain of?

# %% tags=["faulty"]
check(alphabeta=alphabeta_1)

# %% [markdown]
# ### Bug 2
#
# This one chooses a move, with the help of an alpha-beta search that is right.


# %%
def best_move_2(board):
    x_to_move, alpha, beta = read(board).turn == "X", -inf, inf
    for move, child in read(board).successors():
        score = score_of(child, alpha, beta)
        if x_to_move and score >= alpha:
            alpha, choice = score, move
        if not x_to_move and score <= beta:
            beta, choice = score, move
    return game.number(choice)


@cache
def score_of(position, alpha, beta):
    return expand(position, alpha, beta, score_of)


# %% [markdown]
# **Predict:** when two moves get the same score, are they equally good?

# %% tags=["faulty"]
check(best_move=best_move_2)

# %% [markdown]
# Notice that `score_of` has a cache and is sound: the window is part of its key.
#
# ### Bug 3

# %%
known = {}


def alphabeta_3(board, alpha, beta):
    def search(child, alpha, beta):
        return alphabeta_3(child.to_grid().replace("/", ""), alpha, beta)

    if board not in known:
        known[board] = expand(read(board), alpha, beta, search)
    return known[board]


# %% [markdown]
# **Predict:** you have met this one. Will `check` know it too?

# %% tags=["faulty"]
check(alphabeta=alphabeta_3)

# %% [markdown]
# ## Summary
#
# - **α** and **β** are what X and O are already sure of. When β ≤ α, the remaining moves are
#   **cut**.
# - The root's value is exact. A score at or outside its window is only a **bound**: never store it,
#   or break a tie with it, as if it were a value.
# - **Order** decides how much is cut. At best, the search goes twice as deep for the same work.
# - A table of **transpositions** and **symmetry** save more, and change no answer.
# - A **depth limit** with an **evaluation function** plays any board, but gives estimates.
#
# ## Exercises
#
# **1. By hand.** Search this tree from left to right. Which leaves does alpha-beta never look at?
# Give their numbers as a list, from left to right.

# %%
puzzle = Tree([[[4, 6], [7, 9]], [[1, 2], [0, 8]], [[5, 11], [12, 3]]])
puzzle

# %%
skipped = [9, 0, 8, 3]  # ANSWER

# %%
hint = "Try Stepper(puzzle, quiz=True) in a new cell."
expect(skipped, lambda leaves: fingerprint(leaves) == "5822c136", hint=hint)

# %% tags=["solution"]
draw_tree(puzzle, search="alphabeta")

# %% [markdown]
# **2. The best order.** Arrange the numbers 1 to 9 in three lists of three, so that alpha-beta
# looks at only five leaves.

# %%
arranged = [[7, 8, 9], [4, 5, 6], [1, 2, 3]]  # ANSWER


# %%
def is_best(rows):
    numbers = sorted(leaf for row in rows for leaf in row)
    shaped = numbers == list(range(1, 10)) and [len(row) for row in rows] == [3, 3, 3]
    return shaped and leaves_seen(Tree(rows)) == 5


expect(arranged, is_best, hint="Put X's best move first, and each refutation first in its list.")

# %% [markdown]
# **3. Nothing beats a win.** No value is above +1 or below −1, yet the search starts with the
# window (−∞, +∞), and goes on looking after it has found a win. Write `nodes_from(position, alpha,
# beta)`, which counts the nodes that `expand` visits, the root included. Then compare the windows
# (−∞, +∞) and (−1, +1) on the empty board.


# %%
def nodes_from(position, alpha, beta):
    # BEGIN ANSWER
    visited = []

    def search(node, alpha, beta):
        visited.append(node)
        return expand(node, alpha, beta, search)

    search(position, alpha, beta)
    return len(visited)
    # END ANSWER


# %%
expect_function(
    nodes_from,
    lambda p, alpha, beta: alphabeta(p, order=most_lines_first).nodes,
    [(p, -inf, inf) for p in [trap, *routes, empty]],
    hint="Give expand a search that notes each node, and then calls expand.",
)

# %% tags=["solution"]
nodes_from(empty, -inf, inf), nodes_from(empty, -1, 1)

# %% [markdown]
# **Next:** write all of this yourself in the [homework](homework.ipynb), count the positions in
# [lesson 05](05_counting_positions.ipynb), or see a solver go much further in
# [lesson 08](08_who_wins.ipynb).

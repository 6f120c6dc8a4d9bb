# %% [markdown] slideshow={"slide_type": "slide"}
# # Lecture: minimax and alpha-beta
#
# How can a program choose a move when its opponent wants it to lose?

# %% [markdown] slideshow={"slide_type": "skip"}
# **This is a lecture of fifty minutes,** for a class that knows Python functions and recursion. It
# uses the same words, boards and code as lessons 03 and 04. To present it, save any changes that
# you have made, and run this command in a terminal, such as **File ▸ New ▸ Terminal**:
#
# ```sh
# ndttt lecture
# ```
#
# The slides open in your browser, and need no network. **Right**, **Space** or **Page Down** goes
# forward, and **Left** or **Page Up** goes back. Each slide shows its words first, and then its
# picture. **F** fills the screen, and **N** opens the notes in a second window. **Esc** leaves
# the slides for a list of them all, which you can print. In the notes, the answer to each question
# is in brackets.
#
# Some slides have a **stepper**, which replays a search one step at a time. **Down** takes a step,
# and **Up** takes one back. **C** goes to the next cut, or to the next question of a quiz. To
# answer a question, click a choice or type it: the number itself, or **Y** or **N**.
#
# | minutes | part |
# |---|---|
# | 0–5 | a game against the computer |
# | 5–22 | game trees and minimax |
# | 22–42 | alpha-beta |
# | 42–48 | the order of moves, and depth limits |
# | 48–50 | summary and homework |
#
# If time is short, leave out minutes 42–48. The homework does not depend on them.

# %% slideshow={"slide_type": "skip"}
from functools import cache
from math import inf

import matplotlib.pyplot as plt

import ndttt
from ndttt.coursework import (
    as_player,
    draw_boards,
    is_terminal,
    legal_moves,
    play,
    successors,
    turn,
    utility,
)
from ndttt.drawing import gallery, plot_style
from ndttt.search import Tree, draw_tree
from ndttt.widgets import Board, Stepper

plot_style()
plt.rcParams.update({"figure.figsize": (10, 4), "font.size": 17, "axes.titlesize": 18})
empty, corner, late = ".........", "X........", "XOXOO..X."


def minimax(board):
    if is_terminal(board):
        return utility(board)
    if turn(board) == "X":
        best = -inf
        for child in successors(board):
            value = minimax(child)
            best = max(best, value)
    else:
        best = inf
        for child in successors(board):
            value = minimax(child)
            best = min(best, value)
    return best


def best_move(board):
    choose = max if turn(board) == "X" else min
    return choose(legal_moves(board), key=lambda cell: minimax(play(board, cell)))


# %% slideshow={"slide_type": "fragment"}
draw_boards(
    ["XO.......", "XO..X...O", "XO.XXO..O", "XO.XXOX.O"],
    captions=["X plays 1, O plays 2", "X plays 5, O plays 9", "X plays 4, O plays 6", "X plays 7"],
)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 0–2 min.** Today the class will see a program that never loses at tic-tac-toe, and then
# remove most of its work. Point out that the cells are numbered from 1 to 9, row by row.
#
# *Ask:* O lost this game. Which of O's moves was the mistake? (The first one, cell 2. After X takes
# a corner, every reply except cell 5 loses.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Can you beat the computer?

# %% slideshow={"slide_type": "fragment"}
computer = as_player(best_move, name="the computer")
Board("3^2", x="human", o=computer, controls="compact", numbers=True, size=130)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 2–5 min.** The class plays X, and calls out cell numbers. Play two games.
#
# *Ask:* the program was given the rules and no advice, so how does it choose its moves? (It tries
# every way that the game could go on.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Give each finished game a score
#
# A finished board is called **terminal**, and its score is its **utility**. The game is
# **zero-sum**: whatever X gains, O loses. So X wants a high score, and O wants a low one.

# %% slideshow={"slide_type": "fragment"}
endings = ["XOXOOXOXX", "XOXOOXXXO", "XOXOOOXX."]
draw_boards(endings, captions=[f"utility {utility(end)}".replace("-", "−") for end in endings])

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 5–7 min.** If O had a score of its own, it would be the opposite of X's, and the two
# would add up to zero. That is why one number is enough for both players.
#
# *Ask:* can you name a game that is not zero-sum? (Any game in which both players can gain, or both
# can lose, such as a cooperative board game.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The game tree
#
# It is X's turn. **Should X play cell 6, cell 7 or cell 9?**

# %% slideshow={"slide_type": "fragment"}
draw_tree(late)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 7–10 min.** The tree shows every way that this game can go on. Each board is a node. The
# top node is the root, the nodes one move below a node are its children, and a node with no
# children is a leaf. A circle holds the cell that was just played. Each leaf shows its utility.
#
# *Ask* for a show of hands. (Cell 6, which draws. There is a win for X below cell 9, but O moves
# next, and wins by playing 6.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Work upwards from the leaves
#
# A node's **value** is the **maximum** of its children's values on X's turn, and the **minimum** on
# O's.

# %% slideshow={"slide_type": "fragment"}
draw_tree(late, search="minimax")

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 10–12 min.** This rule is called minimax. The value of a leaf is its utility. The value
# of any other board is the utility that the game ends with if both players play their best. The
# green line shows that game.
#
# *Ask:* what happens if O plays badly? (If X keeps playing its best, it gets at least the value,
# and may get more.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Your turn: what is the value of A?

# %% slideshow={"slide_type": "fragment"}
practice_tree = Tree([[[3, 5], [6, 9]], [[1, 2], [8, 4]]])
Stepper(practice_tree, algorithm="minimax", quiz=True, code=False, compare=False, edit=False)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 12–15 min.** The rule needs only a tree with numbers on its leaves, so this tree is made
# up. X moves at ▲ and takes the maximum. O moves at ▼ and takes the minimum.
#
# *Ask* the students to work in pairs for a minute. Then press **Next question**, and let them
# answer for each node. (B has the value 5 and C has the value 2, so A has the value 5.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Minimax in Python
#
# ```python
# def minimax(board):
#     if is_terminal(board):
#         return utility(board)
#     if turn(board) == "X":
#         best = -inf
#         for child in successors(board):
#             value = minimax(child)
#             best = max(best, value)
#     else:
#         best = inf
#         for child in successors(board):
#             value = minimax(child)
#             best = min(best, value)
#     return best
# ```
#
# **What would you change to make it play a different game?**

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 15–17 min.** `successors` lists the boards that one move can lead to, and `inf` is
# infinity. The function returns a value. To choose a move, X takes the child with the highest
# value, and O takes the child with the lowest.
#
# *Ask* the question on the slide. (Nothing in this function. The rules of the game are all in
# `is_terminal`, `utility`, `turn` and `successors`.) *Ask:* why must the recursion end? (Each move
# fills a cell.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The search goes depth first

# %% slideshow={"slide_type": "fragment"}
Stepper(late, algorithm="minimax", code=False, compare=False, edit=False)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 17–20 min.** "Depth first" means that the search finishes everything below one child
# before it looks at the next child. Press **Step** until the board after cell 6 returns 0, and
# stop there.
#
# *Ask:* what do we already know about the value of the root? (X can get a draw, so it is at least
# 0.) Alpha-beta will make use of this. Then go quickly through the rest of the search.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How large is the whole tree?
#
# **Does it have about five thousand nodes, half a million, or fifty million?**

# %% slideshow={"slide_type": "fragment"}
draw_tree(empty, levels=1)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 20–21 min.** The picture shows only the empty board and its nine children.
#
# *Ask* for a show of hands. (Half a million. The next slide has the count.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The tree grows very fast

# %% slideshow={"slide_type": "fragment"}
rows = [[empty]]
for _ in range(9):
    unfinished = [board for board in rows[-1] if not is_terminal(board)]
    rows.append([child for board in unfinished for child in successors(board)])
sizes = [len(row) for row in rows]
plt.bar_label(plt.bar(range(10), sizes), fmt="{:,.0f}", fontsize=14)
plt.xticks(range(10))
plt.margins(y=0.15)
plt.yticks([])
plt.xlabel("moves played")
plt.ylabel("nodes")
plt.title(f"Minimax visits {sum(sizes):,} nodes, and finds that the game is a draw")
plt.show()

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 21–22 min.** A board is counted once for each order of moves that leads to it. The last
# bar is shorter because many games have ended by then. A computer can search this tree in seconds,
# but on a 4×4 board, with four in a row, there are about 15 trillion games. So we would like to
# skip some nodes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Change one leaf
#
# **Which number, in place of the 9, would change the value of A?**

# %% slideshow={"slide_type": "fragment"}
small_tree = Tree([[3, 5], [2, 9]])
small_tree

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 22–24 min.** This is the main idea of the lecture, so give the class time to find it.
# First agree that A has the value 3.
#
# *Ask* for numbers, and try a very high one and a very low one. (No number would. With 1000, C has
# the value 2. With −1000, C has the value −1000. Either way, X prefers B.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## That leaf cannot matter
#
# X can get 3 at B, and C is **at most 2**. So we skip the rest of C. This is called a **cut**.

# %% slideshow={"slide_type": "fragment"}
draw_tree(small_tree, search="alphabeta")

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 24–26 min.** Follow the search from left to right. O moves at C, so after the leaf 2, the
# other leaves can only make the minimum lower. The search never learns the exact value of C. A
# statement such as "≤ 2" is called a bound. Making cuts is also called pruning.
#
# *Ask:* could we still cut if the 2 were a 3? (Yes. C could then at most tie with B.) And if it
# were a 4? (No. The last leaf would then decide whether C is better than B.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Alpha-beta passes two numbers down the tree
#
# **α** (alpha) is the highest value that X can already force. X will never accept anything lower.
#
# **β** (beta) is the lowest value that O can already force. O will never allow anything higher.
#
# | whose turn | after a better move | cut when the best value so far is |
# |---|---|---|
# | X | α rises | β or higher |
# | O | β falls | α or lower |
#
# The search starts with α = −∞ and β = ∞. It finds **the same value** for the root as minimax.

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 26–28 min.** "Already" means by a move that the search has finished with, at this node or
# at a node above it. Each player changes its own bound and tests the other player's bound.
#
# *Ask:* in the last tree, what was α when the search reached C? (It was 3, from B.) And what was β
# just after the leaf 2? (It was 2.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Alpha-beta in Python
#
# ```python
# def alphabeta(board, alpha, beta):
#     if is_terminal(board):
#         return utility(board)
#     if turn(board) == "X":
#         best = -inf
#         for child in successors(board):
#             value = alphabeta(child, alpha, beta)
#             best = max(best, value)
#             alpha = max(alpha, best)    # X changes its own bound
#             if best >= beta:            # and tests O's bound
#                 break
#     else:
#         best = inf
#         for child in successors(board):
#             value = alphabeta(child, alpha, beta)
#             best = min(best, value)
#             beta = min(beta, best)      # O changes its own bound
#             if best <= alpha:           # and tests X's bound
#                 break
#     return best
# ```

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 28–30 min.** This is `minimax` with two more arguments, and three more lines in each
# loop. Many books write both tests as `beta <= alpha`, and the stepper on the next slide says "β ≤
# α". That has the same effect.
#
# *Ask:* when a call changes `alpha`, which other calls see the change? (Only the calls below it
# that start later. Each call has its own `alpha`, and only the returned value goes back up.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Watch α and β

# %% slideshow={"slide_type": "fragment"}
Stepper(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]), code=False, compare=False, edit=False)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 30–33 min.** Go one step at a time as far as the first cut. B makes α rise to 3. The
# first leaf of C is 2, so its other two leaves are skipped. Then step through D.
#
# *Ask:* why was nothing skipped at D? (O's good reply, the 2, came last.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Your turn: cut or not?

# %% slideshow={"slide_type": "fragment"}
quiz_tree = Tree([[[5, 6], [7, 4]], [[3, 8], [2, 1]], [[4, 2], [9, 6]]])
Stepper(quiz_tree, quiz=True, code=False, compare=False, edit=False)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 33–37 min.** Remind the class of the two tests. At ▲, is the best value so far β or
# higher? At ▼, is it α or lower?
#
# Press **Next question**, and *ask* for a vote each time. (There are two cuts. The first is at F,
# where X finds 7 and β is 6. The second is at D, where O finds 4 and α is 6. The root has the value
# 6.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which move should O choose?
#
# X has played cell 1. Alpha-beta tries O's replies in order. **Is every 0 a safe choice?**

# %% slideshow={"slide_type": "fragment"}
events = []
ndttt.alphabeta(ndttt.Position.from_grid(corner), watch=events.append)
results = [event.value for event in events if event.kind == "return" and len(event.path) == 1]
captions = [f"cell {c} returns {r}" for c, r in zip(legal_moves(corner), results, strict=True)]
children = [ndttt.Position.from_grid(child) for child in successors(corner)]
gallery([child.draw(numbers=True, size=36) for child in children], captions=captions, columns=4)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 37–38 min.** These are the numbers that the eight calls return to the root, in one
# search. O wants the lowest.
#
# *Ask* for a vote. (No. Only cell 5 draws, as we said at the first slide.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A result may be only a bound
#
# After cell 5, β is 0. From then on, a result of 0 means **0 or higher**. Only cell 5 draws.

# %% slideshow={"slide_type": "fragment"}
draw_tree(corner, search="alphabeta", levels=1)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 38–40 min.** Each board marked "≥ 0" has the true value 1, so it loses for O. The search
# stopped as soon as it knew that the move was no better than cell 5.
#
# The range between α and β is called the window. A result is sure to be exact only if it lies
# strictly inside the window that the call was given. In the homework, the simple way to be safe is
# to search each move with the full window, from −∞ to ∞.
#
# Before the next slide, *ask:* from the empty board, does alpha-beta visit about a half, a tenth or
# a thirtieth of minimax's nodes? (A thirtieth: 18,297 of 549,946.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Alpha-beta on the whole game

# %% slideshow={"slide_type": "fragment"}
Stepper(empty, code=False, edit=False)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 40–42 min.** The two counts are at the top left. Click **Play** for a few seconds, drag
# the slider, and then click the **End** button. The saving is large because a cut near the root
# skips thousands of nodes.
#
# *Ask:* if we tried the moves in another order, would the value change? (No.) Would the number of
# nodes change? (Yes, as the next slide shows.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Try good moves first
#
# A cut needs a good move to have been found already.

# %% slideshow={"slide_type": "fragment"}
start = ndttt.Position.from_grid(empty)


@cache
def value_of(position):
    return ndttt.alphabeta(position).value


def nodes_visited(best_first):
    def order(position):
        highest_first = (position.turn == "X") == best_first
        moves = position.legal_moves()
        return sorted(moves, key=lambda m: value_of(position.play(m)), reverse=highest_first)

    return ndttt.alphabeta(start, order=order).nodes


counts = {
    "minimax": sum(sizes),
    "alpha-beta, worst move first": nodes_visited(best_first=False),
    "alpha-beta, cells 1 to 9": ndttt.alphabeta(start).nodes,
    "alpha-beta, best move first": nodes_visited(best_first=True),
}
plt.bar_label(plt.barh(list(counts), list(counts.values())), fmt="{:,.0f}", padding=5)
plt.gca().invert_yaxis()
plt.xlim(0, 1.25 * sum(sizes))
plt.xticks([])
plt.xlabel("nodes visited from the empty board")
plt.title("The order changes the work, but never the value")
plt.show()

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 42–44 min.** The gain is greater in larger games. With 10 moves at every turn, looking 6
# moves ahead gives minimax a million leaves. With the best order, alpha-beta looks at only 1,999 of
# them. So it can look about twice as far ahead for the same work.
#
# *Ask:* we search in order to find the best move, so how can we try it first? (We have to guess. A
# bad guess costs time, but it never changes the value.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## If the tree is too large, stop early and estimate
#
# You need four in a row. The computer looks only three moves ahead. **Can you beat it?**

# %% slideshow={"slide_type": "fragment"}
larger = ndttt.Game.parse("5,5,4")
lines = list(larger.lines())


def estimate(position):
    stones = position.stones
    marks = [[stones[cell] for cell in line if cell in stones] for line in lines]
    return sum(len(m) ** 2 * (1 if "X" in m else -1) for m in marks if len(set(m)) == 1) / 1000


def three_moves_ahead(position):
    return ndttt.alphabeta(position, depth=3, evaluate=estimate).move


Board(larger, x="human", o=three_moves_ahead, controls="compact", numbers=True, size=74)

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 44–48 min.** The cells are numbered row by row, as before. The search stops after three
# moves: its own, the reply, and its own again. This is called a depth limit. There it uses an
# evaluation function, which estimates the value. This one gives points for each line that holds
# only one player's marks, and more points for more marks.
#
# Let the class play. With best play this game is a draw, but this player can lose.
# (X wins by playing 12, 7, 13, 14 and 11.)
#
# *Ask:* what kind of plan can it miss? (One that wins after the depth limit. For example, it does
# not see the danger if X's reply makes two threats at once, because X then wins on the fourth
# move.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Summary
#
# 1. In a **zero-sum** game, X wants a high score and O wants a low one.
# 2. **Minimax** takes the maximum on X's turn and the minimum on O's turn.
# 3. **Alpha-beta** finds the same value, but skips moves that cannot matter.
# 4. After a cut, a result may be only a **bound**.
# 5. The earlier the **good moves** are tried, the more is cut.
# 6. If the tree is still too large, stop early and **estimate**.
#
# **Homework:** write your own player, from the rules of the game up to alpha-beta.

# %% [markdown] slideshow={"slide_type": "notes"}
# **Notes, 48–50 min.** *Ask* each student to write down, in one sentence, why a cut is safe. (One
# player already has a move elsewhere that is at least as good, so the skipped moves cannot change
# the value of the root.)
#
# Then point to [lesson 03](03_minimax.ipynb), [lesson 04](04_alpha_beta.ipynb) and the
# [homework](homework.ipynb). When a student's function is wrong, the homework's checker draws a
# board on which it fails. [Lesson 12](12_limited_search.ipynb) covers the order of moves and depth
# limits.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Questions?
#
# Lessons 03 and 04 teach minimax and alpha-beta at your own pace. Lesson 12 goes on to larger
# games.

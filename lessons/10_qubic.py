# %% [markdown]
# # 10. Qubic: a proof that you can check
#
# **The question.** Qubic is tic-tac-toe on a 4×4×4 cube, and the first player can always win it.
# Nobody can follow the search that shows this. So how is such a proof found, and why should you
# believe it?
#
# **Before you start:** minimax ([lesson 03](03_minimax.ipynb)) and lines in three dimensions
# ([lesson 07](07_higher_dimensions.ipynb)). [Lesson 08](08_who_wins.ipynb) helps, but is not
# needed. **Length:** about 60 minutes, and longer if the puzzles catch you.
#
# You will meet the three ideas that make the search possible. Then you will check the whole proof,
# with code that you have read, and try to beat it.

# %%
import lzma
from collections import Counter
from math import comb, inf

import matplotlib.pyplot as plt
from IPython.display import display

from ndttt import Game, Position, data_path, players
from ndttt.coursework import expect, expect_function
from ndttt.drawing import PALETTE, draw_cube, gallery, plot_style
from ndttt.rules import canonical, symmetries
from ndttt.solving import forcing_sequence, proof_move, verify, winning_cells
from ndttt.widgets import Board

plot_style()

# %% [markdown]
# ## The board
#
# We draw the cube as four slices. Here each cell shows how many of the winning lines pass through
# it. The eight corners and the eight cells of the core are **rich**, and the rest are **poor**.

# %%
qubic = Game.cube(4, 3)
richness = {cell: len(list(qubic.lines_through(cell))) for cell in qubic.cells()}
qubic.draw(heat=richness, title=f"{qubic.line_count} lines: rich cells lie on 7, the others on 4")

# %% [markdown]
# Could minimax just look at everything? Count the ways to place `n` stones, half of them O's. Not
# all of them arise in play, so this is an upper bound, but it shows the scale.

# %%
arrangements = sum(comb(64, n) * comb(n, n // 2) for n in range(65))
years = arrangements / 1e9 / (365 * 24 * 3600)
print(f"{arrangements:.0e} arrangements: {years:.0e} years, at a billion a second")

# %% [markdown]
# A proof needs far less. To show that X wins, we need only **one** good move wherever X is to move,
# though we must answer **every** reply of O's. The art is to choose X's moves so that O has few
# replies worth thinking about.
#
# ## Idea 1: forcing sequences
#
# A **threat** is a line with three of your stones and a free cell. Your opponent must block it or
# lose. A **fork** makes two at once, and only one can be blocked.
#
# We will name cells by their numbers. **Predict:** where does X make a fork?


# %%
def after(*numbers):
    """The position after these cells are played in turn, X first."""
    return Position(qubic, map(qubic.cell, numbers))


fork = after(1, 23, 2, 38, 8, 44, 12, 61)
fork.draw(numbers=True)

# %% [markdown]
# On cell 4, where the top row meets the right-hand column. `winning_cells` lists the cells on which
# a side could complete a line: now X has two.

# %%
forked = fork.play(qubic.cell(4))
forked.draw(highlight=winning_cells(forked, "X"), last=qubic.cell(4), numbers=True)

# %% [markdown]
# A **forcing sequence** is a chain of threats that ends in a fork. O has exactly one move
# each time, so the game tree shrinks to a single path, however long it is.
#
# There is one catch. A block is a stone like any other, and may give O a threat. X's next move must
# then block that *and* be a threat itself. This function holds the whole definition.


# %%
def wins_by_force(position, numbers):
    """Whether these moves of X's are a forcing sequence."""
    for cell in map(qubic.cell, numbers):
        if position[cell]:
            return False  # the cell is taken
        position = position.play(cell)
        threats = winning_cells(position, "X")
        if winning_cells(position, "O") or not threats:
            return False  # O wins first, or is free to play anywhere
        if len(threats) > 1:
            return True
        position = position.play(threats[0])
    return False


# %% [markdown]
# It takes surprisingly little to start one. Here X has just three corners of an otherwise empty
# slice. The badges give the order of play: follow each threat and its block.

# %%
corners = after(1, 23, 4, 42, 13, 62)
sequence = forcing_sequence(corners)  # X's move, O's block, X's move ... to the end of the game
order = {cell: ply for ply, cell in enumerate(sequence, 1)}
Position(qubic, corners.moves + sequence).draw(labels=order, title="O never has a choice")

# %% [markdown]
# Most sequences leave the slice, and those are easier to see on the cube. `film` draws one frame
# for each move of X's, with the lines that it threatens.


# %%
def threat_lines(position):
    """The lines of X's threats."""
    lines = (line for cell in winning_cells(position, "X") for line in qubic.lines_through(cell))
    return [line for line in lines if [position[cell] for cell in line].count("X") == 3]


def film(position, numbers):
    """A cube for each of X's moves."""
    frames = []
    for number in numbers:
        position = position.play(qubic.cell(number))
        blocks = winning_cells(position, "X")
        reply = f"O must block {qubic.number(blocks[0])}" if len(blocks) == 1 else "two threats"
        lines, title = threat_lines(position), f"X plays {number}: {reply}"
        frames.append(draw_cube(qubic.shape, position.stones, lines=lines, title=title, size=280))
        if len(blocks) > 1:
            break
        position = position.play(blocks[0])
    return gallery(frames)


# %%
film(after(7, 47, 11, 61, 31, 26, 39, 28), [15, 27, 23])

# %% [markdown]
# ### Three puzzles
#
# You are X. Click a cell to try it, and O will answer; drag the cube to turn it. When you have a
# forcing sequence, type the numbers of X's moves as a list, like `[15, 27, 23]`, up to the
# fork. A good way in is to find every line on which X has two stones and O has none.


# %%
def judge(puzzle, answer, hint):
    """Mark an answer, and show its film if it is right."""
    moves = [answer] if isinstance(answer, int) else answer
    verdict = expect(moves, lambda moves: wins_by_force(puzzle, moves), hint=hint)
    if verdict:
        display(film(puzzle, moves))
    return verdict


# %% [markdown]
# **Puzzle 1.** One move makes a fork.

# %%
puzzle_1 = after(43, 47, 63, 30, 7, 32, 15, 9)
Board(puzzle_1, o="champion", numbers=True, controls="compact")

# %%
answer_1 = [3]  # ANSWER

# %%
hint = "One of the two lines has a cell in every slice."
judge(puzzle_1, answer_1, hint)

# %% [markdown]
# **Puzzle 2.** One threat prepares the fork.

# %%
puzzle_2 = after(58, 41, 57, 43, 64, 14, 50, 7)
Board(puzzle_2, o="champion", numbers=True, controls="compact")

# %%
answer_2 = [59, 54]  # ANSWER

# %%
hint = "It all happens in the last slice. Which threat also puts a second stone on a new line?"
judge(puzzle_2, answer_2, hint)

# %% [markdown]
# **Puzzle 3.** Three moves, right through the cube. X can start with four different threats, and
# three of them lead nowhere.

# %%
puzzle_3 = after(59, 23, 11, 53, 49, 18, 6, 43)
Board(puzzle_3, o="champion", numbers=True, controls="compact")

# %%
answer_3 = [16, 38, 54]  # ANSWER

# %%
hint = "Start on a corner that lies on a long diagonal with 49."
judge(puzzle_3, answer_3, hint)

# %% [markdown]
# ### One sequence answers many replies
#
# Now let it be O's move, in a position where X *would* have a forcing sequence if O passed.

# %%
waiting = after(1, 2, 43, 3, 13)
plan = [qubic.number(cell) for cell in forcing_sequence(waiting, side="X")[:-1:2]]
plan

# %% [markdown]
# **Predict:** O has 59 replies. After how many of them does that very same plan still win?

# %%
answered = [cell for cell, child in waiting.successors() if wins_by_force(child, plan)]
title = f"One plan answers {len(answered)} of {len(waiting.legal_moves())} replies (green)"
waiting.draw(fills=dict.fromkeys(answered, "green"), numbers=True, title=title)

# %% [markdown]
# The white cells spoil this plan, but X may have another. The replies after which we find no
# forcing sequence at all are O's **defences**. Only they need any more thought.

# %%
defences = [cell for cell, child in waiting.successors() if not forcing_sequence(child)]
fills = dict.fromkeys(waiting.legal_moves(), "green") | dict.fromkeys(defences, "amber")
waiting.draw(fills=fills, numbers=True, title=f"Only {len(defences)} defences are left (amber)")

# %% [markdown]
# So a quiet move that *threatens a forcing sequence* is almost as good as a threat. From its fourth
# stone on, the search tries no other kind, except when it has to block.
#
# ## Idea 2: turn the cube inside out
#
# A **symmetry** is a way to move the cells that carries every line to a line. Positions that differ
# by a symmetry have the same value, so one proof serves them all. A solid cube has 48, its
# rotations and reflections, and they sort the cells into four kinds.

# %%
kinds = {cell: sum(at in (1, 2) for at in cell) for cell in qubic.cells()}
colours = {cell: ("amber", "sky", "purple", "green")[kind] for cell, kind in kinds.items()}
qubic.draw(fills=colours, numbers=True, title="Corners, edges, faces and the core")

# %% [markdown]
# No rotation takes a corner into the core. But the game knows nothing of distances, only of lines.
# Try swapping 0 with 1, and 2 with 3, in every coordinate. Each cell carries its colour and its
# number to its new place.


# %%
def inside_out(cell):
    return tuple((1, 0, 3, 2)[at] for at in cell)


moved = {inside_out(cell): colour for cell, colour in colours.items()}
labels = {inside_out(cell): qubic.number(cell) for cell in qubic.cells()}
qubic.draw(fills=moved, labels=labels, title="Corners swap with the core, and edges with faces")

# %% [markdown]
# That looks violent. **Predict:** how many of the 76 lines are still lines afterwards?

# %%
lines = {frozenset(line) for line in qubic.lines()}
sum(frozenset(map(inside_out, line)) in lines for line in lines)

# %% [markdown]
# All of them. Watch three: an edge of the cube moves to the inside, a diagonal of a face sinks into
# the next slice, and a long diagonal stays where it is, with its cells in a new order.

# %%
three = [[qubic.cell(n) for n in ns] for ns in [(1, 2, 3, 4), (49, 54, 59, 64), (13, 26, 39, 52)]]
turned = [sorted(map(inside_out, line)) for line in three]
cubes = [draw_cube(qubic.shape, lines=some, size=320) for some in (three, turned)]
gallery(cubes, captions=["three lines", "the same three, inside out"])

# %% [markdown]
# Why does it work? Along a line, each coordinate is constant, or runs 0, 1, 2, 3, or runs the
# mirror image of that, 3, 2, 1, 0. The swap keeps mirror pairs together: 0 and 3 become 1 and 2. So
# coordinates that were equal stay equal, those that were mirrored stay mirrored, and we have a
# line.
#
# Eight orders of 0, 1, 2, 3 keep the mirror pairs: four places for 0, which fixes 3, and then two
# for 1. Each can be combined with the 48, but that counts everything twice, since reversing the
# order is a reflection that we already had. That makes 48 × 8 / 2 symmetries.

# %%
maps = symmetries(qubic, hidden=True)  # a map m sends cell number i + 1 to m[i] + 1
len(symmetries(qubic)), len(maps)

# %% [markdown]
# `canonical` picks one standard copy of a position, so we can count the ones that really differ.
# With all 192 symmetries X has just two first moves: a rich cell, or a poor one.

# %%
openings = [child for _, child in Position(qubic).successors()]
for hidden, count in [(False, 48), (True, 192)]:
    print(f"{count} symmetries: {len({canonical(p, hidden=hidden) for p in openings})} first moves")

# %% [markdown]
# ## Idea 3: proof numbers
#
# A depth-first search finishes one move before it looks at the next, so one bad guess near the root
# can cost it years. **Proof-number search** keeps the whole unfinished tree, whose **open** leaves
# are the positions not yet looked into, and always works where a proof looks nearest. It gives each
# node two numbers:
#
# - the **proof number**: the fewest open leaves that must be wins, to prove that X wins;
# - the **disproof number**: the fewest that must fail to be, to prove that X does not.
#
# | node | proof number | disproof number |
# |---|---|---|
# | an open leaf | 1 | 1 |
# | X has won | 0 | ∞ |
# | X has lost or drawn | ∞ | 0 |
# | X to move: one good move is enough | the least of the children's | their sum |
# | O to move: every reply must be met | their sum | the least of the children's |


# %%
def combine(pairs, turn):
    """A node's (proof, disproof) numbers, from its children's."""
    proofs, disproofs = zip(*pairs, strict=True)
    return (min(proofs), sum(disproofs)) if turn == "X" else (sum(proofs), min(disproofs))


# %% [markdown]
# Try it on a toy tree, written as nested lists. X has three moves, and each leads to a list of O's
# replies. A `"?"` is an open leaf.

# %%
toy = [["?", "?", "?"], ["won", ["?", "?"], "?"], ["won", "lost"]]
LEAVES = {"?": (1, 1), "won": (0, inf), "lost": (inf, 0)}
OTHER = {"X": "O", "O": "X"}


def toy_numbers(node, turn="X"):
    if isinstance(node, str):
        return LEAVES[node]
    return combine([toy_numbers(child, OTHER[turn]) for child in node], turn)


# %% [markdown]
# The search walks down from the root. At X's nodes it takes the smallest proof number, X's easiest
# move. At O's it takes the smallest disproof number, O's toughest reply, for if a move is going to
# fail we want to know soon.
#
# **Predict:** what are the root's two numbers, and which leaf does the walk reach? The next cell
# only draws the answer; there is no need to read it.


# %% jupyter={"source_hidden": true}
def plot_node(node, turn, left, depth, on_path):
    """Draw a toy tree whose first leaf is at x = left; return its root's x and the next free x."""
    x, right, label, shape = left, left + 1, node, "square"
    if isinstance(node, list):
        ranks = [toy_numbers(child, OTHER[turn])[turn == "O"] for child in node]
        best, places, right = ranks.index(min(ranks)), [], left
        for i, child in enumerate(node):
            place, right = plot_node(child, OTHER[turn], right, depth + 1, on_path and i == best)
            places.append(place)
        x, label, shape = (places[0] + places[-1]) / 2, f"{turn} to move", "round"
        for i, place in enumerate(places):
            colour, width = ("green", 5) if on_path and i == best else ("grid", 1.5)
            plt.plot([x, place], [-depth, -depth - 1], color=PALETTE[colour], lw=width)
    pair = "{}, {}".format(*toy_numbers(node, turn)).replace("inf", "∞")
    box = {"boxstyle": shape, "fc": "white", "ec": PALETTE[turn if shape == "round" else "grey"]}
    plt.text(x, -depth, f"{label}\n{pair}", ha="center", va="center", bbox=box)
    return x, right


plot_node(toy, "X", 0, 0, True)
plt.title("Proof and disproof numbers lead to the leaf that matters most")
plt.margins(0.06, 0.14)
plt.axis("off")
plt.show()

# %% [markdown]
# The third move is refuted already. The first needs three wins and the second only two, so the walk
# takes the second. There, a single failure at the last leaf would refute the move, so that leaf is
# the one to **expand**: we list its children, and correct the numbers on the way back up.
#
# Repeat that until one of the root's numbers is 0, and you have the whole algorithm. Here it is for
# real positions.


# %%
class Node:
    def __init__(self, position):
        self.position, self.children = position, []
        state = "won" if position.winner == "X" else "lost" if position.is_over else "?"
        self.numbers = LEAVES[state]


def grow(node):
    """Expand the leaf that matters most, and correct the numbers above it."""
    turn = node.position.turn
    if node.children:
        grow(min(node.children, key=lambda child: child.numbers[0 if turn == "X" else 1]))
    else:
        node.children = [Node(child) for _, child in node.position.successors()]
    node.numbers = combine([child.numbers for child in node.children], turn)


# %% [markdown]
# Let it loose on a small game: three in a row on 3 rows of 4. **Predict:** does the root's proof
# number fall steadily to 0?

# %%
root, history = Node(Position(Game.parse("3,4,3"))), []
while 0 not in root.numbers:
    grow(root)
    history.append(root.numbers[0])

plt.plot(history)
plt.title(f"The proof number climbs to {max(history)} before it falls to {history[-1]}: X wins")
plt.xlabel("leaves expanded")
plt.ylabel("proof number of the root")
plt.show()
# %% [markdown]
# No: each expansion uncovers more work, so the number is only a guess at what is left. Yet it is a
# good enough guess to steer by, and it needs no knowledge of the game. The prover for Qubic is this
# same loop, with the first two ideas built in. A position with a forcing sequence counts as won,
# O's children are only its defences, and symmetric positions share one node.
#
# ## The proof
#
# The prover is `tools/qubic` in the course's source, and we do not need it here. What it leaves
# behind is a **certificate**: a file that says what X should play, with none of the dead ends.

# %%
packed = data_path("qubic.proof.xz").read_bytes()
text = lzma.decompress(packed).decode()
print(f"{len(packed):,} bytes, which unpack to:\n")
print(*text.splitlines()[:10], "...", sep="\n")

# %% [markdown]
# After the heading, each row is an **entry**: X's stones, a `/`, O's stones, then X's move, then
# some forcing sequences. A cell is one character. So `/ 1` says "on the empty board, play cell 1".

# %%
NAMES = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0+@"
name = dict(zip(qubic.cells(), NAMES, strict=True))
entries = [row.split() for row in text.splitlines()[4:-1]]
waiting.draw(labels=name, title=f"The entry {' '.join(entries[2])}, after its move")

# %% [markdown]
# That is the position in which we counted O's defences. Its sequences deal with all the other
# replies, and each defence leads to another entry. **Predict:** the game can last 64 plies. How
# many stones are on the board in a typical entry?

# %%
sizes = Counter(len(stones) - 1 for stones, *_ in entries)
plt.bar(sizes.keys(), sizes.values(), width=1.6)
early = sum(count for size, count in sizes.items() if size <= 10) / len(entries)
plt.title(f"Of {len(entries):,} entries, {early:.0%} have ten stones or fewer")
plt.xticks(sorted(sizes))
plt.xlabel("stones on the board")
plt.ylabel("entries")
plt.show()
# %% [markdown]
# ## Check it yourself
#
# The prover is full of guesses and bit tricks, and it may well have bugs. **That does not matter.**
# We need never trust it, because the certificate can be checked with no search at all. Call an
# entry *sound* if its move is legal, O cannot then win at once, and after **each** reply of O's:
#
# 1. X can complete a line; or
# 2. one of the entry's sequences wins by force; or
# 3. the new position, under some symmetry, has an entry too.
#
# Suppose that every entry is sound, and the empty board has one. Then X just follows the file. Case
# 3 adds two stones each time, so it cannot go on for ever, and the game must reach case 1 or 2. X
# wins.
#
# Let us write that checker. A line, or a side's stones, is a string of those characters. From the
# package we take only the lines and the symmetries, and we make sure that those do keep the lines.

# %%
LINES = ["".join(name[cell] for cell in line) for line in qubic.lines()]
THROUGH = {cell: [line for line in LINES if cell in line] for cell in NAMES}
MAPS = [str.maketrans(NAMES, "".join(NAMES[i] for i in m)) for m in maps]
all({frozenset(line.translate(m)) for line in LINES} == set(map(frozenset, LINES)) for m in MAPS)

# %% [markdown]
# Python's `strip` takes the given characters off both ends of a string. So if we strip a side's
# stones off a line and just one character is left, that side has the other three.


# %%
def threats(own, other, lines):
    """The cells on which `own` could complete one of these lines."""
    return {gap for line in lines if len(gap := line.strip(own)) == 1 and gap not in other}


threats("1248C", "Nciz", LINES)  # the fork that we began with: cells 3 and 16

# %% [markdown]
# `plays_out` is `wins_by_force` again. A new threat must pass through the newest stone, so it looks
# only there. It skips a cell that is taken, since a sequence sometimes spells out one of O's
# blocks.


# %%
def plays_out(xs, os, sequence):
    """Whether X wins by this sequence."""
    for move in sequence:
        if move not in xs + os:
            xs += move
            blocks = threats(xs, os, THROUGH[move])
            if not blocks or threats(os, xs, THROUGH[os[-1]]):
                return False
            if len(blocks) > 1:
                return True
            os += blocks.pop()
    return False


# %% [markdown]
# And this is the definition of a sound entry, almost word for word.


# %%
def key(stones):
    """A position, whatever the order of its stones."""
    return tuple(map(frozenset, stones.split("/")))


def is_sound(entry, known):
    stones, move, *sequences = entry
    xs, os = (move + stones).split("/")
    if move not in THROUGH or move in stones or threats(os, xs, LINES):
        return False
    wins, sequences = threats(xs, os, LINES), sorted(sequences, key=len)
    return all(
        wins - {reply}
        or any(plays_out(xs, os + reply, sequence) for sequence in sequences)
        or any(key(f"{xs}/{os}{reply}".translate(m)) in known for m in MAPS)
        for reply in NAMES
        if reply not in xs + os
    )


# %% [markdown]
# That is all. The next cell checks the **whole** proof, and takes several seconds.


# %%
def is_proof(entries):
    known = {key(stones) for stones, *_ in entries}
    return key("/") in known and all(is_sound(entry, known) for entry in entries)


is_proof(entries)

# %% [markdown]
# You have just verified that X wins Qubic. For a second opinion, the package has a checker of its
# own, which is what `ndttt verify qubic` runs. It is quicker because it plays each sequence only
# once, and works out which replies would spoil it.

# %%
verdict = verify(packed)
print(verdict.message)
print(f"{verdict.replies:,} replies of O's, met with {verdict.sequences:,} forcing sequences")

# %% [markdown]
# A checker that said yes to everything would have passed too. So let us forge the proof, in three
# ways. **Predict:** can a change to just one entry, among so many, slip through?

# %%
stones, move, first, *others = entries[2]
forgeries = {
    "an entry removed": [],
    "a move changed": [[stones, "E", first, *others]],
    "a sequence cut short": [[stones, move, first[:-1], *others]],
}
for forgery, instead in forgeries.items():
    forged = entries[:2] + instead + entries[3:]
    rows = [*text.splitlines()[:4], *map(" ".join, forged), "end"]
    print(f"{forgery}: ours says {is_proof(forged)}, and the package's says")
    print("   ", verify("\n".join(rows)).message)

# %% [markdown]
# No: each forgery leaves some reply of O's unanswered, and every reply is tried. A bug in the
# prover can therefore waste our time, but it cannot make us believe something untrue. What you
# still have to trust is small: the list of lines, five short functions, the argument above, and
# Python itself.
#
# The classic proof has the same shape. Oren Patashnik built a dictionary of 2,929 strategic moves
# in 1976–77, and published the result in 1980. It reportedly took 1,500 hours of computer time.
# Allis and Schoo later solved the game again, by proof-number search. (Those are second-hand
# reports. Our proof uses none of their moves.)
#
# ## Play against the proof
#
# Now you are O. X does no thinking at all: `proof_move` looks each move up in the file that you
# checked. You will lose, so the game is to last as long as you can. Try to spot the moment after
# which every move of yours is forced.

# %%
Board(qubic, x=proof_move, o="human", threats=True, controls="compact")

# %% [markdown]
# For comparison, here is how long some of the course's players last.

# %%
for opponent in ["random", "normal", "lines"]:
    game = players.play(qubic, proof_move, opponent)
    print(f"against {opponent}: {game.status} in {len(game.moves)} plies")

# %% [markdown]
# Step through the last of those games, and look for the start of X's forcing sequence.

# %%
Board.replay(game, x="the proof", o=opponent, threats=True)

# %% [markdown]
# The proof promises a win, not a quick one. It also says nothing of positions off its own paths,
# such as those after a first move on a poor cell. A game solved in this sense is called **weakly
# solved**.
#
# ## Summary
#
# - A proof of a win needs one move wherever X is to move, and an answer to every reply of O's.
# - A forcing sequence leaves O no choice, and one sequence answers most replies at once.
# - Qubic has 192 symmetries, not 48, because a symmetry need only keep the lines.
# - Proof-number search always expands the leaf that brings a proof or a disproof nearest.
# - Finding is hard and checking is easy. Trust the short checker, and the long search can be as
#   clever as it likes.
#
# ## Exercises
#
# **1. A false sequence.** Here X plays 36, O blocks, and X plays 52, which makes two threats. Yet X
# loses. On which cell does O complete a line?

# %%
trap = after(40, 27, 28, 13, 44, 38, 1, 39, 20, 43)
Board(trap, o="champion", numbers=True, controls="compact")

# %%
o_wins_on = 33  # ANSWER

# %%
sprung = trap.play(qubic.cell(36))
sprung = sprung.play(winning_cells(sprung, "X")[0]).play(qubic.cell(52))
hint = "Look at the lines through O's block."
expect(o_wins_on, lambda number: sprung.play(qubic.cell(number)).winner == "O", hint=hint)

# %% [markdown]
# **2. A true one.** Find a forcing sequence that does win in that position.

# %%
true_sequence = [24, 4, 36]  # ANSWER

# %%
hint = "Three moves will do. Leave 36 until O's block no longer matters."
judge(trap, true_sequence, hint)

# %% [markdown]
# **3. Proof numbers by hand.** X is to move at the root of the tree below. Give the root's numbers
# as `(proof, disproof)`.

# %%
tree = [["?", ["?", "?", "?"], "?"], [["lost", "?", "?"], "won", ["?", "?"]], ["lost", "?"]]
root_numbers = (2, 3)  # ANSWER

# %%
expect(root_numbers, toy_numbers(tree), hint="Work upwards. X is to move in the innermost lists.")

# %% [markdown] tags=["solution"]
# X's three moves have the numbers (3, 1), (2, 2) and (∞, 0). The root takes the least of the proof
# numbers and the sum of the disproof numbers.

# %% [markdown]
# **4. Count the replies.** Write `different_replies(position)`: how many of the positions one move
# later really differ, under all 192 symmetries? Then try it on `after(1)`, and compare the answer
# with the number of entries that have two stones, `sizes[2]`.


# %%
def different_replies(position):
    # BEGIN ANSWER
    return len({canonical(child, hidden=True) for _, child in position.successors()})
    # END ANSWER


# %%
counted = {after(): 2, after(2): 23, after(1, 22): 18}
cases = [(position,) for position in counted]
expect_function(different_replies, counted.get, cases, hint="Use canonical, with hidden=True.")

# %% [markdown] tags=["solution"]
# Both are 12. X's first move threatens nothing, so every reply is a defence and needs an entry; the
# symmetries cut those 63 entries down to 12.

# %% [markdown]
# **5. Write a proof.** An entry can be sound all by itself, with no other entry to lean on. Write
# one for `puzzle_3`. Its stones are spelled for you; add X's move and one sequence, as a list of
# two strings. `NAMES[n - 1]` is the character for cell number `n`.

# %%
stones = "/".join("".join(name[cell] for cell in puzzle_3.moves[side::2]) for side in (0, 1))
move_and_sequence = ["G", "cs"]  # ANSWER

# %%
hint = "The move is the first of your answer to puzzle 3, and the sequence is the rest."
expect(move_and_sequence, lambda words: is_sound([stones, *words], known=set()), hint=hint)

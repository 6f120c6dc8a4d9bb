# %% [markdown]
# # 09. The contest
#
# **The question.** You must hand in one program that plays $n^d$ well on sixteen boards, from 9
# cells to 7,776, against opponents that you have never seen. How do you write it, and how do you
# know that each change has made it better?
#
# **Before you start:** lines in three dimensions ([lesson 07](07_higher_dimensions.ipynb)).
# [Lesson 08](08_who_wins.ipynb) helps, but is not needed. **Length:** about 60 minutes.

# %%
import inspect
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import pandas as pd

from ndttt import Game, Position, data_path, players
from ndttt.contest import CONTEST_GAMES, Results, play_game, tournament
from ndttt.coursework import expect, expect_function, fingerprint
from ndttt.drawing import PALETTE, gallery, plot_style
from ndttt.solving import forcing_sequence, winning_cells
from ndttt.widgets import Board

plot_style()

# %% [markdown]
# ## The rules
#
# An *entry* is a program that makes one move. It reads two lines, the board as `n,d` and then the
# moves so far, and prints a cell. Here is a real one, run as the referee would run it. X has two
# corners of the top row, and it is O's turn.

# %%
bot = [sys.executable, "-m", "ndttt", "bot"]
print(subprocess.check_output(bot, input="3,2\n0,0;1,1;2,0\n", text=True))

# %%
Position(Game.cube(3, 2), "0,0;1,1;2,0").draw(axes=True, highlight=[(1, 0)])

# %% [markdown]
# - The program starts afresh for each move, so it remembers nothing.
# - An invalid move, a crash, or no move in 60 seconds *forfeits* the game: it is lost on the spot.
# - The program must be *deterministic*: the same input must always get the same answer.
# - Every two entries play each board twice, once as X and once as O. The boards are $n^d$ for $n$
#   from 3 to 6 and $d$ from 2 to 5.
#
# While we work, a *bot* will be a plain function from a position to a cell. At the end, one call
# will turn it into a program.
#
# ## Step 0: any legal move
#
# The simplest bot picks a free cell at random. To be deterministic as well, it *seeds* its dice
# with its input: the same moves always give the same throw.


# %%
def random_bot(position):
    dice = random.Random(str(position.moves))
    return dice.choice(list(position.legal_moves()))


# %% [markdown]
# `play_game` is the referee. Our sparring partner is `lines`, which comes with the course and
# judges a cell by the lines through it. Our training board is $4^3$.

# %%
qubic = Game.cube(4, 3)
play_game(qubic, random_bot, "lines")

# %% [markdown]
# One game proves little, and playing it again would give the very same game. So before improving
# anything, we build a yardstick: twenty *openings* of four random moves, each played from both
# sides.


# %%
def opening(seed):
    return Position(qubic, random.Random(seed).sample(list(qubic.cells()), 4))


def match(bot, rival="lines", seeds=range(20)):
    words = {bot.__name__: "won", None: "drawn"}
    sides = [(bot, rival), (rival, bot)]
    records = [play_game(opening(seed), x, o) for seed in seeds for x, o in sides]
    return Counter(words.get(record.won_by, "lost") for record in records)


# %%
progress = {"0. random": match(random_bot)}
progress

# %% [markdown]
# ## Step 1: take a win, block a loss
#
# A *threat* is a line that lacks only one stone. In the game above, our bot sat and watched one.
# `winning_cells(position, side)` lists the cells that would complete a line for that side.


# %%
def opponent(position):
    return "O" if position.turn == "X" else "X"


def urgent_cells(position):
    return winning_cells(position) or winning_cells(position, opponent(position))


def careful_bot(position):
    urgent = urgent_cells(position)
    return urgent[0] if urgent else random_bot(position)


# %% [markdown]
# **Predict:** it now blocks every threat. How many of the 40 games will it save?

# %%
progress["1. careful"] = match(careful_bot)
progress["1. careful"]

# %% [markdown]
# Very few. Look at the end of a game, just before its last block.

# %%
defeat = play_game(qubic, careful_bot, "lines")
too_late = Position(qubic, defeat.moves[:-2])
too_late.draw(highlight=urgent_cells(too_late), title="X to move, and O wins on any yellow cell")

# %% [markdown]
# That is a *fork*: two threats at once. By the time a threat appears it can be too late, so the
# quiet moves matter too.
#
# ## Step 2: weigh the lines
#
# A line that holds both marks is dead. Any other line is *live*, and matters more with each stone
# on it, whether they are ours (to build on) or theirs (to spoil). So give a live line a weight that
# triples with each stone, and score a cell by adding up its lines.


# %%
@cache
def lines_of(game):
    return list(game.lines())


def cell_scores(position, base=3):
    stones = position.stones
    scores = dict.fromkeys(position.legal_moves(), 0)
    for line in lines_of(position.game):
        marks = [stones[cell] for cell in line if cell in stones]
        if len(set(marks)) < 2:
            for cell in scores.keys() & line:
                scores[cell] += base ** len(marks)
    return scores


# %% [markdown]
# On the empty board, a cell's score is simply its number of lines. Four moves later, the best cells
# are those where lines with stones on them cross.

# %%
shown = [Position(qubic), opening(0)]
gallery([p.draw(heat=cell_scores(p), size=36) for p in shown], columns=1)


# %%
def weighing_bot(position):
    scores = cell_scores(position)
    return max(urgent_cells(position) or scores, key=scores.get)


progress["2. weighing"] = match(weighing_bot)
progress["2. weighing"]

# %% [markdown]
# ## Step 3: look along forcing sequences
#
# Minimax is hopeless here, with some 60 moves at each ply. But after a threat the opponent has
# *one* move. A *forcing sequence* is a chain of threats that ends in a fork, and its tree is so
# narrow that we can search it very deep. `forcing_sequence` does so. Here is one that
# `weighing_bot` would walk past.

# %%
ends = [play_game(opening(seed), weighing_bot, "lines") for seed in range(5)]
turns = [Position(qubic, end.moves[:ply]) for end in ends for ply in range(4, len(end.moves), 2)]
missed = next(p for p in turns if (chain := forcing_sequence(p)) and chain[0] != weighing_bot(p))
chain = forcing_sequence(missed)

# %%
won = Position(qubic, missed.moves + chain)
order = {cell: step for step, cell in enumerate(chain, 1)}
won.draw(labels=order, size=44, title="X plays the odd numbers, and O's replies are forced")

# %% [markdown]
# The idea cuts both ways. If we have a sequence, start it. If not, take the best cell that leaves
# the *opponent* without one. We try only the eight best cells, and limit each search by counting
# *nodes*, the positions that it visits. A limit in seconds would make the answer depend on how busy
# the computer is, and the bot would no longer be deterministic.


# %%
def forcing_bot(position):
    if urgent := urgent_cells(position):
        return urgent[0]
    if chain := forcing_sequence(position, max_nodes=300):
        return chain[0]
    scores = cell_scores(position)
    best = sorted(scores, key=scores.get, reverse=True)[:8]
    safe = (cell for cell in best if not forcing_sequence(position.play(cell), max_nodes=300))
    return next(safe, best[0])


# %%
progress["3. forcing"] = match(forcing_bot)
table = pd.DataFrame(progress).T.reindex(columns=["won", "drawn", "lost"]).fillna(0).astype(int)
colours = [PALETTE["X"], PALETTE["grid"], PALETTE["amber"]]
axes = table.plot.barh(stacked=True, color=colours, width=0.75, figsize=(7.5, 3))
axes.set(xlabel="games against lines, on 4^3", ylabel="step", xlim=(0, 40))
axes.set_title(f"Three steps take us from {table.won.iloc[0]} wins to {table.won.iloc[-1]}, of 40")
axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
axes.invert_yaxis()
plt.show()

# %% [markdown]
# ## A live tournament
#
# Beating one sparring partner on one board is not the contest. Let us enter the first and last
# versions against `lines` and our own `champion`, on four of the boards.
#
# Points go to each *pair* of games, so that neither entry profits from moving first:
#
# | your two games on a board | your points | theirs |
# |---|---|---|
# | two wins | 6 | 0 |
# | a win and a draw | 3 | 0 |
# | a win and a loss, or two draws | 1 | 1 |
#
# With equal points, the entry that lost fewer games ranks higher. **Predict:** on which boards will
# `forcing_bot` take a point from `champion`?

# %%
entries = [random_bot, forcing_bot, "lines", "champion"]
results = tournament(entries, games=["3^2", "4^2", "3^3", "4^3"])
results

# %% [markdown]
# The *cross-table* shows the points that each row took from each column, and the heat map shows on
# which boards they were won.

# %%
results.cross_table()

# %%
results.heat_map(title="The good bots tie everywhere but on 4^3")
plt.show()

# %% [markdown]
# Good play draws the flat boards, and on $3^3$ whoever starts wins, so those pairs are all ties.
#
# Every game is kept. The quickest way to improve a bot is to step through its defeats.

# %%
record = results.record("4^3", x="champion", o="forcing_bot")
Board.replay(record.position, x=record.x, o=record.o)

# %% [markdown]
# ## What the referee catches
#
# Here are three bots with everyday faults. They meet `first`, which always takes the first free
# cell. **Predict:** what will the referee say of each?


# %%
def stubborn(position):
    return (1, 1)


def careless(position):
    return winning_cells(position)[0]


shared_dice = random.Random(0)


def fickle(position):
    return shared_dice.choice(list(position.legal_moves()))


# %%
faulty = tournament([stubborn, careless, fickle, "first"], games=["4^2"])
faulty.forfeits().drop_duplicates("name").set_index("name")[["reason", "detail"]]

# %% [markdown]
# `fickle` makes only legal moves, but its dice roll on from one call to the next. After each game
# the referee shows an entry some of its positions again, and *flags* it if an answer changes. The
# organiser may then disqualify it, which scores −1 and strikes out its games.

# %%
faulty.flags().head(3)

# %%
faulty.disqualify("fickle")

# %% [markdown]
# ## Hand it in
#
# `run_bot(function)` reads the two lines and prints the move. This cell gathers our functions into
# the text of a program.

# %%
parts = [opponent, urgent_cells, lines_of, cell_scores, forcing_bot]
imports = """from functools import cache
from ndttt.contest import run_bot
from ndttt.solving import forcing_sequence, winning_cells
"""
program = "\n\n".join([imports, *map(inspect.getsource, parts), "run_bot(forcing_bot)\n"])

# %% [markdown]
# Always test the file that you hand in: a forgotten import forfeits every game. As a program, it
# should play exactly the game that it played as a function.

# %%
with TemporaryDirectory() as folder:
    file = Path(folder, "my_bot.py")
    file.write_text(program, encoding="utf-8")
    as_program = play_game("3^3", f'mine="{sys.executable}" "{file}"', "lines")

as_program.moves == results.record("3^3", x="forcing_bot", o="lines").moves

# %% [markdown]
# To keep it, run `Path("my_bot.py").write_text(program, encoding="utf-8")`. Then, in a terminal:
#
#     ndttt tournament champion lines "mine=python my_bot.py" --d 2..3 --results mine.jsonl
#
# ## All sixteen boards
#
# The full contest is too slow to play here, so its results come with the course. They pit
# `champion` against `lines`, `random` and `first`, three entries that were published for a
# programming contest with these rules. This command made them:
#
#     ndttt tournament champion lines first random --results data/tournament.jsonl

# %%
full = Results.load(data_path("tournament.jsonl"))
full

# %%
full.heat_map(title="From three dimensions up, champion leads on every board")
plt.show()

# %% [markdown]
# Even `champion` loses games. **Predict:** on which boards, and as which side?

# %%
games = full.games()
losses = games.query("(x == 'champion' and winner == 'O') or (o == 'champion' and winner == 'X')")
losses[["game", "x", "o", "won_by", "plies"]]

# %% [markdown]
# On these boards X can force a win, so no O could be sure of doing better. That is why the contest
# scores pairs of games.
#
# ## Testing a claim
#
# The `first` entry came with a claim: that it *nearly always beats random play*. The tournament
# cannot tell us, as it holds only two such games a board. So we play 200 on each board, 100 from
# each side, with a new seed every time. **Predict:** is the claim true?


# %%
def first_wins(game, seeds=range(100)):
    as_x = sum(players.play(game, "first", "random", seed=s).winner == "X" for s in seeds)
    as_o = sum(players.play(game, "random", "first", seed=s).winner == "O" for s in seeds)
    return (as_x + as_o) / (2 * len(seeds))


rates = pd.Series({str(game): first_wins(game) for game in CONTEST_GAMES})

# %% [markdown]
# A share $p$ measured over $N$ games is an *estimate*. It is usually within two *standard errors*,
# $2\sqrt{p(1-p)/N}$, of the truth, and the black bars show that margin. (At 100% the formula gives
# nothing, and $3/N$ is the usual stand-in.)

# %%
margins = (2 * (rates * (1 - rates) / 200) ** 0.5).clip(lower=3 / 200)
errors = [[100 * margins, 100 * margins.clip(upper=1 - rates)]]
flat = rates.index.str.endswith("^2")
colours = [PALETTE["amber"] if is_flat else PALETTE["X"] for is_flat in flat]
axes = (100 * rates).plot.bar(yerr=errors, color=colours, width=0.8, rot=0, figsize=(8.5, 3.6))
axes.set(xlabel="board", ylabel="games won by first (%)", ylim=(0, 100))
axes.set_title(f"True from three dimensions up; on flat boards first wins {rates[flat].mean():.0%}")
plt.show()

# %% [markdown]
# The claim holds where there is room. `first` fills one line, cell by cell, and needs only $n$
# moves. A random opponent must hit that line in time, which is likely among 9 cells and very
# unlikely among 7,776.
#
# On the smallest board we can do better than estimate. Follow `first`'s one move, and *average*
# over all the random replies: this is minimax with a mean in place of the minimum.


# %%
@cache
def chance(position, side):
    """The probability that `first`, playing `side`, beats random play."""
    if position.is_over:
        return Fraction(position.winner == side)
    if position.turn == side:
        return chance(position.play(players.get("first")(position)), side)
    chances = [chance(child, side) for _, child in position.successors()]
    return sum(chances) / len(chances)


# %%
exact = sum(chance(Position(Game.cube(3, 2)), side) for side in "XO") / 2
print(f"exactly {exact} = {float(exact):.3f}; estimated {rates['3^2']:.3f} ± {margins['3^2']:.3f}")

# %% [markdown]
# ## Summary
#
# - A bot is a function from a position to a cell, and `run_bot` makes it a contest program.
# - Build the yardstick first: many openings, both sides.
# - Winning and blocking is not enough. Weighing lines plays the quiet moves, and forcing sequences
#   see deep where the tree is narrow.
# - To stay deterministic, seed dice with the input and count nodes, never seconds.
# - Test a claim on every kind of board that it covers, and give an estimate with its margin.
#
# ## Exercises
#
# **1.** A class of 30 plays the full contest. How many games is that?

# %%
class_games = 30 * 29 * 16  # ANSWER

# %%
hint = "Choose X, then O, then the board."
expect(class_games, lambda count: fingerprint(count) == "df8b2c37", hint=hint)

# %% [markdown] tags=["solution"]
# There are 30 choices for X, 29 for O, and 16 boards: 13,920 games. That is why `tournament` takes
# `jobs=` to play several at once, and `path=` to save each game as it ends.

# %% [markdown]
# **2.** Write the scoring rule. `as_x` and `as_o` are your results in a pair of games: 1 for a win,
# 0 for a draw and −1 for a loss. Return your points.


# %%
def points(as_x, as_o):
    # BEGIN ANSWER
    return 1 if as_x + as_o == 0 else 3 * [as_x, as_o].count(1)
    # END ANSWER


# %%
def by_the_referee(as_x, as_o):
    """What the tournament above would have given forcing_bot for these two results."""
    winner = {1: "X", 0: None, -1: "O"}
    pair = (
        replace(results.record("3^2", x="forcing_bot", o="lines"), winner=winner[as_x]),
        replace(results.record("3^2", x="lines", o="forcing_bot"), winner=winner[-as_o]),
    )
    return int(replace(results, records=pair).cross_table().loc["forcing_bot", "lines"])


outcomes = [(a, b) for a in (1, 0, -1) for b in (1, 0, -1)]
expect_function(points, by_the_referee, outcomes, hint="A win and a loss is a tie.")

# %% [markdown]
# **3.** A predictable opponent can be exploited. Write `trap_first`, in two or three lines and with
# no scores or search, so that it beats `first` from both sides on all sixteen boards.


# %%
def trap_first(position):
    # BEGIN ANSWER
    return max(urgent_cells(position) or position.legal_moves())
    # END ANSWER


# %%
def beats_first(bot):
    return all(record.lost_by == "first" for record in tournament([bot, "first"]).records)


hint = "Build a line far from its line, and block only when you must."
expect(trap_first, beats_first, hint=hint)

# %% [markdown] tags=["solution"]
# Take the *last* free cell, unless something is urgent. As X this simply wins the race. As O, one
# block sends `first` to the start of a new line, while ours is nearly finished.

# %% [markdown]
# **4.** Your own entry. Start from `forcing_bot` and change anything: the weights, the number of
# cells tried, a different weight for attack and defence. Tune it with `match(my_bot, forcing_bot)`.
# It passes if it wins more games than it loses from thirty *other* openings, on which you have not
# tuned it.


# %%
def my_bot(position):
    # BEGIN ANSWER
    if urgent_cells(position) or forcing_sequence(position, max_nodes=300):
        return forcing_bot(position)
    scores = cell_scores(position, base=2)
    best = sorted(scores, key=scores.get, reverse=True)[:8]
    safe = [cell for cell in best if not forcing_sequence(position.play(cell), max_nodes=300)]
    for cell in safe:
        after = position.play(cell)
        if after.is_over or winning_cells(after, position.turn):
            continue
        if forcing_sequence(after, side=position.turn, max_nodes=300):
            return cell
    return (safe or best)[0]
    # END ANSWER


# %%
def beats_forcing_bot(bot):
    score = match(bot, forcing_bot, seeds=range(100, 130))
    print(dict(score))
    return score["won"] > score["lost"]


expect(my_bot, beats_forcing_bot, hint="It did not win the match.")

# %% [markdown] tags=["solution"]
# This one keeps its threats in reserve: it prefers a quiet, safe cell that *prepares* a forcing
# sequence. Be modest about the result. Over 60 games, two standard errors are about 8 games, so
# only a score of about 38 to 22 is clear evidence that one bot is the better.

# %% [markdown]
# **Next:** [lesson 10](10_qubic.ipynb) shows why `champion` never loses $4^3$ as X.

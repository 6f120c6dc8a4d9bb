"""How long it takes to grade a class of 300 on two cores, and to check a slow solution.

    python benchmarks/grading.py [STUDENTS]

The class is drawn from the tests' solutions, and no two students have the same code. Half hand in
the homework notebook, filled in, and half a `.py` file, which may answer the CS50 assignment.
About 70% are sound, one in 60 hangs, and the rest make a mistake. CPU time includes every worker.
No peer grades this assignment.
"""

import ast
import json
import os
import random
import re
import runpy
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ndttt.coursework import check, grade

ROOT = Path(__file__).parents[1]
S = runpy.run_path(str(ROOT / "tests" / "coursework" / "solutions.py"))
HANDOUT = (ROOT / "notebooks" / "homework.ipynb").read_text(encoding="utf-8")
HOMEWORK = ("successors", "is_terminal", "utility", "minimax", "alphabeta", "best_move")
BLANK = re.compile(r"^def (\w+)\(.*\n(?:    .*\n)*?    \.\.\.  # your answer", re.MULTILINE)

# The checker cannot shorten a search that is hidden inside its function: this one runs in full.
NESTED = """
def minimax(board):
    def value(board):
        if is_terminal(board):
            return utility(board)
        return (max if turn(board) == "X" else min)(value(child) for child in successors(board))

    return value(board)
"""
SLOW = S["edit"](NESTED, "        if is_", "        sum(range(3_000))\n        if is_")
STUCK = "def {0}(board):\n    import time\n    while board:\n        {1}\n"
LEFT_OUT = ("endless-loop", "empty-helper")  # one hangs, and the other is sound as a file
HANGS = [  # each with whether it should pass: a loop at the top level costs only itself
    (S["PLAIN"] + STUCK.format("minimax", "pass"), False),
    (S["PLAIN"] + "board = '.' * 9\nwhile not is_terminal(board):\n    best_move(board)\n", True),
    (S["PLAIN"] + STUCK.format("best_move", "time.sleep(1)"), False),
    (S["PLAIN"] + STUCK.format("is_terminal", "pass"), False),
    (S["PLAIN"] + "import time\nwhile True:\n    time.sleep(60)\n", True),
]


def is_homework(source):
    return all(f"def {name}(" in source for name in HOMEWORK)


def a_class(size):
    """Each submission's suffix, its text, and whether it should pass."""
    chance = random.Random(0)
    sound = [source for source, _ in S["CORRECT"].values()]
    faulty = [source for mistake, _, source in S["FAULTY"] if mistake not in LEFT_OUT]
    for number in range(size):
        is_notebook, passes = number % 2 == 0, chance.random() < 0.71
        if number % 60 == 29 + number // 60 % 2:
            source, passes = HANGS[number // 60 % len(HANGS)]
        elif number % 100 == 50 + number // 100 % 2:
            source, passes = S["PLAIN"] + NESTED, True
        else:
            pool = sound if passes else faulty
            cs50 = [] if is_notebook else [s for s in pool if "def initial_state(" in s]
            source = chance.choice([*filter(is_homework, pool), *cs50])
        source = re.sub(r"\bboard\b", f"board_{number}", source)
        yield ("ipynb", filled_in(source), passes) if is_notebook else ("py", source, passes)


def filled_in(source):
    """The homework notebook, with each function, and what comes before it, in its own place."""
    notebook, lines = json.loads(HANDOUT), source.split("\n")
    answers, start = {}, 0
    for node in ast.parse(source).body:
        name = getattr(node, "name", "")
        if name in (*HOMEWORK, "winner") and name not in answers:
            answers[name], start = "\n".join(lines[start : node.end_lineno]), node.end_lineno
    answers["best_move"] += "\n" + "\n".join(lines[start:])
    for cell in notebook["cells"]:
        text = BLANK.sub(lambda blank: answers.pop(blank[1]).strip(), "".join(cell["source"]))
        cell["source"] = text.replace("...  # your answer", "[0, 1, 1, -1]").splitlines(True)
    if answers:
        sys.exit(f"the homework notebook has no place for {', '.join(answers)}")
    return json.dumps(notebook)


def timed(job):
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    result = job()
    return result, time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def with_memory(job):
    """Its result, and five samples a second of the MB in this process and in each worker."""
    me, done, own, workers = psutil.Process(), threading.Event(), [], []

    def sample():
        while not done.wait(0.2):
            own.append(me.memory_info().rss / 2**20)
            with suppress(psutil.Error):  # a worker has just ended
                workers.extend(p.memory_info().rss / 2**20 for p in me.children(recursive=True))

    threading.Thread(target=sample, daemon=True).start()
    try:
        return job(), own, workers
    finally:
        done.set()


def main(size=300):
    intended = []
    with tempfile.TemporaryDirectory() as folder:
        for number, (suffix, text, passes) in enumerate(a_class(size)):
            Path(folder, f"student_{number:05}.{suffix}").write_text(text, encoding="utf-8")
            intended.append(passes)
        (book, wall, cpu), own, workers = with_memory(lambda: timed(lambda: grade(folder, jobs=2)))
    reports = [marked.report for marked in book.grades]
    agreed = sum(r.passed is passes for r, passes in zip(reports, intended, strict=True))
    covered = sum(all(x.checked == x.total for x in r.results) for r in reports if r.passed)
    tenth = max(1, len(own) // 10)

    report, slow_wall, _ = timed(lambda: check(S["define"](S["RULES"] + SLOW)["minimax"]))
    (result,) = report.results
    print("| measure | goal | measured | peer |\n|---|---|---|---|")
    print(
        f"| grade {size} submissions, 2 jobs | {size} s | {wall:.0f} s ({cpu:.0f} s of CPU) "
        "| none |"
    )
    print(f"| verdicts as intended | {size} | {agreed} | |")
    print(f"| sound ones tried on every position | {sum(intended)} | {covered} | |")
    print(
        "| peak memory of the grading process, in the first and last tenth | flat | "
        f"{max(own[:tenth]):.0f} MB and {max(own[-tenth:]):.0f} MB | |"
    )
    print(f"| peak memory of the largest worker | under 1,024 MB | {max(workers):.0f} MB | |")
    print(
        f"| check a correct but very slow minimax | passes in 60 s | {result.status} in "
        f"{slow_wall:.0f} s, on {result.checked:,} of {result.total:,} positions | |"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

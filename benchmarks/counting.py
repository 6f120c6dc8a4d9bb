"""`Game.line_array` against `numpy.full`, and the cost of `census` and `positions`.

    python benchmarks/counting.py

Times are CPU seconds. The array and its peer take turns, and the medians are compared.
"""

import contextlib
import json
import statistics
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import psutil

from ndttt import Game


def cpu_time(job):
    start, calls = time.process_time(), 0
    while time.process_time() - start < 0.1:  # Windows' clock is too coarse for one call
        job()
        calls += 1
    return (time.process_time() - start) / calls


def line_array_rows(name, goals):
    game = Game.parse(name)
    tracemalloc.start()
    lines = game.line_array()
    peak = tracemalloc.get_traced_memory()[1] / lines.nbytes
    tracemalloc.stop()
    jobs = game.line_array, lambda: np.full(lines.shape, 7, lines.dtype)
    turns = [[cpu_time(job) for job in jobs] for _ in range(9)]
    ours, peer = map(statistics.median, zip(*turns, strict=True))
    yield (
        f"`line_array()` on {name}, {len(lines):,} lines",
        goals[0],
        f"{ours * 1000:.0f} ms, {ours / peer:.2f}x",
        f"`numpy.full` {peer * 1000:.0f} ms",
    )
    yield "its peak memory", goals[1], f"{peak:.3f}x of {lines.nbytes / 1e6:.0f} MB", ""


def run_python(*arguments):
    """Return what a process printed and what it cost, start-up included, sampled every 10 ms."""
    command = [sys.executable, *arguments]
    child = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    seconds = peak = 0
    with contextlib.suppress(psutil.Error):
        while child.poll() is None:
            family = [child, *child.children(recursive=True)]
            seconds = sum(sum(member.cpu_times()[:2]) for member in family)
            peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.01)
    return child.communicate()[0], f"{seconds:.1f} s, {peak / 1e6:.0f} MB"


def census_row(arguments, goal):
    output, cost = run_python("-m", "ndttt", "census", *arguments.split(), "--json")
    positions = json.loads(output)["positions"]
    return f"`ndttt census {arguments}`, {positions:,} positions", goal, cost, ""


def positions_row(arguments, goal):
    call = f"positions({arguments})"
    output, cost = run_python("-c", f"from ndttt.counting import positions; print(len({call}))")
    return f"`{call}`, {int(output):,} rows", goal, cost, ""


if __name__ == "__main__":
    rows = [
        *line_array_rows("8^7", ["3x", "1.5x"]),
        *line_array_rows("1200,1300,5", ["", ""]),
        census_row("4^2", "15 s, 2 GB"),
        census_row("1,16,16", "(the slowest shape)"),
        census_row("3^3 --max-ply 6", "a few seconds"),
        census_row("5^2 --max-ply 5", "a few seconds"),
        positions_row("'3^3', max_ply=6", "a few seconds"),
        positions_row("'5^2', max_ply=5", "a few seconds"),
        positions_row("'4^2', up_to_symmetry=True", ""),
    ]
    print("| measure | goal | measured | peer |\n|---|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")

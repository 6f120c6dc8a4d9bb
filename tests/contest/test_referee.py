import sys
import threading

import pytest

from ndttt import BadInput, Game, Position, TooLarge, players
from ndttt.contest import play_game, tournament
from ndttt.contest._program import split_command

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and file modes")


def first_free(position):
    return min(position.legal_moves())


def test_a_program_a_function_and_a_player_with_one_strategy_play_one_game(program):
    expected = players.play("3^3", "first", "lines")
    for entry in ("first", first_free, f"mine={program()}"):
        record = play_game("3^3", entry, "lines")
        assert (record.moves, record.winner) == (expected.moves, expected.winner)
        assert (record.reason, record.position) == ("line", expected)


def test_a_game_goes_on_from_an_opening():
    record = play_game(Position(Game.cube(3, 2), "0,1"), "minimax", "minimax")
    assert (record.moves[0], record.winner, record.reason) == ((0, 1), None, "draw")


@pytest.mark.parametrize(
    ("body", "reason", "detail"),
    [
        ("print(taken[0])", "invalid move", "already taken"),
        ("print('3,0')", "invalid move", "off the"),
        ("print('1,1,1')", "invalid move", "coordinates"),
        ("print('centre')", "invalid move", "centre"),
        ("print(free[0]); print(free[1])", "invalid move", "is not one cell"),
        ("sys.stdout.buffer.write(b'\\xff\\x1b[2J')", "invalid move", "is not one cell"),
        ("pass", "invalid move", "there is no answer"),
        ("1 / 0", "crash", "ZeroDivisionError"),
        ("print(free[0]); sys.exit(3)", "crash", "exit status 3"),
        ("sys.exit('\\x1b[2J' + 'long ' * 999)", "crash", "long"),
        ("while True: print(free[0] * 99)", "flood of output", "stdout"),
        ("while True: sys.stderr.write('x' * 99999)", "flood of output", "stderr"),
    ],
)
def test_a_faulty_program_forfeits_with_its_reason(program, body, reason, detail):
    record = play_game("3^2", "first", f"bad={program(body)}")
    assert (record.winner, record.reason, record.moves) == ("X", reason, ((0, 0),))
    assert detail in record.detail
    assert record.detail.isprintable() and len(record.detail) <= 300


@pytest.mark.parametrize(
    "body",
    [
        "print(free[0], end='')",
        "sys.stdout.buffer.write(('\\ufeff ' + free[0] + ' \\r\\n\\r\\n').encode())",
        "sys.stderr.write('thinking' * 99999); print(free[0])",
    ],
)
def test_harmless_habits_do_not_forfeit(program, body):
    assert play_game("3^2", "first", f"mine={program(body)}").reason == "line"


def test_a_slow_program_times_out(program):
    record = play_game(
        "3^2", f"slow={program('import time; time.sleep(999)')}", "first", timeout=0.3
    )
    assert (record.winner, record.reason) == ("O", "time-out")


@pytest.mark.parametrize(
    "ending", [pytest.param("sys.exit(1)", marks=posix), "while True: print('x' * 999)"]
)
def test_a_programs_children_end_with_it(program, tmp_path, eventually, gone, ending):
    command = program(f"""
        import subprocess
        child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(999)"])
        with open({str(tmp_path / "pid")!r}, "w") as file: file.write(str(child.pid))
        {ending}
    """)
    assert play_game("3^2", f"parent={command}", "first").winner == "O"
    eventually(lambda: gone((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda position: None, "invalid move"),
        (lambda position: 5, "invalid move"),
        (lambda position: (0, 0), "invalid move"),
        (lambda position: 1 / 0, "crash"),
        (lambda position: position.play((0, 0)), "crash"),
        (lambda position: sys.exit(), "crash"),
    ],
)
def test_a_faulty_function_forfeits(function, reason):
    record = play_game("3^2", "first", function)
    assert (record.winner, record.reason) == ("X", reason)


def test_a_function_that_loops_times_out_and_is_stopped():
    stopped = threading.Event()

    def loops(position):
        try:
            while True:
                pass
        finally:
            stopped.set()

    assert play_game("3^2", loops, "first", timeout=0.5).reason == "time-out"
    assert stopped.wait(60)


def test_built_in_players_are_not_timed():
    assert play_game("3^2", "minimax", "hard", timeout=1e-9).reason in ("line", "draw")


def test_there_is_no_shell(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = program("assert sys.argv[1:] == ['>', 'out', '$HOME', '*', '#']; print(free[0])")
    assert play_game("3^2", f"mine={command} > out $HOME * #", "first").reason == "line"
    assert not (tmp_path / "out").exists()


def test_windows_paths_keep_their_backslashes():
    command = r'"C:\Program Files\py.exe" class\o' + "'" + r"neil\bot.py"
    assert split_command(command, windows=True) == [
        r"C:\Program Files\py.exe",
        r"class\o'neil\bot.py",
    ]


@pytest.mark.parametrize(
    "command",
    [
        "no-such-program",
        f'"{sys.executable}" -u missing.py',
        "./",
        "nul\0",
        pytest.param("./not_executable", marks=posix),
        pytest.param("./no_interpreter", marks=posix),
    ],
)
def test_a_command_that_cannot_start_is_reported_before_play(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "not_executable").write_text("#!/bin/sh\n")
    (tmp_path / "no_interpreter").write_text("#!/no/such/interpreter\n")
    (tmp_path / "no_interpreter").chmod(0o755)
    asked = []
    with pytest.raises(BadInput, match="entry late cannot be started"):
        tournament({"spy": asked.append, "first": "first", "late": command}, path="out.jsonl")
    assert not asked and not (tmp_path / "out.jsonl").exists()


def test_boards_that_cannot_be_refereed_are_refused(program):
    with pytest.raises(TooLarge, match="limited to"):
        play_game("10^10", "first", "random")
    with pytest.raises(BadInput, match="protocol cannot describe"):
        play_game("6,7,4", "first", f"mine={program()}")

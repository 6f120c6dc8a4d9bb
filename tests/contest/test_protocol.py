import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given, strategies as st

from ndttt import BadInput, Game, IllegalMove, Position, players
from ndttt.cli import main
from ndttt.contest._protocol import _read_two_lines, read_answer, read_request, write_request
from ndttt.rules import format_moves

MUST_BLOCK = "3,2\n0,0;1,1;0,1\n"


class Trickle(io.RawIOBase):
    """A pipe that delivers a few bytes at a time."""

    def __init__(self, content, size):
        self.source, self.size = io.BytesIO(content), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.source.readinto(memoryview(buffer)[: self.size])


@pytest.fixture
def bot(monkeypatch, capsys):
    def run(request, *words, size=1 << 20):
        content = request.encode() if isinstance(request, str) else request
        stream = io.TextIOWrapper(io.BufferedReader(Trickle(content, size)), encoding="utf-8")
        monkeypatch.setattr("sys.stdin", stream)
        return main(["bot", *words]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    "content",
    [
        MUST_BLOCK,
        MUST_BLOCK.strip(),
        MUST_BLOCK.replace("\n", "\r\n"),
        MUST_BLOCK.replace("\n", "\r"),
        MUST_BLOCK.encode("utf-8-sig"),
        MUST_BLOCK.replace("\n", "\r\n").encode("utf-16"),
        MUST_BLOCK.encode("utf-16-be"),
        "\n" + MUST_BLOCK,
        MUST_BLOCK + "anything else\n",
        " 3 , 2 \n 0, 0 ; 1,1;\t0,1 ; \n",
    ],
)
def test_it_reads_input_as_people_send_it(bot, content, size):
    assert bot(content, size=size) == (0, "0,2\n", "")


@pytest.mark.parametrize("content", ["3,2", "3,2\n", "3,2\n\n", "3,2\r\n\r\n", "3,2\n \n"])
def test_the_second_line_may_be_empty_or_missing(bot, content):
    assert bot(content) == (0, "1,1\n", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("3^2\n", "not n,d"),
        ("3,3,3\n", "not n,d"),
        ("2,2\n", "n >= 3"),
        ("3,1\n", "d >= 2"),
        ("3,99999999\n", "at most 10,000"),
        ("3,2\n1,1;a,b\n", "move 2, 'a,b'"),
        ("3,2\n1,1;;0,0\n", "move 2"),
        ("3,2\n1,1;0,0;1,1\n", "move 3: (1, 1) is already taken"),
        ("3,2\n1,3\n", "move 1: (1, 3) is off"),
        ("3,2\n1,1,1\n", "move 1: (1, 1, 1) has 3 coordinates"),
        ("3,2\n0,0;1,0;0,1;1,1;0,2\n", "move 5, (0, 2), ended the game (X wins)"),
        ("3,2\n0,0;1,0;0,1;1,1;0,2;2,2\n", "move 6"),
        pytest.param("9,9\n" + "0;" * 10_001, "at most 10,000", id="many moves"),
        pytest.param("3,2\n" + " " * 5_000_000, "over 5,000,000 bytes", id="flood"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(bot, content, cause):
    status, out, err = bot(content)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_any_player_but_a_human_can_be_the_bot(bot):
    assert bot(MUST_BLOCK, "--player", "first")[1] == "0,2\n"
    assert bot("3,2\n", "--player", "hard")[1] == "0,0\n"
    assert bot("3,2\n", "--player", "human")[0] == bot("3,2\n", "--player", "nobody")[0] == 2


def test_it_answers_while_the_input_is_still_open():
    command = [sys.executable, "-m", "ndttt", "bot"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(MUST_BLOCK.encode())
        process.stdin.flush()
        assert process.wait(timeout=120) == 0
        assert process.stdout.read().split() == [b"0,2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_request_that_arrives_a_byte_at_a_time_is_read_whole(encoding):
    stream = io.BytesIO(MUST_BLOCK.encode(encoding))
    slow = SimpleNamespace(buffer=SimpleNamespace(read1=lambda _: stream.read(1)))
    assert _read_two_lines(slow) == MUST_BLOCK


def python(code, request, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        input=request,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **environment},
        timeout=120,
    )


@pytest.mark.parametrize("content", ["4,3\n\n", "5,2\n2,2\n", "10,10\n\n"])
def test_the_bot_loads_no_library_but_the_one_that_decodes_text(content):
    code = (
        "import sys; before = set(sys.modules)\n"
        "from ndttt.cli import main; main(['bot'])\n"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - before}\n"
        "loaded = {name for name in loaded if getattr(sys.modules[name], '__file__', None)}\n"
        "print(*sorted(loaded - sys.stdlib_module_names))"
    )
    assert python(code, content).stdout.splitlines()[1:] == ["charset_normalizer ndttt"]


@pytest.mark.parametrize(
    ("board", "name"), [("5^3", "champion"), ("10^10", "champion"), ("5^3", "random")]
)
def test_another_process_makes_the_same_move(board, name):
    position = Position(Game.parse(board))
    for _ in range(7):
        position = position.play(players.get("random", seed=1)(position))
    code = f"from ndttt.contest import run_bot; run_bot({name!r})"
    done = python(code, write_request(position), PYTHONHASHSEED="7")
    assert done.stdout.strip() == format_moves([players.get(name)(position)])


def test_one_call_makes_a_function_a_program():
    code = (
        "from ndttt.contest import run_bot\n"
        "def corner(position):\n"
        "    print('thinking')\n"
        "    return (2, 2)\n"
        "run_bot(corner)"
    )
    done = python(code, MUST_BLOCK)
    assert (done.returncode, done.stdout, done.stderr) == (0, "2,2\n", "thinking\n")
    done = python(code, "3,2\n2,2\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "corner made an illegal move" in done.stderr


def test_a_request_is_read_back_as_it_was_written():
    position = Position(Game.cube(4, 3), "0,1,2;3,3,0")
    assert write_request(position) == "4,3\n0,1,2;3,3,0\n"
    assert read_request(write_request(position)).moves == position.moves
    with pytest.raises(BadInput, match="not played on"):
        write_request(Position(Game.parse("6,7,4")))


def test_an_answer_is_one_free_cell():
    position = read_request(MUST_BLOCK)
    assert read_answer(position, "\ufeff 0, 2\r\n") == (0, 2)
    for text in ("", "0,2;2,2", "0,2\n2,2", "my move: 0,2", "1,1", "3,0", "7"):
        with pytest.raises(IllegalMove):
            read_answer(position, text)


@given(st.sampled_from(["", "3,2\n", "4,3\n"]), st.text("0123,;- \n\r\ufeff²x") | st.text())
def test_any_text_gives_a_result_or_a_clear_refusal(head, text):
    empty = Position(Game.cube(3, 2))
    for read in (lambda: read_request(head + text), lambda: empty.play(read_answer(empty, text))):
        try:
            assert not read().is_over
        except BadInput as error:
            assert "\n" not in str(error)

import os
import subprocess
import sys
import tomllib

import pytest

from ndttt.cli import _COMMANDS, _lab, main


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_command_has_help_and_refuses_a_strange_flag(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: ndttt {command}" in capsys.readouterr().out
    assert main([command, "--no-such-flag"]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_the_version_is_the_projects(root, capsys):
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"ndttt {project['version']}\n"


def test_an_unknown_command_lists_the_known_ones(run_ndttt):
    done = run_ndttt("slove")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "solve" in done.stderr


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt, 130), (EOFError, 2), (MemoryError, 2), (OSError, 2)]
)
def test_an_interruption_is_one_line(monkeypatch, capsys, error, status):
    def run(_):
        raise error

    monkeypatch.setattr(_lab, "run_lab", run)
    assert main(["lab"]) == status
    assert capsys.readouterr().err.count("\n") == 1


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "ndttt", "lines", "6^5", "--list"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().count(b";") == 5
        process.stdout.close()
        assert process.stderr.read() == b""


def test_output_does_not_depend_on_the_locale():
    done = subprocess.run(
        [sys.executable, "-m", "ndttt", "lines", "α"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, "'α' is not" in done.stderr.decode()) == (2, True)

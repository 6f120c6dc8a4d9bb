import signal
import subprocess
import sys
import time

import psutil
import pytest

from ndttt._processes import running, usage

SPAWN = """
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], {options})
ballast = b"x" * 80_000_000
print(child.pid, flush=True)
time.sleep({stay})
"""


def hear_signals():
    """A test run in the background, or under nohup, would pass on that these are ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def is_gone(pid):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize("options", ["", "start_new_session=True"])
def test_a_grandchild_ends_with_its_parent(options):
    code = SPAWN.format(options=options, stay=300)
    with running([sys.executable, "-c", code], stdout=subprocess.PIPE) as process, process.stdout:
        grandchild = int(process.stdout.readline())
        seconds, memory = usage(process)
    assert seconds > 0 and memory > 80_000_000
    assert process.returncode is not None and is_gone(grandchild)
    assert usage(process) == (0, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no record of orphans")
def test_an_orphan_ends_too():
    code = SPAWN.format(options="", stay=0)
    with running([sys.executable, "-c", code], stdout=subprocess.PIPE) as process, process.stdout:
        orphan = int(process.stdout.readline())
        process.wait()
    assert is_gone(orphan)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_program_ends_when_the_one_that_started_it_is_killed():
    code = (
        "import sys, time; from ndttt._processes import running\n"
        "with running([sys.executable, '-c', 'import time; time.sleep(300)']) as program:\n"
        "    print(program.pid, flush=True); time.sleep(300)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        program = int(parent.stdout.readline())
        parent.kill()
    assert is_gone(program)

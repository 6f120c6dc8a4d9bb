"""The commands that serve a page: who may see it, how they end, and what they refuse."""

import asyncio
import json
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import websocket_connect

from tests.browser.lab import window

OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def test_the_page_and_its_widgets_need_the_token():
    async def connect(address):
        (await websocket_connect(address.replace("http", "ws").replace("/?", "/widgets?"))).close()

    with window("play", "--gui") as server:
        assert server.address.startswith("http://127.0.0.1:")
        assert b"data-widget" in OPENER.open(server.address).read()
        asyncio.run(connect(server.address))
        for address in (server.address[:-1], server.address.partition("token")[0]):
            with pytest.raises(urllib.error.HTTPError, match="403"):
                OPENER.open(address)
            with pytest.raises(HTTPClientError, match="403"):
                asyncio.run(connect(address))


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_the_browser_is_opened_and_a_signal_ends_the_command_quietly(number):
    script = f"""
import signal, sys, webbrowser
from ndttt.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
webbrowser.open = lambda address: (print("opened", address), signal.raise_signal({number:d}))
sys.exit(main(["play", "--gui"]))"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=300
    )
    announced, opened = done.stdout.splitlines()
    assert opened == f"opened {announced.split()[-1]}"
    assert (done.returncode, done.stderr) == (0, "Press Ctrl-C here when you have finished.\n")


def notebook(kind, source, slide_type="slide"):
    metadata = {"slideshow": {"slide_type": slide_type}}
    cell = {"cell_type": kind, "source": [source], "metadata": metadata}
    return json.dumps({"cells": [cell], "metadata": {}})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# Slides", "not valid JSON"),
        ("[1]", "not a Jupyter notebook"),
        ('{"cells": [{"source": 3}]}', "not a Jupyter notebook"),
        (notebook("markdown", "# One", ""), "set Slide Type"),
        (notebook("code", "x = 1"), "slides are all empty"),
        (notebook("code", "1 / 0"), "begins '1 / 0', raised ZeroDivisionError"),
        (notebook("code", "def f(:"), "raised SyntaxError"),
        (notebook("code", "input()"), "raised EOFError"),
        (notebook("markdown", "$x^1^2$"), "check its formulas"),
    ],
)
def test_a_notebook_that_cannot_be_presented_gets_one_message(
    run_ndttt, tmp_path, monkeypatch, content, cause
):
    monkeypatch.setenv("BROWSER", "false")
    (tmp_path / "mine.ipynb").write_text(content, encoding="utf-8")
    done = run_ndttt("lecture", tmp_path / "mine.ipynb")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr.splitlines()[-1]

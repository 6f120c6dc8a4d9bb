"""The board alone in a browser: a one-cell notebook, served by Voilà on loopback with a token."""

import asyncio
import logging
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.ioloop import IOLoop
from traitlets import default
from traitlets.config import Config
from voila.app import Voila

from ndttt.cli._console import show
from ndttt.players import Match

# The page follows the system's light or dark setting.
_STYLE = """<style>
body, .ndttt-board { color-scheme: light dark !important; }
body { --jp-layout-color0: light-dark(#fff, #15181c); }
body { --jp-ui-font-color0: light-dark(#22272e, #eee); }
body, body :has(.ndttt-board) { background: var(--jp-layout-color0) !important; }
</style>"""
_EXTENSIONS = [
    "anywidget",
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
]
_CELL = """\
from IPython.display import HTML, display
from ndttt.widgets import Board
display(HTML({style!r}))
Board.load("game.json", seed={seed:d})
"""


class _OwnKernel(KernelSpecManager):
    """Finds only this Python, whatever other kernel the user has named python3."""

    @default("kernel_dirs")
    def _no_folders(self) -> list[str]:
        return []


class _Kernels(AsyncMappingKernelManager):
    """Starts the kernel for each page, and can end them all at any moment."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self._may_start = asyncio.Lock()

    async def start_kernel(self, **options: Any) -> str:  # type: ignore[override]
        # On Windows a kernel would get the console's Ctrl-C too, and print a traceback.
        own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        async with self._may_start:
            return await super().start_kernel(creationflags=own_group, **options)

    async def close(self) -> None:
        """Jupyter cannot end a half-started kernel, so wait for it and let no other start."""
        await self._may_start.acquire()
        await self.shutdown_all(now=True)


class _Window(Voila):  # type: ignore[misc]
    _stopping = False

    def listen(self) -> None:
        """Serve until a signal comes. A KeyboardInterrupt could break off a kernel's start."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._ask_to_stop)
        IOLoop.current().add_callback(self._stop_when_asked)
        super().listen()

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True

    async def _stop_when_asked(self) -> None:
        # On Windows a signal does not wake an idle event loop, so the loop must wake itself.
        while not self._stopping:
            await asyncio.sleep(0.1)
        logging.disable()  # A page that is still loading would report the loss of its kernel.
        try:
            await self.kernel_manager.close()
        finally:
            self.ioloop.stop()

    def launch_browser(self) -> None:
        """Called once the port is open. Voilà's own would leave the token out."""
        address = f"{self.connection_url}?token={self.token}"
        show(f"The board is at {address}")
        print("Press Ctrl-C here when you have finished.", file=sys.stderr)
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _settings() -> Config:
    settings = Config()
    settings.VoilaConfiguration.kernel_spec_manager_class = _OwnKernel
    settings.VoilaConfiguration.multi_kernel_manager_class = _Kernels
    settings.VoilaConfiguration.extension_allowlist = _EXTENSIONS
    settings.KernelManager.transport_encryption = "auto" if zmq.has("curve") else "disabled"
    return settings


def serve(match: Match) -> None:
    """Open a match in the browser, and serve it until Ctrl-C."""
    logging.getLogger("tornado").setLevel(logging.CRITICAL)
    with tempfile.TemporaryDirectory(prefix="ndttt-", ignore_cleanup_errors=True) as folder:
        Path(folder, "game.json").write_text(match.saved().to_text(), encoding="utf-8")
        page = Path(folder, "ndttt.ipynb")
        cell = nbformat.v4.new_code_cell(_CELL.format(style=_STYLE, seed=match.seed))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), page
        )
        window = _Window(
            config=_settings(),
            config_file_paths=[],  # no settings file may widen who can reach it
            ip="127.0.0.1",
            token=secrets.token_hex(24),
            log_level=logging.ERROR,
            # Voilà's page links to an icon font on the web, which the board does not use.
            tornado_settings={
                "headers": {"Content-Security-Policy": "style-src 'self' 'unsafe-inline' blob:"}
            },
        )
        window.initialize([str(page)])
        window.start()

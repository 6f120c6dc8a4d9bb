"""A box that audits a pasted or uploaded table, or a typed formula."""

import textwrap
from typing import Any

import traitlets

from ndttt._errors import BadInput
from ndttt._formatting import escape, quoted
from ndttt.auditing import LIST_OF_FIGURES, MAX_FILE_BYTES, Audit, audit, audit_formula, headline
from ndttt.drawing import PALETTE, Picture
from ndttt.widgets._base import PictureWidget, asset, widget_module

_MAX_UPLOAD = MAX_FILE_BYTES // 4  # Jupyter drops a connection that carries much more
_ADVICE = "choose {} in the menu “Rows are”", "type a sheet's name in the box “Sheet”"


class Auditor(PictureWidget):
    """Paste a table or a formula, or upload a file. `result` is the latest audit, or None."""

    _esm = widget_module(asset("auditor.js"))
    # The report travels with what it is about, so that no page shows it beside anything else.
    _state: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)
    _limit = traitlets.Int(_MAX_UPLOAD).tag(sync=True)

    def __init__(self, text: str = "") -> None:
        if not isinstance(text, str):
            raise BadInput(
                f"an Auditor can start only with text, not {quoted(text)}; to check a file or a "
                "DataFrame, use audit()"
            )
        super().__init__()
        self.result: Audit | None = None
        self._receive({"text": text.strip("\n"), "file": "", "rows": "", "sheet": ""}, b"")

    def _receive(self, request: dict[str, Any], content: bytes) -> None:
        text, rows, sheet = request["text"], request["rows"] or None, request["sheet"] or None
        self.result = None
        try:
            if request["file"]:
                self.result = audit(content, rows=rows, sheet=sheet)
            elif "\n" in text.strip() or '"' in text or LIST_OF_FIGURES.match(text):
                self.result = audit(f"{text}\n", rows=rows)  # the line break shows it is no path
            elif text.strip():
                self.result = audit_formula(text)
            report = self.result._reworded(*_ADVICE)._repr_html_() if self.result else ""
        except BadInput as error:
            report = headline(False, [str(error)])
        self._state = request | {"report": report}

    def _picture(self) -> Picture:
        typed = self._state["text"].expandtabs().splitlines()[:8]
        typed = typed or [self._state["file"] or "Paste a table or a formula here."]
        summary = self.result._summary() if self.result else []
        verdict = [part for line in summary for part in textwrap.wrap(line, 84)]
        top = 20 * len(typed) + 28
        parts = [
            f'<rect x="8" y="8" width="664" height="{top - 12}" rx="4" fill="none" '
            f'stroke="{PALETTE["grid"]}"/><g fill="{PALETTE["ink"]}" font-size="14">',
            *(
                f'<text x="18" y="{30 + 20 * i}" font-family="monospace" xml:space="preserve">'
                f"{escape(line[:76])}</text>"
                for i, line in enumerate(typed)
            ),
            *(
                f'<text x="12" y="{top + 20 * i}">{escape(line)}</text>'
                for i, line in enumerate(verdict, 1)
            ),
            "</g>",
        ]
        return Picture(
            "".join(parts), 680, top + 20 * len(verdict) + 12, " ".join(summary or typed)
        )

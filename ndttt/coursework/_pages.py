"""Whole HTML pages, to send to a student or to print."""

from ndttt._formatting import escape
from ndttt.drawing import FONT, PALETTE

_STYLE = f"""
body {{ font: 15px/1.45 {FONT}; color: {PALETTE["ink"]}; background: #fff; max-width: 56em;
  margin: 2em auto; padding: 0 1em }}
h1 {{ font-size: 1.4em; margin: 0 }}
code {{ background: #f0f2f5; padding: 1px 4px; overflow-wrap: anywhere }}
table {{ border-collapse: collapse; margin: .8em 0 }}
td, th {{ border: 1px solid {PALETTE["grid"]}; padding: 4px 12px; text-align: center }}
section + section {{ break-before: page; margin-top: 4em }}
.sheet table {{ width: 100%; table-layout: fixed }}
.sheet td {{ height: 1.9em; padding: 2px }}
.sheet th {{ padding: 2px }}
.sheet li {{ margin: .5em 0; break-inside: avoid }}
.rule {{ display: inline-block; min-width: 9em; border-bottom: 1px solid; font-weight: bold }}
@page {{ margin: 14mm }}
@media print {{ body {{ margin: 0; font-size: 13px }} section + section {{ margin-top: 0 }} }}
"""


def page(title: str, body: str) -> str:
    """A page that needs no other file; `body` is HTML."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>{body}</body></html>\n"
    )

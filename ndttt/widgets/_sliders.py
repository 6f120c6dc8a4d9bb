"""Sliders that redraw a picture or a plot."""

import base64
import io
from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from ndttt._errors import BadInput
from ndttt._formatting import escape, quoted
from ndttt.drawing import Picture
from ndttt.widgets._base import PictureWidget, asset, widget_module


class Sliders(PictureWidget):
    """Show `draw(**values)`, with a slider for each range: `Sliders(plot, n=range(2, 9))`.

    `draw` returns a picture or a matplotlib figure. `start` gives the sliders' first values.
    """

    _esm = widget_module(asset("sliders.js"))
    _ranges = traitlets.Dict().tag(sync=True)
    _html = traitlets.Unicode().tag(sync=True)
    _drawn = traitlets.Dict().tag(sync=True)  # the values that `_html` shows
    values = traitlets.Dict().tag(sync=True)

    def __init__(
        self, draw: Callable[..., Any], *, start: Mapping[str, int] | None = None, **ranges: range
    ) -> None:
        for name, span in ranges.items():
            if not isinstance(span, range) or not span or span.step < 0:
                raise BadInput(f"{name} cannot be {quoted(span)}; give a range such as range(2, 9)")
        values = {name: span[0] for name, span in ranges.items()} | dict(start or {})
        for name, value in values.items():
            if value not in ranges.get(name, ()):
                raise BadInput(
                    f"no slider can start at {name}={quoted(value)}; give {name} a range that "
                    "includes this value"
                )
        self._draw = draw
        self._shown = _as_picture(draw(**values))
        super().__init__(
            _ranges={name: [span[0], span[-1], span.step] for name, span in ranges.items()},
            _html=self._shown._repr_html_(),
            _drawn=values,
            values=values,
        )
        self.observe(self._redraw, "values")

    def _redraw(self, change: Any) -> None:
        try:
            self._shown = _as_picture(self._draw(**self.values))
            self._html = self._shown._repr_html_()
        except Exception as error:  # raised here, it would vanish into Jupyter's log
            self._html = f"<p role='alert'>{escape(f'{type(error).__name__}: {error}')}</p>"
        self._drawn = self.values

    def _picture(self) -> Picture:
        return self._shown


def _as_picture(drawn: Any) -> Picture:
    if isinstance(drawn, Picture):
        return drawn
    if not hasattr(drawn, "savefig"):
        raise BadInput(f"the function gave {quoted(drawn)}; return a picture or a figure from it")
    import matplotlib.pyplot as plt

    image = io.BytesIO()
    drawn.savefig(image, format="png", dpi=100, metadata={"Software": None})
    plt.close(drawn)
    width, height = (round(100 * inches) for inches in drawn.get_size_inches())
    address = f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
    titles = (axes.get_title(side) for axes in drawn.axes for side in ("left", "center"))
    body = f'<image width="{width}" height="{height}" href="{address}"/>'
    return Picture(body, width, height, "; ".join(filter(None, titles)) or "a plot")

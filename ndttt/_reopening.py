"""A Jupyter server extension, with which a reopened notebook shows a picture for each dead widget.

JupyterLab prefers a widget's view to its picture even when the widget's kernel has gone, and then
shows "model not found". So a file keeps the views aside, in its outputs' metadata, and a view is
put back only while the process that made it is running. Other people's widgets are left alone.
"""

import inspect
from collections.abc import Container
from typing import Any

import psutil

from ndttt._formatting import WIDGET_VIEW

_ASIDE = "ndttt_view"
_OWN = ("<Board: ", "<Stepper: ", "<Sliders: ", "<Auditor: ")  # how the widgets print


def settle_views(model: dict[str, Any], running: Container[int] = ()) -> None:
    """Keep a view in a notebook's output only if its process is among those `running`."""
    notebook = model.get("content") if model.get("type") == "notebook" else None
    for cell in (notebook or {}).get("cells", ()):
        for output in cell.get("outputs", ()):
            data, metadata = output.get("data", {}), output.get("metadata", {})
            view = data.get(WIDGET_VIEW) or metadata.get(_ASIDE)
            if view and ("process" in view or "".join(data.get("text/plain", "")).startswith(_OWN)):
                data.pop(WIDGET_VIEW, None)
                metadata[_ASIDE] = view
                if view.get("process") in running:
                    data[WIDGET_VIEW] = view


def _load_jupyter_server_extension(server: Any) -> None:
    files, get = server.contents_manager, server.contents_manager.get

    async def get_settled(*args: Any, **options: Any) -> Any:
        model = await get(*args, **options)
        if model.get("type") == "notebook" and model.get("content"):
            kernels = psutil.Process().children(recursive=True)
            settle_views(model, {kernel.pid for kernel in kernels})
        return model

    files.register_pre_save_hook(lambda model, **_: settle_views(model))
    if inspect.iscoroutinefunction(get):  # a few older kinds of storage are not
        files.get = get_settled

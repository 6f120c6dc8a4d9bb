"""Make the notebooks, with their outputs, from their sources in `lessons/`.

    python tools/build_notebooks.py [NAME ...]      a name's start will do: 03, lecture

A source is in jupytext's percent format, and holds the answers to its exercises:

    count = 8  # ANSWER                 the student sees   count = ...  # your answer

    def corners(d):                     the student sees   def corners(d):
        # BEGIN ANSWER                                         ...  # your answer
        return 2**d
        # END ANSWER

A cell tagged "solution" (`# %% [markdown] tags=["solution"]`) explains an answer, and is left out
of the student's copy. The copy with answers goes to `notebooks/solutions/`.

A Markdown cell tagged "reveal" is folded away until the reader asks for it. It answers a question
marked **Predict**, or explains the answer that a call of `reveal` has just folded away.

A cell tagged "faulty" checks code that is wrong on purpose, and the tests expect its check to fail.
Every other check must pass once the answers are in.

A cell tagged "nbgrader" is also left out of the student's copy, and makes the copy with answers a
source notebook for nbgrader. With `grade_id="minimax" points=25` after its tag, it is a test cell.
nbgrader hides only the answers themselves, so such a lesson explains them in comments inside them.
"""

import argparse
import base64
import io
import re
import subprocess
import tempfile
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
SOURCES = sorted((ROOT / "lessons").glob("*.py"))

_BLOCK = re.compile(r"^( *)# BEGIN ANSWER\n(.*?)^ *# END ANSWER$\n?", re.MULTILINE | re.DOTALL)
_LINE = re.compile(r"^( *(?:return|[^=\n]+ =)) .*  # ANSWER$", re.MULTILINE)
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def copies(source: Path) -> dict[Path, NotebookNode]:
    """The student's copy of a lesson and, if it has exercises, the answered one; neither run."""
    name = source.with_suffix(".ipynb").name
    made = {ROOT / "notebooks" / name: _copy(source, answers=False)}
    if "ANSWER" in source.read_text(encoding="utf-8"):
        made[ROOT / "notebooks" / "solutions" / name] = _copy(source, answers=True)
    return made


def _copy(source: Path, *, answers: bool) -> NotebookNode:
    notebook: NotebookNode = jupytext.read(source, fmt="py:percent")
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.update(kernelspec=_KERNEL, language_info={"name": "python"})
    is_for_nbgrader = answers and any("nbgrader" in _tags(cell) for cell in notebook.cells)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("lines_to_next_cell", None)
        if "reveal" in _tags(cell):
            is_explanation = "reveal(" in notebook.cells[number - 1].source
            cell.source = _folded(cell.source, "explanation" if is_explanation else "answer")
        if is_for_nbgrader:
            _prepare_for_nbgrader(cell)
        if cell.cell_type == "markdown" and answers:  # links go up, out of solutions/
            cell.source = re.sub(r"\]\((?=[\w./]+\.(?:ipynb|md))", "](../", cell.source)
        elif answers:
            cell.source = _BLOCK.sub(r"\2", cell.source).replace("  # ANSWER", "").rstrip()
        else:
            cell.source = _BLOCK.sub(r"\1...  # your answer\n", cell.source).rstrip()
            cell.source = _LINE.sub(r"\1 ...  # your answer", cell.source)
    if not answers:
        notebook.cells = [c for c in notebook.cells if not _tags(c) & {"solution", "nbgrader"}]
    return notebook


def _tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _folded(text: str, what: str) -> str:
    summary = f'<summary style="cursor:pointer"><b>Show the {what}</b></summary>'
    return f"<details>\n{summary}\n\n{text}\n\n</details>"


def _prepare_for_nbgrader(cell: NotebookNode) -> None:
    """Mark a cell's answers in nbgrader's way, and label it as an answer, a test or locked."""
    if "solution" in _tags(cell):
        raise ValueError("nbgrader would release a solution cell; move its text into an answer")
    if cell.cell_type == "markdown":
        cell.source = cell.source.replace("`...`", "`raise NotImplementedError()`")
    is_answer, is_test = "ANSWER" in cell.source, "points" in cell.metadata
    if is_answer or "nbgrader" in _tags(cell):
        cell.metadata.nbgrader = {
            "schema_version": 3,
            "grade_id": cell.metadata.pop("grade_id", cell.id),
            "solution": is_answer,
            "grade": is_test,
            "locked": not is_answer,
            **({"points": cell.metadata.pop("points")} if is_test else {}),
        }
    cell.source = _BLOCK.sub(r"\1# BEGIN SOLUTION\n\2\1# END SOLUTION\n", cell.source)
    cell.source = _LINE.sub(
        r"# Write your answer as: \1 ...\n# BEGIN SOLUTION\n\g<0>\n# END SOLUTION", cell.source
    )


def execute(notebook: NotebookNode, *, timeout: int = 600) -> NotebookNode:
    """Run a notebook in an empty folder, and keep what reads well with no kernel."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(
            notebook,
            timeout=timeout,
            startup_timeout=300,
            record_timing=False,
            store_widget_state=False,
        )
        client.execute(cwd=folder, stderr=subprocess.DEVNULL)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_tidy(output) for output in cell.outputs if not _is_progress(output)]
    return notebook


def _is_progress(output: NotebookNode) -> bool:
    """A progress bar leaves an empty line behind."""
    return bool(output.get("data") == {"text/plain": ""})


def _tidy(output: NotebookNode) -> NotebookNode:
    data = output.get("data", {})
    # With no kernel, a widget's view is an error message that hides its picture.
    data.pop("application/vnd.jupyter.widget-view+json", None)
    if "image/png" in data:  # a plot has few colours: a third of the size, and no visible change
        image = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).convert("RGB")
        small = io.BytesIO()
        image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(small, "PNG")
        data["image/png"] = base64.b64encode(small.getvalue()).decode()
    return output


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--draft", action="store_true", help="skip the copies with answers")
    args = parser.parse_args()
    chosen = [source for source in SOURCES if source.stem.startswith(tuple(args.names or [""]))]
    if not chosen:
        parser.error(f"no such lesson; choose from {', '.join(s.stem for s in SOURCES)}")
    for source in chosen:
        for path, notebook in list(copies(source).items())[: 1 if args.draft else None]:
            start = time.perf_counter()
            nbformat.write(execute(notebook), path)
            print(f"{path.relative_to(ROOT)}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()

"""Build the executed course and its docs as a static site that needs no Python and no network.

    python tools/build_site.py [FOLDER]      by default site/; open its index.html

Sphinx and MyST-NB make the pages from the notebooks' saved outputs. The notebooks that hold a
stepper are run again, so that each stepper can be framed as a page of its own and still step.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tools.build_notebooks import execute  # noqa: E402

CONTENTS = {
    "The course": "notebooks/*",
    "Look-up": "docs/*\ndata/README",
    "Worked answers": "notebooks/solutions/*",
}
_COPIES = ("README.md", "data", "docs")  # `ndttt lab` puts these beside the notebooks
_TELL_HEIGHT = """<script>
new ResizeObserver(() => parent.postMessage(document.body.offsetHeight, "*")).observe(document.body)
</script>"""


def gather(source: Path) -> None:
    """Copy what the site shows into a folder for Sphinx."""
    for folder in ("docs", "data", "notebooks"):
        ignored = shutil.ignore_patterns(".*", "__*", *_COPIES * (folder == "notebooks"))
        shutil.copytree(ROOT / folder, source / folder, ignore=ignored)
    (source / "notebooks/solutions/homework.ipynb").unlink()  # these answers stay off the web
    shutil.copy(ROOT / "LICENSE", source)
    shutil.copytree(ROOT / "tools/site", source, dirs_exist_ok=True)
    trees = "".join(
        f"\n```{{toctree}}\n:caption: {caption}\n:glob:\n:hidden:\n{pages}\n```\n"
        for caption, pages in CONTENTS.items()
    )
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (source / "index.md").write_text(readme + trees, encoding="utf-8")
    for path in source.glob("docs/*.md"):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("](../README.md", "](../index.md"), encoding="utf-8")
    for path in sorted(source.glob("notebooks/**/*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        if any(
            re.search(r"\bStepper\b", c.source) for c in notebook.cells if c.cell_type == "code"
        ):
            print(f"running {path.relative_to(source)}", file=sys.stderr)
            frame_pages(execute(notebook), path.relative_to(source), source)
        for cell in notebook.cells:  # Jupyter's anchors keep their capitals; MyST's do not
            cell.source = re.sub(r"\]\(#[\w-]+\)", lambda link: link[0].lower(), cell.source)
        notebook.metadata.language_info.pygments_lexer = "ipython3"
        nbformat.write(notebook, path)


def frame_pages(notebook: NotebookNode, name: Path, source: Path) -> None:
    """Save each widget that can stand alone as a page, and show that in place of its picture."""
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    for number, data in enumerate(shown):
        if page := data.pop("text/vnd.ndttt.page", None):
            file = f"_static/{name.parent.name}-{name.stem}-{number}.html"
            (source / file).write_text(page + _TELL_HEIGHT, encoding="utf-8")
            up = "../" * len(name.parent.parts)
            data["text/html"] = (
                f'<iframe class="stepper" title="Search stepper" src="{up}{file}"></iframe>'
            )


def main(folder: str) -> int:
    os.environ["NDTTT_STATIC_SITE"] = "1"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source = Path(scratch, "source")
        gather(source)
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
        # MyST-NB writes beside its output, so the site is built here and then copied.
        status = subprocess.call([*sphinx, "-d", f"{scratch}/trees", source, f"{scratch}/site"])
        shutil.copytree(Path(scratch, "site"), folder, dirs_exist_ok=True)
    print(f"Open {Path(folder, 'index.html')}")
    return status


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1] if sys.argv[1:] else str(ROOT / "site")))

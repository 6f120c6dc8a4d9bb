import importlib.util
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml


def test_environment_yml_keeps_in_step_with_pyproject(root):
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((root / "environment.yml").read_text(encoding="utf-8"))
    python, *packages, pip, from_pip = conda["dependencies"]
    *pip_packages, course = from_pip["pip"]
    # conda's plain matplotlib would bring Qt, and its plain nbconvert would bring Pandoc.
    wanted = [
        need.replace("matplotlib", "matplotlib-base").replace("nbconvert", "nbconvert-core")
        for need in project["dependencies"]
    ]
    assert sorted(packages + pip_packages) == sorted(wanted)
    assert (python, pip, course) == (f"python{project['requires-python']}", "pip", "--editable .")
    assert conda["channels"] == ["conda-forge", "nodefaults"]


@pytest.fixture
def start(root, tmp_path, monkeypatch):
    """A copy of start.py whose `venv` and `pip` are only noted down."""
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(root / name, tmp_path)
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def steps(extra, pip=lambda: 0):
        done = []

        def call(command, **_):
            done.append(command[2])
            module.SCRIPTS.mkdir(exist_ok=True)
            Path(module.PYTHON).touch()
            return pip() if command[2] == "pip" else 0

        monkeypatch.setattr(module.subprocess, "call", call)
        module.install(extra)
        return [step for step in done if step != "compileall"]

    module.steps = steps
    return module


def test_only_what_is_missing_is_installed(start):
    assert [start.steps(extra) for extra in ["", "", "[test]", ""]] == [
        ["venv", "pip"],
        [],
        ["pip"],
        [],
    ]
    (start.ROOT / "pyproject.toml").write_text("changed", encoding="utf-8")
    assert start.steps("") == ["pip"]


def test_an_interrupted_install_starts_afresh(start):
    debris = start.HOME / "lib" / "half-written"

    def interrupted():
        debris.mkdir(parents=True)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        start.steps("", interrupted)
    assert start.steps("") == ["venv", "pip"]
    assert not debris.exists()


def test_failing_to_add_the_test_tools_leaves_the_course_working(start, capsys):
    start.steps("")
    with pytest.raises(SystemExit, match="2"):
        start.steps("[test]", lambda: 1)
    assert "check the network" in capsys.readouterr().err
    assert start.steps("") == []


def test_the_citation_agrees_with_the_package_and_its_licence(root):
    citation = yaml.safe_load((root / "CITATION.cff").read_text(encoding="utf-8"))
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert {"cff-version", "message"} <= set(citation)
    for ours, theirs in {"title": "name", "version": "version", "license": "license"}.items():
        assert citation[ours] == project[theirs]
    assert citation["authors"][0]["name"] in (root / "LICENSE").read_text(encoding="utf-8")

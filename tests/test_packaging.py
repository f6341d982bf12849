import doctest
import hashlib
import importlib
import inspect
import json
import pkgutil
import re
import sys
import tomllib
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

import graphelim
from graphelim import cli, examples
from graphelim.copies.folder import course_files
from helpers import ROOT
from lessons import NOTEBOOKS

MODULES = [
    module.name
    for module in pkgutil.walk_packages(graphelim.__path__, "graphelim.")
    if not module.name.startswith("graphelim.grading.")  # these need nbgrader
]


def test_the_examples_in_docstrings_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(r.failed for r in results) == 0 and sum(r.attempted for r in results) > 15


def test_conda_and_uv_list_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    listed = re.findall(r"^ +- (\S+)$", (ROOT / "environment.yml").read_text("utf-8"), re.M)
    extras = ["conda-forge", "nodefaults", "python=3.12", "graphviz", "pip", "pip:"]
    assert sorted(listed) == sorted(name.partition(";")[0] for name in wanted + extras)


def test_the_course_data_stays_small():
    assert sum(p.stat().st_size for p in (ROOT / "lib/graphelim/examples/data").iterdir()) < 300_000


def test_the_wheel_carries_what_a_student_needs_and_no_more(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        assert not any(b"BEGIN HIDDEN TESTS" in archive.read(name) for name in names)
    student = {
        f"graphelim/course/{p.relative_to(ROOT / 'notebooks').as_posix()}"
        for p, _ in course_files()
    }
    assert {name for name in names if "/course/" in name} == student
    assert {"graphelim/examples/data/NOTICE.md", "graphelim/display/browser/style.css"} <= names
    assert {f"graphelim/drawing/fonts/{file}" for file in ("DejaVuSans.ttf", "LICENSE")} <= names


@pytest.mark.parametrize("kind", ["standard", "editable"])
def test_every_install_brings_the_extension_that_shows_stills(tmp_path, kind):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=[kind])
    with zipfile.ZipFile(wheel) as archive:
        place = ".data/data/share/jupyter/labextensions/graphelim/"
        files = {n.split(place)[1]: archive.read(n) for n in archive.namelist() if place in n}
    script = json.loads(files["package.json"])["jupyterlab"]["_build"]["load"]
    # Jupyter's server lets a browser keep the script for a year, so a new one needs a new name.
    name = f"static/stills.{hashlib.sha256(files[script]).hexdigest()[:12]}.js"
    assert script == name, f"In labextension/, rename {script} to {name}, also in package.json"


def test_lab_copies_the_course_and_never_overwrites(tmp_path, capsys):
    (tmp_path / "03-elimination.ipynb").write_text("my work")
    assert cli.main(["lab", str(tmp_path), "--copy-only"]) == 0
    assert sorted(path.stem for path in tmp_path.glob("*.ipynb")) == NOTEBOOKS
    assert (tmp_path / "03-elimination.ipynb").read_text() == "my work"
    assert "Kept your version of 1 file\n" in capsys.readouterr().out


def test_lab_opens_jupyterlab_on_the_copy(tmp_path, monkeypatch):
    class Server:
        def __init__(self, command):
            assert command == [
                sys.executable,
                "-m",
                "jupyterlab",
                str(tmp_path / "graphelim-course"),
            ]

        def wait(self):
            return 7

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli.subprocess, "Popen", Server)
    assert cli.main(["lab"]) == 7


def test_lab_explains_a_folder_that_it_cannot_use(tmp_path, capsys):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(SystemExit):
        cli.main(["lab", str(tmp_path / "file"), "--copy-only"])
    assert "cannot copy the course" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives every name a home folder")
def test_lab_explains_a_home_folder_that_does_not_exist(capsys):
    with pytest.raises(SystemExit):
        cli.main(["lab", "~no-such-user/x", "--copy-only"])
    assert "no home folder ~no-such-user" in capsys.readouterr().err


@pytest.mark.parametrize("name", [*graphelim.__all__, *examples.__all__])
def test_a_public_name_has_its_parameters_and_an_example(name):
    thing = getattr(graphelim, name, None) or getattr(examples, name)
    assert ">>> " in thing.__doc__
    if inspect.isfunction(thing):
        described = thing.__doc__.partition("Parameters:")[2].partition(">>> ")[0]
        assert [p for p in inspect.signature(thing).parameters if p not in described] == []

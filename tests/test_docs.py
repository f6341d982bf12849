"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import graphelim as ge
from helpers import ROOT
from lessons import NOTEBOOKS

PAGES = {path.name: path for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[name].read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", sorted(name for name in PAGES if blocks(name, "pycon")))
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(name, "pycon")), {}, name, name, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("name", sorted(PAGES))
def test_the_links_lead_somewhere(name):
    for target in re.findall(r"\]\(([\w./-]+)[)#]", PAGES[name].read_text("utf-8")):
        assert (PAGES[name].parent / target).exists(), target


def test_every_notebook_and_function_is_listed():
    readme, manual = (PAGES[name].read_text("utf-8") for name in ("README.md", "library.md"))
    manual += PAGES["formats.md"].read_text("utf-8")
    assert [name for name in NOTEBOOKS if f"{name}.ipynb" not in readme] == []
    assert [name for name in ge.__all__ if name.islower() and name not in manual] == []


@pytest.mark.grading
def test_the_teaching_page_leads_to_grades_and_feedback(tmp_path):
    course = ROOT / "notebooks/assignments"
    shutil.copytree(course / "source", tmp_path / "source")
    shutil.copy(course / "nbgrader_config.py", tmp_path)
    _, *steps = blocks("teaching.md", "sh")  # the first only installs
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["sh", "-ec", "".join(steps)], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    assert re.search(
        r"ps1-representation,.*trial,.*,85.0,100.0", (tmp_path / "grades.csv").read_text()
    )
    assert (tmp_path / "feedback/trial/ps1-representation/ps1-representation.html").exists()
    assert "spring term" in (tmp_path / "release/ps5-grids/seed.txt").read_text()

"""What nbval cannot see: every position of every control."""

import re
import subprocess
import sys

import nbformat
import pytest

from helpers import ROOT
from lessons import LESSONS, NOTEBOOKS, cells, executed
from seeing import faults
from stills import KEY, fingerprint, same_drawing
from sweeping import shown, sweep


@pytest.mark.parametrize("name", LESSONS)
def test_every_control_draws_at_every_position_and_changes_the_frame(name):
    widgets = executed(name).widgets
    assert len(widgets) >= 2
    for widget in widgets:
        assert not sweep(widget)


def test_every_page_of_the_playground_draws():
    explorers = executed("playground").widgets
    assert len(explorers) == 4
    for explorer in explorers:
        for page in explorer.pages:
            explorer.act(["page", page])
            if page == "Edit":  # a click would change the model, and write a file
                assert shown(explorer.live)
            else:
                assert set(sweep(explorer.live)) <= {"ordering"}
            assert not explorer.problem


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_saved_notebook_shows_stills_and_hides_nothing_from_nbval(name):
    outputs = [output for cell in cells(name) for output in cell.get("outputs", [])]
    stills = [o.data for o in outputs if "A still." in o.get("data", {}).get("text/plain", "")]
    assert len(stills) == len(executed(name).widgets)
    assert all(set(still) == {"image/png", "text/plain"} for still in stills)
    assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in outputs)
    for cell in cells(name):
        assert not re.search("nbval|raises-exception", f"{cell.source}{cell.metadata}".lower())
        for target in re.findall(r"\]\(([\w./-]+)\)", cell.source * (cell.cell_type == "markdown")):
            assert (ROOT / "notebooks" / target).exists()


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_stored_picture_is_stale(name):
    fresh = {i: fingerprint(svg) for i, svg in executed(name).drawings.items()}
    stored = {
        i: output.metadata.get(KEY)
        for i, cell in enumerate(cells(name))
        for output in cell.get("outputs", [])
        if output.output_type == "execute_result" and "image/png" in output.data
    }
    stale = [
        i for i in fresh | stored if not (i in fresh and same_drawing(stored.get(i), fresh[i]))
    ]
    assert not stale, f"Run tools/refresh.py notebooks/{name}.ipynb"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_plain_pictures_can_be_read(name):
    assert not [fault for figure in executed(name).figures for fault in faults(figure)]


def test_a_changed_stored_number_fails_nbval(tmp_path):
    lesson = cells("03-elimination")
    kept = lesson[: next(i for i, cell in enumerate(lesson) if "m3 = " in cell.source) + 1]
    stored = kept[-1].outputs[0].data
    stored["text/plain"] = stored["text/plain"].replace("206", "207")
    nbformat.write(nbformat.v4.new_notebook(cells=kept), tmp_path / "changed.ipynb")
    (tmp_path / "conftest.py").write_bytes((ROOT / "conftest.py").read_bytes())
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-c",
        ROOT / "pyproject.toml",
        "-n0",
        "changed.ipynb",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed" in result.stdout and "207" in result.stdout

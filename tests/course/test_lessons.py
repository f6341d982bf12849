"""What nbval cannot see: every position of every control, and the exercises' checks."""

import random
import re
import subprocess
import sys
import tomllib

import nbformat
import pytest

from graphelim import display as show
from helpers import ROOT
from lessons import LESSONS, NOTEBOOKS, cells, executed, run

MISTAKES = tomllib.loads((ROOT / "tests/exercises/mistakes.toml").read_text("utf-8"))


def shown(widget):
    assert not widget.problem or "probability zero" in widget.problem
    assert widget.figure.text and widget.figure.html() == widget.view.value
    assert not re.search(r"\b(nan|inf)\b", widget.figure.text)
    assert not re.search(r'[=,"(]"?-?(nan|inf)\b', widget.view.value)
    return widget.view.value + widget.problem


@pytest.mark.parametrize("name", LESSONS)
def test_every_slider_draws_at_every_position_and_changes_the_frame(name):
    widgets = [widget for widget in executed(name).widgets if isinstance(widget, show.Live)]
    assert len(widgets) >= 2
    rng = random.Random(0)
    for widget in widgets:
        idle = []
        for slider in widget.sliders:
            start, frames = slider.index, set()
            for index in range(len(slider.choices)):
                slider.index = index
                frames.add(shown(widget))
            slider.index = start
            idle += [slider.title] * (len(frames) == 1)
        assert not idle
        for end in 0, -1:
            for slider in widget.sliders:
                slider.index = end % len(slider.choices)
                shown(widget)
        for slider in rng.choices(widget.sliders, k=8 * len(widget.sliders) - 8):
            slider.index = rng.randrange(len(slider.choices))
            shown(widget)


@pytest.mark.parametrize("name", LESSONS)
def test_checks_accept_the_solution_and_explain_a_mistake(name):
    lesson = executed(name)
    assert len(lesson.exercises) >= 5 and set(lesson.exercises) == set(MISTAKES[name])
    for key, exercise in lesson.exercises.items():

        def verdict(answer, check=exercise.check):
            return run(f"{answer}\n{check}", dict(lesson.namespace))

        assert exercise.blank.status == "not attempted", key
        assert verdict(exercise.solution).status == "right", verdict(exercise.solution)
        old, new, reason = MISTAKES[name][key]
        assert old in exercise.solution, key
        wrong = verdict(exercise.solution.replace(old, new))
        assert wrong.status == "wrong" and reason in wrong.reason, (key, wrong)
        for nonsense in "object()", "lambda *_: 1 / 0", "lambda *_: None", "lambda *_: object()":
            assert verdict(f"{key} = {nonsense}").status == "wrong", (key, nonsense)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_saved_notebook_shows_stills_and_hides_nothing_from_nbval(name):
    outputs = [output for cell in cells(name) for output in cell.get("outputs", [])]
    stills = [
        o.data for o in outputs if o.get("data", {}).get("text/plain", "").startswith("A still")
    ]
    assert len(stills) == len(executed(name).widgets)
    assert all(set(still) == {"image/png", "text/plain"} for still in stills)
    assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in outputs)
    for cell in cells(name):
        assert not re.search("nbval|raises-exception", f"{cell.source}{cell.metadata}".lower())
        for target in re.findall(r"\]\(([\w./-]+)\)", cell.source * (cell.cell_type == "markdown")):
            assert (ROOT / "notebooks" / target).exists()


def test_a_changed_stored_number_fails_nbval(tmp_path):
    lesson = cells("03-elimination")
    kept = lesson[: next(i for i, cell in enumerate(lesson) if "m3 = " in cell.source) + 1]
    stored = kept[-1].outputs[0].data
    stored["text/plain"] = stored["text/plain"].replace("206", "207")
    nbformat.write(nbformat.v4.new_notebook(cells=kept), tmp_path / "changed.ipynb")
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

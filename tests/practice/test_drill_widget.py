"""A drill as the browser drives it: typing, verdicts, hints and links."""

import json
import re
from html import unescape

import pytest

from graphelim import display as show
from graphelim.practice import DRILLS, problem
from graphelim.practice.answers import ask, named
from helpers import ROOT
from lessons import LESSONS, cells
from seeing import faults


def keys(widget):
    return [json.loads(unescape(x)) for x in re.findall('data-key="(.*?)"', widget.view.value)]


def act(widget, *key, text="", how=""):
    assert key == ("link",) or [*key] in keys(widget)
    widget.respond("act", {"key": [*key], "text": text, "how": how})


def fill(widget, texts):
    """Type into each field, and press Enter in the last."""
    fields = [key for key in keys(widget) if key[0] == "cell"]
    for key, text in zip(fields, texts, strict=True):
        act(widget, *key, text=text)
    act(widget, *key, text=text, how="enter")


def at_message():
    """The entries are 0.8 × 0.1 + 0.2 × 0.1 = 0.1, 0.9, 0.8 × 0.9 + 0.2 × 0.7 = 0.86 and 0.14."""
    widget = show.drill("elimination", 2, 5)
    act(widget, "reveal")
    act(widget, "advance")
    return widget


@pytest.mark.parametrize("drill", DRILLS)
def test_a_problem_is_solved_by_the_browsers_events(drill):
    widget = show.drill(drill)
    act(widget, "link", text=f"#{widget.fragment}level=3&problem=12")
    for step in problem(drill, 3, 12).steps:
        assert widget.attempt.step.reason == step.reason
        if step.kind == "numbers":
            fill(widget, step.answer)
        else:
            for x in sum(map(tuple, step.answer), ()) if step.kind == "edges" else step.answer:
                if step.options:
                    act(widget, "option", x)
                else:
                    widget.respond("click", [*widget._layout().centres].index(x))
            act(widget, "check")
        assert "✓ Correct" in widget.view.value
        act(widget, "advance")
    assert not faults(widget.figure)
    act(widget, "solution")
    assert "That completes" in widget.view.value and not widget.problem


def test_the_formula_waits_for_a_second_and_different_miss():
    widget = at_message()
    for texts in ["0.1", "0.86", "0.9", "0.14"], ["1/10", "0,86", "90%", "0.14"]:
        fill(widget, texts)
        assert widget.attempt.verdict.endswith("by transposing the table.")
        assert widget.view.value.count("aria-invalid") == 2 and "Hint." not in widget.view.value
    for texts in ["0.1", "", "0.9", "0.14"], ["0.1", "<b>x", "0.9", "0.14"]:
        fill(widget, texts)
        assert "Hint." not in widget.view.value and "<b>x" not in widget.view.value
    fill(widget, ["0.1", "0.9", "0.5", "0.14"])
    assert "0.8 × 0.9 + 0.2 × 0.7" in widget.view.value and "Σ<sub>A</sub>" in widget.view.value
    assert "what you get by" not in widget.view.value


def test_a_verdict_leaves_when_the_answer_changes_and_undo_brings_back_the_answer():
    widget = at_message()
    fill(widget, ["0.1", "0.9", "8.6e-1", "0.14"])
    assert "Correct" in widget.view.value
    act(widget, "cell", 0, 2, 5, 1, text="0.2")
    act(widget, "advance")
    assert "Correct" not in widget.view.value and "Step 2 of" in widget.view.value
    act(widget, "reset")
    act(widget, "undo")
    assert widget.attempt.entries == ["0.2", "0.9", "8.6e-1", "0.14"]


def test_a_pasted_table_fills_the_entries_or_is_refused():
    widget = at_message()
    act(widget, "cell", 0, 2, 5, 1, text="0,1\t0,9\r\n0,86\t0,14\r\n", how="paste")
    act(widget, "cell", 1, 2, 5, 1, text="1\t2\n3\t4", how="paste")
    assert "does not fit" in widget.view.problem
    act(widget, "check")
    assert "Correct" in widget.view.value


def test_each_level_keeps_its_work_and_late_typing_stays_out_of_another():
    widget = at_message()
    fill(widget, ["1", "2", "", ""])
    before = widget.view.value
    act(widget, "level", 3)
    widget.act(["cell", 0, 2, 5, 1], "77")
    assert "Step 1 of" in widget.view.value and not widget.attempt.entries
    act(widget, "level", 2)
    assert widget.view.value == before


def test_a_wrong_edge_is_named_although_another_is_missing():
    step = next(s for s in problem("fill-in", 2, 1).steps if s.answer)
    u, v = sorted([step.marks["current"], step.answer[0][0]])
    assert f"{u}–{v}" in step.judge([(u, v)]) and "missing" in step.judge([(u, v)])


def test_what_counts_as_the_right_number():
    judge = ask("", named("", {"a": 131, "b": 2 / 3}), ["", ""], "", {}).judge
    for text in "131 2/3", "131.0 .67", "262/2 66.7%", "1.31e2 0,6667":
        assert judge(text.split()) == ""
    for text in "130 2/3", "131 0.66", "131 1/0", "131 nan", "131 9e999", "131 -2/3":
        assert judge(text.split()) and "figures" not in judge(text.split())
    assert "two significant figures" in judge(["131", "0.7"])


def test_a_copied_link_opens_the_same_problem():
    widget, other = show.drill("sampling", 2), show.drill("sampling")
    act(widget, "number", text=" 77 ")
    act(widget, "copy")
    address = unescape(re.search('data-link="(.*?)"', widget.view.value)[1])
    assert address == "notebooks/practice.html#drill=sampling&level=2&problem=77"
    act(other, "link", text=address[address.index("#") :])
    assert other.attempt.step.reason == problem("sampling", 2, 77).steps[0].reason


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "level=4&problem=1",
        "level=1&problem=-1",
        "level=1&problem=" + "9" * 5000,
        "level=1&level=2&problem=1",
    ],
    ids=range(5),
)
def test_a_damaged_link_is_refused_and_changes_nothing(rest):
    widget = at_message()
    before = widget.view.value
    act(widget, "link", text=f"#drill=elimination&{rest}")
    assert "link is damaged" in widget.view.problem and widget.view.value == before


def test_every_drill_is_linked_from_its_lesson():
    book = json.loads((ROOT / "notebooks/practice.ipynb").read_bytes())
    sources = ["".join(cell["source"]) for cell in book["cells"]]
    lessons = {name: "".join(cell.source for cell in cells(name)) for name in LESSONS}
    for drill in DRILLS:
        [about] = (a for a, b in zip(sources, sources[1:]) if f'drill("{drill}"' in b)
        anchor = about.splitlines()[0].removeprefix("## ").replace(" ", "-")
        assert f"(practice.ipynb#{anchor})" in lessons[re.search(r"\((\S+)\.ipynb\)", about)[1]]

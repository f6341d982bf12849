import re

import pytest

import graphelim as ge
from graphelim import display as show
from graphelim.drawing.document import to_figure
from graphelim.drawing.shapes import plain
from graphelim.practice.messages import _choice, _terms


@pytest.mark.parametrize(
    ("u", "v", "expected"),
    [
        ("a", "b", ["ψ_1(a, b)", "ψ(a)", "ψ_2(a, b)", "ψ_3(b, a)"]),
        (1, 2, ["ψ_12,1(x₁, x₂)", "ψ_1(x₁)", "ψ_12,2(x₁, x₂)", "ψ_21,3(x₂, x₁)"]),
        (1, 12, ["ψ_1(x₁, x₁₂)", "ψ(x₁)", "ψ_2(x₁, x₁₂)", "ψ_3(x₁₂, x₁)"]),
    ],
)
def test_factors_on_one_scope_have_the_same_distinct_names_everywhere(u, v, expected):
    def pair(x, y):
        return ge.Factor({x: [0, 1], y: [0, 1]}, [[1, 2], [3, 4]])

    model = ge.MarkovNetwork([pair(u, v), ge.Factor({u: [0, 1]}, [1, 2]), pair(u, v), pair(v, u)])
    run = ge.trace(model, [v], order=[u])
    assert " ".join(expected) in show.stepper(model, [v], [[u]]).figure.text
    assert " ".join(expected) in to_figure(run._solution(16, 12)).text
    choose = _choice(run, _terms(run), 0)
    assert [*choose.options] == [plain(panel.title) for panel in choose.tables] == expected


def test_a_message_is_typeset_on_its_button():
    widget = show.drill("elimination")
    widget.attempt.begin(2)
    assert re.search(r'aria-pressed="false">m<sub>[A-Z]</sub>', widget.html(widget.figure))

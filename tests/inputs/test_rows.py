"""A rounded row is rescaled and a mistyped one is refused, in Python, files and the editor."""

import json
import pickle
import re
import shutil
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import graphelim as ge
from graphelim import display as show
from graphelim.display.explorer.converting import to_python
from graphelim.display.explorer.draft import Draft
from graphelim.display.explorer.drawings import Drawing
from graphelim.inputs.rows import mistyped

MISTYPED = {"1.009": [0.999, 0.01], "0.99": [0.9, 0.09], "1.005": [0.95, 0.055]}
ROUNDED = [[0.33] * 3, [0.167] * 6, [0.1429] * 7, [0.900044, 0.0999556], [0.99999, 0]]
SAVED = Path(__file__).with_name("mistyped-0.3.0.json")  # with the first and last mistyped rows


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def network(row):
    return ge.BayesianNetwork([ge.Factor({"a": range(len(row))}, row)])


def drawing(row):
    draft = Draft().add((0, 0), "a", [*map(str, range(len(row)))])
    return draft.with_entries(0, {(0, k): x for k, x in enumerate(row)})


@pytest.mark.parametrize("total, row", MISTYPED.items())
@pytest.mark.parametrize(
    "build",
    [
        network,
        lambda row: network(np.float32(row)),
        lambda row: ge.hmm([0.5, 0.5], [[1, 0], row], np.eye(2), 2),
        lambda row: network([1, 0]).replace(ge.conditional("a", [0, 1], row)),
    ],
)
def test_a_mistyped_row_is_refused_with_its_sum(build, total, row):
    with pytest.raises(ge.GraphElimError, match=f"to {total}, not 1"):
        build(row)
    assert drawing(row).model is None


@pytest.mark.parametrize("row", ROUNDED)
def test_a_rounded_row_is_rescaled(row):
    exec(to_python(drawing(row)), made := {})
    for model in network(row), drawing(row).model, made["model"]:
        assert model.factors[0].values == pytest.approx(np.divide(row, sum(row)), rel=1e-14)
        assert pickle.loads(pickle.dumps(model)).factors == model.factors


@pytest.mark.parametrize("row", ROUNDED[:4])
def test_a_rounded_row_may_have_passed_through_single_precision(row):
    values = network(np.float32(row)).factors[0].values
    assert values == pytest.approx(np.divide(row, sum(row)), rel=1e-7)


@pytest.mark.parametrize("count", [2, 3, 4, 7, 30, 400])
def test_the_rule_agrees_with_decimal_arithmetic(count):
    def is_refused(row):
        entries = [Decimal(repr(x)).normalize() for x in row]
        error, unit = abs(sum(entries) - 1), Decimal(10) ** min(x.as_tuple()[2] for x in entries)
        return error > Decimal("1e-5") and (error > Decimal("0.01") or 2 * error >= count * unit)

    rng, rows = np.random.default_rng(count), []
    for places in range(1, 8):
        for miss in {*range(-4, 5), count // 2, count // 2 - 1, 100, 101}:
            for _ in range(5):
                rows.append(rng.multinomial(10**places + miss, [1 / count] * count) / 10**places)
    assert mistyped(np.array(rows)).tolist() == [is_refused(row.tolist()) for row in rows]


def test_the_error_names_the_mistyped_row_and_not_a_rounded_one_that_is_further_off():
    table = ge.Factor({"a": [0, 1], "b": range(3)}, [[0.33] * 3, [0.5, 0.498, 0]])
    with pytest.raises(ge.GraphElimError, match=r"'a' = 1 sum to 0.998.*normalize\('b'\)"):
        ge.BayesianNetwork([table])
    model = ge.BayesianNetwork([ge.Factor({"a": [0, 1]}, [1, 0]), table.normalize("b")])
    assert model.tables["b"][{"a": 1, "b": 0}] == pytest.approx(0.5 / 0.998)


def test_a_transposed_table_is_refused_even_if_its_rows_are_near_one():
    with pytest.raises(ge.GraphElimError, match="transpose"):
        ge.conditional("b", [0, 1], [[0.9, 0.105], [0.1, 0.895]], {"a": [0, 1]})


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.bif", "variable a { type discrete [2] {n, y}; } probability (a) { table ROW; }"),
        ("a.uai", "BAYES 1 2 1 1 0 2 ROW"),
        (
            "a.xml",
            "<NETWORK><VARIABLE><NAME>a</NAME><OUTCOME>n</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>"
            "<DEFINITION><FOR>a</FOR><TABLE>ROW</TABLE></DEFINITION></NETWORK>",
        ),
    ],
)
def test_a_row_of_a_file_may_miss_one_by_a_hundredth(name, text):
    for a, b in MISTYPED.values():
        Path(name).write_text(text.replace("ROW", f"{a} {b}"))
        assert ge.read_model(name).factors[0].values == pytest.approx([a / (a + b), b / (a + b)])
        assert show.explore(name, page="Edit").live.draft.model
    Path(name).write_text(text.replace("ROW", "0.9 0.089"))
    with pytest.raises(ge.FormatError, match="sum to 0.989"):
        ge.read_model(name)


def test_a_row_that_is_typed_again_as_the_editor_shows_it_is_accepted():
    row = np.random.default_rng(0).dirichlet(np.ones(9))
    editor = show.explore(network(row), page="Edit").live
    for column, text in enumerate(re.findall(r'entry[^>]* value="([^"]*)"', editor.view.value)):
        editor.act(["entry", 0, 0, column], text)
        assert editor.draft.model.factors[0].values == pytest.approx(row, abs=1e-14)
    assert column == 8


def test_a_released_drawing_opens_with_its_mistyped_rows_marked():
    explorer = show.explore(shutil.copy(SAVED, "drawing-1.json"))
    editor = explorer.live
    assert explorer.model is None and list(explorer.graph.edges) == [("A", "B")]
    assert "needs correction in p(A), p(B | A)" in editor.figure.text
    assert "The row for A = yes sums to 1.005, not 1." in editor.view.value
    editor.act(["download", "model"])
    assert "correction" in editor.problem and "download=" not in editor.view.value
    editor.act(["entry", 1, 1, 1], "0.05")
    editor.act(["entry", 0, 0, 1], "0.001")
    assert explorer.model.tables["A"].values.tolist() == [0.999, 0.001]
    again = show.explore()
    again.live.undo()
    again.live.undo()
    before, after = (json.loads(Path(x).read_text()) for x in (SAVED, "drawing-1.json"))
    assert (after["nodes"], after["tables"]) == (before["nodes"], before["tables"])


def test_other_edits_keep_the_numbers_of_a_marked_row():
    draft = Drawing.read(SAVED).draft.add((2, 0)).connect("C", "B")
    draft = draft.with_states("C", ["no", "yes", "z"]).with_states("A", ["off", "on"])
    draft = draft.with_states("B", ["no", "yes", "maybe"]).with_states("B", ["no", "yes"])
    assert draft.remove("C").tables[1].values.tolist() == [[0.9, 0.1], [0.95, 0.055]]


def test_numbers_follow_a_state_whose_case_and_place_both_change():
    draft = Drawing.read(SAVED).draft.with_states("A", ["Yes", "No"])
    assert draft.tables[1].values.tolist() == [[0.95, 0.055], [0.9, 0.1]]

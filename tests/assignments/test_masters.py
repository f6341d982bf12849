"""The problem sets' own tests, run without nbgrader."""

import re
import subprocess
import sys
import tomllib

import networkx as nx
import numpy as np
import pytest

import graphelim as ge
from graphelim.exercises import problems
from graphelim.exercises.restriction import SwitchedOff, restricted
from helpers import ROOT
from problem_sets import COURSE, SETS, by_id, notebook

ANSWERS = tomllib.loads((ROOT / "tests/assignments/answers.toml").read_text("utf-8"))


@pytest.fixture
def term(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda seed: (tmp_path / "seed.txt").write_text(seed)


def solved(name):
    namespace = {"__name__": "__main__", "display": repr}
    for cell in notebook(name).cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    return namespace


def test_the_masters_run_under_nbval_lax():
    options = ["-o", "addopts=", "-n0", "--nbval-lax", "--nbval-current-env", "-q"]
    command = [sys.executable, "-m", "pytest", *options, COURSE / "source"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    cells = sum(cell.cell_type == "code" for name in SETS for cell in notebook(name).cells)
    assert result.returncode == 0 and f"{cells} passed" in result.stdout, result.stdout


@pytest.mark.parametrize("name", SETS)
def test_a_set_states_its_points_and_keeps_its_answers_to_itself(name):
    master, handout = notebook(name), notebook(name, "release")
    graded = [cell for cell in master.cells if cell.metadata.nbgrader.grade]
    points = sum(cell.metadata.nbgrader.points for cell in graded)
    tested = sum(cell.metadata.nbgrader.points for cell in graded if cell.cell_type == "code")
    assert f"**{points} points" in master.cells[0].source and tested >= 0.8 * points
    assert all(re.search("HIDDEN TESTS|Rubric", cell.source) for cell in graded)
    assert not any(cell.get("outputs") for cell in master.cells)
    assert not any(re.search("HIDDEN|SOLUTION|Rubric", cell.source) for cell in handout.cells)


def test_all_the_sets_have_one_seed():
    seeds = [
        (COURSE / stage / name / "seed.txt").read_text()
        for stage in ("source", "release")
        for name in SETS
    ]
    assert len(SETS) == 5 and len(set(seeds)) == 1


@pytest.mark.parametrize("name", SETS)
def test_the_tests_reject_slips_ready_made_answers_and_memorized_ones(name, term):
    term("another term")
    namespace, cells = solved(name), by_id(notebook(name))
    for key in [key for key in cells if f"{key}_tests" in cells]:
        source, tests = cells[key].source, cells[f"{key}_tests"].source
        after = dict(namespace)
        exec(tests, after)
        assert [v for v in after if after[v] is not namespace.get(v)] == [f"test_{key}"]
        old, new = ANSWERS[key]["slip"]
        assert old in source, key
        with pytest.raises((AssertionError, ValueError, TypeError)):
            exec(f"{source.replace(old, new)}\n{tests}", dict(namespace))
            pytest.fail(f"the slip in {key} passed")
        assert ("library" in ANSWERS[key]) == ("Switched off" in cells[f"{key}_question"].source)
        if "library" in ANSWERS[key]:
            with pytest.raises(SwitchedOff):
                exec(f"{ANSWERS[key]['library']}\n{tests}", dict(namespace))
        if callable(right := namespace[key]):
            memory, visible = [], re.sub("(?s)### BEGIN HIDDEN.*END HIDDEN TESTS", "", tests)

            def record(*arguments, right=right, memory=memory):
                memory.append(right(*arguments))
                return memory[-1]

            exec(visible, namespace | {key: record})
            replay = iter(memory * 1000)
            parrot = namespace | {key: lambda *_, replay=replay: next(replay)}
            exec(visible, parrot)
            with pytest.raises((AssertionError, ValueError, TypeError, KeyError)):
                exec(tests, parrot)


@pytest.mark.parametrize(
    "name, key", list(zip(SETS[:2] + SETS[3:], ["smallest_separator", "arrows", "better_order"]))
)
def test_last_terms_answer_does_not_carry_over(name, key, term):
    term("last year")
    old = solved(name)
    term("this year")
    with pytest.raises((AssertionError, ge.GraphElimError)):
        exec(by_id(notebook(name))[f"{key}_tests"].source, old)


def test_the_seed_file_may_be_saved_by_any_editor(term, tmp_path):
    with pytest.raises(ge.GraphElimError, match="seed.txt"):
        problems.draws("x")
    term("spring")
    first = problems.draws("x").random()
    (tmp_path / "seed.txt").write_bytes(b"\xef\xbb\xbfspring \r\n")
    assert problems.draws("x").random() == first != problems.draws("y").random()


def test_only_direct_calls_are_switched_off():
    dag = nx.DiGraph(["AC", "BC"])

    def stubborn(dag):
        try:
            return nx.moral_graph(dag)
        except AssertionError:
            return None

    assert restricted(lambda dag: ge.width(dag, list("CAB")), ge.moralize)(dag) == 2
    for answer in ge.moralize, stubborn, lambda dag: list(map(ge.moralize, [dag])):
        with pytest.raises(SwitchedOff):
            restricted(answer, ge.moralize, nx.moral_graph)(dag)
    assert ge.moralize(dag).size() == 3


def test_an_answer_may_change_its_arguments_and_print_warnings(capsys):
    def untidy(values):
        print("careful", file=sys.stderr)
        values[:] = 0

    values = np.ones(2)
    restricted(untidy)(values)
    assert values.all() and capsys.readouterr() == ("careful\n", "")

"""The methods that live in lessons 06, 09 and 10, on inputs that the lessons do not show."""

import math
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

import graphelim as ge
from graphelim import display as show
from graphelim import examples
from lessons import executed


def lesson(name):
    return SimpleNamespace(**executed(name).namespace)


def awkward_tree():
    """Mixed state counts, a zero, a doubled edge, a constant and an isolated node."""
    tree = nx.Graph(["ab", "bc", "bd"])
    factors = examples.random_model(tree, 1, {"a": 3, "b": 2, "c": 4, "d": 1}).factors
    doubled = ge.Factor({"b": [0, 1], "a": [0, 1, 2]}, [[1, 5, 2], [3, 1, 1]])
    extra = [
        ge.Factor({"a": [0, 1, 2]}, [0, 1, 2]),
        ge.Factor({}, 7),
        ge.Factor({"e": ["x", "y"]}, [1, 3]),
    ]
    return ge.MarkovNetwork([*factors, doubled, *extra])


@pytest.mark.parametrize("evidence", [{}, {"c": 3}])
def test_the_approximations_take_zeros_evidence_and_mixed_states(evidence):
    code, model = lesson("09-approximation"), awkward_tree()
    m, right = code.arrays(model, evidence), np.zeros((4, 5))
    for i, v in enumerate(model.variables):
        right[: model.sizes[v], i] = ge.enumerate_posterior(model, v, evidence).values
    assert np.allclose(code.belief_propagation(m).q, right)
    assert np.allclose(code.gibbs(m, 4000).q, right, atol=4 * 0.5 / math.sqrt(3200))
    assert not code.gibbs(m).q[right == 0].any()
    gap = ge.enumerate_log_partition(model, evidence) - code.bound(m, code.mean_field(m).q)
    assert 0 <= gap < 0.5


def test_the_approximations_take_a_model_with_no_edge():
    code = lesson("09-approximation")
    m = code.arrays(ge.MarkovNetwork([ge.Factor({"a": [0, 1]}, [1, 3])]))
    for method in code.mean_field, code.belief_propagation:
        assert np.allclose(method(m).q[:, 0], [0.25, 0.75])
    assert math.isclose(code.bound(m, code.mean_field(m).q), math.log(4))


def test_the_approximations_refuse_what_they_cannot_do():
    arrays = lesson("09-approximation").arrays
    with pytest.raises(ge.GraphElimError, match="has a zero"):
        arrays(ge.MarkovNetwork([ge.Factor({"a": [0, 1], "b": [0, 1]}, np.eye(2))]))
    with pytest.raises(ge.GraphElimError, match="more than two"):
        arrays(examples.asia())
    with pytest.raises(ge.ImpossibleEvidence):
        arrays(awkward_tree(), {"a": 0})


def test_editing_a_method_changes_the_picture(monkeypatch):
    run = executed("09-approximation")
    widget = next(w for w in run.widgets if "kind" in w.controls and "method" in w.controls)
    flat = run.namespace["Estimate"](np.full((2, 36), 0.5), False, [1.0])
    monkeypatch.setitem(run.namespace, "mean_field", lambda m: flat)
    assert "did not converge" in widget.frame("mean field", 0.1, "magnet").text


def test_em_survives_zeros_and_rows_that_are_never_seen():
    code, asia = lesson("10-learning"), examples.asia()
    records = code.erase(ge.sample(asia, 60, seed=0), 0.3)
    for start in asia, code.by_counting(asia, []):
        assert (np.diff(code.em(start, records, steps=20).history) > -1e-9).all()
    unseen = code.by_counting(asia, ge.sample(asia, 20, {"tub": "no"}, seed=0)).tables["either"]
    assert (unseen.observe({"tub": "yes"}).values == 0.5).all()
    with pytest.raises(ge.ImpossibleEvidence):
        code.em(asia, [{"tub": "yes", "either": "no"}, {}])


def test_matching_moments_takes_a_pattern_that_never_occurs():
    code, states = lesson("10-learning"), {"a": [0, 1], "b": [0, 1]}
    target = ge.Factor(states, [[0.5, 0], [0.2, 0.3]])
    fit = code.match_moments([target, target.sum_out("a")])
    assert fit.converged and np.allclose(ge.posterior(fit.model, ["a", "b"]).values, target.values)


def test_forward_backward_refuses_an_impossible_sequence():
    code, logs = lesson("06-sum-product"), np.array([[0, -np.inf], [-np.inf, 0]])
    with pytest.raises(ge.ImpossibleEvidence):
        code.normalized(sum(code.in_logarithms([0.5, 0.5], np.eye(2), logs)))


def test_the_maximizing_stepper_traces_back_to_the_best_assignment():
    widget = show.stepper(examples.square(), [], [[1, 2, 3, 4]], maximize=True)
    widget.controls["step"].index = 5
    assert "= 72" in widget.figure.text
    widget.controls["step"].index = 9
    assert "x₄ | 1\nx₃ | 1\nx₂ | 0\nx₁ | 0" in widget.figure.text

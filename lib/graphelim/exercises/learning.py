"""Checks for lesson 10."""

import math
from typing import Any

import networkx as nx
import numpy as np

from .. import enumerate_posterior, examples
from . import cases
from .verdict import Trial, exercise


@exercise
def smoothed(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for shape, prior in ((2,), 1.0), ((2, 2), 1.0), ((2, 3), 0.5), ((2, 2, 3), 2.0):
        counts = rng.integers(0, 4, shape)
        totals = counts.sum(axis=-1, keepdims=True)
        Trial(answer, counts, prior).expect(
            (counts + prior) / (totals + shape[-1] * prior),
            ((counts + prior) / (totals + prior), "Each cell of the row adds to its total."),
            ((counts + prior) / (counts + prior).sum(), "Normalize each row by itself."),
        )
    return "With many records the prior fades, and this is counting again."


@exercise
def expected_counts(answer: Any) -> str:
    model = cases.network(nx.DiGraph(["AB", "BC"]))
    for records in [{"A": 0, "B": 1}], [{"A": 1}], [{"C": 1}], [{"B": 0}, {}, {"A": 1, "C": 0}]:
        for v in "BAC":
            family = list(model.tables[v].variables)
            each = [enumerate_posterior(model, family, x).values for x in records]
            near = [{u: s for u, s in x.items() if u in family} for x in records]
            Trial(answer, model, v, records).expect(
                sum(each),
                (sum(p == p.max() for p in each) * 1.0, "Share a record out. Do not round it."),
                (
                    sum(enumerate_posterior(model, family, x).values for x in near),
                    "Values outside the family are evidence about its gaps too.",
                ),
            )
    return "Each record adds up to one, spread over the cells that it might have been."


@exercise
def own_spreads(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for length, regimes in (3, 2), (5, 2), (6, 3):
        weights = cases.tenths(rng, regimes, length)
        flows = rng.integers(5, 15, length) * 100.0
        variances = np.array([np.cov(flows, aweights=w, ddof=0) for w in weights.T])
        Trial(answer, weights, flows).expect(
            np.sqrt(variances),
            (variances, "Those are the variances."),
            (np.sqrt(variances * weights.mean(axis=0)), "Divide by the regime's total weight."),
        )
    return "An M-step is the usual estimate, with the posterior as weights."


@exercise
def fitted_coupling(answer: Any) -> str:
    for agree in 0.8, 0.5, 0.1:
        trial = Trial(answer, agree)
        model = examples.ising(1, 2, float(trial.result))
        got = np.trace(enumerate_posterior(model, model.variables).values)
        trial.require(
            math.isclose(got, agree, rel_tol=1e-6), f"Then they agree with probability {got:.3f}."
        )
    return "One parameter, one moment."


@exercise
def most_entropy(answer: Any) -> str:
    for sizes in (2, 2, 2), (2, 3, 2), (3, 2, 4):
        chain = examples.random_model(nx.path_graph("ABC"), 0, dict(zip("ABC", sizes)))
        joint = enumerate_posterior(chain, list("ABC")).values
        ab, bc = joint.sum(axis=2), joint.sum(axis=0)
        Trial(answer, ab, bc).expect(
            joint,
            (ab[:, :, None] * bc, "That counts p(b) twice."),
            (ab[:, :, None] * bc.sum(axis=0), "That makes C independent of B."),
        )
    return "Told nothing about A and C, it makes them independent given B."

"""Checks for lesson 03."""

from math import prod
from typing import Any

import networkx as nx
import numpy as np

from .. import Factor, MarkovNetwork, enumerate_log_partition, enumerate_posterior, examples, trace
from . import cases
from .verdict import Trial, describe, exercise, require, same


@exercise
def first_message(answer: Any) -> str:
    right = trace(examples.square(), 4, order=[2, 1, 3]).messages[0].transpose([1, 4]).values
    got = np.array(answer, float)
    require(got.shape == (2, 2), "The message is a 2 x 2 table over x1 and x4.")
    require(not same(got, right.T), "That is the transpose. Put x1 down and x4 across.")
    require(
        not same(got.sum(), 1.0) and not same(got.sum(axis=1), [1.0, 1.0]),
        "A message is not a probability. Do not normalize it.",
    )
    for i, j in np.argwhere(~np.isclose(got, right)):
        terms = " + ".join(f"ψ12({i},{k}) ψ24({k},{j})" for k in (0, 1))
        require(False, f"At x1={i}, x4={j} you have {describe(got[i, j])}. It should be {terms}.")
    return "Summing out the middle of a path is a product of matrices."


@exercise
def chain_total(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for sizes in [2, 2], [2, 2, 2], [2, 3, 2], [3, 2, 2, 3, 2]:
        tables = [rng.integers(1, 5, shape).astype(float) for shape in zip(sizes, sizes[1:])]
        model = MarkovNetwork(
            Factor({i: range(sizes[i]), i + 1: range(sizes[i + 1])}, table)
            for i, table in enumerate(tables)
        )
        apart = prod(table.sum() for table in tables)
        Trial(answer, tables).expect(
            np.exp(enumerate_log_partition(model)),
            (apart, "Neighbouring tables share a variable, so their sums do not separate."),
        )
    return "Each product of a vector and a matrix is one step of elimination."


@exercise
def one_step(answer: Any) -> str:
    for graph in nx.path_graph("AB"), nx.path_graph("ABCD"), nx.star_graph("BACD"):
        active = list(cases.field(graph).factors)
        for v in graph:
            trial = Trial(answer, active, v)
            after, whole = list(trial.result), prod(active, start=Factor({}, 1)).sum_out(v)
            trial.require(
                all(v not in factor.variables for factor in after),
                f"A factor still mentions {v}. A used factor must leave the active list.",
            )
            trial.require(
                len(after) == 1 + sum(v not in factor.variables for factor in active),
                f"Keep the factors without {v} as they are, and add one message.",
            )
            got = prod(after, start=Factor({}, 1))
            trial.require(
                same(got, whole),
                "A message is not a probability: normalizing it loses Z."
                if same(got.normalize(), whole.normalize())
                else f"The list should multiply to {whole}.",
            )
    return "The product of the list is the old product with the variable summed out."


@exercise
def indicator(answer: Any) -> str:
    for states in ["no", "yes"], ["low", "normal", "high"], [2, 0, 1]:
        for state in states:
            right = Factor({"x": states}, [s == state for s in states])
            Trial(answer, "x", states, state).expect(right)
    return "Multiplying by it and summing gives the slice, but builds the zeros first."


@exercise
def best_test(answer: Any) -> str:
    model = examples.asia()
    chance = {
        v: enumerate_posterior(model, "tub", {"xray": "yes", v: state}).values[0]
        for v, state in [("asia", "yes"), ("smoke", "no"), ("dysp", "yes"), ("bronc", "no")]
    }
    require(answer in chance, f"Choose one of {list(chance)}.")
    require(
        answer == max(chance, key=chance.__getitem__),
        f"That brings tuberculosis to {chance[answer]:.3f}. Another finding does more.",
    )
    return f"It gives {chance[answer]:.3f}. Not smoking gives {chance['smoke']:.3f}."

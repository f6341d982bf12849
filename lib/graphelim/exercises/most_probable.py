"""Checks for lesson 08."""

from itertools import product
from math import prod
from typing import Any

import networkx as nx
import numpy as np

from .. import enumerate_posterior, examples, find_order, plan, trace
from . import cases
from .verdict import Trial, describe, exercise, require, same


@exercise
def second_message(answer: Any) -> str:
    right = trace(examples.square(), order=[1, 2, 3, 4], maximize=True).messages[1].values
    got = np.array(answer, float)
    require(got.shape == (2, 2), "The message is a 2 x 2 table over x3 and x4.")
    require(not same(got, right.T), "That is the transpose. Put x3 down and x4 across.")
    for i, j in np.argwhere(~np.isclose(got, right)):
        terms = " and ".join(f"m1({k},{i}) ψ24({k},{j})" for k in (0, 1))
        require(
            False, f"At x3={i}, x4={j} you have {describe(got[i, j])}. Take the larger of {terms}."
        )
    return "It is a product of matrices, with max in place of the sum."


@exercise
def best_path(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for sizes in [[2, 2], [2, 2, 2], [2, 3, 2], [3, 2, 3, 3, 2]] * 5:
        tables = [rng.integers(1, 10, shape).astype(float) for shape in zip(sizes, sizes[1:])]
        weights = {
            x: prod(table[a, b] for table, a, b in zip(tables, x, x[1:]))
            for x in product(*map(range, sizes))
        }
        trial, best = Trial(answer, tables), max(weights, key=weights.__getitem__)
        path = tuple(trial.result)
        trial.require(path in weights, f"A path has one state for each of {len(sizes)} variables.")
        trial.require(
            weights[path] == weights[best],
            f"Its weight is {weights[path]:g}, and {list(best)} has {weights[best]:g}. "
            "Choose from the last variable back, each given the one after it.",
        )
    return "Choosing greedily from the front would not do: only the last message has seen it all."


@exercise
def impossible_best(answer: Any) -> str:
    table = np.array(answer, float)
    require(table.ndim == 2 and table.min() >= 0, "Give a table of weights that are not negative.")
    best = []
    for v, totals in ("A", table.sum(axis=1)), ("B", table.sum(axis=0)):
        require(np.isclose(totals, totals.max()).sum() == 1, f"{v} has a tie: {describe(totals)}.")
        best.append(int(totals.argmax()))
    weight = table[best[0], best[1]]
    require(table.any(), "Some weight must be positive.")
    require(weight == 0, f"The best states are {best}, which together have weight {weight:g}.")
    return "Marginals say nothing about what can happen together."


@exercise
def margin(answer: Any) -> str:
    for seed, graph in enumerate(
        [nx.path_graph("AB"), nx.path_graph("ABC"), nx.cycle_graph("ABCD")]
    ):
        model = cases.field(graph, seed + 1)
        for v in graph:
            rows = enumerate_posterior(model, [v, *(u for u in graph if u != v)]).values.reshape(
                2, -1
            )
            best, total = rows.max(axis=1), rows.sum(axis=1)
            Trial(answer, model, v).expect(
                best.min() / best.max(),
                (total.min() / total.max(), "That compares marginals. Maximize over the others."),
            )
    return "A margin near 1 means that a very different explanation may be almost as good."


@exercise
def constrained_width(answer: Any) -> str:
    for graph in [nx.star_graph("HABC"), *cases.trees()]:
        for nodes in list(graph)[1:], list(graph)[::2], list(graph)[-2:]:
            steps = plan(cases.field(graph), nodes, order=find_order(graph, last=nodes))
            Trial(answer, graph, set(nodes)).expect(
                max(len(step.scope) for step in steps.steps if step.message in steps.left),
                (len(nodes), "Only those asked nodes that touch the same summed piece are joined."),
            )
    return "It is the frontier of notebook 5, for each piece."

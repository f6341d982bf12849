"""Checks for lesson 01."""

from itertools import combinations
from math import prod
from typing import Any

import networkx as nx
import numpy as np

from .. import Factor, active_path, markov_blanket
from . import cases
from .verdict import Trial, describe, exercise, require, same


@exercise
def free_parameters(answer: Any) -> str:
    for dag in cases.dags():
        sizes = {v: 2 + i % 3 for i, v in enumerate(dag)}
        rows = {v: prod(sizes[p] for p in dag.pred[v]) for v in dag}
        Trial(answer, dag, sizes).expect(
            sum(rows[v] * (sizes[v] - 1) for v in dag),
            (sum(rows[v] * sizes[v] for v in dag), "A row sums to 1, so one entry is not free."),
            (sum(rows[v] * sizes[v] - 1 for v in dag), "Every row sums to 1, not every table."),
        )
    return "The count is exponential in the number of parents, and only linear in the nodes."


@exercise
def probability(answer: Any) -> str:
    for graph in nx.path_graph("AB"), nx.path_graph("ABC"), nx.cycle_graph("ABCD"):
        model = cases.field(graph)
        joint = prod(model.factors, start=Factor({}, 1))
        for pattern in [0, 1, 1, 0], [1, 1, 0, 0]:
            x = dict(zip(graph, pattern))
            Trial(answer, model, x).expect(
                joint.normalize()[x],
                (joint[x], "That is the weight. Divide it by Z."),
                (
                    prod(f.normalize()[x] for f in model.factors),
                    "Potentials are not probabilities: normalize the product, not each one.",
                ),
            )
    return "Finding Z took a sum over every assignment. Lesson 03 avoids that."


@exercise
def is_active(answer: Any) -> str:
    extra = [nx.DiGraph(["AC", "BC", "CD"]), nx.DiGraph(["AC", "BC", "CD", "DE"])]
    for dag in [*list(cases.dags())[:35], *extra]:
        for a, b in combinations(dag, 2):
            rest = [v for v in dag if v not in (a, b)]
            for path in nx.all_simple_paths(nx.Graph(dag), a, b):
                for given in [set(), *({v} for v in rest), set(rest)]:
                    blocked = _blocked(dag, path, given)
                    trial = Trial(answer, dag, path, given)
                    trial.require(same(trial.result, not blocked), blocked or _OPEN)
    return "Two nodes are d-separated when this is false for every path between them."


_OPEN = "The path is active. A collider opens when it, or any descendant, is observed."


def _blocked(dag: nx.DiGraph, path: list[str], given: set[str]) -> str:
    for before, v, after in zip(path, path[1:], path[2:]):
        if dag.has_edge(before, v) and dag.has_edge(after, v):
            if not given & ({v} | nx.descendants(dag, v)):
                return f"{v} blocks it: a collider with nothing observed at or below it."
        elif v in given:
            return f"{v} blocks it: it is observed, and no collider on this path."
    return ""


@exercise
def blanket(answer: Any) -> str:
    for dag in cases.dags():
        for v in dag:
            right, near = markov_blanket(dag, v), {*dag.pred[v], *dag.succ[v]}
            leak = active_path(dag, v, right - near, near) or []
            Trial(answer, dag, v).expect(
                right,
                (near, f"Parents and children are not enough: they leave {'–'.join(leak)} active."),
                (right | {v}, "A node is not in its own blanket."),
            )
    return "The children's other parents are the ones that lesson 02 will join to the node."


@exercise
def hidden_link(answer: Any) -> str:
    p = np.array(answer, float)
    require(p.shape == (2, 2), f"Give a 2 x 2 table; this one has shape {p.shape}.")
    require(((p >= 0) & (p <= 1)).all(), "Each entry is a probability, from 0 to 1.")
    for parent, axis in ("A", 1), ("B", 0):
        given = p.mean(axis=axis)
        reason = f"C depends on {parent} alone: p(C=1 | {parent}) is {describe(given)}."
        require(same(given[0], given[1]), reason)
    require(np.ptp(p) > 1e-6, "Now C depends on nothing at all. The entries must differ.")
    return "Each arrow is needed, yet every pair of variables is independent."

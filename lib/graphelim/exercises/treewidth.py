"""Checks for lesson 04."""

from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from .. import MarkovNetwork, log_partition, plan_graph, treewidth
from . import cases
from .verdict import Trial, describe, exercise, require, same

FANS = nx.Graph(["AB", "AC", "BC", "BD", "CD", "BE", "DE", "CF", "DF", "AG", "GH", "HB"])


def _widest(graph: nx.Graph, order: list[Any]) -> tuple[int, str]:
    step = max(plan_graph(graph, order).steps, key=lambda step: len(step.scope))
    return len(
        step.scope
    ), f"When {step.variable} goes, it has {describe(set(step.scope))} around it."


@exercise
def narrow_order(answer: Any) -> str:
    width, why = _widest(FANS, cases.require_order(answer, FANS))
    require(width == 2, f"That order has width {width}. {why}")
    return "No order does better, since the graph has a cycle."


@exercise
def simplicial(answer: Any) -> str:
    for graph in cases.graphs():
        right = {v for v in graph if all(graph.has_edge(*e) for e in combinations(graph[v], 2))}
        leaves = {v for v in graph if graph.degree(v) <= 1}
        Trial(answer, graph).expect(
            right, (leaves, "A node with many neighbours counts too, if they are all joined.")
        )
    return "Eliminating such a node first is never a mistake."


@exercise
def tree_order(answer: Any) -> str:
    for tree in cases.trees():
        for root in tree:
            trial = Trial(answer, tree, root)
            order = cases.require_order(trial.result, tree, trial)
            trial.require(order[-1] == root, f"The query {root} must come last.")
            width, why = _widest(tree, order)
            trial.require(width == 1, f"A tree is not cheap in every order. {why}")
    return "Any one node of a tree can be kept for last at no cost."


@exercise
def degeneracy(answer: Any) -> str:
    for graph in cases.graphs():
        degrees = [d for _, d in graph.degree]
        Trial(answer, graph).expect(
            max(nx.core_number(graph).values()),
            (min(degrees), "Delete that node and look again: a subgraph may give more."),
            (max(degrees), "The largest degree is no lower bound: a star has treewidth 1."),
        )
    return "It is a lower bound, but a weak one: it is 2 on every grid."


@exercise
def colouring_model(answer: Any) -> str:
    for size in 3, 4, 5:
        for k in 2, 3, 4:
            ring = (k - 1) ** size + (-1) ** size * (k - 1)
            pairs = (nx.path_graph(size), k * (k - 1) ** (size - 1)), (nx.cycle_graph(size), ring)
            for graph, count in pairs:
                trial = Trial(answer, graph, k)
                trial.require(isinstance(trial.result, MarkovNetwork), "Return a MarkovNetwork.")
                z = np.exp(log_partition(trial.result))
                trial.require(same(z, float(count)), f"Its Z is {z:.6g}; the count is {count}.")
    return "Counting colourings is #P-hard in general, and easy at small treewidth."


@exercise
def sparse_but_wide(answer: Any) -> str:
    graph = nx.Graph(answer)
    require(0 < len(graph) <= 20, f"Use at most 20 nodes; this has {len(graph)}.")
    for v, degree in graph.degree:
        require(degree <= 3, f"Node {v} has {degree} neighbours, and three are allowed.")
    found = treewidth(graph)
    require(found.lower >= 4, f"The order {found.order} has width {found.upper}.")
    return f"Its treewidth is {found.lower}. A sparse graph need not be cheap."

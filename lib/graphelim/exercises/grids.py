"""Checks for lesson 05."""

import math
from itertools import product
from typing import Any

import networkx as nx
import numpy as np

from .. import enumerate_log_partition, enumerate_posterior, examples, width
from . import cases
from .verdict import Trial, exercise, require


@exercise
def sweep(answer: Any) -> str:
    for rows, columns in (2, 2), (4, 2), (2, 4), (3, 7), (7, 3), (6, 6):
        graph, trial = examples.grid(rows, columns), Trial(answer, rows, columns)
        found, best = (
            width(graph, cases.require_order(trial.result, graph, trial)),
            min(rows, columns),
        )
        trial.require(found == best, f"Its width is {found}, not {best}. Cross the short side.")
    return "The frontier is never longer than the short side."


@exercise
def frontier(answer: Any) -> str:
    for graph in nx.path_graph(3), examples.grid(2, 3), examples.grid(3):
        for count in range(len(graph) + 1):
            gone = set(list(graph)[:count])
            right = nx.node_boundary(graph, gone)
            Trial(answer, graph, gone).expect(
                right,
                ({u for v in gone for u in graph[v]}, "Leave out the nodes that have gone."),
                (nx.node_boundary(graph, set(graph) - gone), "The frontier has not gone yet."),
            )
    return "When the eliminated nodes are connected, this is the scope of their message."


@exercise
def chain_log_z(answer: Any) -> str:
    for n, coupling in product([2, 1, 3, 6], [0.5, 0.0, -1.2]):
        right = enumerate_log_partition(examples.ising(1, n, coupling))
        Trial(answer, n, coupling).expect(
            right,
            (right - math.log(2), "The last spin is free, and doubles Z."),
            (math.exp(right), "That is Z. Return its logarithm."),
        )
    return "Every message is a constant, 2 cosh J."


@exercise
def correlation(answer: Any) -> str:
    for columns, field in (1, 0.0), (2, 0.0), (2, 0.4), (3, -0.3):
        model, s, t = examples.ising(2, columns, 0.5, field), (0, 0), (1, columns - 1)
        p = enumerate_posterior(model, [s, t]).values
        means = (p[1].sum() - p[0].sum()) * (p[:, 1].sum() - p[:, 0].sum())
        Trial(answer, model, s, t).expect(
            2 * np.trace(p) - 1,
            (means, "That is a product of means. The spins are dependent: use their joint."),
            (np.trace(p), "That is the chance that they agree. Disagreeing counts -1."),
        )
    return "It takes the joint of the pair. Two marginals are not enough."


@exercise
def field_strength(answer: Any) -> str:
    for flip in 0.1, 0.3, 0.5, 0.8:
        odds = math.log((1 - flip) / flip)
        Trial(answer, flip).expect(
            odds / 2,
            (odds, "From x = -1 to x = 1 the exponent changes by 2h, not h."),
            (-odds / 2, "The sign is wrong: a reliable pixel pulls its spin towards itself."),
        )
    return "At a flip probability of one half the field is zero: the image says nothing."


@exercise
def block_order(answer: Any) -> str:
    graph = nx.grid_graph([3, 8, 3])
    found = width(graph, cases.require_order(answer, graph))
    require(found <= 9, f"That order has width {found}. Which cross-section is the smallest?")
    return "In three dimensions the frontier is a surface, so an n x n x n cube costs about n²."

"""Checks for lesson 06."""

import math
import random
from itertools import product
from typing import Any

import networkx as nx
import numpy as np

from .. import Factor, MarkovNetwork, enumerate_posterior, log_partition
from . import cases
from .verdict import Trial, exercise


def _hidden_chain(length: int, states: int = 2) -> tuple[Any, Any, Any, MarkovNetwork]:
    """A start, a transition table and likelihoods, and the same as a model."""
    rng, names = np.random.default_rng(length), range(states)
    start, *move = cases.tenths(rng, states, states + 1)
    likelihood = rng.integers(1, 6, (length, states)) / 10
    factors = [Factor({0: names}, start)]
    factors += [Factor({t: names}, row) for t, row in enumerate(likelihood)]
    factors += [Factor({t: names, t + 1: names}, move) for t in range(length - 1)]
    return start, np.array(move), likelihood, MarkovNetwork(factors)


@exercise
def one_message(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for (rows, columns), count in product([(2, 2), (3, 2)], [1, 0, 2]):
        node, *heard = rng.integers(1, 5, (count + 1, rows)).astype(float)
        edge = rng.integers(1, 7, (rows, columns)).astype(float)
        local = np.prod([node, *heard], axis=0)
        right = np.array([sum(local[x] * edge[x, y] for x in range(rows)) for y in range(columns)])
        Trial(answer, node, edge, heard).expect(
            right,
            (edge @ local if rows == columns else None, "That sums over the receiver's states."),
            (node @ edge, "Multiply in the messages that the node has heard."),
            (right / right.sum(), "Normalizing is harmless for marginals, but it loses Z."),
        )
    return "A message costs one product of a vector and a matrix."


@exercise
def is_legal(answer: Any) -> str:
    rng = random.Random(0)
    for tree in cases.trees():
        outward = list(nx.bfs_edges(tree, rng.choice(list(tree))))
        arrows = [(j, i) for i, j in reversed(outward)] + outward
        for _ in range(6):
            turn = {arrow: t for t, arrow in enumerate(arrows)}
            early = [
                (i, j) for i, j in arrows for k in tree[i] if k != j and turn[k, i] > turn[i, j]
            ]
            why = "A node need not wait for the neighbour that it is sending to."
            if early:
                why = "{} sends to {} before it has heard from its other neighbours.".format(
                    *early[0]
                )
            Trial(answer, tree, arrows).expect(not early, (bool(early), why))
            t = rng.randrange(len(arrows) - 1)
            arrows[t : t + 2] = arrows[t + 1], arrows[t]
    return "Only a leaf can speak first."


@exercise
def all_but_one(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for count, lowest in product([2, 3, 1, 5, 8], [1, 0]):
        heard = rng.integers(lowest, 4, (count, 2)).astype(float)
        with np.errstate(all="ignore"):
            trial = Trial(answer, heard)
        trial.require(np.isfinite(trial.result).all(), "Dividing a message out fails at a zero.")
        trial.expect(np.array([np.delete(heard, j, 0).prod(axis=0) for j in range(count)]))
    return "The values are right. Whether the work is linear, the check leaves to you."


@exercise
def two_years(answer: Any) -> str:
    for length, states in (2, 2), (3, 2), (4, 3):
        start, move, likelihood, model = _hidden_chain(length, states)
        alpha, beta = [start * likelihood[0]], [np.ones(states)]
        for t in range(1, length):
            alpha.append(likelihood[t] * (alpha[-1] @ move))
            beta.insert(0, move @ (likelihood[-t] * beta[0]))
        for t in range(length - 1):
            right = enumerate_posterior(model, [t, t + 1]).values
            blind = right / likelihood[t + 1]
            Trial(answer, np.array(alpha), np.array(beta), move, likelihood, t).expect(
                right,
                (blind / blind.sum(), "The observation at t + 1 is in neither α[t] nor β[t + 1]."),
                (np.outer(right.sum(1), right.sum(0)), "Neighbouring years are not independent."),
                (right * alpha[-1].sum(), "Normalize the table."),
            )
    return "Every factor's scope gets its marginal from the same two passes."


@exercise
def rescaled(answer: Any) -> str:
    for length, states in (1, 2), (2, 2), (4, 3), (1500, 2):
        start, move, likelihood, model = _hidden_chain(length, states)
        with np.errstate(all="ignore"):
            trial = Trial(answer, start, move, likelihood)
        trial.expect(
            log_partition(model),
            (0.0, "A normalized message sums to 1. The likelihood is in the divisors."),
            (-math.inf, "It underflowed. Normalize at every step, and add up logarithms."),
        )
    return "The divisors are the one-step predictions, and their product is the likelihood."

"""Small models, typed or drawn at random."""

import math
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import graphelim as ge

ROOT = Path(__file__).parents[1]
NAMES = ["a", 1, (0, 1), "d", 4.5, frozenset([2]), "g"]
ORDINARY = [0, 0.1, 0.5, 1, 1, 2, 3, 7]
EXTREME = [0, 5e-324, 1e-300, 1e-170, 1e-20, 1, 1, 3, 1e150, 1e300, 1.7e308]


def potential(scope, values):
    return ge.Factor({v: range(n) for v, n in zip(scope, np.shape(values))}, values)


def binary(family, p):
    """The table of the family's last variable, from its probabilities of being 1."""
    p = np.asarray(p, float)
    return potential(family, np.stack([1 - p, p], axis=-1))


@st.composite
def models(draw):
    """Either kind, with zeros, one-state variables, repeated scopes and entries of any size."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    sizes = {v: rng.choice([1, 2, 2, 2, 3]) for v in NAMES[: draw(st.integers(1, 7))]}
    entries, directed, names = (
        draw(st.sampled_from([ORDINARY, EXTREME])),
        draw(st.booleans()),
        list(sizes),
    )

    def some(among, most):
        return [among[i] for i in rng.permutation(len(among))[: rng.integers(most + 1)]]

    def table(scope):
        return rng.choice(entries, [sizes[v] for v in scope])

    if not directed:
        scopes = [some(names, 3) for _ in range(9)] + [names[:1]]
        return ge.MarkovNetwork(potential(scope, table(scope)) for scope in scopes)
    tables = []
    for i in rng.permutation(len(names)):
        family = [*some(names[:i], 3), names[i]]
        values = np.minimum(table(family), 1)
        values[..., -1] += values.sum(axis=-1) == 0
        tables.append(potential(family, values / values.sum(axis=-1, keepdims=True)))
    return ge.BayesianNetwork(tables)


@st.composite
def questions(draw):
    """A model, a query, evidence and perhaps an order."""
    model = draw(models())
    variables = st.lists(st.sampled_from(model.variables), unique=True, max_size=3)
    evidence = {v: draw(st.sampled_from(model.states[v])) for v in draw(variables)}
    return model, draw(variables), evidence, draw(st.none() | st.permutations(model.variables))


@st.composite
def graphs(draw, most=8, kind=nx.Graph):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, density = draw(st.integers(1, most)), draw(st.sampled_from([0.2, 0.35, 0.5, 0.7]))
    graph = nx.empty_graph(count, kind)
    pairs = combinations(rng.permutation(count).tolist(), 2)
    graph.add_edges_from(pair for pair in pairs if rng.random() < density)
    return graph


def exact_weights(model, query, evidence):
    """{states of the query: weight}, in exact fractions."""
    weights = {}
    choices = [[evidence[v]] if v in evidence else model.states[v] for v in model.states]
    for states in product(*choices):
        x = dict(zip(model.states, states))
        key = tuple(x[v] for v in query)
        weights[key] = weights.get(key, 0) + math.prod(Fraction(f[x]) for f in model.factors)
    return weights


def ln(fraction):
    return math.log(fraction.numerator) - math.log(fraction.denominator)


def eliminated(graph, order):
    """The width and fill-in of an order, by the definition."""
    graph, width, fill = nx.Graph(graph), 0, set()
    for v in order:
        width = max(width, graph.degree(v))
        added = [pair for pair in combinations(graph[v], 2) if not graph.has_edge(*pair)]
        fill.update(map(frozenset, added))
        graph.add_edges_from(added)
        graph.remove_node(v)
    return width, fill

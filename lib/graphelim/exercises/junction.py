"""Checks for lesson 07."""

import random
from collections.abc import Iterator
from math import prod
from typing import Any

import networkx as nx

from .. import enumerate_posterior, junction_tree, plan_graph
from . import cases
from .verdict import Trial, exercise, require


def _junction_trees() -> Iterator[tuple[nx.Graph, nx.Graph]]:
    """Connected graphs, each with a junction tree whose nodes are sorted tuples."""
    for graph in [*cases.trees(), *filter(nx.is_connected, cases.graphs())]:
        tree = junction_tree(plan_graph(graph, sorted(graph, key=graph.degree)))
        if len(tree) > 1:
            yield graph, nx.relabel_nodes(tree, lambda clique: tuple(sorted(clique)))


def _torn(tree: nx.Graph) -> list[Any]:
    everything = sorted(set().union(*tree))
    return [v for v in everything if not nx.is_connected(tree.subgraph(c for c in tree if v in c))]


@exercise
def ring_cliques(answer: Any) -> str:
    cliques = [tuple(sorted(set(clique))) for clique in answer]
    require([*map(len, set(cliques))] == [3, 3, 3], "Give three different sets of three variables.")
    for a, b in nx.cycle_graph("ABCDE").edges:
        require(any({a, b} <= set(c) for c in cliques), f"No set holds the potential on {a}–{b}.")
    for v in _torn(nx.path_graph(cliques)):
        require(False, f"{v} is in the first set and the last, but not in the one between.")
    return "The separators have two variables, which is the treewidth of a ring."


@exercise
def on_every_path(answer: Any) -> str:
    rng = random.Random(0)
    for _, tree in _junction_trees():
        for candidate in tree, nx.path_graph(rng.sample(list(tree), len(tree))):
            torn = _torn(candidate)
            why = f"The cliques with {torn[0]} are not connected." if torn else ""
            Trial(answer, candidate).expect(not torn, (bool(torn), why))
    return "A set of nodes is connected in a tree exactly when it holds the path between any two."


@exercise
def join(answer: Any) -> str:
    rng = random.Random(0)
    for _, tree in _junction_trees():
        trial = Trial(answer, rng.sample(list(tree), len(tree)))
        got = trial.result
        trial.require(set(got) == set(tree) and nx.is_tree(got), "That is not a tree on them all.")
        for v in _torn(got):
            trial.require(False, f"The cliques with {v} are not connected.")
    return "Every heaviest spanning tree will do."


@exercise
def joint_from(answer: Any) -> str:
    for graph, tree in _junction_trees():
        if len(graph) <= 5:
            model, x = cases.field(graph), {v: i % 2 for i, v in enumerate(graph)}
            marginal = {c: enumerate_posterior(model, list(c)) for c in tree}
            Trial(answer, tree, marginal, x).expect(
                enumerate_posterior(model, list(graph))[x],
                (prod(marginal[c][x] for c in tree), "That counts each separator twice."),
            )
    return "Each separator is counted by two cliques, and divided out once."


@exercise
def stale(answer: Any) -> str:
    for tree in cases.trees():
        for changed in list(tree)[:2]:
            depth = nx.shortest_path_length(tree, changed)
            arrows = [*tree.edges, *((d, c) for c, d in tree.edges)]
            right = {(c, d) for c, d in arrows if depth[c] < depth[d]}
            Trial(answer, tree, changed).expect(
                right,
                (set(arrows), "A message towards the changed clique does not depend on it."),
                ({(changed, d) for d in tree[changed]}, "Its neighbours pass the news on."),
            )
    return "News only ever travels away from where it happened."

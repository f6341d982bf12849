"""Checks for lesson 02."""

from itertools import combinations
from typing import Any

import networkx as nx

from .. import Factor, enumerate_posterior, moralize
from . import cases
from .verdict import Trial, describe, exercise, require, same


def _marriages(dag: nx.DiGraph) -> set[frozenset[Any]]:
    return set(map(frozenset, moralize(dag).edges)) - set(map(frozenset, dag.edges))


@exercise
def marriages(answer: Any) -> str:
    for dag in cases.dags():
        trial, right = Trial(answer, dag), _marriages(dag)
        got = set(map(frozenset, trial.result))
        for pair in sorted(got ^ right, key=sorted):
            why = "They have no child in common."
            if pair in right:
                why = "They share a child and are not joined."
            elif pair in map(frozenset, dag.edges):
                why = "They are joined already, so nothing is added."
            trial.require(False, f"Look at the pair {describe(pair)}. {why}")
        trial.require(len(trial.result) == len(right), "List each pair once.")
    return "Moralizing loses nothing exactly when this list is empty."


@exercise
def loses_nothing(answer: Any) -> str:
    dag = nx.DiGraph(answer)
    require(len(dag) == 5, f"The DAG needs five nodes, and this has {len(dag)}.")
    require(nx.is_directed_acyclic_graph(dag), "The arrows form a directed cycle.")
    require(nx.is_weakly_connected(dag), "The DAG must be connected.")
    require(sum(d >= 2 for _, d in dag.in_degree) >= 2, "Two nodes must have two parents or more.")
    require(dag.number_of_edges() < 10, "Leave some pair of nodes unjoined.")
    added = _marriages(dag)
    require(not added, f"Moralizing joins {describe(added)}, and so loses an independence.")
    return "It is no forest, yet every family is already a clique."


@exercise
def outsider(answer: Any) -> str:
    joint = Factor(dict.fromkeys("ABC", (0, 1)), answer).normalize()
    pair = joint.sum_out("C")
    require(
        not same(pair, pair.sum_out("B") * pair.sum_out("A")),
        f"A and B are independent here, with p(A, B) = {describe(pair.values)}, so the collider "
        "can represent it.",
    )
    return "The triangle holds every distribution. The collider holds only those with A ⊥ B."


@exercise
def evidence_probability(answer: Any) -> str:
    for arrows in ["AB"], ["AC", "BC"], ["AB", "AC", "BD", "CD"]:
        model = cases.network(nx.DiGraph(arrows))
        first, *_, last = sorted(model.states)
        for evidence in {last: 1}, {first: 0, last: 1}, {}:
            right = enumerate_posterior(model, list(evidence))[evidence]
            Trial(answer, model, evidence).expect(
                right, (1.0, "Z is 1 before slicing, or if the slices are normalized, not after.")
            )
    return "The probability of the evidence is the Z of the sliced model."


@exercise
def barren(answer: Any) -> str:
    for dag in cases.dags():
        for needed in map(set, [*combinations(dag, 1), *list(combinations(dag, 2))[:3]]):
            above = needed.union(*(nx.ancestors(dag, v) for v in needed))
            leaves = {v for v in dag if not dag.succ[v]} - needed
            Trial(answer, dag, needed).expect(
                set(dag) - above, (leaves, "Dropping a leaf can make its parent a leaf. Go on.")
            )
    return "What remains is the needed nodes and their ancestors."

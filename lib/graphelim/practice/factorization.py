"""The drill on a Bayesian network's CPTs: which they are, their parameters, and Bayes' rule."""

import math
from random import Random

import networkx as nx

from ..drawing.document import Block, Graph
from ..drawing.notation import pairs, probability
from .answers import ask, named, same_set
from .graphs import random_dag
from .problem import Problem, ProblemStep
from .products import Term, cpt_name, multiply, random_cpts, times

SIZES = [[2, 2, 2, 2], [2, 2, 2, 3, 3], [2, 2, 2, 3, 3, 4]]
# For each level: the second network's edges, the observed nodes, and the nodes to sum out.
SMALL = [(["XY", "YZ"], "Y", ""), (["XY", "XZ"], "YZ", ""), (["XZ", "YZ", "ZW"], "Z", "Y")]


def factorization(rng: Random, level: int) -> Problem:
    """The numbers belong to a second network, since on paper its CPTs would answer step 1."""
    while True:
        dag = random_dag(rng, 3 + level, level // 2 + level // 3)
        if max(len(dag.pred[v]) for v in dag) == 2 and nx.dag_longest_path_length(dag) > 1:
            break
    sizes = dict(zip(sorted(dag), rng.sample(SIZES[level - 1], len(dag))))
    edges, observed, hidden = SMALL[level - 1]
    small = nx.DiGraph(map(tuple, edges))
    cpts = random_cpts(rng, small)
    at = {v: rng.randrange(2) for v in cpts}
    evidence = {v: rng.randrange(2) for v in observed}
    posterior = multiply(
        f"In the second network, find {probability('X', evidence)} by Bayes' rule.",
        probability("X", evidence),
        [cpts[v] for v in sorted({"X", *hidden, *observed})],
        ["X"],
        [*hidden],
        evidence,
        normalize=True,
        tables=[term.panel for term in cpts.values()],
        marks={"query": "X", "evidence": evidence},
        graph=small,
    )
    steps = [_cpts(dag), *_parameters(dag, sizes), _joint(small, cpts, at), posterior]
    task = "Factorize a Bayesian network and count its parameters. Then query a second network."
    given: list[Block] = [
        [Graph(dag, {}), *steps[1].tables],
        f"The second network has the edges {pairs(small.edges, 9, ' → ')}, and these CPTs.",
        [term.panel for term in cpts.values()],
    ]
    return Problem(task, dag, steps, given=given)


def _cpts(dag: nx.DiGraph) -> ProblemStep:
    reasons: dict[str, str] = {}
    groups: dict[str, str] = {}
    for v in sorted(dag):
        parents = sorted(dag.pred[v])
        wrong = {
            cpt_name(v, sorted(dag[v])): f"conditions on the children of {v}",
            cpt_name(v, sorted({*parents, *dag[v]})): f"conditions on a child of {v}",
            cpt_name(
                v, sorted(nx.ancestors(dag, v))
            ): "conditions on an ancestor that is no parent",
            cpt_name(v, parents[:-1]): f"leaves out a parent of {v}",
            cpt_name(v, []): f"leaves out a parent of {v}",
        }
        wrong[cpt_name(v, parents)] = f"conditions on exactly the parents of {v}"
        reasons |= dict(sorted(wrong.items(), key=lambda x: (len(x[0]), x[0])))
        groups |= dict.fromkeys(wrong, v)
    right = [cpt_name(v, sorted(dag.pred[v])) for v in sorted(dag)]
    return ProblemStep(
        "Give each node's CPT in the factorization of the joint distribution.",
        "options",
        right,
        f"{probability(sorted(dag))} = {' '.join(right)}.",
        same_set(right, lambda x: f"{x} {reasons[x]}.", "CPT"),
        "There is one CPT for each node, and it conditions on the node's parents.",
        options={x: x for x in reasons},
        groups=groups,
    )


def _parameters(dag: nx.DiGraph, sizes: dict[str, int]) -> list[ProblemStep]:
    above = {v: [sizes[u] for u in sorted(dag.pred[v])] for v in sizes}
    rows = {v: math.prod(above[v]) for v in sizes}
    free = {v: (sizes[v] - 1) * rows[v] for v in sizes}
    states, counts = named("Number of states", sizes), named("Free parameters", free)
    each = ask(
        "Count the free parameters of each node's CPT.",
        counts,
        [" × ".join([f"({sizes[v]} − 1)", *map(str, above[v])]) for v in sizes],
        "A CPT has one row for each assignment of the parents. A row sums to 1, so it has one "
        "parameter fewer than the node has states.",
        {
            "counting every entry, although each row sums to 1": [
                sizes[v] * rows[v] for v in sizes
            ],
            "subtracting 1 for each CPT, and not for each row": [
                sizes[v] * rows[v] - 1 for v in sizes
            ],
            "adding the parents' numbers of states in place of multiplying them": [
                (sizes[v] - 1) * (sum(above[v]) or 1) for v in sizes
            ],
            "counting only the rows": [*rows.values()],
            "treating every variable as binary": [2 ** len(above[v]) for v in sizes],
            "ignoring the parents": [size - 1 for size in sizes.values()],
        },
        tables=[states.panel],
    )
    total, entries = sum(free.values()), math.prod(sizes.values())
    both = ask(
        "Count the free parameters of the network, and of an unrestricted joint distribution.",
        named("Free parameters", {"network": total, "joint": entries - 1}),
        [" + ".join(map(str, free.values())), f"{times(sizes.values())} − 1"],
        "Add up the CPTs' parameters. The joint distribution has one entry for each assignment, "
        "and its entries sum to 1.",
        {
            "counting every entry of the joint distribution, although they sum to 1": [
                total,
                entries,
            ],
            "multiplying the CPTs' counts in place of adding them": [
                math.prod(free.values()),
                entries - 1,
            ],
            "treating every variable as binary": [total, 2 ** len(sizes) - 1],
        },
        tables=[states.panel, counts.panel],
    )
    return [each, both]


def _joint(dag: nx.DiGraph, cpts: dict[str, Term], at: dict[str, int]) -> ProblemStep:
    entries = [term.factor[at] for term in cpts.values()]
    right = math.prod(entries)
    mistakes = {"adding the entries in place of multiplying them": sum(entries)}
    for (v, term), entry in zip(cpts.items(), entries):
        mistakes[f"leaving out {term.phrase}"] = right / entry
        mistakes[f"reading the wrong column of {term.phrase}"] = right / entry * (1 - entry)
        for u in dag.pred[v]:
            other = term.factor[at | {u: 1 - at[u]}]
            mistakes[f"reading {term.phrase} in the row for {u}={1 - at[u]}"] = (
                right / entry * other
            )
    formula = " ".join(cpt_name(v, sorted(dag.pred[v]), at) for v in cpts)
    return ask(
        f"In the second network, find {probability(at)}.",
        named("", {probability(at): right}),
        [times(entries)],
        (f"{probability(at)} = {formula}",),
        mistakes,
        tables=[term.panel for term in cpts.values()],
        graph=dag,
    )

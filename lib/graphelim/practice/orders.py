"""The drills on an undirected graph: fill-in, a good order, and a junction tree."""

import math
from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Any

import networkx as nx

from ..core.plan import Plan
from ..core.triangulation import plan_graph
from ..drawing.document import Graph
from ..drawing.notation import counted, name, names, pairs
from ..queries.planning import junction_tree
from ..treewidth import treewidth
from .answers import ask, named, same_edges
from .graphs import random_mesh, shuffled
from .problem import Fault, Problem, ProblemStep


def fill_in(rng: Random, level: int) -> Problem:
    """From level 2, some fill-in is caused by earlier fill-in."""
    while True:
        graph = random_mesh(rng, *[(2, 3), (2, 4), (3, 3)][level - 1])
        plan = plan_graph(graph, shuffled(rng, graph))
        added = [(s.variable, edge) for s, edges in zip(plan.steps, plan.fill_in) for edge in edges]
        knock_on = any(u not in graph[v] for v, edge in added for u in edge)
        if level < len(added) <= 3 * level and (knock_on or level == 1):
            break
    steps = [_fill_step(plan, i) for i in range(len(graph) - 2)]  # the last two can add nothing
    widest = max(plan.steps, key=lambda step: len(step.scope))
    v, scope = widest.variable, widest.scope
    last = ask(
        "What is the width of the order?",
        named("", {"width": plan.width}),
        [f"The largest step is that of {v}: {_neighbours(v, scope)}"],
        "The width is the most neighbours that a node has when it is eliminated.",
        {
            "counting the eliminated node as well as its neighbours": plan.width + 1,
            "counting the fill-in edges": len(added),
            "taking the largest degree in the original graph": max(d for _, d in graph.degree),
        },
        equals=", so the width is ",
        marks={"fill": [edge for _, edge in added]},
    )
    task = f"Eliminate {names(plan.order)}, in that order. Find each step's fill-in, and the width."
    return Problem(task, graph, [*steps, last], asked=[])


def _neighbours(v: Any, scope: Sequence[Any]) -> str:
    return f"when {v} is eliminated it is adjacent to {names(sorted(scope)) or 'no node'}"


def _fill_step(plan: Plan, i: int) -> ProblemStep:
    v, scope, right = plan.steps[i].variable, plan.steps[i].scope, plan.fill_in[i]
    around = f"The remaining neighbours of {v} are {names(sorted(map(str, scope)))}."

    def why(a: str, b: str) -> str:
        if not {a, b} <= {*scope}:
            return f"The ends of {a}–{b} are not both remaining neighbours of {v}."
        new = (a, b) in right or (b, a) in right
        return f"The neighbours {a} and {b} are {'not yet' if new else 'already'} adjacent."

    earlier = [edge for edges in plan.fill_in[:i] for edge in edges]
    return ProblemStep(
        f"Add the edges, if any, that eliminating {v} creates.",
        "edges",
        right,
        f"{around} This adds {pairs(right, 99) or 'no edge'}.",
        same_edges(right, why),
        f"{around} Every two of them must be adjacent. Earlier fill-in counts as an edge.",
        {"current": v, "gone": plan.order[:i], "fill": earlier},
    )


def good_order(rng: Random, level: int) -> Problem:
    """The alphabetical order is never optimal."""
    while True:
        graph = random_mesh(rng, *[(2, 3), (3, 3), (3, 4)][level - 1])
        best = plan_graph(graph, treewidth(graph).order)
        if plan_graph(graph, sorted(graph)).width > best.width:
            break

    def judge(order: Sequence[str]) -> Fault:
        if sorted(order) != sorted(graph):
            rest = names(v for v in graph if v not in order)
            return Fault(f"List every node once. Still to go: {rest}.", is_miss=False)
        for step in plan_graph(graph, order).steps:
            if len(step.scope) > best.width:
                cause = _neighbours(step.variable, step.scope)
                return Fault(
                    f"A smaller width is possible: {cause}.", more=f"The treewidth is {best.width}."
                )
        return Fault()

    counts = names(f"{step.variable} {len(step.scope)}" for step in best.steps)
    reason = f"The treewidth is {best.width}. One optimal order is {names(best.order)}. "
    reason += f"The numbers of neighbours at elimination are {counts}."
    hint = "Try eliminating next a node that adds the fewest edges, or has the fewest neighbours."
    step = ProblemStep(
        "Choose the nodes in the order of elimination.", "order", best.order, reason, judge, hint
    )
    task = "Find an elimination order of the smallest width."
    filled = Graph(graph, {"fill": [edge for edges in best.fill_in for edge in edges]})
    return Problem(task, graph, [step], asked=["Give its width too."], worked=[reason, [filled]])


def join_cliques(rng: Random, level: int) -> Problem:
    """Some cliques overlap and yet need not be adjacent, so an overlap alone is no guide."""
    while True:
        graph = random_mesh(rng, *[(2, 3), (2, 4), (3, 3)][level - 1])
        tree = junction_tree(graph, shuffled(rng, graph))
        cliques = sorted(tree, key=name)
        overlaps = sum(bool(a & b) for a, b in combinations(cliques, 2))
        if len(cliques) == 3 + level and overlaps >= len(cliques):
            break
    rng.shuffle(cliques)

    def judge(edges: Sequence[Any]) -> Fault:
        joined = nx.empty_graph(cliques)
        joined.add_edges_from(edges)
        if cycles := nx.cycle_basis(joined):
            return Fault(f"A tree has no cycle, but there is one through {names(cycles[0])}.")
        if not nx.is_connected(joined):
            needed = counted(len(cliques) - 1, "edge")
            return Fault(f"The cliques are not all connected. A tree on them has {needed}.")
        for a, b in combinations(cliques, 2):
            for between in nx.shortest_path(joined, a, b):
                if lost := sorted((a & b) - between):
                    return Fault(
                        f"{lost[0]} breaks running intersection: it is in {name(a)} and "
                        f"{name(b)}, but not in {name(between)}, on the path between them."
                    )
        return Fault()

    right = list(tree.edges)
    reason = "A spanning tree is a junction tree exactly if its separators have the largest total "
    reason += f"size, here {sum(len(a & b) for a, b in right)}. One is {pairs(right, 99, ' – ')}."
    hint = (
        "Add edges in decreasing order of their separators' sizes, and skip any that makes a cycle."
    )
    turn = 2 * math.pi / len(cliques)
    return Problem(
        f"Join the cliques {names(cliques)} into a junction tree.",
        nx.empty_graph(cliques),
        [ProblemStep("Add the tree's edges.", "edges", right, reason, judge, hint)],
        {c: (2.6 * math.sin(i * turn), -1.7 * math.cos(i * turn)) for i, c in enumerate(cliques)},
        given=[],
        asked=[],
        worked=[reason, [Graph(tree, {})]],
    )

"""The drills on a Bayesian network's graph: separation and moralization."""

from itertools import combinations, pairwise
from random import Random
from typing import Any

import networkx as nx

from ..core.separation import active_path, markov_blanket
from ..drawing.notation import names, pairs
from .answers import same_edges, same_set
from .graphs import random_dag, shuffled
from .problem import Problem, ProblemStep


def separation(rng: Random, level: int) -> Problem:
    """Level 2 needs an observed collider, and level 3 a collider's observed descendant."""
    while True:
        dag = random_dag(rng, 3 + 2 * level, level - 1 + rng.randrange(2))
        for _ in range(12):
            x, *others = shuffled(rng, dag)
            seen, rest = sorted(others[: min(level, 2)]), sorted(others[min(level, 2) :])
            paths = {v: active_path(dag, x, v, seen) for v in rest}
            active = [v for v in rest if paths[v]]
            opened = {c for v in active for c in colliders(dag, paths[v] or [])}
            likely = 0 < len(active) < len(rest) and (level < 3 or opened - {*seen})  # a quick test
            if likely and _difficulty(dag, x, seen, active) == level:
                centre = rng.choice([v for v in dag if dag.out_degree(v)])
                given = f"independent of {x} given {names(seen)}"
                task = f"Which nodes does the graph make {given}? "
                task += f"What is the Markov blanket of {centre}?"
                steps = [_independent(dag, x, seen, paths), _blanket(dag, centre)]
                return Problem(task, dag, steps, asked=[])


def _difficulty(dag: nx.DiGraph, x: str, seen: list[str], active: list[str]) -> int:
    """1 if all of `active` can be reached by no collider, 2 if by observed ones, and else 3."""
    skeleton, levels = nx.Graph(dag.edges), dict.fromkeys(active, 3)
    for path in nx.all_simple_paths(skeleton, x, active):
        if (meeting := {*colliders(dag, path)}) == {*path} & {*seen}:
            levels[path[-1]] = min(levels[path[-1]], 2 if meeting else 1)
    return max(levels.values())


def colliders(dag: nx.DiGraph, path: list[Any]) -> list[Any]:
    triples = zip(path, path[1:], path[2:])
    return [v for u, v, w in triples if dag.has_edge(u, v) and dag.has_edge(w, v)]


def _spelled(dag: nx.DiGraph, path: list[Any]) -> str:
    arrows = (f" {'→' if dag.has_edge(u, v) else '←'} {v}" for u, v in pairwise(path))
    return f"{path[0]}{''.join(arrows)}"


def _independent(dag: nx.DiGraph, x: str, seen: list[str], paths: dict[str, Any]) -> ProblemStep:
    def openers(v: str) -> list[str]:
        return [v] if v in seen else sorted(nx.descendants(dag, v) & {*seen})

    def blocked(path: list[str]) -> str:
        meeting = colliders(dag, path)
        v = next(v for v in path[1:-1] if (not openers(v) if v in meeting else v in seen))
        cause = "a collider that is unobserved and has no observed descendant"
        return (
            f"{_spelled(dag, path)} at {v}, {cause if v in meeting else 'an observed non-collider'}"
        )

    def why(v: str) -> str:
        if v not in paths:
            return f"{v} is {'observed' if v in seen else 'the node in question'}: leave it out."
        if paths[v]:
            return f"{v} is not separated: the path {_spelled(dag, paths[v])} is active." + "".join(
                f" The collider {c} is observed."
                if c in seen
                else f" The collider {c} has the observed descendant {openers(c)[0]}."
                for c in colliders(dag, paths[v])
            )
        every = sorted(nx.all_simple_paths(dag.to_undirected(), x, v), key=len)
        listed = "; ".join(map(blocked, every[:3])) + ("; and so on" if len(every) > 3 else "")
        return f"Every path to {v} is blocked: {listed}."

    right = [v for v in paths if not paths[v]]
    return ProblemStep(
        f"Mark every unobserved node that is d-separated from {x} given {names(seen)}.",
        "nodes",
        right,
        f"The answer is {names(right)}. {' '.join(map(why, paths))}",
        same_set(right, why),
        "A node is d-separated if every path to it is blocked: at an observed non-collider, or at "
        "a collider that is unobserved and has no observed descendant.",
        {"query": x, "evidence": seen},
    )


def _shared_children(dag: nx.DiGraph, u: str, v: str) -> str:
    return names(sorted({*dag[u]} & {*dag[v]}))


def _blanket(dag: nx.DiGraph, x: str) -> ProblemStep:
    def why(v: str) -> str:
        if v == x:
            return f"{x} is not in its own blanket."
        if v in dag[x] or x in dag[v]:
            return f"{v} is a {'child' if v in dag[x] else 'parent'} of {x}."
        if shared := _shared_children(dag, x, v):
            return f"{v} and {x} are both parents of {shared}."
        return f"{v} is not a parent or a child of {x}, and they have no child in common."

    right = sorted(map(str, markov_blanket(dag, x)))
    reason = f"The blanket is {names(right)}. {' '.join(map(why, right))}"
    prompt = f"Mark the Markov blanket of {x}."
    hint = "A node's blanket is its parents, its children, and its children's other parents."
    return ProblemStep(prompt, "nodes", right, reason, same_set(right, why), hint, {"query": x})


def moralization(rng: Random, level: int) -> Problem:
    """Level 2 has parents that are adjacent already, and level 3 also a node with three."""
    while True:
        dag = random_dag(rng, 3 + 2 * level, level + rng.randrange(2))
        couples = {pair for v in dag for pair in combinations(sorted(dag.pred[v]), 2)}
        right = sorted((u, v) for u, v in couples if u not in dag[v] and v not in dag[u])
        traps = [len(right) < len(couples), any(len(dag.pred[v]) == 3 for v in dag)]
        if len(right) >= level and all(traps[: level - 1]):
            break

    def why(u: str, v: str) -> str:
        if u in dag[v] or v in dag[u]:
            return f"{u} and {v} are adjacent already."
        shared = _shared_children(dag, u, v)
        return f"{u} and {v} " + (f"are both parents of {shared}." if shared else "share no child.")

    reason = f"Add {pairs(right, 99)}, and drop the directions. "
    reason += " ".join(why(*edge) for edge in right)
    hint = "Add an edge between every two parents of a node, unless they are adjacent already."
    step = ProblemStep(
        "Add the missing edges.", "edges", right, reason, same_edges(right, why), hint
    )
    return Problem("Which edges does moralization add to this graph?", dag, [step], asked=[])

"""Random CPTs, and the step that several drills share: multiply, eliminate and normalize."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from random import Random
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..core.factor import Factor
from ..drawing.document import TablePanel
from ..drawing.latex import Symbol
from ..drawing.notation import arguments, name, names, number
from ..drawing.shapes import Runs, Sub, plain, runs_of
from .answers import as_shown, ask, over
from .problem import ProblemStep

Assignment = Mapping[Any, Any]


class Term(NamedTuple):
    """A factor and its name. `words` stand for a name that plain text cannot typeset."""

    title: Runs
    factor: Factor
    words: str = ""

    @property
    def phrase(self) -> str:
        return self.words or plain(self.title)

    @property
    def panel(self) -> TablePanel:
        return over(self.title, self.factor.states, self.factor.values).panel


def cpt_name(v: str, parents: Iterable[str], at: Assignment | None = None) -> str:
    return f"p({arguments([v], at)} | {arguments(parents, at)})".replace(" | )", ")")


def random_cpt(rng: Random, v: str, parents: Sequence[str], sizes: Mapping[str, int]) -> Term:
    """Positive tenths. No two rows are equal, none is uniform, and the table is not symmetric."""
    states = {u: [*range(sizes[u])] for u in [*parents, v]}
    count = math.prod(sizes[u] for u in parents)
    while True:
        rows = np.array([_tenths(rng, sizes[v]) for _ in range(count)])
        distinct = len({*map(tuple, rows)}) == len(rows) and np.ptp(rows, axis=1).all()
        if distinct and not np.array_equal(rows, rows.T):
            values = rows.reshape([sizes[u] for u in states])
            return Term(cpt_name(v, parents), Factor(states, values))


def _tenths(rng: Random, size: int) -> list[float]:
    cuts = [0, *sorted(rng.sample(range(1, 10), size - 1)), 10]
    return [(high - low) / 10 for low, high in pairwise(cuts)]


def random_cpts(rng: Random, dag: nx.DiGraph, **sizes: int) -> dict[str, Term]:
    """A CPT for each node, in alphabetical order. A node is binary unless `sizes` has it."""
    sizes = dict.fromkeys(dag, 2) | sizes
    return {v: random_cpt(rng, v, sorted(dag.pred[v]), sizes) for v in sorted(dag)}


def times(values: Iterable[float]) -> str:
    return " × ".join(f"({number(x)})" if x < 0 else number(x) for x in values) or "1"


def normalized(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """Where the sum is zero the result is not a number, and so matches no answer."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(values / values.sum(axis=axis, keepdims=True))


def misplaced(values: np.ndarray) -> dict[str, np.ndarray]:
    """The right numbers in the wrong cells."""
    if values.shape == (2,):
        return {"swapping the two entries": values[::-1]}
    if values.ndim < 2:
        return {}
    return {
        "transposing the table": values.T,
        "swapping the columns": values[..., ::-1],
        "swapping the rows": values[::-1],
    }


def multiply(
    prompt: str,
    title: Runs,
    terms: Sequence[Term],
    scope: Sequence[Any],
    gone: Sequence[Any] = (),
    at: Assignment | None = None,
    maximize: bool = False,
    normalize: bool = False,
    mistakes: Mapping[str, np.ndarray] | None = None,
    **more: Any,
) -> ProblemStep:
    """Ask for the product of the terms at the states `at`, with the variables `gone` eliminated."""
    every = {v: states for term in terms for v, states in term.factor.states.items()}
    states = {v: every[v] for v in [*scope, *gone]}
    rows = [{**(at or {}), **dict(zip(states, x))} for x in product(*states.values())]
    shape, axes = [len(x) for x in states.values()], tuple(range(len(scope), len(states)))
    parts = np.reshape([[t.factor[row] for row in rows] for t in terms], [len(terms), *shape])

    def finish(joint: np.ndarray, by_max: bool = maximize, scale: bool = normalize) -> np.ndarray:
        values = np.asarray(joint.max(axes) if by_max else joint.sum(axes))
        return normalized(values) if scale else values

    joint, verb = parts.prod(0), "maximizing" if maximize else "summing"
    right = finish(joint)
    known = misplaced(right)
    if normalize:
        known["not normalizing"] = finish(joint, scale=False)
    elif scope:
        known["normalizing, which this step does not do"] = normalized(right)
    if len(scope) == 2:
        known["normalizing each row, which this step does not do"] = normalized(right, 1)
    if gone:
        other = "summing" if maximize else "maximizing"
        known[f"{other} in place of {verb}"] = finish(joint, not maximize)
    for k, u in enumerate(scope if len(gone) == 1 else ()):
        wrong = finish(joint.swapaxes(k, -1))
        known[f"{verb} over {name(u)} in place of {name(gone[0])}"] = wrong
        if len(scope) == 2:
            known[f"{verb} over {name(u)} and not {name(gone[0])}"] = wrong.T
    for i, term in enumerate(terms):
        others, factor = np.delete(parts, i, 0).prod(0), term.factor
        if len(terms) > 1:
            known[f"leaving out {term.phrase}"] = finish(others)
        if len(terms) > 1 and normalize:
            known[f"omitting {term.phrase} and not normalizing"] = finish(others, scale=False)
        if factor.values.ndim == 2 and len({*factor.states.values()}) == 1:
            flipped = Factor(factor.states, factor.values.T)
            read = np.reshape([flipped[row] for row in rows], shape)
            known[f"reading {term.phrase} transposed"] = finish(others * read)
    if len(terms) > 1:
        known["adding the factors in place of multiplying them"] = finish(parts.sum(0))

    working = []
    for entry in parts.reshape(len(terms), right.size, -1).transpose(1, 2, 0):
        products = [*map(times, entry)]
        working.append(f"max({', '.join(products)})" if maximize else " + ".join(products))
    if normalize:
        total = f"{finish(joint, scale=False).sum():.6g}"
        working = [f"({x}) / {total}" if " " in x else f"{x} / {total}" for x in working]
    operator = ("max" if maximize else Symbol("Σ"), Sub(names(gone)), " ") if gone else ()
    factors = [run for term in terms for run in (*runs_of(term.title), " ")][:-1]
    formula = *runs_of(title), " ∝ " if normalize else " = ", *operator, *factors
    table = over(title, {v: states[v] for v in scope}, right)
    more = {"tables": [term.panel for term in terms], **more}
    carried = finish(as_shown(parts).prod(0))
    return ask(prompt, table, working, formula, known | dict(mistakes or {}), carried, **more)

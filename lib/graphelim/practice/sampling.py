"""The drill on likelihood weighting and Gibbs sampling."""

from random import Random

import networkx as nx
import numpy as np

from ..drawing.document import Block, Graph, TablePanel
from ..drawing.notation import arguments, names, number, probability
from . import draws
from .answers import ask, named, over
from .problem import Problem, ProblemStep
from .products import Term, multiply, normalized, random_cpts, times

# For each level: the edges, the observed nodes, and the node for Gibbs sampling. The nodes'
# alphabetical order is topological.
SHAPES = [
    (["AB", "BC"], "C", "B"),
    (["AB", "AC", "BD", "CD"], "CD", "B"),
    (["AC", "BC", "CD", "CE", "DE"], "BE", "C"),
]
SAMPLES = 4
Sample = dict[str, int]


def sampling(rng: Random, level: int) -> Problem:
    """The weights always change the estimate. At level 3 one variable has three states."""
    edges, observed, centre = SHAPES[level - 1]
    dag = nx.DiGraph(map(tuple, edges))
    while True:
        cpts = random_cpts(rng, dag, **({centre: 3} if level == 3 else {}))
        evidence = {v: rng.randrange(2) for v in observed}
        free = [v for v in cpts if v not in evidence]
        numbers = [{v: _random_number(rng, cpts[v]) for v in free} for _ in range(SAMPLES)]
        samples = [_sample(cpts, evidence, each, draws.draw) for each in numbers]
        entries = {v: np.array([term.factor[x] for x in samples]) for v, term in cpts.items()}
        weights = np.prod([entries[v] for v in evidence], axis=0)
        hits = np.array([x["A"] == 1 for x in samples])
        if hits.sum() == 2 and abs(normalized(weights) @ hits - 0.5) > 0.03:
            break
    panels, marks = [term.panel for term in cpts.values()], {"evidence": evidence}
    random = named("Random numbers", numbers[0]).panel
    first = ask(
        f"Draw sample 1 by likelihood weighting: visit {names(free)} in that order, each with its "
        f"own random number. {draws.RULE}",
        named("Sample 1", {v: samples[0][v] for v in free}),
        [draws.working(_row(cpts[v], samples[0]), numbers[0][v]) for v in free],
        f"Use the row of the CPT that the parents' states select. {draws.HINT}",
        {
            mistake: [_sample(cpts, evidence, numbers[0], rule)[v] for v in free]
            for mistake, rule in draws.WRONG_RULES.items()
        },
        equals=", which draws ",
        tables=[*(cpts[v].panel for v in free), random],
        marks=marks,
    )
    listed, weighted = _listed(samples, 1), over("Weights", {"m": range(1, SAMPLES + 1)}, weights)
    mistakes = {
        "multiplying the entries of all the CPTs": np.prod([*entries.values()], axis=0),
        "using the unobserved variables' CPTs": np.prod([entries[v] for v in free], axis=0),
        "normalizing, which this step does not do": normalized(weights),
        "adding the entries in place of multiplying them": sum(entries[v] for v in evidence),
    }
    for v in evidence:
        mistakes[f"leaving out {cpts[v].phrase}"] = weights / entries[v]
        mistakes[f"reading the wrong column of {cpts[v].phrase}"] = weights * (1 / entries[v] - 1)
    second = ask(
        f"Find the weight of each sample, m = 1 to {SAMPLES}. Do not normalize the weights.",
        weighted,
        [times(entries[v][m] for v in evidence) for m in range(SAMPLES)],
        "A sample's weight is the product of the observed variables' CPT entries.",
        mistakes,
        tables=[*panels, listed],
        marks=marks,
    )
    estimate = _estimate(evidence, weights, hits, [listed, weighted.panel])
    gibbs = _gibbs(dag, cpts, centre, {v: x for v, x in samples[-1].items() if v != centre})
    task = f"Sample from this Bayesian network, given {arguments(evidence, evidence)}."
    given: list[Block] = [[Graph(dag, marks), *panels], [random, _listed(samples, 2)]]
    return Problem(task, dag, [first, second, estimate, gibbs], given=given)


def _random_number(rng: Random, cpt: Term) -> float:
    return draws.random_number(rng, cpt.factor.values.reshape(-1, cpt.factor.values.shape[-1]))


def _row(cpt: Term, at: Sample) -> np.ndarray:
    return np.asarray(cpt.factor.values[tuple(at[str(u)] for u in cpt.factor.variables[:-1])])


def _sample(
    cpts: dict[str, Term], evidence: Sample, numbers: dict[str, float], rule: draws.Rule
) -> Sample:
    x: Sample = {}
    for v, cpt in cpts.items():
        x[v] = evidence[v] if v in evidence else rule(_row(cpt, x), numbers[v])
    return x


def _listed(samples: list[Sample], first: int) -> TablePanel:
    rows = [[str(m), *map(str, x.values())] for m, x in enumerate(samples, 1) if m >= first]
    return TablePanel("Samples", ["m", *samples[0]], rows, 1)


def _estimate(
    evidence: Sample, weights: np.ndarray, hits: np.ndarray, tables: list[TablePanel]
) -> ProblemStep:
    goal, part, total = probability({"A": 1}, evidence), weights @ hits, weights.sum()
    return ask(
        f"Estimate {goal} from the {SAMPLES} weighted samples.",
        named("", {goal: part / total}),
        [f"({' + '.join(map(number, weights[hits]))}) / ({' + '.join(map(number, weights))})"],
        "Divide the total weight of the samples in which the event occurs by that of all samples.",
        {
            "ignoring the weights": hits.mean(),
            "not normalizing": part,
            "dividing by the number of samples, and not by their total weight": part / SAMPLES,
            "taking the samples with A=0": 1 - part / total,
        },
        tables=tables,
        marks={"query": "A", "evidence": evidence},
    )


def _gibbs(dag: nx.DiGraph, cpts: dict[str, Term], v: str, at: Sample) -> ProblemStep:
    return multiply(
        f"A Gibbs sampler has {arguments(at, at)}, and resamples {v}. Find the full conditional.",
        probability([v], at),
        [cpts[u] for u in [v, *sorted(dag[v])]],
        [v],
        at=at,
        normalize=True,
        mistakes={f"ignoring the children of {v}": _row(cpts[v], at)},
        tables=[term.panel for term in cpts.values()],
        marks={"query": v, "evidence": at},
    )

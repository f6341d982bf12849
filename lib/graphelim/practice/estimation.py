"""The drill on learning a CPT: by counting, with a prior, and by one iteration of EM."""

from collections.abc import Collection, Sequence
from itertools import product
from random import Random
from typing import Any

import networkx as nx
import numpy as np

from ..drawing.document import Block, Graph, TablePanel
from ..drawing.notation import number
from .answers import as_shown, ask, named, over
from .problem import Problem, ProblemStep
from .products import Term, misplaced, normalized, random_cpts, times

# For each level: each variable's number of states, with the child last, and the numbers of
# examples in data set 1, and of complete and incomplete ones in data set 2.
SHAPES = [
    ({"A": 2, "B": 2}, 8, 3, 2),
    ({"A": 2, "B": 3}, 10, 4, 2),
    ({"A": 2, "B": 2, "C": 2}, 12, 4, 3),
]
Example = tuple[int, ...]


def estimation(rng: Random, level: int) -> Problem:
    """Every row has examples. The value that is missing is always that of A."""
    sizes, count, complete, incomplete = SHAPES[level - 1]
    *parents, child = sizes
    dag = nx.DiGraph((u, child) for u in parents)
    every = [*product(*map(range, sizes.values()))]
    while True:
        data = rng.choices(every, k=count)
        counts = _counts(sizes, data)
        rows = counts.reshape(-1, sizes[child])
        if rows.sum(1).min() > 1 and rows.sum(1).std() and (rows == 0).sum() == 1:
            break
    while True:
        cpts = random_cpts(rng, dag, **sizes)
        seen = rng.choices(every, k=complete)
        partial = rng.sample(sorted({x[1:] for x in every}), incomplete)
        joint = cpts[child].factor.values.T * cpts["A"].factor.values  # A is last
        posteriors = np.array([normalized(joint[x[::-1]])[1] for x in partial])
        filled = _expected(sizes, seen, partial, posteriors).sum(-1).all()
        if filled and abs(posteriors - 0.5).min() > 0.02:
            break
    first = _data("Data set 1", sizes, data)
    second = _data("Data set 2", sizes, [*seen, *(("?", *x) for x in partial)])
    cpt = cpts[child]
    prompt = f"Find the maximum-likelihood estimate of {cpt.phrase} from data set 1."
    steps = [
        _normalize(prompt, cpt, counts, [first]),
        _with_prior(rng, level, cpt, counts, first),
        *_em(cpts, sizes, seen, partial, posteriors, second),
    ]
    task = f"Estimate {cpt.phrase} in this Bayesian network, from complete and incomplete data."
    given: list[Block] = [
        [Graph(dag, {}), first],
        "For EM, these are the current CPTs and the data. A missing value is written as ?.",
        [*(term.panel for term in cpts.values()), second],
    ]
    return Problem(task, dag, steps, given=given)


def _counts(sizes: dict[str, int], data: Collection[Example]) -> np.ndarray:
    counts = np.zeros([*sizes.values()])
    for x in data:
        counts[x] += 1
    return counts


def _expected(
    sizes: dict[str, int], seen: list[Example], partial: list[Example], chances: Any
) -> np.ndarray:
    """The counts, if each incomplete example has its chance of A=1."""
    counts = _counts(sizes, seen)
    for x, chance in zip(partial, np.broadcast_to(chances, len(partial))):
        counts[0, *x] += 1 - chance
        counts[1, *x] += chance
    return counts


def _data(title: str, sizes: dict[str, int], data: Sequence[Sequence[Any]]) -> TablePanel:
    """One column for each example, which takes less room than one row."""
    rows = [[v, *map(str, values)] for v, values in zip(sizes, zip(*data))]
    return TablePanel(title, ["example", *map(str, range(1, len(data) + 1))], rows, 1)


def _normalize(
    prompt: str, cpt: Term, counts: np.ndarray, tables: list[TablePanel], count: str = "count"
) -> ProblemStep:
    right, totals = normalized(counts, -1), counts.sum(-1, keepdims=True) + 0 * counts
    return ask(
        prompt,
        over(cpt.title, cpt.factor.states, right),
        [f"{number(n)} / {number(total)}" for n, total in zip(counts.flat, totals.flat)],
        f"Divide each entry's {count} by the total of its row.",
        {
            "not normalizing": counts,
            "dividing by the number of all the examples": normalized(counts),
            "normalizing the columns in place of the rows": normalized(
                counts.reshape(-1, counts.shape[-1]), 0
            ),
            "adding a pseudocount of 1": normalized(counts + 1, -1),
            **misplaced(right),
        },
        normalized(as_shown(counts), -1),
        tables=tables,
    )


def _with_prior(
    rng: Random, level: int, cpt: Term, counts: np.ndarray, data: TablePanel
) -> ProblemStep:
    prior = np.full(counts.shape[-1], 1 if level == 1 else rng.choice([2, 3]))
    prompt = f"Estimate {cpt.phrase} from data set 1 again, with a pseudocount of {prior[0]}."
    if level == 3:
        prior = np.array(rng.sample([2, 3, 4], 2))
        prompt = f"Each row of {cpt.phrase} has a Dirichlet prior with the hyperparameters "
        prompt += f"{prior[0]} for C=0 and {prior[1]} for C=1. Find each row's posterior "
        prompt += "predictive distribution, given data set 1."
    added, totals = prior + 0 * counts, counts.sum(-1, keepdims=True) + 0 * counts
    right = normalized(counts + prior, -1)
    mistakes = {
        "not normalizing": counts + prior,
        "leaving out the prior": normalized(counts, -1),
        "adding nothing to the row's total": (counts + prior) / totals,
        "adding only one pseudocount to the row's total": (counts + prior) / (totals + prior),
        "normalizing the whole table in place of each row": normalized(counts + prior),
        **misplaced(right),
    }
    if level > 1:
        mistakes["taking the MAP estimate, which adds 1 less"] = normalized(counts + prior - 1, -1)
    return ask(
        prompt,
        over(cpt.title, cpt.factor.states, right),
        [
            f"({number(n)} + {number(a)}) / ({number(total)} + {prior.sum()})"
            for n, a, total in zip(counts.flat, added.flat, totals.flat)
        ],
        f"Add {'its hyperparameter' if level == 3 else 'the pseudocount'} to each count, and then "
        "divide by the new total of the row.",
        mistakes,
        tables=[data, over("Counts", cpt.factor.states, counts).panel],
    )


def _em(
    cpts: dict[str, Term],
    sizes: dict[str, int],
    seen: list[Example],
    partial: list[Example],
    posteriors: np.ndarray,
    data: TablePanel,
) -> list[ProblemStep]:
    cpt, prior = cpts[max(cpts)], cpts["A"].factor.values
    likelihoods = np.array([cpt.factor.values.T[x[::-1]] for x in partial])
    labels = [f"example {len(seen) + m}" for m in range(1, len(partial) + 1)]
    inferred = named("Posterior of A=1", dict(zip(labels, posteriors)))
    products = [[times(pair) for pair in zip(prior, row)] for row in likelihoods]
    infer = ask(
        "E-step: under the current CPTs, find the posterior probability of A=1 in each example of "
        "data set 2 in which A is missing.",
        inferred,
        [f"{one} / ({zero} + {one})" for zero, one in products],
        f"By Bayes' rule, the posterior of A is proportional to p(A) {cpt.phrase}.",
        {
            "not normalizing": prior[1] * likelihoods[:, 1],
            "leaving out p(A)": normalized(likelihoods, 1)[:, 1],
            "taking the likelihood for the posterior": likelihoods[:, 1],
            "ignoring the observed values": [prior[1]] * len(partial),
            "giving the posterior of A=0": 1 - posteriors,
        },
        tables=[*(term.panel for term in cpts.values()), data],
    )
    whole, counts = _counts(sizes, seen), _expected(sizes, seen, partial, posteriors)
    expected = over("Expected counts", cpt.factor.states, counts)
    count = ask(
        f"E-step: find the expected counts for {cpt.phrase} in data set 2.",
        expected,
        [
            number(n) + (f" + {number(x - n)}" if x > n else "")
            for n, x in zip(whole.flat, counts.flat)
        ],
        "A complete example adds 1 to its entry. An incomplete one is divided between A=0 and A=1 "
        "according to its posterior.",
        {
            "dropping the incomplete examples": whole,
            "dropping the complete examples": counts - whole,
            "filling in the most probable state": _expected(
                sizes, seen, partial, posteriors.round()
            ),
            "dividing each incomplete example equally": _expected(sizes, seen, partial, 0.5),
            "using p(A) in place of the posterior": _expected(sizes, seen, partial, prior[1]),
            "swapping A=0 and A=1 in the posterior": _expected(
                sizes, seen, partial, 1 - posteriors
            ),
            "normalizing, which this step does not do": normalized(counts, -1),
            **misplaced(counts),
        },
        _expected(sizes, seen, partial, as_shown(posteriors)),
        tables=[data, inferred.panel],
    )
    prompt = f"M-step: find the new {cpt.phrase}, with no prior."
    return [infer, count, _normalize(prompt, cpt, counts, [expected.panel], "expected count")]

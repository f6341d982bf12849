"""The drill on one decision: expected utility, the best action, and the value of information."""

from collections.abc import Mapping
from random import Random

import networkx as nx
import numpy as np

from ..drawing.document import TablePanel
from ..drawing.latex import Symbol
from ..drawing.notation import names, number
from ..drawing.shapes import Sub
from .answers import ask, named, over, same_set
from .problem import Problem, ProblemStep
from .products import misplaced, multiply, normalized, random_cpt, times

SIZES = [(2, 2), (3, 2), (3, 3)]  # for each level, the numbers of states and of actions
SUM = Symbol("Σ")


def decision(rng: Random, level: int) -> Problem:
    """There are no ties, and the best action depends on the result, which so has some value."""
    count, choices = SIZES[level - 1]
    sizes, actions = {"O": count, "R": 2}, [*"abc"[:choices]]
    while True:
        prior, sensor = random_cpt(rng, "O", [], sizes), random_cpt(rng, "R", ["O"], sizes)
        u = np.reshape(
            rng.sample([*range(-50, 0, 10), *range(10, 101, 10)], count * choices), (count, -1)
        )
        p, likelihood = prior.factor.values, sensor.factor.values
        joint = p[:, None] * likelihood
        eu, f = (p @ u).round(9), (joint.T @ u).round(9)
        if all(len({*row}) == choices for row in [eu, *f]) and len({*f.argmax(1)}) > 1:
            break
    states, results = sensor.factor.states.values()
    utility = over("u(O, D)", {"O": states, "D": actions}, u).panel
    expected, scores = (
        over("EU(D)", {"D": actions}, eu),
        over("f(R, D)", {"R": results, "D": actions}, f),
    )
    first = ask(
        "Find the expected utility of each action, if R is not observed.",
        expected,
        [_dot(p, column) for column in u.T],
        ("EU(d) = ", SUM, Sub("o"), " p(o) u(o, d)"),
        {
            "leaving out p(O)": u.sum(0),
            "treating the states as equally probable": u.mean(0),
            "using only the most probable state": u[p.argmax()],
            "maximizing in place of summing": (p[:, None] * u).max(0),
            "dropping the minus signs": p @ abs(u),
            **({"reading u(O, D) transposed": u @ p} if count == choices else {}),
            **misplaced(eu),
        },
        tables=[prior.panel, utility],
    )
    prompt = "Find f(r, d), the sum over the states o of p(o, r) u(o, d), for every r and d."
    third = multiply("Find the joint distribution p(O, R).", "p(O, R)", [prior, sensor], "OR")
    fourth = ask(
        prompt,
        scores,
        [_dot(weights, column) for weights in joint.T for column in u.T],
        ("f(r, d) = ", SUM, Sub("o"), " p(o, r) u(o, d)"),
        {
            "using the posterior p(O | R) in place of the joint": normalized(joint, 0).T @ u,
            "leaving out p(O)": likelihood.T @ u,
            "dropping the minus signs": joint.T @ abs(u),
            **({"reading p(O, R) transposed": joint @ u} if count == 2 else {}),
            **misplaced(f),
        },
        tables=[over("p(O, R)", sensor.factor.states, joint).panel, utility],
    )
    informed, blind, perfect = f.max(1).sum(), eu.max(), p @ u.max(1)
    value = ask(
        "Find the value of information of R.",
        named("", {"VOI(R)": round(informed - blind, 9)}),
        [f"{' + '.join(times([x]) for x in f.max(1))} − {times([blind])}"],
        ("VOI(R) = ", SUM, Sub("r"), " max", Sub("d"), " f(r, d) − max", Sub("d"), " EU(d)"),
        {
            "not subtracting the MEU without R": informed,
            "subtracting the wrong way round": blind - informed,
            "multiplying by p(r), which f already contains": joint.sum(0) @ f.max(1) - blind,
            "maximizing over the results in place of summing": f.max() - blind,
            "observing O in place of R": perfect - blind,
        },
        tables=[expected.panel, scores.panel],
    )
    rule = {f" if R={r}": row for r, row in zip(results, f)}
    steps = [
        first,
        _best("Which action is best, if R is not observed?", actions, {"": eu}, expected.panel),
        third,
        fourth,
        _best("Which action is best after each result?", actions, rule, scores.panel),
        value,
    ]
    if level > 1:
        last = ask(
            "Find the value of perfect information, which is that of observing O itself.",
            named("", {"VOI(O)": round(perfect - blind, 9)}),
            [f"{_dot(p, u.max(1))} − {times([blind])}"],
            (
                "VOI(O) = ",
                SUM,
                Sub("o"),
                " p(o) max",
                Sub("d"),
                " u(o, d) − max",
                Sub("d"),
                " EU(d)",
            ),
            {
                "not subtracting the MEU without O": perfect,
                "subtracting the MEU with R": perfect - informed,
                "taking the largest utility of all": u.max() - blind,
            },
            tables=[prior.panel, utility, expected.panel],
        )
        steps.append(last)
    task = (
        f"The state O is unknown. The decision D is one of the actions {names(actions)}, and the "
    )
    task += "utility is u(O, D). Before deciding, we may observe the result R of a free test."
    return Problem(task, nx.DiGraph(), steps, given=[[prior.panel, sensor.panel, utility]])


def _dot(weights: np.ndarray, utilities: np.ndarray) -> str:
    return " + ".join(map(times, zip(weights, utilities)))


def _best(
    prompt: str, actions: list[str], cases: Mapping[str, np.ndarray], table: TablePanel
) -> ProblemStep:
    """Choosing the action with the largest score in each case."""
    options = {f"D={d}{case}": x for case, row in cases.items() for d, x in zip(actions, row)}
    right = [f"D={actions[row.argmax()]}{case}" for case, row in cases.items()]

    def why(option: str) -> str:
        rank = "the largest" if option in right else "not the largest"
        return f"{option} scores {number(options[option])}, which is {rank}."

    return ProblemStep(
        prompt,
        "options",
        right,
        " ".join(map(why, right)),
        same_set(right, why, "action"),
        "The best action has the largest entry in its row.",
        options={x: x for x in options},
        groups={f"D={d}{case}": case for case in cases for d in actions},
        tables=[table],
    )

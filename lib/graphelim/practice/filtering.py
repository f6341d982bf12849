"""The drill on a hidden Markov model: the forward pass, and one step of a particle filter."""

from random import Random

import networkx as nx
import numpy as np

from ..core.factor import Factor
from ..drawing.document import Block, TablePanel
from ..drawing.notation import number
from . import draws
from .answers import ask, over
from .problem import Problem, ProblemStep
from .products import Term, cpt_name, multiply, normalized, random_cpt

PARTICLES = {"m": [1, 2, 3, 4]}


def filtering(rng: Random, level: int) -> Problem:
    """From level 2 there are three states. Level 3 also has the first update to do."""
    sizes = dict.fromkeys(["x₁", "x₂"], min(level + 1, 3)) | {"y₂": max(level, 2)}
    start, move = random_cpt(rng, "x₁", [], sizes), random_cpt(rng, "x₂", ["x₁"], sizes)
    while True:
        emit, y = random_cpt(rng, "y₂", ["x₂"], sizes), rng.randrange(sizes["y₂"])
        if len({*emit.factor.values[:, y]}) == sizes["x₂"]:
            break
    states, symbols = emit.factor.states.values()
    task = "A hidden Markov model has states x and readings y. The belief α is the distribution "
    task += f"of a state given the readings so far, and sums to 1. The second reading is y₂={y}"
    belief, steps, tables = Term("α₁(x₁)", start.factor), [], [move.panel, emit.panel]
    if level == 3:
        first = rng.randrange(len(symbols))
        early = Term(
            cpt_name("y₁", ["x₁"]), Factor({"x₁": states, "y₁": symbols}, emit.factor.values)
        )
        prompt = f"Update: find the belief α₁(x₁), given y₁={first}."
        steps = [
            multiply(prompt, "α₁(x₁)", [start, early], ["x₁"], at={"y₁": first}, normalize=True)
        ]
        values = normalized(start.factor.values * emit.factor.values[:, first])
        belief = Term("α₁(x₁)", Factor({"x₁": states}, values))
        tables = [start.panel, early.panel, *tables]
        task += f", and the first is y₁={first}"
    else:
        tables = [belief.panel, *tables]
    ahead = Term("p(x₂ | y₁)", Factor({"x₂": states}, belief.factor.values @ move.factor.values))
    skipped = normalized(belief.factor.values * emit.factor.values[:, y])
    misread = {
        f"using the reading y₂={other}": normalized(ahead.factor.values * column)
        for other, column in enumerate(emit.factor.values.T)
    }
    steps += [
        multiply("Predict: find p(x₂ | y₁).", ahead.title, [belief, move], ["x₂"], ["x₁"]),
        multiply(
            f"Update: find the belief α₂(x₂), given y₂={y}.",
            "α₂(x₂)",
            [ahead, emit],
            ["x₂"],
            at={"y₂": y},
            normalize=True,
            mistakes={"updating α₁ without the prediction": skipped, **misread},
        ),
    ]
    particles, particle_steps = _particle_filter(rng, move, emit, y)
    given: list[Block] = [[*tables], [*particles]]
    return Problem(f"{task}.", nx.DiGraph(), steps + particle_steps, given=given)


def _particle_filter(
    rng: Random, move: Term, emit: Term, y: int
) -> tuple[list[TablePanel], list[ProblemStep]]:
    """The data, and the three steps. Some particle moves, and resampling is not trivial."""
    rows, likelihood = move.factor.values, emit.factor.values[:, y]
    while True:
        old = np.array([rng.randrange(len(rows)) for _ in PARTICLES["m"]])
        us = [draws.random_number(rng, [rows[x]]) for x in old]
        new = np.array([*map(draws.draw, rows[old], us)])
        weights = normalized(likelihood[new])
        vs = [draws.random_number(rng, [weights]) for _ in old]
        picks = np.array([draws.draw(weights, u) for u in vs])
        if all(len({*x}) > 1 for x in (old, new, new[picks])) and (old != new).any():
            break
    before, after = over("Particles x₁", PARTICLES, old), over("Particles x₂", PARTICLES, new)
    to_move = over("Random numbers to propagate", PARTICLES, us).panel
    to_pick = over("Random numbers to resample", PARTICLES, vs).panel
    weighted = over("Weights", PARTICLES, weights)
    moves = {how: [*map(rule, rows[old], us)] for how, rule in draws.WRONG_RULES.items()}
    moves[f"reading {move.phrase} transposed"] = [*map(draws.draw, rows.T[old], us)]
    propagate = ask(
        f"A particle filter has {len(old)} particles for x₁. Propagate each one, with its own "
        f"random number. {draws.RULE}",
        after,
        [*map(draws.working, rows[old], us)],
        f"Use the row of {move.phrase} for the particle's state. {draws.HINT}",
        moves,
        equals=", which draws ",
        tables=[move.panel, before.panel, to_move],
    )
    weight = ask(
        f"Weight the propagated particles by the reading y₂={y}, and normalize the weights.",
        weighted,
        [f"{number(x)} / {number(likelihood[new].sum())}" for x in likelihood[new]],
        f"A particle's weight is p(y₂={y} | x₂) at its state, divided by the sum over particles.",
        {
            "not normalizing": likelihood[new],
            "weighting the particles before propagating them": normalized(likelihood[old]),
            "normalizing over the states, and not over the particles": normalized(likelihood)[new],
        }
        | {
            f"using the reading y₂={other}": normalized(column[new])
            for other, column in enumerate(emit.factor.values.T)
        },
        tables=[emit.panel, after.panel],
    )
    equal = normalized(np.ones(len(old)))
    resample = ask(
        "Resample, and give the state of each new particle. Its random number u picks the first "
        "propagated particle whose cumulative weight exceeds u.",
        over("Resampled particles x₂", PARTICLES, new[picks]),
        [f"{draws.working(weights, u)}, so particle {k + 1} is picked" for u, k in zip(vs, picks)],
        "Add up the weights in the particles' order. Copy the state of the particle at which the "
        "sum first exceeds u.",
        {
            "giving the picked particles' numbers, and not their states": picks + 1,
            "ignoring the weights": new[[draws.draw(equal, u) for u in vs]],
            "copying the states from before the propagation": old[picks],
        },
        equals=", and its state is ",
        tables=[after.panel, weighted.panel, to_pick],
    )
    return [before.panel, to_move, to_pick], [propagate, weight, resample]

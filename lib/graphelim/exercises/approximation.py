"""Checks for lesson 09."""

import math
from itertools import product
from typing import Any

import numpy as np

from .. import Factor, MarkovNetwork, enumerate_posterior
from ..examples.builders import SPINS
from . import cases
from .verdict import Trial, exercise, require


def _star(coupling: float, fields: list[float]) -> MarkovNetwork:
    """Spins with these fields, each joined to the first."""
    edge = np.exp(coupling * np.outer(SPINS, SPINS))
    return MarkovNetwork(
        [Factor({s: SPINS}, np.exp(np.multiply(h, SPINS))) for s, h in enumerate(fields)]
        + [Factor({0: SPINS, s: SPINS}, edge) for s in range(1, len(fields))]
    )


@exercise
def spin_up(answer: Any) -> str:
    for field, coupling, spins in product([0.5, -0.2], [0.3, -1.0], [[1], [], [1, -1, -1, -1]]):
        model = _star(coupling, [field] + [0] * len(spins))
        down, up = enumerate_posterior(model, [0], dict(enumerate(spins, 1))).values
        Trial(answer, field, coupling, spins).expect(
            up,
            (
                1 / (1 + math.sqrt(down / up)),
                "Flipping the spin changes the exponent by 2a, not a.",
            ),
            (down, "That is the probability of -1."),
        )
    return "It is a logistic function of the neighbours' sum."


@exercise
def pair_bound(answer: Any) -> str:
    rng = np.random.default_rng(0)
    for shape in (2, 2), (2, 3), (3, 2):
        table = rng.integers(1, 9, shape).astype(float)
        row, column = (cases.tenths(rng, k) for k in shape)
        q = np.outer(row, column)
        divergence = (q * np.log(q * table.sum() / table)).sum()
        Trial(answer, table, row, column).expect(
            math.log(table.sum()) - divergence,
            ((q * np.log(table)).sum(), "Add the entropy of q."),
            ((q * np.log(table * q)).sum(), "The entropy is minus the expected logarithm."),
        )
    return "It falls short of ln Z by exactly KL(q ‖ p)."


@exercise
def false_transition(answer: Any) -> str:
    for d in 4, 2, 3, 6:
        trial = Trial(answer, d)
        for nudge, side in (0.999, "below"), (1.001, "above"):
            grows = math.tanh(nudge * trial.result * d * 1e-6) > 1e-6
            trial.require(
                grows == (side == "above"),
                f"Just {side} that, a small common mean {'grows' if grows else 'still dies out'}.",
            )
    return "Mean field hears its own influence echoed back, and so orders too early."


@exercise
def spin_message(answer: Any) -> str:
    for field, coupling, heard in product([0.5, -0.2], [0.3, -1.0], [[], [0.4], [0.1, -0.7]]):
        a = field + sum(heard)
        down, up = enumerate_posterior(_star(coupling, [a, 0]), [1]).values
        Trial(answer, field, coupling, heard).expect(
            math.log(up / down) / 2,
            (math.log(up / down), "The ratio of the two entries is exp(2u)."),
            (coupling * math.tanh(a), "That is what mean field sends."),
        )
    return "However sure the sender is, its message is no stronger than the coupling."


@exercise
def trap(answer: Any) -> str:
    table = np.array(answer, float)
    require(
        table.shape == (2, 2) and table.min() >= 0, "Give a 2 x 2 table with no negative entry."
    )
    possible = np.argwhere(table > 0)
    require(len(possible) >= 2, "At least two states must be possible.")
    require(
        len(possible) == 2 and (possible[0] != possible[1]).all(),
        f"The possible states {possible.tolist()} are linked by changes of one variable.",
    )
    return "Tiny entries in place of the zeros would only turn never into almost never."

"""Drawing a state from a given random number, by the rule of lesson 9."""

from collections.abc import Callable, Iterable
from random import Random

import numpy as np

from ..drawing.notation import names, number

RULE = "A random number u draws the first state whose cumulative probability exceeds u."
HINT = "Add up the probabilities from the left, and stop as soon as the sum exceeds u."
MARGIN = 0.025  # between a random number and a cumulative sum, so that rounding cannot matter
Rule = Callable[[np.ndarray, float], int]


def draw(row: np.ndarray, u: float) -> int:
    return int((row.cumsum()[:-1] <= u).sum())


WRONG_RULES: dict[str, Rule] = {
    "taking the states from right to left": lambda row, u: len(row) - 1 - draw(row[::-1], u),
    "always taking the most probable state": lambda row, _: int(row.argmax()),
}


def random_number(rng: Random, rows: Iterable[np.ndarray]) -> float:
    """Two decimals, clear of every cumulative sum of these rows."""
    sums = np.concatenate([row.cumsum()[:-1] for row in rows])
    return rng.choice([u / 100 for u in range(1, 100) if abs(sums - u / 100).min() > MARGIN])


def working(row: np.ndarray, u: float) -> str:
    return f"u = {number(u)} and the cumulative sums are {names(map(number, row.cumsum()))}"

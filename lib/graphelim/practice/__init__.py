"""Drills: numbered problems at three levels, and the judging of each step. There is no UI here."""

from collections.abc import Callable
from numbers import Integral
from random import Random

from ..errors import GraphElimError
from ..inputs.names import unknown
from . import (
    decision,
    estimation,
    factorization,
    filtering,
    independence,
    messages,
    orders,
    sampling,
)
from .problem import Problem

DRILLS: dict[str, Callable[[Random, int], Problem]] = {
    "factorization": factorization.factorization,
    "separation": independence.separation,
    "moralization": independence.moralization,
    "fill-in": orders.fill_in,
    "order": orders.good_order,
    "elimination": messages.elimination,
    "junction-tree": orders.join_cliques,
    "most-probable": messages.most_probable,
    "sampling": sampling.sampling,
    "estimation": estimation.estimation,
    "filtering": filtering.filtering,
    "decision": decision.decision,
}
LEVELS = 1, 2, 3


def problem(drill: str, level: int = 1, number: int = 1) -> Problem:
    """The problem that has this number in this drill and level.

    >>> step = problem("order", level=2, number=7).steps[0]
    >>> step.judge(step.answer)
    ''
    """
    if drill not in list(DRILLS):
        raise unknown(drill, DRILLS, "a drill")
    if not isinstance(level, Integral) or level not in LEVELS:
        raise GraphElimError(f"The level is 1, 2 or 3; got {level!r:.80}.")
    if not isinstance(number, Integral) or number < 0:
        raise GraphElimError(f"A problem's number is a whole number from 0; got {number!r:.80}.")
    return DRILLS[drill](Random(f"{drill} {level:d} {number:d}"), int(level))

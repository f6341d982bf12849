"""Running several steps of a plan as one, when that saves passes over a large table."""

from collections.abc import Iterator
from typing import TypeAlias

from ..names import Variable
from .plan import Plan, Scope

# The variables to remove, the tables to take, and the number and scope of the message.
Call: TypeAlias = tuple[Scope, tuple[int, ...], int, Scope]

LARGE = 2**13  # cells of a message that is worth not writing out
SIDE = 2**11  # cells; the product of a group's other tables stays this small


def grouped(plan: Plan) -> Iterator[Call]:
    """The plan's steps, with each run that hands one large message along joined into one call.

    Such a run is limited by the speed of memory, not of arithmetic. Joined, its small tables
    are multiplied first, and the large one is read and written once.
    """
    steps, i = plan.steps, 0
    while i < len(steps):
        step, i = steps[i], i + 1
        variables: Scope = (step.variable,)
        inputs = step.inputs
        if step.message_cells >= LARGE:
            by_size = sorted(inputs, key=lambda t: plan.cells_of(plan.scopes[t]))
            side: set[Variable] = set().union(*(plan.scopes[t] for t in by_size[:-1]))
            while i < len(steps) and step.message in steps[i].inputs:
                others = tuple(t for t in steps[i].inputs if t != step.message)
                side.update([step.variable, steps[i].variable], *(plan.scopes[t] for t in others))
                if plan.cells_of(side) > SIDE:
                    break
                step, i = steps[i], i + 1
                variables, inputs = (*variables, step.variable), inputs + others
        yield variables, inputs, step.message, step.scope

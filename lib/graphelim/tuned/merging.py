"""Doing several steps of a plan in one call to the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any, ClassVar, Protocol, Self, TypeVar

from ..names import Variable
from .tables import Scope

LARGE_MESSAGE = 2**13  # cells; from here it pays not to write a message out
SMALL_PRODUCT = 2**11  # cells; the product of a run's other tables stays this small


class StepLike(Protocol):
    """What this package reads of a plan's step."""

    @property
    def variables(self) -> Scope: ...
    @property
    def clique(self) -> Scope: ...
    @property
    def inputs(self) -> tuple[int, ...]: ...
    @property
    def message(self) -> int: ...
    @property
    def message_cells(self) -> int: ...
    @property
    def cells(self) -> int: ...
    def absorb(self, child: Self) -> Self: ...


class PlanLike(Protocol):
    """What this package reads of a plan."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def scopes(self) -> Sequence[Scope]: ...
    @property
    def factor_count(self) -> int: ...
    @property
    def sizes(self) -> Mapping[Variable, int]: ...
    @property
    def steps(self) -> Sequence[StepLike]: ...
    @property
    def keep(self) -> Scope: ...
    @property
    def width(self) -> int: ...


P = TypeVar("P", bound=PlanLike)


def merge_runs(plan: P) -> P:
    """Merge each run of steps that hands one large message along.

    Such a run is limited by the speed of memory, not of arithmetic. Merged, its small tables
    are multiplied first, and the large one is read and written once.
    """
    scopes, sizes = plan.scopes, plan.sizes
    merged: list[StepLike] = []
    small: set[Variable] | None = None  # the variables of the open run's small tables
    for step in plan.steps:
        if small is not None and merged[-1].message in step.inputs:
            others = [scopes[i] for i in step.inputs if i != merged[-1].message]
            small.update(step.variables, *others)
            if prod(sizes[v] for v in small) <= SMALL_PRODUCT:
                merged[-1] = step.absorb(merged[-1])
                continue
        merged.append(step)
        small = None
        if step.message_cells >= LARGE_MESSAGE:
            inputs = [scopes[i] for i in step.inputs]
            inputs.sort(key=lambda scope: prod(sizes[v] for v in scope))
            small = set(step.variables).union(*inputs[:-1])
    return replace(plan, steps=tuple(merged)) if len(merged) < len(plan.steps) else plan

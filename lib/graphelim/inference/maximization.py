"""The most probable explanation: eliminate with max, then trace the choices back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..factor import Evidence
from ..graphs.plan import Plan, Step, make_plan
from ..model import Model
from ..names import State, Variable, distinct
from .elimination import all_messages, eliminate
from .kernel import sum_product
from .preparation import (
    MAX_BYTES,
    check_memory,
    choose_order,
    fixed_states,
    impossible,
    prepare,
    without_barren,
)
from .tables import Table, is_zero, log_value, logarithms


@dataclass(frozen=True)
class Explanation:
    """A best assignment, and ln p(assignment | evidence)."""

    assignment: dict[Variable, State]
    log_probability: float


def most_probable(
    model: Model,
    variables: Any = None,
    evidence: Evidence | None = None,
    order: Any = None,
    max_bytes: float = MAX_BYTES,
) -> Explanation:
    """The best states of `variables`, with the others summed out first.

    By default these are all the unobserved variables.

    >>> from graphelim import examples
    >>> most_probable(examples.square()).assignment
    {1: 0, 2: 0, 3: 1, 4: 1}
    """
    at = fixed_states(model, evidence)
    seen = evidence or {}
    if variables is None:
        query = tuple(v for v in model.states if v not in seen)
    else:
        query = distinct(variables, model.states, "The query")
    order = None if order is None else list(distinct(order, model.states, "The order"))
    open_query = tuple(v for v in query if v not in at)

    # Sum and max do not commute, so the sums go first, whatever that does to the width.
    factors = without_barren(model, [*query, *seen])
    sums, tables = prepare(model, factors, at, open_query, order, max_bytes)
    rest = order if variables is None or set(open_query) <= set(order or ()) else None
    maxes = choose_order(model, [sums.scopes[i] for i in sums.left], (), rest, max_bytes)
    plan = make_plan(sums.scopes[: len(tables)], model.sizes, sums.order + maxes)
    check_memory(plan, max_bytes, copies_kept=1)

    made = all_messages(plan, tables, sums=len(sums.steps))
    best = sum_product([made[i] for i in plan.left], (), ())
    if is_zero(best):
        raise impossible(evidence)
    chosen = at | trace_back(plan.steps[len(sums.steps) :], made)
    del made
    log_total = log_value(eliminate(*_normalizer(model, plan, at, seen, max_bytes)))
    assignment = {v: model.states[v][chosen[v]] for v in query}
    return Explanation(assignment, min(log_value(best) - log_total, 0.0))


def trace_back(steps: Sequence[Step], tables: Sequence[Table]) -> dict[Variable, int]:
    """Last step first: with its message's variables chosen, one slice decides its own."""
    chosen: dict[Variable, int] = {}
    for step in reversed(steps):
        score: Any = 0
        for table in map(tables.__getitem__, step.inputs):
            row = table.values[tuple(chosen.get(v, slice(None)) for v in table.scope)]
            score = score + logarithms(table._replace(values=row))
        chosen[step.variable] = int(score.argmax())
    return chosen


def _normalizer(
    model: Model, plan: Plan, at: dict[Variable, int], evidence: Evidence, max_bytes: float
) -> tuple[Plan, list[Table]]:
    """The plan for Z. With fewer factors the same order can only be cheaper, so it fits."""
    return prepare(model, without_barren(model, evidence), at, (), plan.order, max_bytes)

"""The most probable explanation: eliminate with max, then trace the choices back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..names import Evidence, State, Variable, Variables
from ..tuned.kernel import Kernel
from ..tuned.memory import MAX_BYTES, workspace_for
from ..tuned.orders import TWO_PASS_COST
from ..tuned.tables import Array, Table, is_zero, log_value
from .elimination import eliminate, log_partition
from .junction import merge_cliques
from .model import Model
from .plan import Plan, Step
from .query import Query, check, choose_order, impossible, plan_for, prune

Choice = TypeVar("Choice")  # the position of a state, or an array with one for each draw


@dataclass(frozen=True)
class Explanation:
    """What `most_probable` returns.

    Attributes:
        assignment: a dict from each variable asked about to its best state.
        log_probability: ln p(assignment | evidence).

    >>> Explanation({"rain": "yes"}, -0.4).assignment
    {'rain': 'yes'}
    """

    assignment: dict[Variable, State]
    log_probability: float


def trace_back(
    steps: Sequence[Step],
    tables: Mapping[int, Table],
    kernel: Kernel,
    choose: Callable[[Array], Choice],
) -> dict[Variable, Choice]:
    """Undo the steps, last first. A step's message is over variables that are chosen by then.

    So its inputs give each state of its own variable a weight, and `choose` picks by the
    logarithms of those: the largest for an explanation, or at random for a sample.
    """
    chosen: dict[Variable, Choice] = {}
    for step in reversed(steps):
        inputs = [tables[i] for i in step.inputs]
        for v in reversed(step.variables):
            chosen[v] = choose(kernel.log_weights(inputs, v, chosen))
    return chosen


def largest(log_weights: Array) -> int:
    return int(log_weights.argmax())


def most_probable(
    model: Model,
    variables: Variables = None,
    evidence: Evidence | None = None,
    order: Variables = None,
    max_bytes: float = MAX_BYTES,
) -> Explanation:
    """The best states of `variables`, with the others summed out first.

    Parameters:
        variables: one variable or several, by default all that are not observed.
        model, evidence, order, max_bytes: as for `posterior`.

    >>> from graphelim import examples
    >>> most_probable(examples.square()).assignment
    {1: 0, 2: 0, 3: 1, 4: 1}
    """
    query = check(model, variables, evidence, order, max_bytes)
    if variables is None:
        unobserved = [v for v in model.variables if v not in query.observed]
        query = check(model, unobserved, evidence, query.order, max_bytes)
    tables, maximized = prune(query), set(query.free)
    plan = merge_cliques(_sums_then_maxes(query, tables), maximized)
    kernel = Kernel(workspace_for(plan, query.max_bytes, remember=True))
    best = eliminate(plan, tables, kernel.combine, maximized, remember=True)
    if is_zero(best):
        raise impossible(query)
    maxes = [step for step in plan.steps if step.variable in maximized]
    chosen = query.known | trace_back(maxes, tables, kernel, largest)
    assignment = {v: model.states[v][chosen[v]] for v in query.variables}

    del tables  # Z has no more factors than this plan, so in the same order it fits as well
    log_z = log_partition(model, evidence, plan.order, max_bytes)
    return Explanation(assignment, min(log_value(best) - log_z, 0.0))


def _sums_then_maxes(query: Query, tables: Mapping[int, Table]) -> Plan:
    """Sum and max do not commute, so the sums go first, whatever that does to the width."""
    sums = plan_for(query, tables, TWO_PASS_COST)
    everything = len(query.free) + len(query.known) == len(query.model.variables)
    if not everything and not set(query.free) <= set(query.order or ()):
        query = query._replace(order=None)  # the caller's order was for the sums alone
    maxes = choose_order(query, [sums.scopes[i] for i in sums.left], (), TWO_PASS_COST)
    return plan_for(query._replace(order=(*sums.order, *maxes), free=()), tables)

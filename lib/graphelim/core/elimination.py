"""Variable elimination: the loop, and the two queries that are one run of it."""

from collections.abc import Callable, Collection
from math import prod
from typing import TypeVar

from ..names import Evidence, Variable, Variables
from ..progress import with_progress
from ..tuned.kernel import Kernel
from ..tuned.memory import MAX_BYTES, workspace_for
from ..tuned.merging import merge_runs
from ..tuned.tables import log_value
from .factor import Factor
from .model import Model
from .plan import Plan, Scope
from .query import check, grouped_plan, normalize, prune

T = TypeVar("T")


def eliminate(
    plan: Plan,
    tables: dict[int, T],
    combine: Callable[[list[T], Scope, bool], T],
    maximized: Collection[Variable] = (),
    remember: bool = False,
) -> T:
    """Run a plan on the active list `tables`, and return the product of what is left.

    The variables in `maximized` get max in place of sum. With `remember`, a table that has been
    used stays in `tables`, for a pass back over the steps.

    >>> import graphelim as ge
    >>> from graphelim import examples
    >>> square = examples.square()
    >>> eliminate(ge.plan(square, 4), dict(enumerate(square.factors)), combine_factors)
    Factor({4: [0, 1]}, [131, 206])
    """
    take = tables.__getitem__ if remember else tables.pop
    for step in with_progress(plan.steps, "eliminating"):
        maximize = step.variables[0] in maximized
        tables[step.message] = combine([*map(take, step.inputs)], step.scope, maximize)
    return combine([*map(take, plan.left)], plan.keep, False)


def combine_factors(factors: list[Factor], keep: Scope, maximize: bool) -> Factor:
    """One step, as on the board. Queries use its twin `Kernel.combine`, for speed and scale."""
    product = prod(factors, start=Factor({}, 1))
    others = [v for v in product.variables if v not in keep]
    return product.max_out(others) if maximize else product.sum_out(others)


def posterior(
    model: Model,
    variables: Variables,
    evidence: Evidence | None = None,
    order: Variables = None,
    max_bytes: float = MAX_BYTES,
) -> Factor:
    """p(variables | evidence), with its axes in the order asked.

    Parameters:
        model: a Bayesian or Markov network.
        variables: one variable or several.
        evidence: a dict from variables to their observed states.
        order: the elimination order, by default a cheap one. Variables in it that need no
            eliminating are skipped, so one order serves every query.
        max_bytes: the most memory to use. A query that needs more raises TooLarge at once.

    >>> from graphelim import examples
    >>> posterior(examples.asia(), "lung", {"xray": "yes", "smoke": "yes"})
    Factor({'lung': ['yes', 'no']}, [0.645991, 0.354009])
    """
    query = check(model, variables, evidence, order, max_bytes)
    tables = prune(query)
    plan = merge_runs(grouped_plan(query, tables))
    kernel = Kernel(workspace_for(plan, query.max_bytes, answer=query.variables))
    return normalize(query, eliminate(plan, tables, kernel.combine))


def log_partition(
    model: Model,
    evidence: Evidence | None = None,
    order: Variables = None,
    max_bytes: float = MAX_BYTES,
) -> float:
    """ln Z with the evidence applied, which for a Bayesian network is ln p(evidence).

    Parameters:
        model, evidence, order, max_bytes: as for `posterior`. Impossible evidence gives -inf.

    >>> import math
    >>> from graphelim import examples
    >>> round(math.exp(log_partition(examples.square())))
    337
    """
    query = check(model, None, evidence, order, max_bytes)
    tables = prune(query)
    plan = merge_runs(grouped_plan(query, tables))
    kernel = Kernel(workspace_for(plan, query.max_bytes))
    return log_value(eliminate(plan, tables, kernel.combine))

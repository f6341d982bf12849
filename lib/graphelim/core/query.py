"""What a query does on either side of the loop: check, prune, plan, and at the end normalize."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from ..errors import GraphElimError, ImpossibleEvidence, TooLarge
from ..labels import MAX_AXES, check_axes
from ..names import Evidence, Variable, Variables, distinct, listing, positions
from ..tuned.grouping import tiny_groups
from ..tuned.memory import ADDRESSABLE, too_wide
from ..tuned.orders import cheapest_order, neighbours_in
from ..tuned.tables import Table, in_proportion, sliced, sum_of
from .factor import Factor
from .model import BayesianNetwork, Model
from .moralization import with_ancestors
from .plan import Plan, Scope, make_plan, plan_groups


class Query(NamedTuple):
    """A question whose names have all been checked. States are positions in their lists."""

    model: Model
    variables: Scope
    observed: dict[Variable, int]
    known: dict[Variable, int]  # a variable with one state is as good as observed
    free: Scope  # the query variables that are not known
    order: Scope | None
    max_bytes: float


def check(
    model: Model,
    variables: Variables,
    evidence: Evidence | None,
    order: Variables,
    max_bytes: float,
) -> Query:
    """Refuse a wrong argument by name, before any work."""
    if not isinstance(model, Model):
        raise GraphElimError(
            f"Expected a BayesianNetwork or a MarkovNetwork; got a {type(model).__name__}."
        )
    if not isinstance(max_bytes, int | Real) or not max_bytes >= 0:
        raise GraphElimError(f"max_bytes must be a number of bytes; got {max_bytes!r}.")
    asked = () if variables is None else distinct(variables, model.states, "The query")
    observed = positions(evidence, model.states)
    known = dict.fromkeys(model._constants, 0) | observed
    free = tuple([v for v in asked if v not in known])
    order = None if order is None else distinct(order, model.states, "The order")
    return Query(model, asked, observed, known, free, order, min(max_bytes, ADDRESSABLE))


def relevant_factors(model: Model, needed: Sequence[Variable]) -> Sequence[Factor]:
    """All but the barren nodes' tables. A node with nothing needed at or below it sums to 1."""
    if not isinstance(model, BayesianNetwork):
        return model.factors
    relevant = sorted(with_ancestors(model.parents, needed), key=model._rank.__getitem__)
    return [model.tables[v] for v in relevant]


def prune(query: Query, factors: Sequence[Factor] | None = None) -> dict[int, Table]:
    """The first active list: the relevant factors, or these, by number and cut at the evidence."""
    if factors is None:
        factors = relevant_factors(query.model, [*query.variables, *query.observed])
    return {i: sliced(factor._table, query.known) for i, factor in enumerate(factors)}


def choose_order(
    query: Query, scopes: Sequence[Scope], keep: Scope, cell_cost: int = 1
) -> list[Variable]:
    """A cheap order for the scopes' variables but `keep`, or the caller's without the others."""
    present = sorted(set().union(*scopes), key=query.model._rank.__getitem__)
    if query.order is None:
        graph = neighbours_in(scopes, present)
        return cheapest_order(graph, query.model.sizes, set(keep), query.max_bytes, cell_cost)
    wanted = set(present).difference(keep)
    if missing := wanted.difference(query.order):
        raise GraphElimError(
            f"The order leaves out {listing([v for v in present if v in missing])}. "
            "It must name every variable to be eliminated."
        )
    return [v for v in query.order if v in wanted]


def plan_for(query: Query, tables: Mapping[int, Table], cell_cost: int = 1) -> Plan:
    """The plan that leaves the free query variables. One that no array could hold is refused."""
    scopes, sizes = [table.scope for table in tables.values()], query.model.sizes
    order = choose_order(query, scopes, query.free, cell_cost)
    try:
        return make_plan(scopes, sizes, order, query.free, max_width=MAX_AXES - 1)
    except TooLarge:
        raise too_wide(scopes, sizes, order, query.max_bytes) from None


def grouped_plan(query: Query, tables: Mapping[int, Table], cell_cost: int = 1) -> Plan:
    """As `plan_for`, but where the tables are tiny, one step removes several variables."""
    scopes, sizes = [table.scope for table in tables.values()], query.model.sizes
    keep, chosen = query.free, query.order is not None
    if not chosen and (groups := tiny_groups(scopes, sizes, keep, query.max_bytes, cell_cost)):
        return plan_groups(scopes, sizes, groups, keep)
    return plan_for(query, tables, cell_cost)


def normalize(query: Query, table: Table) -> Factor:
    """The table as the answer. A known variable has all its weight on one state."""
    weights = in_proportion(table, query.free)
    if not (total := sum_of(weights)):
        raise impossible(query)
    values, states = weights / total, {v: query.model.states[v] for v in query.variables}
    if query.free != query.variables:
        check_axes(len(states))
        values, rest = np.zeros([len(names) for names in states.values()]), values
        values[tuple(query.known.get(v, slice(None)) for v in states)] = rest
    return Factor._trusted(states, values)


def impossible(query: Query) -> ImpossibleEvidence:
    if not query.observed:
        return ImpossibleEvidence("The model gives every assignment weight zero.")
    said = [f"{v!r} = {query.model.states[v][i]!r}" for v, i in query.observed.items()]
    more = f" and {len(said) - 8} more" if len(said) > 8 else ""
    return ImpossibleEvidence(f"The evidence {', '.join(said[:8])}{more} has probability zero.")

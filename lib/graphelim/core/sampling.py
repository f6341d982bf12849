"""Exact sampling: eliminate with sum, then trace back with a draw in place of each argmax."""

from numbers import Integral

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ..errors import GraphElimError
from ..names import Evidence, State, Variable, Variables
from ..tuned.kernel import Kernel
from ..tuned.memory import MAX_BYTES, bytes_for_draws, workspace_for
from ..tuned.tables import Array, is_zero, sliced
from .elimination import eliminate
from .model import BayesianNetwork, Model
from .plan import Step
from .query import check, impossible, plan_for, prune
from .traceback import trace_back


def sample(
    model: Model,
    count: int,
    evidence: Evidence | None = None,
    order: Variables = None,
    max_bytes: float = MAX_BYTES,
    *,
    seed: int,
) -> list[dict[Variable, State]]:
    """Independent draws from p(x | evidence), each a dict with every variable's state.

    Parameters:
        count: the number of draws.
        seed: a whole number. The same seed gives the same draws.
        model, evidence, order, max_bytes: as for `posterior`.

    >>> from graphelim import examples
    >>> {x["either"] for x in sample(examples.asia(), 100, {"tub": "yes"}, seed=0)}
    {'yes'}
    """
    for what, n in ("count", count), ("seed", seed):
        if not isinstance(n, Integral) or n < 0:
            raise GraphElimError(f"{what} must be a whole number from 0; got {n!r}.")
    query = check(model, None, evidence, order, max_bytes)
    draws = bytes_for_draws(int(count), model.sizes, query.max_bytes)
    tables = prune(query)
    plan = plan_for(query, tables)
    kernel = Kernel(workspace_for(plan, query.max_bytes, remember=True, extra_bytes=draws))
    if is_zero(eliminate(plan, tables, kernel.combine, remember=True)):
        raise impossible(query)

    # Pruning stood for a step on each barren node, children first, that took its own table
    # and sent the message 1. Undoing those steps draws each such node given its parents.
    barren, settled = [], {*plan.order, *query.known}
    if isinstance(model, BayesianNetwork):
        for v in nx.topological_sort(model.graph):
            if v not in settled:
                barren.append(Step((v,), (len(tables),), -1, (), 1, model.sizes[v]))
                tables[len(tables)] = sliced(model.tables[v]._table, query.known)

    rng = np.random.default_rng(seed)

    def draw(log_weights: Array) -> NDArray[np.intp]:
        noisy = rng.gumbel(size=(count, log_weights.shape[-1]))  # it turns an argmax into a draw
        return np.asarray((noisy + log_weights).argmax(axis=1))

    drawn = trace_back([*reversed(barren), *plan.steps], tables, kernel, draw)
    drawn |= {v: np.full(count, i) for v, i in query.known.items()}
    columns = {v: [names[i] for i in drawn.pop(v).tolist()] for v, names in model.states.items()}
    return [{v: column[n] for v, column in columns.items()} for n in range(count)]

"""Every marginal from two passes over the junction tree of a plan.

Each step's clique is a node of the tree, and its parent is the step that uses its message. The
inward pass is elimination itself. The outward pass sends one message back along each edge.
"""

from typing import Any

from ..factor import Evidence, Factor
from ..graphs.plan import Scope
from ..model import Model
from ..names import Variable
from .elimination import all_messages, distribution
from .kernel import sum_product
from .preparation import MAX_BYTES, check_memory, fixed_states, impossible, prepare, watched
from .tables import Table, is_zero, reciprocal


def marginals(
    model: Model, evidence: Evidence | None = None, order: Any = None, max_bytes: float = MAX_BYTES
) -> dict[Variable, Factor]:
    """p(v | evidence) for every variable v, observed ones included.

    >>> from graphelim import examples
    >>> marginals(examples.square())[1]
    Factor({1: [0, 1]}, [0.72997, 0.27003])
    """
    at = fixed_states(model, evidence)
    plan, tables = prepare(model, model.factors, at, (), order, max_bytes)
    check_memory(plan, max_bytes, copies_kept=2)
    inward = all_messages(plan, tables)
    total = sum_product([inward[i] for i in plan.left], (), ())
    if is_zero(total):
        raise impossible(evidence)

    found = dict.fromkeys(at, total)
    outward: dict[int, Table] = {}
    for step in watched(plan, plan.steps[::-1], "outward pass"):
        incoming = [inward[i] for i in step.inputs]
        if step.scope:
            incoming.append(outward.pop(step.message))
        belief = sum_product(incoming, (), step.clique)
        for i in step.inputs:
            if i >= len(tables):  # a child is told everything but what it said itself
                scope = plan.scopes[i]
                outward[i] = sum_product([_onto(belief, scope), reciprocal(inward[i])], (), scope)
        found[step.variable] = _onto(belief, (step.variable,))
        del belief
    return {v: distribution(model, found[v], (v,), at, evidence) for v in model.states}


def _onto(table: Table, scope: Scope) -> Table:
    return sum_product([table], [v for v in table.scope if v not in scope], scope)

"""The junction tree of a plan, and every marginal from two passes over it.

A clique's parent is the one that uses its message. The inward pass is elimination itself. The
outward pass tells each child everything but what that child said.
"""

from collections.abc import Collection
from dataclasses import replace

import networkx as nx

from ..names import Evidence, Variable, Variables
from ..progress import with_progress
from ..tuned.belief import Belief
from ..tuned.kernel import Kernel
from ..tuned.memory import MAX_BYTES, workspace_for
from ..tuned.orders import TWO_PASS_COST
from ..tuned.tables import certain, is_zero
from .elimination import eliminate
from .factor import Factor
from .model import Model
from .moralization import GraphOrModel
from .plan import Plan, Step, make_plan
from .query import check, grouped_plan, impossible, prune
from .triangulation import find_order, plan_graph


def merge_cliques(plan: Plan, maximized: Collection[Variable] = (), forks: bool = True) -> Plan:
    """A plan with one step for each maximal clique. Sums and maxes are kept apart.

    A child whose message covers its parent's whole clique holds that clique in its own. Without
    `forks`, a parent of several stays apart, so that it answers them from its smaller table.
    """
    steps: dict[int, Step] = {}
    for step in plan.steps:
        children = [steps[i] for i in step.inputs if i in steps]
        for child in children if forks or len(children) == 1 else ():
            alike = (child.variable in maximized) == (step.variable in maximized)
            if alike and len(child.scope) == len(step.clique):
                step = step.absorb(steps.pop(child.message))
                break
        steps[step.message] = step
    return replace(plan, steps=tuple(steps.values())) if len(steps) < len(plan.steps) else plan


def marginals(
    model: Model,
    evidence: Evidence | None = None,
    order: Variables = None,
    max_bytes: float = MAX_BYTES,
) -> dict[Variable, Factor]:
    """p(v | evidence) for every variable v, observed ones included.

    Parameters:
        model, evidence, order, max_bytes: as for `posterior`.

    >>> from graphelim import examples
    >>> marginals(examples.square())[4]
    Factor({4: [0, 1]}, [0.388724, 0.611276])
    """
    query = check(model, None, evidence, order, max_bytes)
    tables = prune(query, model.factors)
    plan = merge_cliques(grouped_plan(query, tables, TWO_PASS_COST), forks=False)
    kernel = Kernel(workspace_for(plan, query.max_bytes, remember=True, outward=True))
    total = eliminate(plan, tables, kernel.combine, remember=True)
    if is_zero(total):
        raise impossible(query)

    found = {v: certain(model.sizes[v], state) for v, state in query.known.items()}
    for clique in with_progress(plan.steps[::-1], "outward pass"):
        # The parent has put its reply in the place of this clique's message. A root's message
        # is still there, but it is only a number.
        heard = {i: tables.pop(i) for i in (*clique.inputs, clique.message)}
        separators = {i: plan.scopes[i] for i in clique.inputs if i >= plan.factor_count}
        belief = Belief(clique, heard, kernel)
        tables |= belief.all_but_one(separators)
        found |= belief.each_alone()
        del heard, belief
    return {v: Factor._trusted({v: states}, found[v]) for v, states in model.states.items()}


def junction_tree(source: Plan | GraphOrModel) -> nx.Graph:
    """The maximal cliques of an elimination, as frozensets, joined along its messages.

    Each node lists the numbers of its `factors`, and each edge has its `separator`. Separate
    components hang from one root by empty separators.

    Parameters:
        source: a plan; or a model or a graph, for which a good order is found. A graph's
            factors are its edges.

    >>> tree = junction_tree(nx.path_graph("abc"))
    >>> sorted(map(sorted, tree)), [s for _, _, s in tree.edges(data="separator")]
    ([['a', 'b'], ['b', 'c']], [('b',)])
    """
    if isinstance(source, Model):
        source = make_plan([f.variables for f in source.factors], source.sizes, find_order(source))
    plan = source if isinstance(source, Plan) else plan_graph(source, find_order(source))
    steps = list(merge_cliques(plan).steps)
    root = Step(plan.keep, plan.left, -1, (), 1, plan.cells_of(plan.keep))
    if holders := [s for s in steps if s.message in plan.left and len(s.scope) == len(plan.keep)]:
        root = root.absorb(holders[-1])
        steps.remove(holders[-1])
    tree, cliques = nx.Graph(), {}
    for step in [*steps, root]:
        clique = cliques[step.message] = frozenset(step.clique)
        tree.add_node(clique, factors=[i for i in step.inputs if i < plan.factor_count])
        for i in step.inputs:
            if i in cliques:
                tree.add_edge(cliques[i], clique, separator=plan.scopes[i])
    return tree

"""The page that compares elimination orders, and follows one of them on the graph."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice

from ...core.moralization import neighbours_of
from ...core.plan import Plan
from ...drawing.charts import plot
from ...drawing.figure import Figure, Picture
from ...drawing.graph import draw_graph, legend
from ...drawing.layout import Layout
from ...drawing.notation import name, names, number
from ...drawing.tables import table
from ...inputs.labels import MAX_AXES
from ...inputs.names import Neighbours, Sizes, Variable
from ...queries.planning import plan_graph
from ...tuned.heuristics import measure, order_steps
from ...tuned.memory import in_units
from ...tuned.orders import METHODS, by_method, cheapest_order
from ..controls import Slider
from ..live import WIDGET_BYTES, Live
from .subject import Subject

MAX_CELLS = 2**100  # cells of one table, at which a heuristic is stopped
CHOICES = ("default", *METHODS)


def order_by(
    choice: str, graph: Neighbours, sizes: Sizes, keep: Collection[Variable] = ()
) -> list[Variable] | None:
    """The order that a query would choose, or a heuristic's. None if that was stopped."""
    if choice == "default":
        return cheapest_order(graph, sizes, keep, WIDGET_BYTES)
    found = by_method(choice, graph, sizes, keep, MAX_CELLS)
    return found.order if found else None


def orderings(subject: Subject, yours: Sequence[Variable]) -> Live:
    """The width and cell count of each heuristic's order, and of `yours` if it is complete."""
    around, sizes = neighbours_of(subject.moral), subject.sizes
    orders: dict[str, list[Variable] | None] = {}
    for choice in CHOICES:
        same = choice == "weighted-min-fill" and len(set(sizes.values())) == 1
        orders[choice] = orders["min-fill"] if same else order_by(choice, around, sizes)
    if len(yours) == len(around):
        orders["yours"] = list(yours)
    found = {key: measure(around, order, sizes) for key, order in orders.items() if order}
    rows = [[key, candidate.width, candidate.cells] for key, candidate in found.items()]
    rows += [[key, "stopped", "too many"] for key in orders if key not in found]

    @lru_cache(maxsize=1)
    def follow(key: str) -> tuple[list[int], Plan | None]:
        """An order's cell counts, and its plan unless that is too wide to make quickly."""
        order, width, _ = found[key]
        planned = subject.whole or width < MAX_AXES
        plan = plan_graph(subject.moral, order, sizes) if planned else None
        return [cells for _, cells in order_steps(around, order, sizes)], plan

    @lru_cache(maxsize=1)
    def layout_for(key: str) -> Layout:
        plan = follow(key)[1]
        fill = [edge for step in plan.fill_in for edge in step] if plan else []
        return subject.layout_with([*subject.moral.edges, *fill])

    def frame(key: str, step: int) -> Figure:
        order, (cells, plan) = found[key].order, follow(key)
        scope, _ = next(islice(order_steps(around, order, sizes), step - 1, None))
        clique = [order[i] for i in [step - 1, *sorted(scope)]]
        costs = table(["order", "width", "entries"], rows, "", [[*found].index(key)])
        steps = range(1, len(cells) + 1)
        curve = plot(
            steps,
            {key: cells},
            "Entries of each product",
            "step",
            at=step,
            log=True,
            size=(380, 130),
        )
        memory = in_units(8 * max(cells)) if plan else "more memory than any computer has"
        said = (
            f"Step {step} eliminates {name(clique[0])}: width {len(clique) - 1}, "
            f"{number(cells[step - 1])} entries. The order's largest product takes {memory}. "
            "The default searches only for as long as a better order would repay."
        )
        if not (plan and subject.whole):
            return Figure([costs, curve], said, f"Its clique is {{{names(clique)}}}.")
        meanings = legend(
            current="this step", focus="rest of its clique", fill="fill-in", gone="eliminated"
        )
        return Figure(
            [costs, curve], _graph_at(subject, layout_for(key), plan, step), meanings, said
        )

    return Live(
        frame, key=Slider("ordering", list(found)), step=Slider("step", range(1, len(around) + 1))
    )


def _graph_at(subject: Subject, layout: Layout, plan: Plan, step: int) -> Picture:
    now = plan.steps[step - 1]
    return draw_graph(
        subject.moral,
        layout,
        current=[now.variable],
        focus=list(now.scope),
        gone=plan.order[: step - 1],
        fill=[edge for edges in plan.fill_in[:step] for edge in edges],
    )

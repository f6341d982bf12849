"""Observe by hand: click a node to cycle its evidence, and see every posterior in the graph."""

import math
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np

from ..core.elimination import relevant_factors
from ..core.factor import Factor
from ..core.model import BayesianNetwork, Model
from ..core.query import check
from ..drawing.figure import Figure, Picture
from ..drawing.graph import draw_graph, legend
from ..drawing.layout import Layout, check_small, part_of
from ..drawing.notation import brief, legible, name, names, power
from ..drawing.shapes import SMALL, Box, Line, Shape, Text, text_width
from ..errors import GraphElimError, TooLarge
from ..inputs.names import Evidence, State, Variable, variables_in
from ..queries.inference import log_partition, marginals
from .clicking import Clickable
from .live import WIDGET_BYTES

MAX_BARS = 6
BAR = 32
TOO_LARGE_ADVICE = (
    "Observe nodes that cut the graph, or call ge.marginals in a cell, which may use more."
)


class Beliefs(Clickable):
    """`evidence` holds the observed states, and `beliefs` the posterior of each node shown."""

    advice = "Click or tap a node to observe its next state. After the last it is unobserved again."
    _row, _digits = 13, 29  # in pixels: the height of a state's row, and the width of its number
    _written = staticmethod(brief)

    def __init__(
        self,
        model: Model,
        evidence: Evidence | None,
        shown: Collection[Variable],
        marked: Collection[Variable] = (),
    ) -> None:
        self._marked = list(marked)
        self.model, self._graph = model, part_of(model.graph, shown)
        check_small(self._graph)
        self._room = {v: max(_widths(model.states[v])) for v in shown}
        boxes = {v: self._box(v) for v in shown}
        self.places = Layout(
            self._graph, boxes=boxes, spacing=50 if self._graph.is_directed() else 110
        )
        self._refused: dict[Variable, int] = {}
        self.beliefs: dict[Variable, Factor] = {}
        self._prior: dict[Variable, Factor] = {}
        self._total, self._no_prior = math.nan, ""
        with suppress(GraphElimError):  # the frame says why
            self._prior, self._total, self._no_prior = self._infer({})
        super().__init__(self._frame, dict(evidence or {}))
        self.history.insert(0, {})  # so that Reset clears all the evidence

    @property
    def evidence(self) -> dict[Variable, State]:
        return dict(self.history[-1])

    def after(self, v: Variable) -> Evidence:
        states, evidence = self.model.states[v], self.evidence
        present = states.index(evidence.pop(v)) if v in evidence else -1
        following = (self._refused.get(v, present) + 1) % (len(states) + 1)
        self._refused = {v: following}  # forgotten when a frame is drawn
        return evidence | ({v: states[following]} if following < len(states) else {})

    def settings(self) -> list[str]:
        return [f"{name(v)} {state}" for v, state in self.evidence.items()]

    def say(self, problem: str) -> None:
        if problem and self._refused:
            problem += " Click again to pass over this state."
        super().say(problem)

    def preview(self, v: Variable) -> tuple[None, str]:
        if v not in self.beliefs:
            return None, ""
        pairs = zip(self.model.states[v], self.beliefs[v].values)
        return None, f"{name(v)}: {names((f'{s} {legible(p)}' for s, p in pairs), 10)}."

    def _infer(self, evidence: Evidence) -> tuple[dict[Variable, Factor], float, str]:
        """The posteriors and ln Z, or else a sentence on why they are too large."""
        model = self.model
        if isinstance(model, BayesianNetwork) and len(self._graph) < len(model.states):
            model = BayesianNetwork(relevant_factors(model, [*self._graph, *evidence]))
        try:
            found = marginals(model, evidence, max_bytes=WIDGET_BYTES)
            return found, log_partition(model, evidence, max_bytes=WIDGET_BYTES), ""
        except TooLarge as error:
            return {}, math.nan, f"No posteriors. {error.problem} {TOO_LARGE_ADVICE}"

    def _frame(self) -> Figure:
        evidence = self.evidence
        self.beliefs, total, too_large = self._prior, self._total, self._no_prior
        if evidence or not (self._prior or too_large):
            self.beliefs, total, too_large = self._infer(evidence)
        self._refused = {}
        faces = {
            v: self._bars_label(v) if self.beliefs else self._name_label(v) for v in self._graph
        }
        seen = [v for v in evidence if v in self._graph]
        graph = draw_graph(self._graph, self.places, evidence=seen, focus=self._marked, faces=faces)
        said = f"Evidence: {names((f'{name(v)} = {s}' for v, s in evidence.items()), 6) or 'none'}."
        if evidence and self._prior and self.beliefs:
            said += f" Its probability is {power(total - self._total)}. A tick marks the prior."
        return Figure(graph, legend(evidence="observed"), f"{said} {too_large}".strip())

    def _name_label(self, v: Variable) -> Picture:
        """A node's name, and its state if it is observed. Used when there are no posteriors."""
        width, height = (side - 10 for side in self.places.boxes[v])
        state = str(self.history[-1].get(v, "?"))
        title = Text(width / 2, self._row / 2, name(v), 0.5, size=SMALL, bold=True)
        value = Text(width / 2, 2 * self._row - 3, state, 0.5, size=SMALL)
        return Picture([title, value], width, height, f"{name(v)}: {state}")

    def _box(self, v: Variable) -> tuple[float, float]:
        width = max(self._room[v] + BAR + self._digits + 7, text_width(name(v), SMALL, bold=True))
        return width + 16, self._row * (min(self.model.sizes[v], MAX_BARS) + 1) + 12

    def _bars_label(self, v: Variable) -> Picture:
        """A bar for each state. If they are many, the least probable share the last bar."""
        states, p = self.model.states[v], self.beliefs[v].values
        prior = self._prior.get(v, self.beliefs[v]).values
        groups: list[tuple[str, Any]] = [(str(s), [i]) for i, s in enumerate(states)]
        if len(states) > MAX_BARS:
            ranked = np.argsort(-p.round(9), kind="stable")
            top, rest = sorted(ranked[: MAX_BARS - 1]), ranked[MAX_BARS - 1 :]
            groups = [*(groups[i] for i in top), ("others", rest)]
        width, height = (side - 10 for side in self.places.boxes[v])
        left = (width - BAR - self._digits + self._room[v]) / 2
        shapes: list[Shape] = [Text(width / 2, self._row / 2, name(v), 0.5, size=SMALL, bold=True)]
        for k, (state, among) in enumerate(groups, 1):
            y, chance, tick = self._row * k + 2, p[among].sum(), left + BAR * prior[among].sum()
            row: list[Shape] = [
                Text(left - 3, y + self._row / 2, state, 1, size=SMALL),
                Box(left, y + 2, BAR, self._row - 4, 0, "faint", 0.2),
                Box(left, y + 2, BAR * chance, self._row - 4, 0, "query"),
                Line([(tick, y + 1), (tick, y + self._row - 1)]),
                Text(left + BAR + 4, y + self._row / 2, self._written(chance), size=SMALL),
            ]
            shapes += self._state_row(v, among, Box(0, y, width, self._row), row)
        chances = " ".join(legible(p[among].sum()) for _, among in groups)
        return Picture(shapes, width, height, f"{name(v)}: {chances}")

    def _state_row(self, v: Variable, among: Any, area: Box, shapes: list[Shape]) -> list[Shape]:
        return shapes


def _widths(states: Collection[State]) -> list[float]:
    labels = [*map(str, states)]
    if len(states) > MAX_BARS:
        labels.append("others")
    return [text_width(text, SMALL) for text in labels]


def observe_by_hand(
    model: Model, evidence: Evidence | None = None, shown: Any = None, marked: Any = None
) -> Beliefs:
    """Every node's posterior, drawn in the graph. `shown` limits the picture to some nodes.

    `marked` nodes are shaded, and a graph that is too wide for the screen opens on them.
    """
    observed = check(model, None, evidence, None, WIDGET_BYTES).observed
    evidence = {v: model.states[v][i] for v, i in observed.items()}
    nodes = variables_in(shown, model.states) or model.variables
    return Beliefs(model, evidence, nodes, variables_in(marked, dict.fromkeys(nodes)))

"""The Evidence page: every posterior in the graph, where a click on a state observes it."""

from collections.abc import Callable, Collection
from typing import Any

from ...core.model import Model
from ...drawing.notation import significant
from ...drawing.shapes import Box, Group, Shape
from ...inputs.names import Evidence, Variable
from ..beliefs import Beliefs
from ..fields import Key


class EvidencePage(Beliefs):
    """`history` is the evidence after each move so far, and `share` is told when that changes."""

    advice = "Click a state to observe it, and again to undo that. A click on a name cycles them."
    _row, _digits = 18, 58
    _written = staticmethod(significant)

    def __init__(
        self,
        model: Model,
        history: list[Evidence],
        shown: Collection[Variable],
        share: Callable[[list[Evidence]], None],
    ) -> None:
        self._share, self._numbers = share, {v: i for i, v in enumerate(model.variables)}
        super().__init__(model, history[-1], shown)
        self.history = [*history]

    def act(self, key: Key, text: str = "", how: str = "") -> None:
        v, evidence = self.model.variables[key[0]], self.evidence
        state = self.model.states[v][key[1]]
        if v not in evidence or evidence.pop(v) != state:
            evidence[v] = state
        self._refused = {}
        self._set_history([*self.history, evidence])

    def _set_history(self, history: list[Any]) -> None:
        super()._set_history(history)
        self._share([*self.history])

    def _state_row(self, v: Variable, among: Any, area: Box, shapes: list[Shape]) -> list[Shape]:
        if len(among) > 1:
            return shapes
        tags = ("data-key", f"[{self._numbers[v]}, {among[0]}]"), ("data-press", "")
        return [Group(0, 0, [area._replace(fill="query", opacity=0), *shapes], tags)]

"""The widget of the drills: what each button, field, click and link does."""

import random
import re
from typing import Any
from urllib.parse import parse_qsl

from ..core.triangulation import plan_graph
from ..drawing.document import to_figure
from ..drawing.figure import Figure, Picture
from ..drawing.graph import draw_graph
from ..drawing.layout import Layout
from ..drawing.tables import table
from ..errors import GraphElimError
from ..inputs.numerals import pasted_cells
from ..practice import LEVELS, problem
from ..practice.attempt import Attempt
from ..practice.problem import ROLES
from . import drill_forms as forms
from .fields import Key, bar, button, link_field, tag
from .live import Live

ADVICE = {
    "nodes": "Click a node to mark it, and again to unmark it.",
    "edges": "Click two nodes to add an edge, or to remove it.",
    "order": "Click the nodes in turn.",
    "options": "Click a choice to take it, and again to drop it.",
    "numbers": "Fractions are fine. Enter checks, and after a right answer it goes on.",
}
NUMBER = re.compile(r"[0-9]{1,18}")


class Drill(Live):
    """`attempt` is the work on show. Each level keeps its own."""

    def __init__(self, kind: str, level: int, number: int) -> None:
        self.kind, self.fragment = kind, f"drill={kind}&"
        self._attempts: dict[int, Attempt] = {}
        self._layouts: dict[Any, Layout] = {}
        self._popup = ""  # the link, until the next act
        self._autofocus = False
        self._open(level, number)
        super().__init__(self._frame)
        self.view.clickable = True

    @property
    def attempt(self) -> Attempt:
        return self._attempts[self.level]

    @property
    def _place(self) -> list[int]:
        """Part of each field's key, so that late typing cannot land in another step."""
        return [self.level, self.attempt.number % 2**31, self.attempt.index]

    def _open(self, level: int, number: int) -> None:
        opened = problem(self.kind, level, number)
        if level not in self._attempts or self._attempts[level].number != number:
            self._attempts[int(level)] = Attempt(opened, int(number))
        self.level, self._layouts, self.solution_shown = int(level), {}, False
        self.address = f"{self.fragment}level={level}&problem={number}"

    def act(self, key: Key, text: str = "", how: str = "") -> None:
        self._popup, self._autofocus, refusal = "", False, ""
        try:
            self._act(key, text, how)
        except GraphElimError as error:
            refusal = str(error)
        self.redraw()
        if refusal:  # the frame is still right, so it does not fade
            self.problem = self.view.problem = refusal

    def _act(self, key: Key, text: str, how: str) -> None:
        attempt = self.attempt
        match key:
            case ["check" | "reveal" | "advance" | "undo" | "reset" as method]:
                getattr(attempt, method)()
            case ["hint"]:
                attempt.hinted = True
            case ["solution"]:
                self.solution_shown = not self.solution_shown
            case ["option", option] if option in attempt.step.options:
                attempt.enter([*attempt.entries, option])
            case ["cell", i, *place] if place == self._place:
                self._type(i, text, how)
            case ["level", level]:
                self._open(level, self._attempts.get(level, attempt).number)
            case ["new"]:
                self._open(self.level, random.SystemRandom().randrange(1, 100_000))
            case ["number"]:
                if not NUMBER.fullmatch(text.strip()):
                    raise GraphElimError("A problem's number has 1 to 18 digits, such as 12.")
                self._open(self.level, int(text))
            case ["copy"]:
                link = link_field(f"notebooks/practice.html#{self.address}")
                inside = link + bar(button(["close"], "Close"))
                self._popup = tag("div", inside, class_="ge-popup", data_press=self.view.clicks)
            case ["link"]:
                self._open(*_read_link(self.kind, text))

    def _type(self, i: int, text: str, how: str) -> None:
        attempt = self.attempt
        entries = list(attempt.entries)
        if how == "paste":
            result = attempt.step.result
            assert result
            width, rows = len(result.header) - result.labels, pasted_cells(text)
            if len(rows) == 1 or {*map(len, rows)} == {1} and len(entries) == width:
                cells = dict(enumerate((x for row in rows for x in row), i))
            else:
                cells = {
                    i + r * width + c: x for r, row in enumerate(rows) for c, x in enumerate(row)
                }
            too_wide = len(rows) > 1 and i % width + max(map(len, rows)) > width
            if too_wide or max(cells, default=0) >= len(entries):
                raise GraphElimError("What you pasted does not fit the table from this entry.")
            entries = [cells.get(k, old) for k, old in enumerate(entries)]
        else:
            entries[i] = text
        attempt.enter(entries)
        if how == "enter" and attempt.can_advance:
            attempt.advance()
            self._autofocus = True
        elif how == "enter" and (all(map(str.strip, entries)) or i == len(entries) - 1):
            attempt.check()

    def receive(self, kind: str, value: Any) -> None:
        if kind in ("undo", "reset"):
            self.act([kind])
        elif kind != "click":
            super().receive(kind, value)
        elif self.attempt.step.kind in ROLES:
            nodes = dict(enumerate(self._layout().centres))
            if value in nodes:
                self.attempt.enter([*self.attempt.entries, nodes[value]])
                self.act(["close"])

    def _graph(self) -> Any:
        return self.attempt.step.graph or self.attempt.problem.graph

    def _layout(self) -> Layout:
        if (graph := self._graph()) not in self._layouts:
            self._layouts[graph] = Layout(graph, self.attempt.problem.places)
        return self._layouts[graph]

    def _drawn(self) -> list[Picture]:
        """The graph with the answer drawn in, if the step has one."""
        attempt, graph = self.attempt, self._graph()
        step, chosen = attempt.step, attempt.answer()
        marks = step.marked(chosen)
        if step.kind == "edges" and len(attempt.entries) % 2:
            marks["focus"] = attempt.entries[-1:]
        if step.kind == "order":
            fill = plan_graph(graph, [*chosen, *(v for v in graph if v not in chosen)]).fill_in
            marks["fill"] = [edge for edges in fill[: len(chosen)] for edge in edges]
        return [draw_graph(graph, self._layout(), **marks)] if graph else []

    def _frame(self) -> Figure:
        """The step as a picture, for the still and for saving."""
        attempt, step = self.attempt, self.attempt.step
        panels = list(step.tables)
        if step.result:
            panels.append(forms.filled(step.result, [x[:14] or "?" for x in attempt.entries]))
        self.view.hint = ADVICE[step.kind]
        self._pictures = self._drawn()
        return Figure(
            f"Level {self.level}, problem {attempt.number}. {attempt.problem.task}",
            f"Step {attempt.index + 1} of {len(attempt.problem.steps)}. {step.prompt}",
            [*self._pictures, *(table(x.header, x.rows, x.title) for x in panels)],
        )

    def html(self, figure: Figure) -> str:
        solution = to_figure(self.attempt.problem.solution()) if self.solution_shown else None
        parts = [
            forms.chooser(self.level, self.attempt.number, self._popup),
            forms.step(self.attempt, self._pictures, self._place, self._autofocus),
            forms.judging(self.attempt, solution),
        ]
        return tag("div", "".join(parts), class_="ge-drill", data_kind=self.attempt.step.kind)


def _read_link(kind: str, fragment: str) -> tuple[int, int]:
    """The level and the number in a fragment such as #drill=order&level=2&problem=5."""
    parts = parse_qsl(fragment[:200].removeprefix("#"), keep_blank_values=True)
    found = dict(parts)
    if len(parts) != 3 or found.keys() != {"drill", "level", "problem"} or found["drill"] != kind:
        cause = f"it should end in #drill={kind}&level=2&problem=5, or the like"
    elif found["level"] not in map(str, LEVELS):
        cause = "its level is not 1, 2 or 3"
    elif not NUMBER.fullmatch(found["problem"]):
        cause = "its problem is not a number of 1 to 18 digits"
    else:
        return int(found["level"]), int(found["problem"])
    raise GraphElimError(f"This link is damaged: {cause}. No problem was opened.")


def drill(kind: str, level: int = 1, number: int = 1) -> Drill:
    """Practice problems of one kind, judged step by step.

    Parameters:
        kind: factorization, separation, moralization, fill-in, order, elimination, junction-tree,
            most-probable, sampling, estimation, filtering or decision.
        level, number: the first problem. The levels are 1, 2 and 3.

    >>> drill("moralization", level=2, number=12).attempt.step.prompt
    'Add the missing edges.'
    """
    return Drill(kind, level, number)

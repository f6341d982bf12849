"""The pages that show the graph itself: its structure with every table, and its moral graph."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...core.factor import Factor
from ...core.model import BayesianNetwork
from ...core.separation import active_path
from ...drawing.figure import Figure, Picture, Row
from ...drawing.graph import draw_graph, legend
from ...drawing.layout import part_of
from ...drawing.notation import name, names
from ...drawing.plain_tables import factor_rows
from ...drawing.tables import table
from ...errors import GraphElimError
from ...inputs.names import Variable
from ..clicking import Clickable
from ..controls import Slider
from ..fields import Key, bar, button
from ..live import Live
from .subject import Subject

ROWS = 24  # of a table on one sheet
POTENTIALS = 3  # side by side on one sheet
ACTIONS = "Click to choose X", "Click to choose Y", "Click to condition on"


class Question(NamedTuple):
    """Is x independent of y given some nodes? With no y, the page shows x's blanket instead."""

    x: Variable
    y: tuple[Variable, ...] = ()
    given: tuple[Variable, ...] = ()


class Structure(Clickable):
    """The graph, with a node's blanket and tables, or the answer to a question of independence."""

    advice = "Click a node to see its Markov blanket. Choose a Y too, to test independence."

    def __init__(self, subject: Subject, centre: Variable) -> None:
        self.subject = subject
        self._graph, self.places = subject.window(centre)
        self._chosen = centre
        self.action, self.sheet, self.sheets = 0, 0, 1
        super().__init__(self._frame, Question(centre))

    def act(self, key: Key, text: str = "", how: str = "") -> None:
        match key:
            case ["action", action]:
                self.action = action
            case ["sheet", step]:
                self.sheet += step
        self.redraw()

    def after(self, v: Variable) -> Question:
        """A node has one role at a time. A second click on Y or on a given node clears it."""
        x, y, given = self.history[-1]
        other_y, others = (tuple(u for u in nodes if u != v) for nodes in (y, given))
        if self.action == 0:
            return Question(v, other_y, others)
        if v == x:
            raise GraphElimError(f"{name(v)} is X. Choose another X first.")
        if self.action == 1:
            return Question(x, () if v in y else (v,), others)
        return Question(x, other_y, others if v in given else (*given, v))

    def html(self, figure: Figure) -> str:
        actions = (button(["action", i], x, i == self.action) for i, x in enumerate(ACTIONS))
        place = f"<span>sheet {self.sheet + 1:,} of {self.sheets:,}</span>"
        turning = bar(button(["sheet", -1], "Previous"), place, button(["sheet", 1], "Next"))
        graph, tables = Figure(*figure.rows[:3]).html(), Figure(*figure.rows[3:]).html()
        return bar(*actions) + graph + turning * (self.sheets > 1) + tables

    def _frame(self) -> Figure:
        x, y, given = self.history[-1]
        rows = self._independence(x, y[0], given) if y else self._blanket(x, given)
        return Figure(*rows, *self._tables(x))

    def _blanket(self, v: Variable, given: Sequence[Variable]) -> list[Row]:
        blanket = list(self.subject.moral[v])
        drawn = [u for u in blanket if u in self._graph]
        return [
            draw_graph(self._graph, self.places, query=[v], focus=drawn, evidence=list(given)),
            legend(query="X", focus="its Markov blanket", evidence="given"),
            f"The blanket of {name(v)} is {{{names(blanket)}}}.",
        ]

    def _independence(self, x: Variable, y: Variable, given: Sequence[Variable]) -> list[Row]:
        path = active_path(self.subject.graph, [x], [y], list(given)) or []
        steps = [step for a, b in pairwise(path) for step in ((a, b), (b, a))]
        bold = [step for step in steps if self._graph.has_edge(*step)]
        claim = f"that {name(x)} is independent of {name(y)} given {{{names(given)}}}"
        return [
            draw_graph(self._graph, self.places, query=[x, y], evidence=list(given), bold=bold),
            legend(query="X and Y", evidence="given", bold="active path"),
            f"The graph does not imply {claim}. An active path is {', '.join(map(name, path))}."
            if path
            else f"The graph implies {claim}: every path between them is blocked.",
        ]

    def _tables(self, v: Variable) -> list[Row]:
        model = self.subject.model
        if isinstance(model, BayesianNetwork):
            own, across = {f"The CPT of {name(v)}": model.tables[v]}, 1
        else:
            found = [factor for factor in model.factors if v in factor.states] if model else []
            own = {f"Potential {i:,} of {len(found):,}": f for i, f in enumerate(found, 1)}
            across = POTENTIALS
        pieces = [(title, at) for title, f in own.items() for at in range(0, _rows(f)[1], ROWS)]
        if v != self._chosen:
            self._chosen, self.sheet = v, 0
        self.sheets = max(1, -(-len(pieces) // across))
        self.sheet %= self.sheets
        shown = pieces[across * self.sheet :][:across]
        pictures = [_table_sheet(own[title], title, at) for title, at in shown]
        return [pictures] if pictures else []


def _rows(factor: Factor) -> tuple[Sequence[str], int]:
    """The header of a factor's table, and its number of rows."""
    header, _, count = factor_rows(factor.states, factor.values, 0)
    return header, count if factor.states else 1


def _table_sheet(factor: Factor, title: str, first: int) -> Picture:
    """One sheet's rows of a factor's table."""
    header, count = _rows(factor)
    values, last = factor.values.reshape(count, -1), min(first + ROWS, count)
    down = list(factor.states.values())[: len(header) - values.shape[1]]
    rows: list[list[Any]] = []
    for i in range(first, last):
        at = np.unravel_index(i, [len(states) for states in down])
        rows.append([*(str(states[k]) for states, k in zip(down, at)), *values[i].tolist()])
    span = f", rows {first + 1:,} to {last:,} of {count:,}" if count > ROWS else ""
    return table(header, rows, title + span)


def moral_graph(subject: Subject, centre: Variable) -> Live:
    """The moral graph, with the original edges directed or undirected."""
    dag, layout = subject.window(centre)
    moral = part_of(subject.moral, dag)
    joined = subject.graph.has_edge
    new = [(a, b) for a, b in subject.moral.edges if not joined(a, b) and not joined(b, a)]
    added, count = [edge for edge in new if moral.has_edge(*edge)], len(new)

    layout = subject.layout_with(new) if subject.whole else layout

    def frame(arrows: bool) -> Figure:
        picture = draw_graph(dag if arrows else moral, layout, fill=added)
        return Figure(picture, legend(fill="moral edge"), f"Edges added by moralizing: {count:,}.")

    return Live(frame, arrows=Slider("arrows", {"dropped": False, "kept": True}))

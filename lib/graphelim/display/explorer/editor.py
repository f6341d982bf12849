"""The Edit page: it turns what is dragged, pressed and typed into edits of a drawing."""

import csv
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from ...drawing.figure import Figure
from ...drawing.notation import names
from ...drawing.shapes import as_html
from ...drawing.svg import to_svg
from ...errors import GraphElimError
from ...formats import write_model
from ..fields import Key, bar, button, field, tag
from ..live import Live, alert
from . import canvas, typed
from .cards import cards, posteriors
from .converting import to_python
from .draft import Draft
from .drawings import SUFFIX, Drawing

POINTER = (
    "Double-click to add or rename a node. Drag it to move it, or onto another node for an edge."
)
KEYS = "N adds a node, arrows choose, Shift and an arrow move, E starts and ends an edge."


class Editor(Live):
    """Each edit is saved in the drawing's file, and then reported to `changed`."""

    def __init__(self, drawing: Drawing, changed: Callable[["Editor"], None]) -> None:
        self.drawing, self._changed = drawing, changed
        self.chosen: tuple[str, ...] = ()  # a node, or an edge's ends
        self._source: str | None = None  # of an edge that has been started
        self._as_python, self._unsaved = False, ""
        self._graph_text = self._news = self._download = ""
        super().__init__(self._frame)

    @property
    def draft(self) -> Draft:
        return self.drawing.draft

    def undo(self) -> None:
        self.act(["undo"])

    def act(self, key: Key, text: str = "", how: str = "") -> None:
        before, name, problem = self.draft, self.drawing.name, ""
        self._news = self._download = ""
        try:
            if self.drawing.path and not (self.drawing.path.exists() or self._unsaved):
                self._news = f"{name} was renamed or deleted elsewhere, so this is now a copy."
            if self.drawing.refresh():
                news = "Changes from another tab or cell have been taken up."
                if key[0] in ("undo", "redo") or _target(before, key) != _target(self.draft, key):
                    raise GraphElimError(f"{news} Repeat your last edit. {text}".strip())
                self._news = news
            self._forget_what_is_gone()
            self._apply(key, text, how)
        except (GraphElimError, OSError, csv.Error) as error:
            problem = str(error)
        self._forget_what_is_gone()
        self.redraw()
        self.say(problem)
        self.view.stale = False
        if self.draft is not before or self.drawing.name != name:
            self._changed(self)

    def observe_all(self, evidence: dict[str, str]) -> None:
        """Keep the evidence that was chosen on another page."""
        self.drawing.refresh()
        known = {v: x for v, x in evidence.items() if x in self.draft.states.get(v, ())}
        self._edit(replace(self.draft, evidence=known), is_work=False)
        self._forget_what_is_gone()
        self.redraw()

    def _forget_what_is_gone(self) -> None:
        graph = self.draft.graph
        if not (graph.has_edge(*self.chosen) if self.chosen[1:] else {*self.chosen} <= {*graph}):
            self.chosen = ()
        self._source = self._source if self._source in graph else None

    def _apply(self, key: Key, text: str, how: str) -> None:
        draft, nodes = self.draft, [*self.draft.states]
        if key[0] in ("node", "edge", "move", "nudge", "rename", "connect", "observe"):
            self._require(*key[1 : 3 if key[0] in ("edge", "connect") else 2])
        match key:
            case ["node", v] if self._source not in (None, v) and how != "key":
                self._apply(["connect", self._source, v], "", "")
            case ["node" | "edge" | "canvas", *ends]:
                self.chosen = (*ends,)
            case ["cancel"]:
                self.chosen, self._source = (), None
            case ["add", *point]:
                place = canvas.place_at((point[0], point[1])) if point else None
                self._edit(canvas.with_node(draft, text.strip() or None, place))
                self.chosen = ([*self.draft.states][-1],)
            case ["move", v, x, y]:
                self._edit(canvas.settled(draft, v, canvas.place_at((x, y))))
                self.chosen = (v,)
            case ["nudge", v, dx, dy]:
                x, y = draft.places[v] + 2 * canvas.SNAP * (dx, dy)
                self._edit(canvas.settled(draft, v, (x, y)))
            case ["name" | "rename" as kind, which]:
                v, new = nodes[which] if kind == "name" else which, text.strip()
                if new != v:
                    self._edit(canvas.settled(draft.rename(v, new), new, draft.places[v]))
                    self.chosen = (new,)
            case ["join"] if len(self.chosen) != 1:
                raise GraphElimError("First choose the node at which the edge starts.")
            case ["join"] if self._source not in (None, self.chosen[0]):
                self._apply(["connect", self._source, *self.chosen], "", "")
            case ["join"]:
                self._source = None if self._source else self.chosen[0]
            case ["connect", u, v]:
                self.chosen, self._source = (v,), None
                self._edit(draft.connect(u, v))
            case ["delete", *part] if ends := [*(part[1:] or self.chosen)]:
                self._require(*ends)
                self._edit(draft.disconnect(*ends) if ends[1:] else draft.remove(*ends))
            case ["graph"]:
                self._graph_text = "; ".join(text.splitlines())
                self._edit(typed.with_graph(draft, text))
                self._graph_text = ""
            case ["states", number]:
                v = nodes[number]
                self._edit(draft.with_states(v, typed.read_states(text)))
                self._news = f"Numbers follow the names that remain. Check the tables with {v}."
            case ["entry", i, row, column] if how == "paste":
                self._edit(typed.with_pasted(draft, i, row, column, text))
            case ["entry", i, row, column]:
                self._edit(draft.with_entry(i, row, column, typed.entry(text)))
            case ["observe", v, state] if state in draft.states[v]:
                state = None if draft.evidence.get(v) == state else state
                self._edit(draft.observing(v, state), is_work=False)
            case ["directed"]:
                self._edit(draft.undirected() if draft.directed else draft.with_arrows())
                self._news = "Check the edges and the numbers. Undo brings back the former ones."
            case ["arrange"]:
                self._edit(canvas.arranged(draft))
            case ["undo" | "redo" as way]:
                self.drawing.step(way == "undo")
                self._save(is_work=False)
            case ["title"]:
                self.drawing.rename(text.strip())
                self._save()
            case ["python"]:
                self._as_python = not self._as_python
            case ["download", "drawing"]:
                self._offer(self.drawing.name + SUFFIX, self.drawing.data())
            case ["download", "model"]:
                self._offer_model()

    def _require(self, *nodes: str) -> None:
        if gone := [v for v in nodes if v not in self.draft.states]:
            raise GraphElimError(f"There is no node named {gone[0]} now.")

    def _edit(self, draft: Draft, is_work: bool = True) -> None:
        if self.drawing.edit(draft):
            self._save(is_work)

    def _save(self, is_work: bool = True) -> None:
        """Looking at a model, even with evidence, makes no file. Nor does an empty drawing."""
        if self.drawing.path or is_work and self.draft.states:
            try:
                self.drawing.save()
                self._unsaved = ""
            except OSError as error:
                self._unsaved = f"This drawing cannot be saved here. {error.strerror}. Download it."

    def _offer(self, name: str, data: bytes) -> None:
        address = f"data:application/octet-stream;base64,{b64encode(data).decode()}"
        self._download = tag("a", href=address, download=name, hidden=True, data_auto="click")

    def _offer_model(self) -> None:
        if not self.draft.model:
            raise GraphElimError(f"A model file needs every number. {self._status()}")
        name = self.drawing.name + (".bif" if self.draft.directed else ".uai")
        with TemporaryDirectory() as folder:
            try:
                write_model(self.draft.model, path := Path(folder, name))
            except GraphElimError as error:
                raise GraphElimError(str(error).replace(str(path), name)) from None
            self._offer(name, path.read_bytes())
        self._news = "" if self.draft.directed else "UAI numbers the nodes and states from 0."

    def _status(self) -> str:
        draft = self.draft
        if draft.to_correct:
            return f"A row needs correction in {names(draft.to_correct, 3)}."
        if draft.unfinished:
            return f"Numbers are missing from {names(draft.unfinished, 3)}."
        return "Every factor is complete." if draft.states else "No nodes yet."

    def _frame(self) -> Figure:
        self._picture = canvas.draw(self.draft, self.chosen, self._source)
        return Figure(self._picture, self._status())

    def html(self, figure: Figure) -> str:
        draft, drawing = self.draft, self.drawing
        picture, status = self._picture, self._status()
        svg = to_svg(picture.shapes, picture.width, picture.height, picture.text, themed=True)
        hint = f"Now choose the other end of the edge from {self._source}." if self._source else ""
        saved = f"Every edit is saved as {drawing.path.name}." if drawing.path else ""
        example = "Type edges, as in A -> C <- B, and press Enter"
        parts = [
            bar(
                field(["title"], drawing.name, "Drawing's name", title="Drawing's name"),
                button(["undo"], "Undo", enabled=bool(drawing.undo)),
                button(["redo"], "Redo", enabled=bool(drawing.redo)),
                button(["add"], "Add node"),
                button(["join"], "Add edge", bool(self._source)),
                button(["delete"], "Delete", enabled=bool(self.chosen)),
                button(["arrange"], "Arrange"),
                button(["directed"], "Directed", draft.directed),
            ),
            bar(
                field(
                    ["graph"],
                    self._graph_text,
                    "Graph as text",
                    placeholder=example,
                    data_lines=True,
                )
            ),
            tag(
                "div",
                svg.replace('role="img"', 'role="group"', 1),
                class_="ge-canvas",
                tabindex=0,
                role="application",
                aria_label=f"Canvas. {KEYS}",
                data_key=["canvas"],
                data_home=True,
                data_scroll="canvas",
            ),
            tag("p", as_html(hint or POINTER) + tag("span", f" {KEYS}"), class_="ge-hint"),
            cards(draft, self.chosen),
            tag("p", as_html(f"{status} {self._news}".strip()), role="status"),
            posteriors(draft),
            bar(
                button(["download", "drawing"], "Download drawing"),
                button(["download", "model"], "Download model"),
                button(["python"], "Show Python", self._as_python),
            ),
            tag("pre", escape(to_python(draft))) if self._as_python else "",
            alert(self._unsaved) or tag("p", as_html(saved), class_="ge-hint"),
            self._download,
        ]
        return tag("div", "".join(parts), class_="ge-editor", data_editor=True)

    def filename(self) -> str:
        return self.drawing.name


def _target(draft: Draft, key: Key) -> object:
    """The node or table that a key gives by its position, which outlasts a renaming."""
    if key[0] == "entry":
        return [(v, draft.states[v]) for x in draft.tables[key[1] :][:1] for v in x.scope]
    return [*draft.states][key[1] :][:1] if key[0] in ("name", "states") else None

"""The explorer's pages, which share one subject, evidence and order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
import networkx as nx

from ...core.model import Model
from ...drawing.figure import Figure
from ...drawing.graph import draw_graph
from ...errors import GraphElimError
from ...inputs.names import Evidence, State, Variable, positions
from ..game import Game, eliminate_by_hand
from ..live import Live
from ..view import View
from .closing import close_all
from .converting import is_editable
from .editor import Editor
from .evidence import EvidencePage
from .orderings import orderings
from .steps import first_query, stepper_page
from .structure import Structure, moral_graph
from .subject import Subject

MAX_QUICK_NODES = 15  # a larger graph gets a placeholder while a page is computed


class Pages(ipywidgets.VBox):  # type: ignore[misc]
    """A page is built when it is first opened, and again when something that it reads has changed.

    `body` holds the page on show. `editor` is the Edit page once its drawing is the subject.
    """

    live: Live
    node: Variable  # the query, or the centre of what is drawn of a large graph

    def __init__(self) -> None:
        super().__init__()
        self.subject: Subject | None = None
        self.editor: Editor | None = None
        self.built: dict[str, tuple[Any, Any]] = {}  # title: (cache key, page)
        self.waiting, self.body = View(), ipywidgets.VBox()

    @property
    def model(self) -> Model | None:
        return self.subject.model if self.subject else None

    @property
    def graph(self) -> nx.Graph | None:
        return self.subject.graph if self.subject else None

    @property
    def figure(self) -> Figure:
        return self.live.figure

    @property
    def evidence(self) -> dict[Variable, State]:
        return dict(self._moves[-1])

    @property
    def order(self) -> list[Variable]:
        page = self.built.get("Eliminate by hand", (None, None))[1]
        return page.order if isinstance(page, Game) else []

    @property
    def pages(self) -> list[str]:
        return [*self._page_builders()]

    def _new_editor(self) -> Editor:
        raise NotImplementedError

    def _redraw(self) -> None:
        """Show the controls above the page again."""
        raise NotImplementedError

    def _start(
        self, subject: Subject | None, editor: Editor | None, page: str, source: str = ""
    ) -> None:
        """Turn to another subject, and close the pages of the last one."""
        old, self.built = self.built, {"Edit": (0, editor)} if editor else {}
        self.subject, self.editor, self._source = subject, editor, source
        self._moves: list[Evidence] = [{}]  # the evidence after each move, on any page
        self._moves += [{**editor.draft.evidence}] if editor and editor.draft.evidence else []
        self.node, self._has_query = next(iter(self.graph or ()), None), False
        try:
            self._show("Edit" if editor else page)
            self._show(page if page in self.pages else self.page)
        finally:
            for _, each in old.values():
                if each is not editor:
                    close_all(each)

    def _add_evidence(self, more: Evidence) -> None:
        """Add evidence as one undoable move. It replaces any earlier state of the same variable."""
        if not (self.subject and self.model):
            raise GraphElimError("Evidence needs a model. Open one first.")
        states = self.model.states
        evidence = self.evidence | {v: states[v][i] for v, i in positions(more, states).items()}
        if evidence != self.evidence:
            with self._placeholder("Evidence"):
                page = self._evidence_page([*self._moves, evidence])
            if page.problem:
                close_all(page)
                raise GraphElimError(page.problem)
            self._store_page("Evidence", None, page)
            self._share("Evidence", [*self._moves, evidence])
        self._show("Evidence")

    def _evidence_page(self, moves: list[Evidence]) -> Live:
        assert self.subject and self.model
        near = self.subject.near(self.node)
        return EvidencePage(self.model, moves, near, lambda x: self._share("Evidence", x))

    def _share(self, title: str, moves: list[Evidence]) -> None:
        """Make the evidence that was chosen on one page the evidence of all, and of the drawing."""
        self._moves = moves
        self.built[title] = self._page_builders()[title][0], self.built[title][1]
        if self.editor:
            self.editor.observe_all({str(v): str(x) for v, x in self.evidence.items()})
        self._redraw()

    def _follow_stepper(self, evidence: Evidence) -> None:
        if evidence != self.evidence:
            self._share("Stepper", [*self._moves, evidence])

    def _page_builders(self) -> dict[str, tuple[Any, Callable[[], Live]]]:
        """For each available page, its cache key and a function that builds it."""
        offered: dict[str, tuple[Any, Callable[[], Live]]] = {}
        subject, model, v = self.subject, self.model, self.node
        evidence, order = self.evidence, self.order
        if self.editor or subject and is_editable(subject):
            offered["Edit"] = (
                0 if self.editor else evidence,
                self._new_editor,
            )
        if not subject:
            return offered
        centre = None if subject.whole else v
        offered["Structure"] = centre, lambda: Structure(subject, v)
        if subject.graph.is_directed():
            offered["Moral graph"] = centre, lambda: moral_graph(subject, v)
        complete = order if len(order) == len(subject.graph) else []
        offered["Orderings"] = complete, lambda: orderings(subject, complete)
        if subject.whole:
            thing = model or subject.graph
            offered["Eliminate by hand"] = (
                0,
                lambda: eliminate_by_hand(thing, subject.layout_with([*subject.moral.edges])),
            )
        if model:
            offered["Stepper"] = (
                (v, evidence, order),
                lambda: stepper_page(subject, v, evidence, order, self._follow_stepper),
            )
            offered["Evidence"] = (centre, self._moves), lambda: self._evidence_page(self._moves)
        return offered

    def _show(self, title: str) -> None:
        if title == "Stepper" and self.subject and not self._has_query:
            self.node, self._has_query = first_query(self.subject, self.node, self.evidence), True
        key, build = self._page_builders()[title]
        if title not in self.built or self.built[title][0] != key:
            with self._placeholder(title):
                self._store_page(title, key, build())
        self.page, self.live = title, self.built[title][1]
        self.body.children = [self.live]

    def _store_page(self, title: str, key: Any, page: Live) -> None:
        old, self.built[title] = self.built.get(title), (key, page)
        self.body.children = [page]
        if old:
            close_all(old[1])

    @contextmanager
    def _placeholder(self, title: str) -> Iterator[None]:
        """Show the graph while a slow page is being computed."""
        assert self.subject
        before = self.body.children
        if len(self.subject.graph) > MAX_QUICK_NODES and title not in ("Structure", "Moral graph"):
            graph = draw_graph(*self.subject.window(self.node))
            self.waiting.value = Figure(f"Working out the {title} page…", graph).html()
            self.body.children = [self.waiting]
        try:
            yield
        finally:
            if self.waiting in self.body.children:  # building the page failed
                self.body.children = before

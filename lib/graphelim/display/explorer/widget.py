"""The explorer itself: a choice of pages, which share one subject, evidence and order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike, sep
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets
import networkx as nx

from ...core.model import Model
from ...drawing.figure import Figure
from ...drawing.graph import draw_graph
from ...drawing.notation import name
from ...drawing.shapes import as_html
from ...errors import GraphElimError, TooLarge
from ...inputs.names import Evidence, State, Variable, positions, unknown
from ..fields import Key, link_field, menu, tag
from ..game import Game, eliminate_by_hand
from ..live import Live, alert, with_still
from ..view import View
from . import drawings, files, header, links
from .closing import close_all
from .converting import Drawn, is_editable, to_draft
from .draft import Draft
from .drawings import Drawing
from .editor import Editor
from .evidence import EvidencePage
from .orderings import orderings
from .steps import first_query, stepper_page
from .structure import Structure, moral_graph
from .subject import Subject

WELCOME = "Draw a network, or open a .bif, .xml, .uai or .gr file. A .evid file adds evidence."
MAX_QUICK_NODES = 15  # a larger graph gets a placeholder while a page is computed


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """`model`, `graph`, `evidence`, `order` and `figure` expose the widget's current state.

    A page is built when it is first opened, and again when something that it reads has changed.
    `editor` is the Edit page once its drawing is the subject.
    """

    live: Live
    node: Variable  # the query, or the centre of what is drawn of a large graph

    def __init__(self, thing: Any, evidence: Evidence | None, page: str | None) -> None:
        self.subject: Subject | None = None
        self.editor: Editor | None = None
        self.problem = self._link = self._source = ""
        self.fragment = links.FRAGMENT if thing is None else ""
        self.built: dict[str, tuple[Any, Any]] = {}  # title: (cache key, page)
        self.view, self.waiting, self.body = View(), View(), ipywidgets.VBox()
        self._upload = files.Upload(self.receive)
        super().__init__([self.view, self.body])
        self.add_class("ge-live")
        self.view.on_msg(lambda _, event, __: self.respond(event["kind"], event.get("value")))
        self._open_drawing(Drawing(Draft()))
        if (
            start := thing if thing is not None else next(iter(drawings.saved()), None)
        ) is not None:
            self.load(start)
        if self.subject and evidence:
            with self._showing_errors():
                self._add_evidence(evidence)
        if self.subject and page:
            if page not in self.pages:
                raise unknown(page, self.pages, "a page")
            if not self.problem:  # changing the page would clear the error
                self.act(["page", page])
        self._redraw()

    @property
    def model(self) -> Model | None:
        return self.subject.model if self.subject else None

    @property
    def graph(self) -> nx.Graph | None:
        return self.subject.graph if self.subject else None

    @property
    def summary(self) -> str:
        return self._source + self.subject.summary if self.subject else WELCOME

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

    def load(self, thing: Any) -> None:
        """Show another model, graph, file or link. If it is refused, the present one stays."""
        with self._showing_errors():
            if isinstance(thing, str) and f"#{links.FRAGMENT}" in thing:
                self._open_drawing(*links.read(thing))
            elif isinstance(thing, str | PathLike):
                self._open(Path(thing).expanduser())
            else:
                self._start(Subject(thing), None, "Structure")

    def receive(self, filename: str, content: bytes | bytearray | None) -> bool:
        """Open an uploaded file, and return whether it was accepted."""
        with TemporaryDirectory() as folder, self._showing_errors(hide=folder + sep):
            path = Path(folder, Path(filename).name)
            if content is None or len(content) > files.MAX_UPLOADED:
                raise files.too_large(path)
            path.write_bytes(content)
            self._open(path, is_upload=True)
        return not self.problem

    def respond(self, kind: str, value: Any) -> None:
        try:
            if kind == "act":
                self.act(**value)
        finally:
            self.view.clicks += kind == "act"

    def act(self, key: Key, text: str = "", how: str = "") -> None:
        """Act on one of the explorer's own controls."""
        if key[0] == "file":
            return self._upload.take(key[1], key[2], key[3], key[4], text)
        with self._showing_errors():
            match key:
                case ["page", title] if title in self.pages:
                    self._show(title)
                case ["node"]:
                    self.node = [*(self.graph or ())][int(text)]
                    self._show(self.page)
                case ["new"]:
                    self._open_drawing(Drawing(Draft()))
                case ["open"] if text:
                    self._open(Path(text))
                case ["link"] if text.strip():
                    self._open_drawing(*links.read(text))
                case ["copy"]:
                    self._link = links.write(self._drawing(), self.page)
                case ["undo" | "redo"] if self.editor:
                    self.editor.act(key)

    def _open(self, path: Path, is_upload: bool = False) -> None:
        if path.suffix.lower() == ".json":
            drawing = Drawing.read(path)
            drawing.path = None if is_upload else drawing.path
            return self._open_drawing(drawing)
        held = files.read(path)
        with files.naming_file(path):
            if not files.is_evidence(path):
                return self._start(Subject(held), None, "Structure", f"{path.name}: ")
            self._add_evidence(held)

    def _drawing(self) -> Drawing:
        if self.editor:
            return self.editor.drawing
        if not (self.subject and is_editable(self.subject)):
            raise TooLarge("This is too large for a drawing or a link. Share its file instead.")
        return Drawing(to_draft(self.subject, self.evidence), self._source.partition(".")[0])

    def _open_drawing(self, drawing: Drawing, page: str = "Edit") -> None:
        self._take_up(Editor(drawing, self._follow), page)

    def _follow(self, editor: Editor) -> None:
        """Make the other pages show an edited drawing."""
        if editor is self.built.get("Edit", (0, None))[1]:
            with self._showing_errors():
                self._take_up(editor, self.page)

    def _take_up(self, editor: Editor, page: str) -> None:
        self._start(Drawn(editor.draft) if editor.draft.states else None, editor, page)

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
                lambda: Editor(self._drawing(), self._follow),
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

    @contextmanager
    def _showing_errors(self, hide: str = "") -> Iterator[None]:
        try:
            yield
            self.problem = ""
        except GraphElimError as error:
            self.problem = str(error).replace(hide, "")
        except OSError as error:
            self.problem = f"Cannot read {error.filename}: {error.strerror}.".replace(hide, "")
        self._redraw()

    def _redraw(self) -> None:
        nodes, more = [*(self.graph or ())], []
        is_part = self.subject and not self.subject.whole and self.page not in ("Orderings", "Edit")
        if self.page == "Stepper" or is_part:
            word = "query" if self.page == "Stepper" else "around"
            chooser = menu(["node"], map(name, nodes), nodes.index(self.node), word)
            more.append(tag("label", f"{word} {chooser}"))
        link, self._link = self._link and link_field(self._link), ""
        parts = (
            header.opening(),
            link,
            alert(self.problem),
            header.tabs(self.pages, self.page, more),
        )
        inside = "".join(parts) + tag("p", as_html(self.summary), class_="ge-hint")
        self.view.value = tag("div", inside, class_="ge-header", data_editor=True)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        words = f"{self.summary} Pages: {', '.join(self.pages)}."
        return with_still(self, words, self.problem or self.live.problem, self.figure)


def explore(
    thing: Model | nx.Graph | str | PathLike[str] | None = None,
    evidence: Evidence | None = None,
    page: str | None = None,
) -> Explorer:
    """Structure, moral graph, orderings, the stepper and posteriors, for a model, graph or file.

    Parameters:
        thing: a model, a networkx graph, a file's path or a link. With none, it starts on the Edit
            page, with the latest drawing of the current folder if there is one.
        evidence, page: where it starts.

    >>> from graphelim import examples
    >>> explore(examples.asia(), {"xray": "yes"}, "Stepper").evidence
    {'xray': 'yes'}
    """
    return Explorer(thing, evidence, page)

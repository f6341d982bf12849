"""The explorer itself: its own controls, and the ways to open a model, a file or a link."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, sep
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx

from ...core.model import Model
from ...drawing.notation import name
from ...drawing.shapes import as_html
from ...errors import GraphElimError, TooLarge
from ...inputs.names import Evidence, unknown
from ..fields import Key, link_field, menu, tag
from ..live import alert, with_still
from ..view import View
from . import drawings, files, header, links
from .converting import Drawn, is_editable, to_draft
from .draft import Draft
from .drawings import Drawing
from .editor import Editor
from .pages import Pages
from .subject import Subject

WELCOME = "Draw a network, or open a .bif, .xml, .uai or .gr file. A .evid file adds evidence."


class Explorer(Pages):
    """`model`, `graph`, `evidence`, `order` and `figure` expose the widget's current state."""

    def __init__(self, thing: Any, evidence: Evidence | None, page: str | None) -> None:
        super().__init__()
        self.view = View()
        self.problem = self._link = self._source = ""
        self.fragment = links.FRAGMENT if thing is None else ""
        self._upload = files.Upload(self.receive)
        self.children = [self.view, self.body]
        self.add_class("ge-live")
        self.view.on_msg(lambda _, event, __: self.respond(event["kind"], event.get("value")))
        self._open_drawing(Drawing(Draft()))
        if thing is not None:
            self.load(thing)
        elif saved := drawings.saved():
            self.load(saved[0])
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
    def summary(self) -> str:
        return self._source + self.subject.summary if self.subject else WELCOME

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

    def _new_editor(self) -> Editor:
        return Editor(self._drawing(), self._follow)

    def _open_drawing(self, drawing: Drawing, page: str = "Edit") -> None:
        self._take_up(Editor(drawing, self._follow), page)

    def _follow(self, editor: Editor) -> None:
        """Make the other pages show an edited drawing."""
        if editor is self.built.get("Edit", (0, None))[1]:
            with self._showing_errors():
                self._take_up(editor, self.page)

    def _take_up(self, editor: Editor, page: str) -> None:
        self._start(Drawn(editor.draft) if editor.draft.states else None, editor, page)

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

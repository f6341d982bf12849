"""Running a lesson without a kernel, as the book does in its build and in a reader's browser."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from .explorer import Explorer
from .live import Live
from .markup import player_html
from .textbox import TextBox
from .view import STATE


def values_of(notebook: Mapping[str, Any]) -> Iterator[tuple[int, Any]]:
    """Run the code cells in this process, and yield each one's number and last expression."""
    namespace = {"__name__": "__main__", "print": lambda *_, **__: None}
    for number, cell in enumerate(notebook["cells"]):
        tree = ast.parse("".join(cell["source"]) if cell["cell_type"] == "code" else "")
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        exec(compile(tree, f"<cell {number}>", "exec"), namespace)
        if isinstance(last, ast.Expr):
            code = compile(ast.Expression(last.value), f"<cell {number}>", "eval")
            yield number, eval(code, namespace)


class Lesson:
    """A notebook's widgets. Its cells run once, in order, and only as far as is needed."""

    def __init__(self, notebook: Mapping[str, Any]) -> None:
        self._values = values_of(notebook)
        self._widgets: dict[int, Live | Explorer] = {}

    def widget(self, cell: int) -> Live | Explorer:
        while cell not in self._widgets:
            number, value = next(self._values, (None, None))
            if number is None:
                raise LookupError(f"Cell {cell} of this notebook shows no widget.")
            if isinstance(value, Live | Explorer):
                self._widgets[number] = value
        return self._widgets[cell]

    def respond(self, cell: int, kind: str, value: Any = None, page: str = "") -> dict[str, Any]:
        """The view after an event from the browser, or a "slide" to a list of indices.

        An event for an explorer may be for its `page`. The reply has both views, or a new page.
        """
        whole = self.widget(cell)
        if isinstance(whole, Live):
            return _respond(whole, kind, value)
        before = whole.live
        if not page:
            whole.respond(kind, value)
        reply = _respond(whole.built[page][1], kind, value) if page in whole.built else {}
        both: dict[str, Any] = {"header": _state(whole)}
        if whole.live is not before:
            both["html"] = player_html(whole.live, f"page-of-{cell}", page=whole.page)
        elif page != whole.page:
            both["page"] = _state(whole.live)
        both["saved"] = bool(whole.editor and whole.editor.drawing.path)
        return reply | {"explorer": both}


def _respond(widget: Live, kind: str, value: Any) -> dict[str, Any]:
    typed = widget.box.value if isinstance(widget, TextBox) else ""
    if kind == "slide":
        for slider, index in zip(widget.sliders, value, strict=True):
            slider.index = index
    else:
        widget.respond(kind, value)
    view = _state(widget)
    if kind == "act" and widget.address and not widget.problem:
        view["address"] = widget.address
    if isinstance(widget, TextBox) and kind != "type" and widget.box.value != typed:
        view["text"] = widget.box.value  # the widget wrote in its own box
    return view


def _state(widget: Live | Explorer) -> dict[str, Any]:
    return {key: getattr(widget.view, key) for key in STATE}

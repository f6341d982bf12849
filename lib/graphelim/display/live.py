"""A live figure: a pure function from the sliders' values to a frame, wired to the sliders."""

import re
import sys
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets

from ..drawing.figure import NARROW_FORM, PAGE, Figure, Picture, paragraph
from ..drawing.notation import names
from ..drawing.shapes import SMALL, plain
from ..errors import GraphElimError
from .controls import UNOBSERVED, Slider
from .fields import Key
from .snapshot import snapshot
from .tracks import describe
from .view import View

WIDGET_BYTES = 256 * 2**20  # the memory limit of a widget's query, safe on a shared server
STILL = "A still. Run the notebook to use its controls."


class Live(ipywidgets.VBox):  # type: ignore[misc]
    """Live(frame, size=Slider(...), ...) shows frame(size=...), and again on every move.

    A dict of sliders arrives as a dict of their values. If a frame is refused, the reason is
    shown as a sentence over the last good frame, which fades. A widget is fixed when its cell
    runs: it has its own copy of the notebook's variables and functions.

    >>> Live(lambda n: Figure(f"{2**n} cells"), n=Slider("variables", range(9), 3)).figure
    8 cells
    """

    _copied: tuple[str, ...] = "frame", "_choices"  # in one snapshot, so that they share objects
    fragment = ""  # in the book, an address whose fragment starts so becomes the act ["link"]
    address = ""  # the fragment that opens what is on show, which the book puts in its address
    _resets_sliders = True  # not where they choose the problem that Reset starts again

    def __init__(
        self, frame: Callable[..., Figure | Picture], /, **controls: Slider | Mapping[Any, Slider]
    ) -> None:
        self.frame, self.controls = frame, controls
        self.groups = groups = [
            [c] if isinstance(c, Slider) else list(c.values()) for c in controls.values()
        ]
        self.sliders = [slider for group in groups for slider in group]
        self._choices = {slider: slider.choices for slider in self.sliders}
        if not str(getattr(frame, "__module__", "")).startswith("graphelim."):
            self.__dict__.update(snapshot({key: getattr(self, key) for key in self._copied}))
        self.figure, self.problem = Figure(), ""
        self.view = View(sliders=[x for g in groups for x in describe(g, self._resets_sliders)])
        boxes = [_box("ge-group", [_box("ge-control", [s]) for s in g]) for g in groups if g]
        super().__init__([_box("ge-controls", boxes), self.view])
        self.add_class("ge-live")
        self.view.on_msg(lambda _, event, __: self.respond(event["kind"], event.get("value")))
        self.redraw()
        for slider in self.sliders:
            slider.observe(self.redraw, "index")

    def state(self) -> dict[str, Any]:
        chosen = {slider: choices[slider.index] for slider, choices in self._choices.items()}
        return {
            key: chosen[control]
            if isinstance(control, Slider)
            else {v: chosen[s] for v, s in control.items() if chosen[s] is not UNOBSERVED}
            for key, control in self.controls.items()
        }

    def redraw(self, _: Any = None) -> None:
        with self.view.hold_sync():
            self.view.positions = [slider.index for slider in self.sliders]
            self._draw()

    def _draw(self) -> None:
        try:
            drawn = self.frame(**self.state())
        except GraphElimError as error:
            self.say(str(error))
        except Exception as error:  # JupyterLab would only log it, and the reader edits frames
            self.say(f"The code behind this picture raised {type(error).__name__}: {error}")
            raise
        else:
            self.figure = drawn if isinstance(drawn, Figure) else Figure(drawn)
            self.view.value = self.html(self.figure)
            self.say("")

    def html(self, figure: Figure) -> str:
        return figure.html()

    def say(self, problem: str) -> None:
        self.problem, self.view.problem, self.view.stale = problem, plain(problem), bool(problem)

    def settings(self) -> list[str]:
        """The current settings of the controls, as text for a file name."""
        return [f"{s.title} {s.label}" for s in self.sliders if s.chosen is not UNOBSERVED]

    def filename(self) -> str:
        """A name for this frame's file, such as stepper-ordering-leaves-first-step-5."""
        maker = getattr(self.frame, "__qualname__", "")
        maker = re.sub(r"(\.<locals>)?\._?frame$", "", maker).split(".")[-1]
        maker = re.sub("_?(frame|widget)$|<lambda>", "", maker).lower() or "graphelim"
        words = re.findall(
            r"(?:(?<= )[-−](?=\d))?[^\W_]+(?:\.\d+)?", " ".join([maker, *self.settings()])
        )
        return "-".join(words).encode()[:120].decode(errors="ignore")

    def respond(self, kind: str, value: Any) -> None:
        """Receive an event, and acknowledge a click or an act even if it changes nothing."""
        with self.view.hold_sync():
            try:
                self.act(**value) if kind == "act" else self.receive(kind, value)
            finally:
                self.view.clicks += kind in ("click", "act")

    def act(self, key: Key, text: str = "", how: str = "") -> None:
        """Act on a button or a field of the frame. `how` is "enter" or "paste" if it was either."""
        raise NotImplementedError

    def receive(self, kind: str, value: Any) -> None:
        """Act on an event from the browser."""
        if kind == "save":
            on_canvas = value == "png" and sys.platform == "emscripten"  # a browser has no resvg
            as_svg = value == "svg" or on_canvas
            content = self.figure.svg().encode() if as_svg else self.figure.png()
            self.view.send({"name": f"{self.filename()}.{value}", "canvas": on_canvas}, [content])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        settings = names((f"{s.title} = {s.label}" for s in self.sliders), 5)
        return with_still(
            self, f"Sliders: {settings}" if settings else "", self.problem, self.figure
        )


def _box(kind: str, children: list[ipywidgets.Widget]) -> ipywidgets.Box:
    return ipywidgets.Box(children).add_class(kind)


def alert(problem: str) -> str:
    return f'<p class="ge-problem" role="alert">{escape(plain(problem))}</p>' if problem else ""


def with_still(widget: ipywidgets.Widget, controls: str, problem: str, figure: Figure) -> Any:
    """A MIME bundle of the widget's view and a static picture of it, called a still.

    labextension/ shows the still when the kernel is gone. It recognises a widget view that comes
    with an SVG, or with a PNG's width in its metadata.
    """
    footer = paragraph(f"{STILL} {controls}".strip(), PAGE, SMALL)
    still = Figure(*filter(None, [problem]), *figure.rows, footer)
    data, metadata = still._repr_mimebundle_()
    metadata.pop(NARROW_FORM, None)
    # A box holds anywidgets, so it is displayed as one: Colab needs their metadata to show it.
    view, view_metadata = View._repr_mimebundle_(widget) or ({}, {})
    return view | data, view_metadata | metadata

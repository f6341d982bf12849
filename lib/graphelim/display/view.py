"""The anywidget that shows a frame. Its code is in browser/."""

from importlib.resources import files

import anywidget
import traitlets

BROWSER = files(__package__) / "browser"
PARTS = "elements", "keys", "fit", "pane", "motion", "sliders", "fields", "dragging", "view"
SCRIPT = "\n".join((BROWSER / f"{part}.js").read_text("utf-8") for part in PARTS)  # one scope
STATE = "value", "overlay", "hint", "problem", "stale", "positions"


class View(anywidget.AnyWidget):
    """Shows the HTML in `value`. `overlay` is drawn over its graph, and `hint` stands below.

    `problem` says why a move was refused, and a `stale` frame fades. `sliders` describes the
    sliders beside the view. The browser compares their `positions`, and the number of `clicks`
    and acts that Python has handled, with its own, and so knows when the frame is out of date.
    """

    _esm = f"{SCRIPT}\nexport default {{ render }};"
    _css = "\n".join((BROWSER / f"{part}.css").read_text("utf-8") for part in ("style", "drills"))
    value = traitlets.Unicode().tag(sync=True)
    overlay = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)
    stale = traitlets.Bool().tag(sync=True)
    clickable = traitlets.Bool().tag(sync=True)
    sliders = traitlets.List(traitlets.Dict()).tag(sync=True)
    positions = traitlets.List(traitlets.Int()).tag(sync=True)
    clicks = traitlets.Int().tag(sync=True)

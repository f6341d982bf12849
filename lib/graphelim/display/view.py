"""The two widgets that have code in the browser: a frame's view, and a file chooser."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ..formats.files import MOST_BYTES

HERE = files(__package__)


class View(anywidget.AnyWidget):
    """Shows the HTML in `value`. `overlay` is drawn over its graph, and `hint` stands below."""

    _esm = HERE.joinpath("view.js").read_text("utf-8")
    _css = HERE.joinpath("style.css").read_text("utf-8")
    value = traitlets.Unicode().tag(sync=True)
    overlay = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    clickable = traitlets.Bool().tag(sync=True)


class Upload(anywidget.AnyWidget):
    """Calls `receive(name, content)` for each file chosen, with None for one that is too large.

    If that returns False, the files chosen with it are dropped: evidence is for its own model.
    """

    _esm = HERE.joinpath("upload.js").read_text("utf-8")
    _css = HERE.joinpath("style.css").read_text("utf-8")
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)

    def __init__(self, receive: Callable[[str, bytes | None], bool]) -> None:
        super().__init__()
        content, accepted = bytearray(), True

        def take(_: Any, file: dict[str, Any], buffers: list[memoryview]) -> None:
            nonlocal accepted
            content[file["at"] :] = buffers[0]
            large = file["size"] > MOST_BYTES
            if large or len(content) == file["size"]:
                if accepted or file["first"]:
                    accepted = receive(file["name"], None if large else bytes(content))
                content.clear()

        self.on_msg(take)

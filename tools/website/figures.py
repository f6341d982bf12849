"""Running notebooks when the site is built, and turning their pictures and widgets into HTML.

A widget's frames come from its own frame function, one for each position of its sliders. Frames
differ little, so each is split between tags, and each distinct piece is stored once.
"""

import gzip
import hashlib
import json
import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import replace
from functools import partial
from html import escape
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import nbformat

from graphelim.display import Figure, Live, TextBox
from graphelim.display.cells import values_of
from graphelim.display.explorer import Explorer
from graphelim.display.markup import player_html
from graphelim.display.prediction import Prediction
from graphelim.display.view import SCRIPT, View
from graphelim.drawing.figure import Drawable

from . import WEBSITE
from .phrases import figure_id, link_phrases

PLAYER = WEBSITE / "player"
MAX_POSITIONS = 5000  # a widget with more is run by Python in the reader's browser


def player_script() -> str:
    """The notebook's view code and the player as one classic script, which a slide can inline."""
    return f"(() => {{\n{SCRIPT}\n{(PLAYER / 'player.js').read_text('utf-8')}\n}})();"


def player_style() -> str:
    return f"{View._css}\n{(PLAYER / 'player.css').read_text('utf-8')}"


def with_figures(
    paths: Iterable[Path], frames_folder: Path | None = None, frames_url: str = ""
) -> dict[Path, nbformat.NotebookNode]:
    """Each notebook with its pictures as HTML. With no folder, the frames are in the page."""
    paths, frames_folder = list(paths), frames_folder and frames_folder.absolute()
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        done = pool.map(partial(_convert, folder=frames_folder, url=frames_url), paths)
        return dict(zip(paths, done))


def _convert(path: Path, folder: Path | None, url: str) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    widgets = {}
    for number, value in _values(notebook):
        if isinstance(value, Live | Explorer):
            html = _player(value, path.name, number, partial(_address, folder=folder, url=url))
            widgets |= {number: value} if isinstance(value, Live) else {}
        elif not (html := picture_html(value)):
            continue
        outputs = notebook.cells[number].outputs
        outputs[:] = [output for output in outputs if output.output_type != "execute_result"]
        outputs.append(nbformat.v4.new_output("display_data", {"text/html": html}))
    link_phrases(notebook, widgets)
    return notebook


def _values(notebook: nbformat.NotebookNode) -> Iterator[tuple[int, Any]]:
    with TemporaryDirectory() as empty, chdir(empty):  # or the book would show your own drawing
        yield from values_of(notebook)


def _player(
    widget: Live | Explorer, notebook: str, cell: int, store: Callable[[bytes], str]
) -> str:
    """The starting frame is taken first, as packing moves the sliders."""
    html = player_html(widget, figure_id(cell), notebook=notebook, cell=cell)
    if isinstance(widget, Live) and (packed := pack_frames(widget)):
        return html.replace(" data-", f' data-frames="{escape(store(packed))}" data-', 1)
    return html


def _address(packed: bytes, folder: Path | None, url: str) -> str:
    if folder is None:
        return f"data:application/gzip;base64,{b64encode(packed).decode()}"
    name = f"{hashlib.sha256(packed).hexdigest()[:16]}.frames"  # so no cache can outlive it
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(packed)
    return f"{url.rstrip('/')}/{name}"


def picture_html(value: Any) -> str:
    """The rows of the figure that a notebook would show for this value, if it would show one."""
    if isinstance(value, Prediction) and not isinstance(value.outcome, str):
        html = replace(value, outcome="\0")._repr_html_()
        return html.replace("<p>\0</p>", picture_html(value.outcome))
    if isinstance(value, type) or not hasattr(value, "_repr_mimebundle_"):
        return ""
    drawn: list[Any] = []
    with patch.object(Drawable, "_repr_mimebundle_", lambda x, **_: (drawn.append(x) or {}, {})):
        value._repr_mimebundle_()
    figures = (x if isinstance(x, Figure) else Figure(x) for x in drawn)
    return "".join(f'<div class="ge-figure mathjax_ignore">{x.html()}</div>' for x in figures)


def pack_frames(widget: Live) -> bytes | None:
    """Every frame, with the last slider changing fastest. A refused one is its sentence."""
    counts = [len(slider.choices) for slider in widget.sliders]
    if widget.view.clickable or isinstance(widget, TextBox) or math.prod(counts) > MAX_POSITIONS:
        return None
    for slider in widget.sliders:
        slider.unobserve(widget.redraw, "index")  # one frame for a position, and not one for a move
    pieces: dict[str, int] = {}
    frames: list[str | list[int]] = []
    for position in product(*map(range, counts)):
        for slider, index in zip(widget.sliders, position):
            slider.index = index
        widget.redraw()
        parts = re.split("(?<=>)(?=<)", widget.view.value)
        frames.append(widget.problem or [pieces.setdefault(part, len(pieces)) for part in parts])
    stored = json.dumps({"pieces": list(pieces), "frames": frames}, separators=(",", ":"))
    return gzip.compress(stored.encode(), 6, mtime=0)

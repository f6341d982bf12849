"""A widget as plain HTML, for the book and the slides. tools/website/player/ makes it work."""

import json
from html import escape
from typing import Any

from .controls import Slider
from .explorer import Explorer
from .live import Live
from .textbox import TextBox
from .view import STATE


def player_html(widget: Live | Explorer, name: str, **data: Any) -> str:
    """The controls and the starting frame. The controls are disabled until the script runs."""
    view = widget.view
    start = {key: getattr(view, key) for key in {*STATE, "sliders", "clickable"} - {"value"}}
    described = iter(enumerate(view.sliders))
    controls = "".join(
        f'<div class="ge-group">{"".join(_control(s, name, *next(described)) for s in group)}</div>'
        for group in filter(None, widget.groups if isinstance(widget, Live) else [])
    )
    inside = f'<div class="ge-controls">{controls}</div>'
    if isinstance(widget, TextBox):
        inside += (
            f'<label class="ge-typed"><span>{escape(widget.box.description)}</span><input disabled '
            f'autocomplete="off" value="{escape(widget.box.value)}"></label>'
        )
    inside += f'<div class="ge-view"><div class="ge-stage">{view.value}</div></div>'
    own = data | {"start": json.dumps(start, sort_keys=True), "fragment": widget.fragment}
    attributes = "".join(f' data-{key}="{escape(str(x))}"' for key, x in own.items() if x != "")
    html = f'<div class="ge-live ge-player mathjax_ignore" id="{name}"{attributes}>{inside}</div>'
    if isinstance(widget, Explorer):
        page = player_html(widget.live, f"{name}-page", **data, page=widget.page)
        return f'<div class="ge-explorer">{html}{page}</div>'
    return html


def _control(slider: Slider, figure: str, number: int, about: dict[str, Any]) -> str:
    """The same structure as ipywidgets gives a slider, so that one style sheet serves both."""
    return (
        f'<div class="ge-control{" ge-labelled" * about["labelled"]}" style="{about["style"]}">'
        f'<label class="widget-label" for="{figure}-{number}">{escape(slider.title)}</label>'
        f'<div class="slider-container"><input type="range" id="{figure}-{number}" disabled '
        f'autocomplete="off" max="{len(slider.choices) - 1}" value="{slider.index}"></div>'
        f'<span class="widget-readout" aria-hidden="true">{escape(slider.label)}</span></div>'
    )

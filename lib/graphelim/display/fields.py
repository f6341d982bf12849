"""Buttons, text fields and tables of fields, as part of a frame's HTML.

Each has a key, which is a list of strings and integers. browser/fields.js reports its use to the
widget's `act`. Labels and values are text, and a table's cells are HTML.
"""

import json
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any, TypeAlias

from ..drawing.shapes import Runs, as_html, plain

Key: TypeAlias = Sequence[Any]


def tag(name: str, inside: str | None = "", **attributes: Any) -> str:
    """An element around some HTML. Attributes are escaped, and None or False leaves one out.

    >>> tag("p", "<b>x</b>", class_="note", data_key=["a", 1], hidden=False)
    '<p class="note" data-key="[&quot;a&quot;, 1]"><b>x</b></p>'
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_attribute(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{written}>" + ("" if inside is None else f"{inside}</{name}>")


def _attribute(value: Any) -> str:
    return json.dumps(value) if isinstance(value, list | tuple) else plain(str(value))


def button(
    key: Key, label: Runs, pressed: bool | None = None, enabled: bool = True, **more: Any
) -> str:
    """One that is not enabled still takes the focus, so that a keyboard does not lose its place."""
    state = {"aria_pressed": None if pressed is None else str(pressed).lower()}
    state["aria_disabled"] = None if enabled else "true"
    return tag("button", as_html(label), type="button", data_key=key, **state, **more)


def field(key: Key, value: str, label: str, **more: Any) -> str:
    """Its text is reported on Enter or on leaving it, and with `data_eager` after every key.

    A field with `data_cell` also takes a pasted table, and the up and down arrows. If that is
    "advance", Enter moves on to the next such field.
    """
    typing = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
    return tag("input", None, data_key=key, value=value, aria_label=label, **typing, **more)


def menu(key: Key, options: Iterable[str], chosen: int, label: str) -> str:
    """Its text is the number of the option."""
    items = (
        tag("option", as_html(x), value=i, selected=i == chosen) for i, x in enumerate(options)
    )
    return tag("select", "".join(items), data_key=key, aria_label=label)


def grid(title: Runs, header: Sequence[Runs], rows: Iterable[Sequence[str]], **more: Any) -> str:
    head = "".join(tag("th", as_html(x), scope="col") for x in header)
    body = "".join(tag("tr", "".join(tag("td", cell) for cell in row)) for row in rows)
    inside = tag("caption", as_html(title)) + tag("thead", tag("tr", head)) + tag("tbody", body)
    return tag("table", inside, class_="ge-grid", **more)


def bar(*parts: str) -> str:
    return tag("div", "".join(parts), class_="ge-bar")


def link_field(address: str) -> str:
    """An address within the site, which the browser completes, shows and copies."""
    shown = tag(
        "input", None, readonly=True, aria_label="Link", data_link=address, data_auto="copy"
    )
    return bar(shown, tag("span", role="status"))

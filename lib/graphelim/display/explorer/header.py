"""The HTML of the explorer's own controls, which stand above every page."""

from collections.abc import Collection, Sequence

from ...drawing.shapes import as_html
from ..fields import bar, button, field, tag
from .drawings import name_of, saved
from .files import MAX_UPLOADED

PAGES = "Edit", "Structure", "Moral graph", "Orderings", "Eliminate by hand", "Stepper", "Evidence"


def opening() -> str:
    """The ways to open a network, and to share it."""
    chooser = tag("input", None, type="file", multiple=True, data_limit=MAX_UPLOADED)
    options = [tag("option", "Open a drawing…", value="", selected=True)]
    options += [tag("option", as_html(name_of(x)), value=x.name) for x in saved()]
    return bar(
        button(["new"], "New drawing"),
        tag("select", "".join(options), data_key=["open"], aria_label="Open a drawing"),
        tag("label", f"Open a file{chooser}", class_="ge-upload"),
        field(["link"], "", "Open a link", placeholder="Paste a link to open"),
        button(["copy"], "Copy link"),
    )


def tabs(offered: Collection[str], page: str, more: Sequence[str]) -> str:
    """Every page has its button, so that none moves when a drawing is completed."""
    return bar(*(button(["page", x], x, x == page, x in offered) for x in PAGES), *more)

"""Explore your own model, graph or file.

`widget` has the controls of `header`, and `pages` switches pages. `files` reads a file,
`links` a link, and `subject` holds the model or graph. `structure`, `orderings`, `steps` and
`evidence` are pages.
`editor` is the Edit page. It changes a `draft` by what `typed` reads, shows it with `canvas` and
`cards`, keeps it and its history with `drawings`, and hands it on through `converting`.
"""

from .widget import Explorer, explore

__all__ = ["Explorer", "explore"]

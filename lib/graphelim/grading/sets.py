"""The names of the sets in the working directory's course. This does not need nbgrader."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import GraphElimError


def named(words: Sequence[str] = ()) -> list[str]:
    """The sets that these words name, or all of them. `ps1` and `project` are short names."""
    names = sorted({path.parent.name for path in Path("source").glob("*/*.ipynb")})
    found = {word: [name for name in names if f"{name}-".startswith(f"{word}-")] for word in words}
    for word in words:
        if not found[word]:
            raise GraphElimError(f"There is no set {word!r}. There are: {', '.join(names)}.")
    return [name for name in names if not words or any(name in some for some in found.values())]


def one_set(word: str) -> str:
    if len(names := named([word])) > 1:
        raise GraphElimError(f"Give one set at a time: {', '.join(names)}.")
    return names[0]

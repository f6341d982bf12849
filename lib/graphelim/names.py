"""How variables and states are named, and what is said when a name is wrong."""

from collections.abc import Collection, Iterable, Iterator, KeysView, Set, ValuesView
from difflib import get_close_matches
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from .errors import GraphElimError

# Any hashable value. Type checkers cannot call a dict[str, ...] a mapping from Hashable.
Variable: TypeAlias = Any
State: TypeAlias = Any


def listing(names: Collection[Any], most: int = 12) -> str:
    """The first few names, quoted, for an error message."""
    shown = ", ".join(repr(name) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def unknown(name: Any, valid: Collection[Any], what: str = "a variable") -> GraphElimError:
    """The error for a wrong name. It lists the valid names, or the nearest when they are many."""
    if len(valid) > 12:
        spelled = {str(v).lower(): v for v in valid}
        if near := [spelled[s] for s in get_close_matches(str(name).lower(), spelled)]:
            return GraphElimError(f"{name!r} is not {what}. The nearest: {listing(near)}.")
    return GraphElimError(f"{name!r} is not {what}. Choose from: {listing(valid) or 'nothing'}.")


def is_among(name: Any, valid: Collection[Any]) -> bool:
    """Like `in`, but an unhashable value is simply not a name."""
    try:
        hash(name)
    except TypeError:
        return False
    return name in valid


def several(names: Any, valid: Collection[Variable]) -> tuple[Variable, ...]:
    """Read one variable or a collection of them, and check each against `valid`.

    A set has no order of its own, so it takes the order of `valid`.
    """
    if not isinstance(names, list):
        if is_among(names, valid):
            return (names,)
        if names is None:
            return ()
        many = tuple | Set | range | Iterator | ValuesView | np.ndarray
        if not isinstance(names, many):
            raise unknown(names, valid)
    found = tuple(names)
    for name in found:
        if not is_among(name, valid):
            raise unknown(name, valid)
    if isinstance(names, Set) and not isinstance(names, KeysView):
        return tuple(v for v in valid if v in names)
    return found


def distinct(names: Any, valid: Collection[Variable], where: str) -> tuple[Variable, ...]:
    """`several`, for the places where naming a variable twice is a mistake."""
    found = several(names, valid)
    if len(set(found)) < len(found):
        raise GraphElimError(f"{where} names {repeated(found)!r} twice.")
    return found


def repeated(names: Iterable[Any]) -> Any:
    """The first name that comes a second time."""
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None

"""Judging the two common forms of answer: a set, and a table of numbers."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..drawing.document import TablePanel, table_of
from ..drawing.notation import counted, name, number
from ..drawing.shapes import Runs
from ..errors import GraphElimError
from ..inputs.numerals import Numeral, read_number
from .problem import Fault, ProblemStep

CARRIED = 1e-3  # the relative error that working from four-figure tables can cause
NEAR = 0.04  # the relative error that rounding along the way can cause
MAX_EXPLAINED = 3  # wrong choices in one verdict


def same_set(
    right: Iterable[Any], why: Callable[[Any], str], noun: str = "node"
) -> Callable[[Any], Fault]:
    """A judge of sets. `why(x)` says why x does or does not belong."""
    wanted = set(right)

    def judge(answer: Iterable[Any]) -> Fault:
        extra, missing = sorted({*answer} - wanted, key=name), sorted(wanted - {*answer}, key=name)
        said = []
        if extra:
            said += [f"{counted(len(extra), noun)} {'do' if extra[1:] else 'does'} not belong."]
            said += map(why, extra[:MAX_EXPLAINED])
        if missing:
            said += [f"{counted(len(missing), noun)} {'are' if missing[1:] else 'is'} missing."]
        return Fault(" ".join(said), more=why(missing[0]) if missing else "")

    return judge


def same_edges(right: Iterable[Any], why: Callable[..., str]) -> Callable[[Any], Fault]:
    """A judge of sets of undirected edges. `why` takes an edge's two ends."""
    judge = same_set(map(frozenset, right), lambda edge: why(*sorted(edge)), "edge")
    return lambda answer: judge([*map(frozenset, answer)])


class Table(NamedTuple):
    """Some numbers, and how they are laid out."""

    panel: TablePanel
    values: np.ndarray

    @property
    def cells(self) -> list[str]:
        """A name for each entry, such as "A=0, B=1"."""
        _, header, rows, labels, _ = self.panel
        starts = [[f"{v}={x}" if v else x for v, x in zip(header, row[:labels])] for row in rows]
        ends = [[] if x == "value" else [x] for x in header[labels:]]
        return [", ".join(start + end) or "value" for start in starts for end in ends]


def over(title: Runs, states: Mapping[Any, Any], values: ArrayLike) -> Table:
    """A table laid out as a factor is, with its last variable across."""
    array = np.reshape(values, [len(x) for x in states.values()])
    return Table(table_of(states, array, array.size, title), array)


def named(title: Runs, entries: Mapping[str, float]) -> Table:
    """Named numbers in a row, or in a column if a phone has no room for the row."""
    shown = [number(x) for x in entries.values()]
    panel = TablePanel(title, [*entries], [shown], 0)
    if len(entries) > 4:
        panel = TablePanel(title, ["", "value"], [*zip(entries, shown)], 1)
    return Table(panel, np.array([*entries.values()]))


def as_shown(values: np.ndarray) -> np.ndarray:
    """The values to the four figures that a table shows."""
    return np.reshape([float(number(x).replace(",", "")) for x in values.flat], values.shape)


def rounds_to(right: float, typed: Numeral, figures: int = 2) -> bool:
    """Whether this is the value, or the value rounded to at least so many figures.

    >>> [rounds_to(1 / 3, read_number(x)) for x in ["2/6", "0.33", "33%", "0.3", "0.34"]]
    [True, True, True, False, False]
    """
    if not math.isfinite(right):
        return False
    if math.isclose(right, round(right), abs_tol=1e-12):
        return math.isclose(typed.value, round(right))
    if math.isclose(typed.value, right, rel_tol=CARRIED):
        return True
    return (typed.figures or 0) >= figures and abs(typed.value - right) <= typed.unit / 2 + 1e-12


def unreadable(texts: Sequence[str]) -> Fault:
    """Why the texts are not all numbers, if they are not."""
    errors = {}
    for i, text in enumerate(texts):
        try:
            read_number(text if text.strip() else "0")
        except GraphElimError as error:
            errors[i] = str(error)
    if errors:
        return Fault(errors[min(errors)], [*errors], is_miss=False)
    blank = [i for i, text in enumerate(texts) if not text.strip()]
    return Fault("Fill in every entry." if blank else "", blank, is_miss=False)


def ask(
    prompt: str,
    table: Table,
    working: Sequence[str],
    hint: Runs,
    mistakes: Mapping[str, ArrayLike],
    carried: ArrayLike | None = None,
    equals: str = " = ",
    **more: Any,
) -> ProblemStep:
    """A step whose answer is typed into a table.

    Parameters:
        working: how each entry is worked out. `equals` leads from that to its value.
        mistakes: the entries that each known mistake gives. A key completes "what you get by".
        carried: the entries as worked out from rounded tables, which are accepted too.
    """
    right, cells = table.values.ravel().tolist(), table.cells
    near = right if carried is None else np.ravel(carried).tolist()
    lines = [f"{cell}: {how}" if cells[1:] else how for cell, how in zip(cells, working)]

    def judge(texts: Sequence[str]) -> Fault:
        if fault := unreadable(texts):
            return fault
        typed = [read_number(text) for text in texts]
        checks = enumerate(zip(typed, right, near, strict=True))
        wrong = [i for i, (x, a, b) in checks if not (rounds_to(a, x) or rounds_to(b, x))]
        if not wrong:
            return Fault()
        said = "The marked entries are wrong" if wrong[1:] else "The marked entry is wrong"
        known = [
            mistake
            for mistake, values in mistakes.items()
            if np.size(values) == len(typed) and all(map(rounds_to, np.ravel(values), typed))
        ]
        if known:
            said += f". Your answer is what you get by {', or by '.join(known)}"
        elif all(rounds_to(right[i], typed[i], figures=1) for i in wrong):
            said += ", or given to fewer than two significant figures"
        elif all(math.isclose(right[i], typed[i].value, rel_tol=NEAR) for i in wrong):
            said += ", though close. Round only at the end, and never a whole number"
        return Fault(f"{said}.", wrong, f"{'For' if cells[1:] else 'Here:'} {lines[wrong[0]]}.")

    answer = [number(x).replace(",", "") for x in right]
    reason = "; ".join(
        line if how == x else f"{line}{equals}{x}" for line, how, x in zip(lines, working, answer)
    )
    shown = {"cells": cells, "result": table.panel, **more}
    return ProblemStep(prompt, "numbers", answer, f"{reason}.", judge, hint, **shown)

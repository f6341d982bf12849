"""A drill's frame as HTML.

No button moves when it is pressed. Those that change the problem or the step stand above it, and
what the others bring up stands below them.
"""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from ..drawing.document import TablePanel
from ..drawing.figure import Figure, Picture
from ..drawing.shapes import as_html
from ..practice import LEVELS
from ..practice.attempt import Attempt
from .fields import Key, bar, button, field, grid, tag


def chooser(level: int, number: int, popup: str) -> str:
    levels = (button(["level", k], str(k), k == level, aria_label=f"Level {k}") for k in LEVELS)
    typed = field(["number"], str(number), "Problem number", inputmode="numeric")
    controls = bar(
        tag("span", "Level" + "".join(levels), role="group"),
        tag("label", f"Problem{typed}"),
        tag("span", button(["new"], "New problem") + button(["copy"], "Copy link")),
    )
    return tag("div", controls + popup, class_="ge-top")


def step(attempt: Attempt, graphs: Sequence[Picture], place: Key, autofocus: bool) -> str:
    """The task, the current step with what it is given, and the answer so far."""
    controls = bar(
        tag("b", f"Step {attempt.index + 1} of {len(attempt.problem.steps)}"),
        button(["undo"], "Undo"),
        button(["reset"], "Reset"),
        button(["advance"], "Next step", None, attempt.can_advance, class_="ge-main", data_home=""),
    )
    given = [Figure(*graphs).html(), *(_grid(x) for x in attempt.step.tables)]
    return (
        tag("p", escape(attempt.problem.task))
        + tag("div", controls, class_="ge-step")
        + tag("p", escape(attempt.step.prompt))
        + tag("div", "".join(given), class_="ge-given")
        + tag("div", _answer(attempt, place, autofocus), class_="ge-answer")
    )


def judging(attempt: Attempt, solution: Figure | None) -> str:
    controls = bar(
        button(["check"], "Check", class_=None if attempt.settled else "ge-main"),
        button(["hint"], "Hint"),
        button(["reveal"], "Show this step"),
        button(["solution"], "Worked solution", bool(solution)),
    )
    said = tag("p", escape(attempt.verdict), role="alert", data_verdict=attempt.verdict[:1])
    if attempt.hinted:
        said += tag("p", f"<b>Hint.</b> {as_html(attempt.step.hint)}")
    worked = solution.html() if solution else ""
    worked = worked.replace(" data-node=", " data-shown=")  # its graphs take no clicks
    return controls + tag("div", said, class_="ge-feedback") + worked


def filled(panel: TablePanel, cells: Iterable[str]) -> TablePanel:
    """The table with these in place of its values."""
    k, rest = panel.labels, iter(cells)
    return panel._replace(rows=[[*row[:k], *(next(rest) for _ in row[k:])] for row in panel.rows])


def _grid(panel: TablePanel, fields: Sequence[str] = ()) -> str:
    panel = panel._replace(rows=[[*map(escape, row)] for row in panel.rows])
    rows = filled(panel, fields).rows if fields else panel.rows
    return grid(panel.title, panel.header, rows, data_labels=panel.labels)


def _answer(attempt: Attempt, place: Key, autofocus: bool) -> str:
    asked, chosen = attempt.step, attempt.answer()
    if asked.kind == "order":
        return tag("p", escape(f"Your order: {' '.join(chosen) or 'none yet'}"))
    if not asked.result:
        return "".join(
            bar(*(button(["option", x], asked.options[x], x in chosen) for x in line))
            for _, line in groupby(asked.options, asked.groups.get)
        )
    fields = [
        field(
            ["cell", i, *place],
            text,
            label,
            data_eager=True,
            data_cell="stay" if all(map(str.strip, chosen)) else "advance",
            data_auto="focus" if autofocus and not i else None,
            aria_invalid="true" if i in attempt.fault.cells else None,
            enterkeyhint="go",
        )
        for i, (label, text) in enumerate(zip(asked.cells, chosen))
    ]
    return _grid(asked.result, fields)

"""The HTML below the Edit page's canvas: each node's name, states and tables, and its posterior."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from math import fsum, isnan

from ...drawing.notation import significant
from ...drawing.shapes import as_html
from ...errors import GraphElimError, ImpossibleEvidence, TooLarge
from ...queries.inference import marginals
from ..fields import field, grid, tag
from ..live import WIDGET_BYTES, alert
from .draft import Draft
from .typed import listed

MAX_CARDS, MAX_CELLS = 12, 400  # past either, only the chosen node's tables are shown
MAX_NOTES = 3  # under one table


def cards(draft: Draft, chosen: Sequence[str]) -> str:
    is_all = len(draft.states) <= MAX_CARDS
    is_all &= sum(table.values.size for table in draft.tables) <= MAX_CELLS
    found = []
    for number, (v, states) in enumerate(draft.states.items()):
        if is_all or v in chosen[-1:]:
            own = [i for i in draft.tables_of(v) if not is_all or draft.tables[i].scope[-1] == v]
            name = field(["name", number], v, f"Name of {v}")
            about = field(["states", number], listed(states), f"States of {v}")
            inside = tag("div", tag("label", f"name {name}") + tag("label", f"states {about}"))
            inside += tag("div", "".join(_table(draft, i) for i in own), data_scroll=number)
            found.append(tag("div", inside, class_="ge-card", data_chosen=v in chosen[-1:]))
    if draft.states and not found:
        return "<p>Click a node to see its states and numbers.</p>"
    return tag("div", "".join(found), class_="ge-cards")


def _table(draft: Draft, i: int) -> str:
    """An entry that follows from the others is the placeholder of its empty field."""
    table, rows, notes = draft.tables[i], [], []
    *down, across = table.scope
    header = [f"{across} = {state}" for state in draft.states[across]]
    labels = product(*(draft.states[v] for v in down))
    lines = zip(labels, table.rows.tolist(), draft.filled(table).rows.tolist())
    for (row, (states, typed, held)), is_wrong in zip(enumerate(lines), draft.wrong_rows(table)):
        given = [f"{v} = {state}" for v, state in zip(down, states)]
        cells = [
            field(
                ["entry", i, row, k],
                _shown(typed[k]),
                ", ".join([title, *given]),
                placeholder=_shown(held[k]) if isnan(typed[k]) else None,
                aria_invalid=bool(is_wrong) and "true",
                data_cell="advance",
            )
            for k, title in enumerate(header)
        ]
        rows.append([*map(as_html, states), *cells])
        where = f"The row for {', '.join(given)}" if given else "The row"
        total = sum(x for x in held if not isnan(x))
        if is_wrong:
            advice = "" if any(map(isnan, typed)) else " An entry that you clear fills itself in."
            notes.append(alert(f"{where} sums to {total:.8g}, not 1.{advice}"))
        elif draft.directed and abs(fsum(held) - 1) > 1e-9:
            notes.append(tag("p", as_html(f"{where} is divided by its sum, {total:.10g}.")))
    return grid(draft.title(table), [*down, *header], rows, data_sums=draft.directed) + "".join(
        islice(sorted(notes, key=lambda x: "alert" not in x), MAX_NOTES)
    )


def _shown(entry: float) -> str:
    return "" if isnan(entry) else f"{entry:.15g}"


@lru_cache(maxsize=1)
def posteriors(draft: Draft) -> str:
    """A button for each state, which observes it. It has the posterior if there is a model."""
    beliefs, note = {}, "Click a state to observe it, and again to undo that."
    if not draft.model and not draft.evidence:
        return ""
    try:
        if draft.model:
            beliefs = marginals(draft.model, {**draft.evidence}, max_bytes=WIDGET_BYTES)
    except ImpossibleEvidence:
        note = "This evidence has probability zero. Click an observed state to undo it."
    except GraphElimError as error:
        note = f"No posteriors. {error.problem if isinstance(error, TooLarge) else error}"

    def states(v: str) -> Iterator[str]:
        for k, state in enumerate(draft.states[v]):
            chance = beliefs[v].values[k] if beliefs else 0
            yield tag(
                "button",
                tag("span", as_html(state)) + f" <b>{significant(chance) if beliefs else ''}</b>",
                type="button",
                data_key=["observe", v, state],
                aria_pressed=str(draft.evidence.get(v) == state).lower(),
                style=f"--share: {chance:.1%}",
            )

    groups = (
        tag("div", tag("b", as_html(v)) + "".join(states(v)), role="group", aria_label=v)
        for v in draft.states
    )
    heading = tag("p", f"<b>Posteriors.</b> {as_html(note)}")
    return heading + tag("div", "".join(groups), class_="ge-posteriors", data_scroll="posteriors")

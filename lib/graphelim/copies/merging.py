"""Merging copies of one notebook into the current one, answer by answer.

A blank never replaces a written answer, and a text that is already in the history loses, unless
its copy has gone back to it. Where that leaves two texts, the student chooses. The caller keeps
every copy that went in, whole.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any, NamedTuple

from .answers import Answer, Original, interleaved, is_test, listed, version
from .choices import Choice, Copy, Options, between, cell_by_cell, in_one_place, includes
from .editions import had_id
from .matching import match
from .notebooks import (
    COLLAPSED,
    EXAMPLE_SEED,
    SUMMARY,
    Cell,
    Notebook,
    digest,
    edition_of,
    headings,
    is_handout,
    released_at,
    role,
    source,
    stamp_of,
    tags,
)


@dataclass
class Outcome:
    """The merged notebook with sentences on what became of the answers, or else the choices."""

    notebook: Notebook | None = None
    report: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)


class _ReadCopy(NamedTuple):
    label: str
    notebook: Notebook
    answers: Mapping[str, Answer]


def merge(
    original: Original,
    current: Copy | None,
    others: Sequence[Copy] = (),
    history: Iterable[Notebook] = (),
    chosen: Mapping[str, int] | None = None,
    update: bool = False,
    base: Notebook | None = None,
) -> Outcome:
    """Merge `others` into `current`, which is None if the student has no copy here yet.

    `chosen` has the number of an option for each choice that has been made. With `update` the
    result is the published revision. `base` is the text that the others were edited from, if that
    is known. Then only their edits count, and those win wherever `current` still has that text.
    """
    chosen = chosen or {}
    copies = [current, *others] if current else [*others]
    known = _first_saved(original, history)
    copies, choices = in_one_place(original, copies, known, chosen) if copies[1:] else (copies, [])
    if choices:
        return Outcome(choices=choices)
    frames = [copies[0]] if base else _frames(original, copies, bool(current), update)
    labels: list[tuple[str, list[Cell]]] = [(_describe(original, *x), []) for x in frames]
    choice = Choice(digest(labels), "Which version of the questions do you want?", labels)
    if frames[1:] and choice.id not in chosen:
        return Outcome(choices=[choice])
    frame = frames[chosen.get(choice.id, 0)][1]

    places = original.answers(frame)
    before = original.answers(base) if base else {}
    read = [_ReadCopy(label, notebook, original.answers(notebook)) for label, notebook in copies]
    mine = read[0].answers if current else {}
    is_published = version(frame) == version(original.notebook)
    restorable = {key for key, x in original.blank.items() if is_published or not x.is_question}
    winners: dict[str, Answer] = {}
    taken, earlier, gone = [], [], []
    seen = {mark for copy in read for mark in _seen(copy.notebook)}
    for key in dict.fromkeys([*places, *(key for copy in read for key in copy.answers)]):
        own, old = (answers[key].text if key in answers else "" for answers in (mine, before))
        if not (options := _options(key, read, own, old)):
            continue
        if key not in places and key not in restorable:
            gone += [_named(answer) for _, answer in options.values()]
            continue
        title = (places.get(key) or original.blank[key]).title
        seen |= {digest(key, text) for text in options if options.keys() != {own}}
        stale = set() if base else options.keys() & _stale(key, read, own, known)
        if later := {t: x for t, x in options.items() if t not in stale}:
            if any(not includes(mine.get(key), options[t][1]) for t in stale):
                earlier.append(title)
            options = later
        options, first = cell_by_cell(key, title, options, chosen)
        if first:
            choices += first
            continue
        choice, answers = between(key, title, options)
        if answers[1:] and choice.id not in chosen:
            choices.append(choice)
            continue
        winners[key] = answers[chosen.get(choice.id, 0)]
        if winners[key].text != own:
            taken.append(title)
            seen.add(digest(key, winners[key].text, "taken"))
    if choices:
        return Outcome(choices=choices)
    report, seed = _report(taken, earlier, _altered(read, frame), gone), stamp_of(frame).seed
    if winners and any(stamp_of(copy.notebook).seed not in (None, seed) for copy in read):
        report.append(f"The copies' seeds differ. Check each value against {seed!r}.")
    return Outcome(_having_seen(with_answers(original, frame, winners), seen), report)


def _options(key: str, read: list[_ReadCopy], own: str, old: str) -> Options:
    """The texts that compete for one answer. `own` is the current text, and `old` the base's."""
    found = [(copy.label, copy.answers[key]) for copy in reversed(read) if key in copy.answers]
    options = {x.text: (label, x) for label, x in found if x.text}
    edits = {text: x for text, x in options.items() if text != old}
    return edits if edits or not own else options  # an answer that was cleared since stays blank


def _stale(
    key: str, read: list[_ReadCopy], own: str, known: dict[tuple[str, str], str]
) -> set[str]:
    """One answer's other texts that are in the history, unless a copy has gone back to them."""
    found = [(copy.notebook, copy.answers[key].text) for copy in read if key in copy.answers]
    kept = {text for x, text in found if _has_gone_back(x, key, own, read[0].notebook, known)}
    return {text for _, text in found if text != own and (key, text) in known} - kept


def _named(answer: Answer) -> str:
    """A title, or for a cell outside the questions its section and its first words."""
    start = shorten(source(answer.written[0][1].cell), 50, placeholder="…")
    return answer.title if answer.is_question else f"{answer.title} (the cell “{start}”)"


def _altered(read: list[_ReadCopy], frame: Notebook) -> list[str]:
    """The titles of the answers in which a copy other than `frame` changed a read-only cell."""
    answers = (x for copy in read if copy.notebook is not frame for x in copy.answers.values())
    return [answer.title for answer in answers if any(x.is_altered for _, x in answer.cells)]


def _report(taken: list[str], earlier: list[str], altered: list[str], gone: list[str]) -> list[str]:
    sentences = {
        "Taken into the current copy": taken,
        "Not taken, since that text is in the history, where you can restore it": earlier,
        "Changes to read-only cells are only in the history": altered,
        "No longer in the notebook, so your work is only in the history": gone,
    }
    return [f"{words}: {listed(titles)}." for words, titles in sentences.items() if titles]


def restored(original: Original, current: Notebook, earlier: Notebook, key: str) -> Notebook:
    """`current` with one answer of an earlier version."""
    answer, present = original.answers(earlier)[key], original.answers(current).get(key)
    seen = _seen(current) | {digest(key, present.text if present else "")}
    return _having_seen(with_answers(original, current, {key: answer}), seen)


def _has_gone_back(
    other: Notebook, key: str, own: str, current: Notebook, known: dict[tuple[str, str], str]
) -> bool:
    """Whether another copy has had the current text `own`, so that its answer is not just older.

    It may have met that text in a merge. Or that text came from elsewhere, before this was saved.
    """
    is_later = "" < known.get((key, own), "") < _saved(other)
    return (
        digest(key, own) in _seen(other) or is_later and digest(key, own, "taken") in _seen(current)
    )


def _first_saved(original: Original, history: Iterable[Notebook]) -> dict[tuple[str, str], str]:
    """The key and the text of every answer in the history, with the earliest time that it has."""
    versions = sorted(history, key=_saved, reverse=True)
    return {text: _saved(each) for each in versions for text in texts(original, [each])}


def _saved(notebook: Notebook) -> str:
    """The site records this time, and in a folder it is the file's."""
    return str(notebook["metadata"].get("graphelim", {}).get("saved", ""))


def _seen(notebook: Notebook) -> set[str]:
    """The digests of the answers that have met in this copy's merges."""
    return {*str(notebook["metadata"].get("graphelim", {}).get("seen", "")).split()}


def _having_seen(notebook: Notebook, seen: set[str]) -> Notebook:
    if seen <= _seen(notebook):
        return notebook
    stamp = notebook["metadata"].get("graphelim", {}) | {"seen": " ".join(sorted(seen))}
    return {**notebook, "metadata": notebook["metadata"] | {"graphelim": stamp}}


def texts(original: Original, notebooks: Iterable[Notebook]) -> set[tuple[str, str]]:
    """The key and the text of every answer in these."""
    return {(key, x.text) for each in notebooks for key, x in original.answers(each).items()}


def lacking(original: Original, other: Notebook, notebooks: Iterable[Notebook]) -> list[str]:
    """The titles of the answers in `other` that none of these notebooks has."""
    known, answers = texts(original, notebooks), original.answers(other).items()
    return [x.title for key, x in answers if x.text and (key, x.text) not in known]


def _frames(original: Original, copies: list[Copy], has_current: bool, update: bool) -> list[Copy]:
    """The copy whose questions and outputs the result has, or several to choose from."""

    def is_worked(copy: Copy) -> bool:
        return any(answer.text for answer in original.answers(copy[1]).values())

    def is_damaged(copy: Copy) -> bool:
        """Whether another copy of the published version lacks an issued cell, or has edited one."""
        if has_current and copy is copies[0] or version(copy[1]) != version(original.notebook):
            return False
        found = {x.key for x in match(copy[1], original.notebook, original.name)}
        locked = {source(x) for x in original.notebook["cells"] if role(x).get("locked")}
        return not (found >= original.issued.keys() and locked <= {*map(source, copy[1]["cells"])})

    published = "The published notebook", original.notebook
    ahead = [copy for copy in copies if original.is_behind(copy[1])]
    published = max(ahead, key=lambda x: (released_at(x[1]), edition_of(x[1])), default=published)
    latest = version(published[1])
    ranked = sorted(copies, key=lambda copy: not is_worked(copy) or is_damaged(copy))
    frames = {version(copy[1]): copy for copy in copies} | {
        version(copy[1]): copy for copy in reversed(ranked)
    }
    if is_handout(original.notebook) and not is_handout(frames.get(latest, published)[1]):
        frames[latest] = published  # an editor has dropped the cells' metadata
    seeds = {seed for _, seed, _ in frames} - {None}
    if update and (latest[1] != EXAMPLE_SEED or seeds <= {EXAMPLE_SEED}):
        return [frames.get(latest, published)]
    if len(frames) == 1 and not update:
        return [*frames.values()]
    # A blank handout can only have been opened for its questions, which may be newer than ours.
    handed = [c for c in copies[has_current:] if version(c[1]) != latest and not is_worked(c)]
    if latest in frames and len(seeds) < 2 and not any(stamp_of(c[1]).revision for c in handed):
        return [frames[latest]]
    return [*(frames | {latest: frames.get(latest, published)}).values()]


def _describe(original: Original, label: str, notebook: Notebook) -> str:
    revision, seed, edition = version(notebook)
    words = f"revision {revision}" if revision else f"edition {edition}"
    if seed:
        words += f", with the seed {seed!r}"
    if version(notebook) == version(original.notebook):
        words += ", as now published"
    return f"{label}: {words}"


def with_answers(original: Original, frame: Notebook, answers: Mapping[str, Answer]) -> Notebook:
    """`frame` with these answers in place of its own. The tests below them lose their output."""
    present = original.answers(frame)
    new = {k: x for k, x in answers.items() if k not in present or x.text != present[k].text}
    if not new:
        return frame
    cells: list[Cell] = []
    waiting = dict(new)
    for key, _, _, _, x in original.placed(frame):
        if key not in new:
            is_stale = SUMMARY in tags(x.cell) or is_test(x) and len(waiting) < len(new)
            cells.append(_unrun(x.cell) if is_stale else x.cell)
        elif key in waiting:
            cells += _filled(original, present[key], waiting.pop(key))
            _unfold(cells)
    for key, answer in waiting.items():  # this copy lacks the question, or the cell above a note
        cells += _filled(original, original.blank[key], answer)
    ids: set[str] = set()
    for i, cell in enumerate(cells):
        if cell.get("id", "") in ids | {""}:
            cells[i] = cell = {**cell, "id": digest(i, source(cell), sorted(ids))}
        ids.add(cell["id"])
    return {**frame, "cells": cells, "nbformat_minor": max(5, frame.get("nbformat_minor", 5))}


def _unfold(cells: list[Cell]) -> None:
    """Open the section that these cells end in, so that a student's work there is in sight."""
    at = max((i for i, x in enumerate(cells) if "id" in x and headings(x)), default=0)
    if cells[at].get("metadata", {}).get(COLLAPSED):
        cells[at] = {**cells[at], "metadata": cells[at]["metadata"] | {COLLAPSED: False}}


def _filled(original: Original, present: Answer, answer: Answer) -> list[Cell]:
    """The issued cells of `present`, around what the student wrote in `answer`."""
    issued = [(place, x) for place, x in present.cells if x.key]
    if not any(place == "own" for place, _ in issued):  # its cell was deleted
        at = sum(place != "end" for place, _ in issued)
        issued[at:at] = [(place, x) for place, x in answer.cells if place == "own"]
    edits = {x.key: x.cell for _, x in answer.written if x.key in {y.key for _, y in issued}}
    added = [x for _, x in answer.written if x.key not in edits]
    cells: list[Cell] = []
    for _, x in interleaved(issued, answer, added):
        if any(x is each for each in added):
            cells.append(_added(x.cell, original))
        elif x.written or x.key in edits:
            blank = original.issued[x.key].cell if x.key in original.issued else None
            cells.append(_with_text(x.cell, edits.get(x.key, blank or {**x.cell, "source": ""})))
        else:
            cells.append(_unrun(x.cell) if present.is_question else x.cell)
    return cells


def _with_text(cell: Cell, text: Cell) -> Cell:
    """An issued cell with another's text and kind. A student may switch an answer off as Raw."""
    new = {key: cell[key] for key in ("id", "metadata") if key in cell}
    new |= {"cell_type": text["cell_type"], "source": text["source"]}
    if text.get("attachments") and text["cell_type"] == "markdown":
        new["attachments"] = text["attachments"]
    return _unrun(new)


def _added(cell: Cell, original: Original) -> Cell:
    """A student's own cell. An issued cell's metadata or id would make it pass for that one."""
    ids = [x.get("id") for x in original.notebook["cells"]]
    is_issued = role(cell) or cell.get("id") in ids or had_id(original.name, cell)
    return {k: x for k, x in cell.items() if k != "id" or not is_issued} | {"metadata": {}}


def _unrun(cell: Cell) -> Cell:
    blank: dict[str, Any] = {"outputs": [], "execution_count": None}
    return {**cell, **blank} if cell["cell_type"] == "code" else cell

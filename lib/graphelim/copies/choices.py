"""What a student is asked where copies differ: an answer's text, or a cell's place."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from .answers import Answer, Original, interleaved
from .matching import Match, defined
from .notebooks import Cell, Notebook, digest, source

Copy = tuple[str, Notebook]  # with a label by which the student knows it
Options = dict[str, tuple[str, Answer]]  # by text, each with the label of a copy that has it


@dataclass
class Choice:
    """A decision for the student. Each option is a label and the cells that it stands for."""

    id: str
    title: str
    options: list[tuple[str, list[Cell]]]


def in_one_place(
    original: Original,
    copies: Sequence[Copy],
    known: Container[tuple[str, str]],
    chosen: Mapping[str, int],
) -> tuple[list[Copy], list[Choice]]:
    """The copies with each cell that the student has moved in one place, and the choices for that.

    A later copy's place loses if that answer is `known` from the history.
    """
    found: dict[str, list[tuple[int, str, Answer, Cell]]] = {}
    for i, (_, notebook) in enumerate(copies):
        for key, answer in original.answers(notebook).items():
            for x in (x for _, x in answer.written if not x.key and _own_id(x)):
                found.setdefault(_own_id(x), []).append((i, key, answer, x.cell))
    choices, dropped = [], set()
    for name, places in found.items():
        if len({key for _, key, *_ in places}) > 1 < len({i for i, *_ in places}):
            new = [x for x in places if x is places[0] or (x[1], x[2].text) not in known]
            options = [(f"{copies[i][0]}: {x.title}", [cell]) for i, _, x, cell in new]
            choice = Choice(digest(name, options), "A cell that you have moved", options)
            choices += [choice] if new[1:] and choice.id not in chosen else []
            home = new[chosen.get(choice.id, 0)][1]
            dropped |= {(i, name) for i, key, *_ in places if key != home}
    left: list[Copy] = [
        (label, {**x, "cells": [cell for cell in x["cells"] if (i, cell.get("id")) not in dropped]})
        for i, (label, x) in enumerate(copies)
    ]
    return left if dropped else [*copies], choices


def _own_id(x: Match) -> str:
    """A cell's id if that is random. Some editors only number the cells."""
    name = str(x.cell.get("id", ""))
    return "" if re.fullmatch(r"(cell-)?\d{0,4}", name) else name


def cell_by_cell(
    key: str, title: str, options: Options, chosen: Mapping[str, int]
) -> tuple[Options, list[Choice]]:
    """Where two answers differ in several cells, a choice for each. Both then have the chosen."""
    if len(options) != 2:
        return options, []
    (later, second), (label, first) = options.values()
    pairs = [(x, y) for _, x in first.written for _, y in second.written if _is_same(x, y)]
    pairs = [(x, y) for x, y in pairs if _content(x) != _content(y)]
    if len(pairs) < 2 or len({id(x) for pair in pairs for x in pair}) < 2 * len(pairs):
        return options, []
    choices = []
    winners: dict[int, Cell] = {}
    for number, (x, y) in enumerate(pairs, 1):
        shown = [(label, [x.cell]), (later, [y.cell])]
        choice = Choice(digest(key, [*options], number), f"{title}, cell {number}", shown)
        choices += [choice] * (choice.id not in chosen)
        winners |= dict.fromkeys([id(x), id(y)], (x, y)[chosen.get(choice.id, 0)].cell)
    found = {}
    for name, answer in options.values():
        cells = [(at, replace(x, cell=winners.get(id(x), x.cell))) for at, x in answer.cells]
        answer = replace(answer, cells=cells)
        found[answer.text] = name, answer
    return found, choices


def between(key: str, title: str, options: Options) -> tuple[Choice, list[Answer]]:
    """The choice between one answer's texts, and the answer that each of its options gives."""
    left = [*reversed(options.values())]
    if len(left) == 2:
        both = _both(left[0][1], left[1][1])
        left = [x for x in left if not _is_blank_beside(x[1], [y for _, y in left + both])] + both
    shown = [(label + _blankness(x), [y.cell for _, y in x.written]) for label, x in left]
    return Choice(digest(key, [*options]), title, shown), [answer for _, answer in left]


def _blankness(answer: Answer) -> str:
    is_blank = answer.is_question and not any(x.is_answer for _, x in answer.written)
    return " (in added cells, with the answer's own cell blank)" * is_blank


def _is_blank_beside(answer: Answer, others: list[Answer]) -> bool:
    """Whether an answer has only notes, which an option with a written answer has too."""

    def is_written(x: Answer) -> bool:
        return x.is_answered and any(at == "own" for at, _ in x.written)

    is_code = any(at == "own" and x.cell["cell_type"] == "code" for at, x in answer.cells)
    is_draft = any(_sources(x) == _sources(answer) for x in others if is_written(x))
    is_blank = not is_written(answer) and (is_draft or not (is_code and answer.is_answered))
    return is_blank and any(x.is_question and is_written(x) and includes(x, answer) for x in others)


def includes(answer: Answer | None, other: Answer) -> bool:
    return answer is not None and _sources(other) <= _sources(answer)


def _both(first: Answer, second: Answer) -> list[tuple[str, Answer]]:
    """The options that join two answers. Of two versions of one cell, each option has only one."""
    found: dict[frozenset[str], tuple[str, Answer]] = {}
    pairs = [("first", first, second), ("second", second, first)]
    for label, answer, other in sorted(
        pairs, key=lambda x: not any(y.key for _, y in x[1].written)
    ):
        more = [x for _, x in other.written if not any(_is_same(x, y) for _, y in answer.written)]
        both = replace(answer, cells=interleaved(answer.cells, other, more))
        found.setdefault(_sources(both), (f"Both, with the {label} where they differ", both))
    new = [x for cells, x in found.items() if cells not in (_sources(first), _sources(second))]
    return [("Both", new[0][1])] if new and len(found) == 1 else new


def _is_same(one: Match, other: Match) -> bool:
    """Whether these are versions of one cell. Some editors replace ids, but an extension shows."""
    if one.key and other.key:
        return one.key == other.key
    if (one.is_answer or other.is_answer) and _is_draft(source(one.cell), source(other.cell)):
        return True
    short, long = sorted((source(x.cell).strip() for x in (one, other)), key=len)
    is_extended = not one.key and not other.key and re.match(rf"{re.escape(short)}\W*\s", long)
    return short == long or bool(is_extended) or _own_id(one) == _own_id(other) != ""


def _is_draft(one: str, other: str) -> bool:
    """Whether an answer and a cell beside it define the same name, or share most of their words."""
    words = one.split(), other.split()
    is_alike = min(map(len, words)) > 2 and SequenceMatcher(None, *words).ratio() > 0.6
    return is_alike or bool({*defined(one)} & {*defined(other)})


def _content(x: Match) -> tuple[str, object]:
    return source(x.cell).strip(), x.cell.get("attachments") or {}


def _sources(answer: Answer) -> frozenset[str]:
    return frozenset(source(x.cell).strip() for _, x in answer.written)

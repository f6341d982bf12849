"""Telling what a file is from its content. Its name and folder are only hints."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath
from typing import Any

from ..copies.matching import match
from ..copies.notebooks import role, source, stamp_of
from .course import digest, issued_cells, master_of
from .sets import named

MAX_FILE_BYTES = 100 * 2**20
KINDS = {b"%PDF": "a PDF", b"\x89PNG": "a picture", b"\xff\xd8": "a picture"}
KINDS |= {b"PK\x03\x04": "a zip archive or an office document"}


@dataclass(frozen=True)
class Content:
    """`name` is the set that it is a notebook of. `what` completes the sentence "It is …"."""

    what: str
    name: str | None = None
    damaged: bool = False
    answers: frozenset[str] = frozenset()  # a digest of each cell that the student wrote
    saved: float | None = None  # when it was last changed, if the site says so
    notebook: Any = field(default=None, repr=False, compare=False)


def is_clutter(path: PurePath) -> bool:
    """Whether an operating system or an editor left this file, and not the student."""
    hidden = any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in path.parts)
    return hidden or path.name in ("Thumbs.db", "desktop.ini")


def hinted_set(words: str, names: list[str], whole: bool = False) -> str | None:
    """The one set that a path or a heading names, as in "PS 1" or "Problem set 1"."""
    found, match = [], re.fullmatch if whole else re.search
    for name in names:
        pattern = re.escape(name)
        if short := re.match(r"([a-z]+)-?(\d+)", name):
            kinds = {
                "ps": r"ps|(?:p|problem[\W_]*)?set|hw|homework|assignment",
                "project": "project|milestone",
            }
            pattern += rf"|(?:{kinds.get(short[1], short[1])})[\W_]*0?{short[2]}"
        if match(rf"(?i)(?<![a-z])(?:{pattern})(?!\d)", words):
            found.append(name)
    return found[0] if len(found) == 1 else None


class Recogniser:
    """Knows each set of the course, as its master has it and as the gradebook does."""

    def __init__(self, book: Any) -> None:
        self.names = sorted({*named(), *(assignment.name for assignment in book.assignments)})
        self.issued = {name: issued_cells(book, name) for name in self.names}
        self.cells = {name: master_of(name)["cells"] + self.issued[name] for name in self.names}
        self.marks = {name: _marks(cells) for name, cells in self.cells.items()}

    def __call__(self, path: PurePath, data: bytes) -> Content:
        if len(data) > MAX_FILE_BYTES:
            return Content(f"larger than {MAX_FILE_BYTES // 2**20} MiB", damaged=True)
        kind = next((kind for start, kind in KINDS.items() if data.startswith(start)), None)
        try:
            return self.notebook(json.loads(data))
        except json.JSONDecodeError as error:
            fault = (
                f"it is cut short or is not JSON, at line {error.lineno}" if data else "it is empty"
            )
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError):
            fault = "it does not have a notebook's structure"
        if kind or ".ipynb" not in path.suffixes:
            return Content(kind or "not a notebook")
        stamp = re.search(rb'name=\\"([\w-]+)\\"', data)
        name = stamp[1].decode() if stamp and stamp[1].decode() in self.names else None
        return Content(f"a damaged notebook ({fault})", name, damaged=True)

    def notebook(self, notebook: Any) -> Content:
        for cell in [notebook, *notebook["cells"]]:
            cell.setdefault("metadata", {})
        marks, name = _marks(notebook["cells"]), stamp_of(notebook).name
        if name is None:  # from before 0.3.0, or without its first cells
            shared = {n: len(marks & known) for n, known in self.marks.items()}
            likely = [n for n in shared if 2 * shared[n] > len(marks)]
            name = max(likely, key=shared.__getitem__, default=None)
            titled = [n for n in shared if any(m[:2] == "# " for m in marks & self.marks[n])]
            name = titled[0] if len(titled) == 1 else name
        if name is None:
            title = next((mark for mark in marks if mark.startswith("# ")), "")
            lesson = re.match(r"# \d+\. ", title)
            return Content(f"the lesson {title[2:]!r}" if lesson else "a notebook of no set")
        if name not in self.names:
            return Content(f"a notebook of {name}, which this course does not have")
        answers = frozenset(
            digest(x.key, source(x.cell).strip(), x.cell.get("attachments"))
            for x in match(notebook, {"cells": self.cells[name]}, name)
            if x.written
        )
        saved = _time(notebook["metadata"].get("graphelim", {}).get("saved"))
        return Content(f"a notebook of {name}", name, False, answers, saved, notebook)


def _marks(cells: list[Any]) -> set[str]:
    """What identifies a set: its title and the ids of its cells."""
    lines = (source(cell).partition("\n")[0] for cell in cells if cell["cell_type"] == "markdown")
    titles = {line.strip() for line in lines if line.startswith("# ")}
    return titles | {str(role(cell)["grade_id"]) for cell in cells if "grade_id" in role(cell)}


def _time(text: Any) -> float | None:
    try:
        return datetime.fromisoformat(text).timestamp()
    except (TypeError, ValueError):
        return None

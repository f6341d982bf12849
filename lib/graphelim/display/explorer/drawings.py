"""A drawing: a named draft with its history, kept in one JSON file.

The history is two stacks of changes to the draft's JSON text, so it is small and needs no replay.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, pairwise
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from ...errors import FormatError, GraphElimError
from ...formats.files import read_bytes
from ...inputs.saving import write_whole
from .draft import MAX_TABLES, Draft, DraftTable

FORMATS = "graphelim drawing 1", "graphelim drawing 2"  # 2 has the evidence and the history
SUFFIX = ".drawing.json"
MAX_HISTORY = 4 * 2**20  # characters, past which the oldest edits are forgotten
MAX_BYTES = 10 * 2**25  # of memory, for reading
NAME = re.compile(r'(?![. ])[^\0-\x1f\\/:*?"<>|\ud800-\udfff]{1,50}(?<![. ])')


class Change(NamedTuple):
    """Keeps the first `start` and the last `end` characters of a text, with `text` between."""

    checksum: int  # of the text that it applies to
    start: int
    end: int
    text: str

    @classmethod
    def between(cls, old: str, new: str) -> "Change":
        start = len(commonprefix([old, new]))
        end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
        return cls(crc32(old.encode()), start, end, new[start : len(new) - end])

    def apply(self, old: str) -> str:
        return old[: self.start] + self.text + old[len(old) - self.end :]


class Drawing:
    """It has no `path` until it is first saved, and then takes a name that no file has."""

    def __init__(self, draft: Draft, name: str = "") -> None:
        self.draft, self.name = draft, name if NAME.fullmatch(name) else "untitled"
        self.path: Path | None = None
        self.undo: list[Change] = []
        self.redo: list[Change] = []
        self._stored = b""

    @classmethod
    def read(cls, path: Path) -> "Drawing":
        drawing = cls(Draft(), name_of(path))
        drawing.path = path.absolute()
        drawing._load(read_bytes(path, MAX_BYTES), path)
        return drawing

    def _load(self, data: bytes, path: Path) -> None:
        with refusing(f"{path}: this is not a drawing from the Edit page"):
            content = json.loads(data)
            draft = from_content(content)
            self.undo, self.redo = (
                [Change(int(a), int(b), int(c), str(d)) for a, b, c, d in content.get(stack, [])]
                for stack in ("undo", "redo")
            )
        self.draft, self._stored = draft, data
        for stack in self.undo, self.redo:  # a file that was changed by hand has no history
            if stack and stack[-1].checksum != crc32(_text(draft).encode()):
                stack.clear()

    def refresh(self) -> bool:
        """Take up what another tab or widget has saved in the file. Return whether any has."""
        if (
            not (self.path and self.path.is_file())
            or (data := self.path.read_bytes()) == self._stored
        ):
            return False
        self._load(data, Path(self.path.name))
        return True

    def edit(self, draft: Draft) -> bool:
        """Return whether anything changed. Undone edits but deletions stay within reach of undo."""
        if (old := _text(self.draft)) == (new := _text(draft)):
            return False
        texts = [old]
        while self.redo:
            texts.append(self.redo.pop().apply(texts[-1]))
        is_all_deletion = all(_size(a) > _size(b) for a, b in pairwise(texts))
        texts = [old, new] if is_all_deletion else [*texts, old, new]
        self.undo += map(Change.between, texts[1:], texts)
        excess = sum(len(x.text) + 30 for x in self.undo) - MAX_HISTORY
        while excess > 0 and self.undo[1:]:
            excess -= len(self.undo.pop(0).text) + 30
        self.draft = draft
        return True

    def step(self, back: bool) -> None:
        """Undo or redo."""
        source, target = (self.undo, self.redo) if back else (self.redo, self.undo)
        if source:
            old = _text(self.draft)
            with refusing("The drawing's history is damaged"):
                self.draft = from_content(json.loads(new := source[-1].apply(old)))
            source.pop()
            target.append(Change.between(new, old))

    def data(self) -> bytes:
        return json.dumps(to_content(self.draft) | {"undo": self.undo, "redo": self.redo}).encode()

    def save(self) -> None:
        for number in count(1) if not self.path else ():
            if not _is_taken(name := f"{self.name[:45]} {number}" if number > 1 else self.name):
                self.name, self.path = name, Path(name + SUFFIX).absolute()
                break
        assert self.path
        write_whole(self.path, data := self.data())
        self._stored = data

    def rename(self, name: str) -> None:
        if not NAME.fullmatch(name):
            raise GraphElimError(
                "A drawing's name has 1 to 50 characters, none of \\ / : * ? \" < > |, and no dot "
                "at either end."
            )
        folder = self.path.parent if self.path else Path()
        if name.casefold() != self.name.casefold() and _is_taken(name, folder):
            raise GraphElimError(f"There is already a drawing named {name}.")
        if self.path and self.path.exists():
            if (target := folder / (name + SUFFIX)).exists() and not target.samefile(self.path):
                raise GraphElimError(f"There is already a drawing named {name}.")
            self.path.rename(target)
        self.name, self.path = name, self.path and folder / (name + SUFFIX)


def saved(folder: Path = Path()) -> list[Path]:
    """The drawings in a folder, the latest first. Version 0.3.0 only numbered them."""
    paths = {*folder.glob(f"*{SUFFIX}"), *folder.glob("drawing-*.json")}
    return sorted(filter(Path.is_file, paths), key=lambda x: (-x.stat().st_mtime, x.name))


def name_of(path: Path) -> str:
    return re.sub(r"(?i)(\.drawing( ?\(\d+\))?)?\.json$", "", path.name)


def _is_taken(name: str, folder: Path = Path()) -> bool:
    return name.casefold() in (name_of(path).casefold() for path in saved(folder))


def _size(text: str) -> int:
    """A count that falls when a node or an edge is deleted."""
    return sum(len(table["scope"]) for table in json.loads(text)["tables"])


def _text(draft: Draft) -> str:
    return json.dumps(to_content(draft))


def to_content(draft: Draft) -> dict[str, Any]:
    nodes = [
        {"name": v, "states": states, "place": [*map(float, draft.places[v])]}
        for v, states in draft.states.items()
    ]
    tables = [
        {"scope": scope, "entries": [None if x != x else x for x in values.ravel().tolist()]}
        for scope, values in draft.tables
    ]
    content = {"format": FORMATS[-1], "directed": draft.directed, "nodes": nodes, "tables": tables}
    return content | {"evidence": draft.evidence}


def from_content(content: Any) -> Draft:
    """Check everything, as this may come from anyone's link. Call it within `refusing`."""
    if content["format"] not in FORMATS:
        raise ValueError(f"its format is not {FORMATS[-1]!r}")
    draft, tables = Draft(bool(content["directed"])), []
    for node in content["nodes"]:
        column, row = map(float, node["place"])
        if not isinstance(node["name"], str) or not isinstance(node["states"], list):
            raise ValueError("a node needs a name and a list of states")
        draft = draft.add((column, row), node["name"], node["states"])
    for given in content["tables"][: MAX_TABLES + 1]:
        scope, blank = draft.blank(tuple(given["scope"]))
        values = np.array(given["entries"], float).reshape(blank.shape)
        if len(set(scope)) < len(scope) or ((values < 0) | np.isinf(values)).any():
            raise ValueError(f"the factor over {', '.join(scope)} is not valid")
        tables.append(DraftTable(scope, values))
    draft = replace(draft, tables=tuple(tables), evidence=dict(content.get("evidence", {})))
    for v in draft.states:
        if not (own := draft.tables_of(v)) or (draft.directed and own[1:]):
            raise ValueError(f"{v} has {len(own)} CPTs")
    for v, state in draft.evidence.items():
        if state not in draft.states[v]:
            raise ValueError(f"the evidence on {v} is not one of its states")
    return draft


@contextmanager
def refusing(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        cause = f"{e} is missing" if isinstance(e, KeyError) else str(e).rstrip(".")
        raise FormatError(f"{what}: {cause[:200]}.") from None

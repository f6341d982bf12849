"""The cells that any edition of the course has issued, and so which notebook a copy is of.

A lesson's cells carry no checksum. Without this record, the text of an old edition could not be
told from what a student wrote. `tools/refresh.py` and `tools/site.py` add each new text to it.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from .notebooks import Cell, Notebook, digest, edition_of, is_handout, role, source, stamp_of, tags

RECORD = Path(__file__).with_name("editions.txt")
PROOF = "*Your proof goes here.*"  # a lesson has at most one such cell
ENOUGH = 5  # cells of a lesson that make a notebook a copy of it


@cache
def _record() -> frozenset[str]:
    return frozenset(RECORD.read_text("ascii").split())


def was_issued(name: str, cell: Cell) -> bool:
    """Whether some edition of this notebook had a cell with this text."""
    return _text_entry(name, cell) in _record()


def had_id(name: str, cell: Cell) -> bool:
    return digest(name, cell.get("id")) in _record()


def is_unchanged(name: str, edition: int, cell_id: str | None, cell: Cell) -> bool:
    """Whether the cell with that id in that edition had the text of this published cell."""
    return _edition_entry(name, edition, {**cell, "id": cell_id}) in _record()


def is_proof(name: str, edition: int, cell: Cell) -> bool:
    """Whether this is the cell for a lesson's proof, which has no check to be known by."""
    return source(cell).strip() == PROOF or digest(name, edition, cell.get("id")) in _record()


def precedes_proof(name: str, cell: Cell) -> bool:
    """Whether this states the exercise, for a copy whose cells have lost their ids."""
    return digest(PROOF, _text_entry(name, cell)) in _record()


def entries(name: str, notebook: Notebook) -> Iterator[str]:
    """What the record must hold for a notebook as it is published."""
    if sum(source(cell).strip() == PROOF for cell in notebook["cells"]) > 1:
        raise ValueError(
            f"{name} has several cells that say {PROOF} An update could not tell them apart, so "
            "word the new one differently."
        )
    for i, cell in enumerate(notebook["cells"]):
        if "checksum" not in role(cell):
            yield from (_text_entry(name, cell), digest(name, cell["id"]))
            yield _edition_entry(name, edition_of(notebook), cell)
        if source(cell).strip() == PROOF:
            yield digest(name, edition_of(notebook), cell["id"])
            yield digest(PROOF, _text_entry(name, notebook["cells"][i - 1]))


def record(course: Path) -> bool:
    """Add the cells of the notebooks in `course`, and say whether any was new."""
    before = set(RECORD.read_text("ascii").split())
    paths = [*course.glob("*.ipynb"), *course.glob("assignments/*/*.ipynb")]
    found = {x for path in paths for x in entries(path.stem, json.loads(path.read_bytes()))}
    if found - before:
        RECORD.write_text("".join(f"{entry}\n" for entry in sorted(before | found)), "ascii")
        _record.cache_clear()
    return bool(found - before)


def _edition_entry(name: str, edition: int, cell: Cell) -> str:
    return digest(edition, cell["id"], _text_entry(name, cell))


def _text_entry(name: str, cell: Cell) -> str:
    """An answer that repeats a cell of the lesson is still the student's."""
    return _text_digest(name, "answer" in tags(cell), source(cell))


@lru_cache(maxsize=2048)  # a merge reads the same cells in every version of the history
def _text_digest(name: str, is_answer: bool, text: str) -> str:
    return digest(name, is_answer, text.strip().splitlines())


def identify(notebook: Notebook, titles: Mapping[str, str]) -> str | None:
    """The name of the notebook that this is a copy of. `titles` has each one's first line."""
    if name := stamp_of(notebook).name:
        return name if name in titles else None
    cells = notebook["cells"]
    firsts = {source(cell).partition("\n")[0].strip() for cell in cells}
    if is_handout(notebook):  # "Problem set 3" has stayed the same, and what follows it has not
        sets = {line.partition(":")[0] for line in firsts if line.startswith("# ")}
        if found := [name for name, line in titles.items() if line.partition(":")[0] in sets]:
            return found[0]
    shared = {name: sum(was_issued(name, cell) for cell in cells) for name in titles}
    best = max(shared, key=shared.__getitem__)
    if shared[best] >= ENOUGH:
        return best
    stamped = "edition" in notebook["metadata"].get("graphelim", {})
    return next((name for name, line in titles.items() if stamped and line in firsts), None)

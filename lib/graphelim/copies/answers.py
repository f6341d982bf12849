"""A student's work as answers: each question's cell, with the cells that they added around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from .matching import Match, defined, match
from .notebooks import (
    EXAMPLE_SEED,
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

# Where a cell stands: above the answer's own cell, that cell, below it, or past the tests.
Place = Literal["above", "own", "below", "end"]
STABLE_IDS = 3  # from this edition on, a lesson's cell keeps its id when it is rewritten or moved


@dataclass
class Answer:
    """One question's cells. A cell outside the questions also has one, for edits and notes."""

    title: str
    is_question: bool
    stub: str = ""  # its own cell, as that is published
    cells: list[tuple[Place, Match]] = field(default_factory=list)

    @property
    def written(self) -> list[tuple[Place, Match]]:
        return [(place, found) for place, found in self.cells if found.written]

    @property
    def text(self) -> str:
        """A digest of what the student wrote, or "" if that is nothing."""
        parts = [
            (source(x.cell).strip().splitlines(), x.cell.get("attachments") or {})
            + ("in the answer's cell",) * x.is_answer
            for _, x in self.written
        ]
        return digest(parts) if parts else ""

    @property
    def is_answered(self) -> bool:
        """Whether its own cell is written, or a cell that the student added stands in for that."""
        added = [x.cell for _, x in self.written if x.key is None]
        own = next((x for place, x in self.cells if place == "own"), None)
        if own is None:
            return bool(self.written)
        if own.cell["cell_type"] == "markdown":
            return own.written or any(cell["cell_type"] == "markdown" for cell in added)
        if own.written and _statements(source(own.cell)) not in ([], _statements(self.stub)):
            return True
        return any({*defined(source(cell))} & {*defined(source(own.cell))} for cell in added)

    @property
    def question(self) -> list[str]:
        """What was issued, apart from a lesson's own answer cell and its worked solution."""
        issued = [
            x.cell
            for place, x in self.cells
            if x.key and (role(x.cell).get("checksum") or not x.written and place != "own")
        ]
        issued = [cell for cell in issued if "solution" not in tags(cell)]
        return [role(cell).get("checksum") or source(cell).strip() for cell in issued]


@dataclass(frozen=True)
class Original:
    """A notebook as the course now publishes it. Every copy is read by comparison with it."""

    name: str
    notebook: Notebook

    @property
    def title(self) -> str:
        return "".join(map(source, self.notebook["cells"][:1])).partition("\n")[0].strip()

    @cached_property
    def issued(self) -> dict[str | None, Match]:
        return {x.key: x for x in match(self.notebook, self.notebook, self.name) if x.key}

    @cached_property
    def blank(self) -> dict[str, Answer]:
        return self.answers(self.notebook)

    def answers(self, notebook: Notebook) -> dict[str, Answer]:
        """Every cell of a copy, under the key of the answer that it belongs to."""
        found: dict[str, Answer] = {}
        for key, title, is_question, place, cell in self.placed(notebook):
            stub = source(self.issued[key].cell) if key in self.issued else ""
            found.setdefault(key, Answer(title, is_question, stub)).cells.append((place, cell))
        return found

    def placed(self, notebook: Notebook) -> Iterator[tuple[str, str, bool, Place, Match]]:
        """Each cell in order, after its answer's key and title, its kind, and its place in that."""
        anchor = str(next(iter(self.issued), ""))
        cells = match(notebook, self.notebook, self.name)
        landmarks = {key: self._landmarks.get(what) for what, key in _landmarks(cells).items()}
        has_stable_ids = edition_of(notebook) >= STABLE_IDS
        for title, section in _sections(cells):
            own = [str(x.key) for x in section if x.is_answer]
            key = next(iter(own), self._deleted(section))
            place: Place = "above"
            for x in section:
                if not key:  # an added cell follows the last cell that is still published
                    homes = self._successors(x, has_stable_ids, landmarks) if x.key else []
                    anchor = next((str(each) for each in homes if each in self._prose), anchor)
                    words = f"your changes under “{title}”" if title else "your changes at the top"
                    yield x.key or anchor, words, False, "own" if x.key else "below", x
                    continue
                if x.is_answer:
                    key, place = str(x.key), "own"
                elif is_test(x) and (place != "above" or not own):
                    place = "end"
                elif place == "own" or place == "above" and not own and not x.key:
                    place = "below"
                short = key.removeprefix("answer ")
                words = f"{title} ({short})" if title and own[1:] else title or short
                yield key, words, True, place, x

    @cached_property
    def _landmarks(self) -> dict[str, str | None]:
        return _landmarks([*self.issued.values()])

    @cached_property
    def _prose(self) -> set[str | None]:
        """The keys of the cells outside the questions."""
        sections = [section for _, section in _sections([*self.issued.values()])]
        return {x.key for xs in sections if not any(y.is_answer for y in xs) for x in xs}

    def _successors(
        self, x: Match, has_stable_ids: bool, landmarks: dict[str | None, str | None]
    ) -> Iterator[str | None]:
        """The keys that an issued cell may have in the published notebook, the surest first."""
        yield x.key
        for sentence in reversed(_sentences(x.cell)):  # a text may have been split
            if len(keys := self._homes.get(sentence, set())) == 1:
                yield from keys
        if has_stable_ids:
            yield x.cell.get("id")
        yield landmarks.get(x.key)

    @cached_property
    def _homes(self) -> dict[str, set[str | None]]:
        """The cell that a note on each sentence follows, to stay in that sentence's section."""
        homes: dict[str, set[str | None]] = {}
        for above, key in pairwise([None, *filter(self._prose.__contains__, self.issued)]):
            cell = self.issued[key].cell
            first, *later = re.split("(?m)^(?=##+ )", source(cell))
            early = _sentences({**cell, "source": first}) if later and above else []
            for sentence in _sentences(cell):
                homes.setdefault(sentence, set()).add(above if sentence in early else key)
        return homes

    def _deleted(self, section: list[Match]) -> str:
        """The answer that this section has the check or the tests of, if its cell was deleted."""
        tests, above = {x.key for x in section if is_test(x)}, ""
        for x in self.issued.values() if tests else []:
            above = str(x.key) if x.is_answer else above
            if x.key in tests:
                return above
        return ""

    def questions(self, notebook: Notebook) -> dict[str, Answer]:
        return {key: x for key, x in self.answers(notebook).items() if x.is_question}

    def unanswered(self, notebook: Notebook) -> tuple[list[str], int]:
        """The titles of the unanswered questions, and how many questions there are."""
        mine = self.questions(notebook)
        if version(notebook) == version(self.notebook):  # a deleted question is unanswered too
            mine = self.questions(self.notebook) | mine
        return [x.title for x in mine.values() if not x.is_answered], len(mine)

    def is_behind(self, notebook: Notebook) -> bool:
        """Whether this copy came from a later publication of the same course."""
        old, new = stamp_of(notebook), stamp_of(self.notebook)
        if new.revision is None:
            return edition_of(notebook) > edition_of(self.notebook)
        return released_at(notebook) > released_at(self.notebook) and new.seed in (
            old.seed,
            EXAMPLE_SEED,
        )

    def notice(self, notebook: Notebook) -> str:
        """How this differs from an earlier copy, or "" if the copy is up to date."""
        old, new = stamp_of(notebook), stamp_of(self.notebook)
        words: list[str] = []
        if self.is_behind(notebook):
            return ""
        if new.revision is None and edition_of(notebook) < edition_of(self.notebook):
            words += ["There is a new edition of this notebook.", *self._changes(notebook)]
        elif new.revision not in (None, old.revision):
            words += ["This set has been revised since your copy was made."]
            if not old.name:
                words += ["Your copy needs seed.txt, which is no longer published."]
            words += self._changes(notebook)
        if new.seed and old.seed not in (None, new.seed):
            words.append(
                f"Your copy has the seed {old.seed!r}, and the published one has {new.seed!r}. "
                "Use the one that your instructor gave. An answer that is a value must be worked "
                "out again for a new seed."
            )
        return " ".join(words)

    def _changes(self, notebook: Notebook) -> list[str]:
        old, new = self.questions(notebook), self.questions(self.notebook)

        def differs(mine: list[str], issued: list[str]) -> bool:
            """A lesson's cell that the student has edited or deleted shows nothing either way."""
            return mine != issued if is_handout(self.notebook) else not {*mine} <= {*issued}

        changed = [x for k, x in new.items() if k in old and differs(old[k].question, x.question)]
        kinds = {
            "Changed": changed,
            "New": [x for key, x in new.items() if key not in old],
            "Removed": [x for key, x in old.items() if key not in new],
        }
        words = [f"{kind}: {listed([x.title for x in xs])}." for kind, xs in kinds.items() if xs]
        return ["No question has changed."] if new and not words else words


def interleaved(
    cells: list[tuple[Place, Match]], answer: Answer, added: list[Match]
) -> list[tuple[Place, Match]]:
    """`cells`, with each of `added` below the issued cell that it follows in `answer`."""
    order, keys = ["above", "own", "below", "end"], [x.key for _, x in cells]
    ranked, anchor = [], -1
    for i, (place, x) in enumerate(cells):
        anchor = i if x.key else anchor
        ranked.append((order.index(place), anchor, place, x))
    anchor = -1
    for place, x in answer.cells:
        if any(x is each for each in added):
            is_lost = anchor < 0 and place == "above"  # it then stays just above the answer
            ranked.append((order.index(place), len(cells) if is_lost else anchor, place, x))
        elif x.key and x.key in keys:
            anchor = keys.index(x.key)
    return [(place, x) for *_, place, x in sorted(ranked, key=lambda item: item[:2])]


def _sentences(cell: Cell) -> list[str]:
    """The sentences that are long enough to identify a passage. Lines of code recur elsewhere."""
    text = re.sub("</?span.*?>", "", source(cell)) if cell["cell_type"] == "markdown" else ""
    return [x.strip() for x in re.split(r"\n|(?<=\.) ", text) if len(x.strip()) > 30]


def _statements(code: str) -> list[str]:
    """The lines of some code, apart from comments, imports, and the placeholders of a stub."""
    lines = (re.sub(r"\s+#.*", "", f" {line}").strip() for line in code.splitlines())
    idle = r"|pass|\.\.\.|raise NotImplementedError.*|(from \S+ )?import .*"
    return [line for line in lines if not re.fullmatch(idle, line)]


def version(notebook: Notebook) -> tuple[str | None, str | None, int]:
    """Two copies with the same version have the same questions."""
    stamp = stamp_of(notebook)
    return stamp.revision, stamp.seed, 0 if stamp.revision else edition_of(notebook)


def listed(titles: list[str]) -> str:
    return ", ".join(
        title if title.startswith("your ") else f"“{title}”" for title in dict.fromkeys(titles)
    )


def is_test(x: Match) -> bool:
    return bool(
        x.key and not x.is_answer and ("check" in tags(x.cell) or role(x.cell).get("grade"))
    )


def _landmarks(cells: list[Match]) -> dict[str, str | None]:
    """The keys of the cells that another edition has in other words: imports, and headings."""
    imports = next((x.key for x in cells if x.key and x.cell["cell_type"] == "code"), None)
    return {title: xs[0].key for title, xs in _sections(cells) if title} | {"": imports}


def _sections(cells: list[Match]) -> list[tuple[str, list[Match]]]:
    """The cells under each of the issued headings."""
    found: list[tuple[str, list[Match]]] = [("", [])]
    for x in cells:
        if x.key and not x.is_answer and "solution" not in tags(x.cell) and headings(x.cell):
            found.append((headings(x.cell)[-1], []))
        found[-1][1].append(x)
    return found

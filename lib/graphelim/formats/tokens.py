"""What the readers share: a cursor over tokens, the size limits, and errors that name a line."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import networkx as nx
import numpy as np

from ..errors import FormatError, GraphElimError
from ..factor import MAX_AXES, Array, Factor
from ..model import ROW_TOLERANCE, BayesianNetwork
from ..names import Variable

MOST_VARIABLES = 1_000_000  # also the most factors, vertices, and states of one variable
MOST_STATES = 10_000_000  # in all; also the most edges
MOST_ENTRIES = 2**26  # in all tables together

_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_DIGITS = str.maketrans("", "", "0123456789.eE+- ")


class Tokens:
    """A file's tokens: the non-empty matches of the pattern's one group."""

    def __init__(self, text: str, name: str, pattern: re.Pattern[str]) -> None:
        self.text, self.name, self.pattern = text, name, pattern
        self.all: list[str] = list(filter(None, pattern.findall(text)))
        self.at = 0  # the next token
        self.entries = 0

    def error(self, cause: str, at: int | None = None) -> FormatError:
        """An error at a token, by default the last one taken. Only now are lines counted."""
        at = max(self.at - 1, 0) if at is None else at
        found = (match for match in self.pattern.finditer(self.text) if match[1])
        match = next(islice(found, at, None), None)
        line = self.text.count("\n", 0, match.start(1) if match else len(self.text.rstrip())) + 1
        return FormatError(f"{self.name}, line {line}: {cause.removesuffix('.')}.")

    def more(self) -> bool:
        return self.at < len(self.all)

    def take(self, what: str) -> str:
        self.at += 1
        if self.at > len(self.all):
            raise self.error(f"the file ends where {what} should be")
        return self.all[self.at - 1]

    def expect(self, wanted: str) -> None:
        if (found := self.take(repr(wanted))) != wanted:
            raise self.error(f"expected {wanted!r}, found {found[:40]!r}")

    def until(self, closing: str) -> list[str]:
        """The tokens before the next `closing`, which is taken too."""
        start = self.at
        try:
            self.at = self.all.index(closing, start) + 1
        except ValueError:
            raise self.error(f"the file ends before the closing {closing!r}") from None
        return self.all[start : self.at - 1]

    def integer(self, what: str, least: int = 0, most: int = MOST_VARIABLES) -> int:
        token = self.take(what)
        if not (token.isascii() and token.isdigit()):
            raise self.error(f"{what} must be a whole number, not {token[:40]!r}")
        if len(token) > 20 or not least <= int(token) <= most:
            raise self.error(f"{what} is {token[:40]}, outside the limits {least} to {most:,}")
        return int(token)

    def finish(self) -> None:
        if self.more():
            raise self.error(f"{self.all[self.at][:40]!r} follows the declared end", self.at)

    def reserve(self, shape: Sequence[int], at: int) -> int:
        """The cells of a table about to be made, counted against the limit."""
        cells = 1
        for size in shape[: MAX_AXES + 1]:
            cells *= size
        self.entries += cells
        if len(shape) > MAX_AXES:
            raise self.error(f"a table passes the limit of {MAX_AXES} variables", at)
        if self.entries > MOST_ENTRIES:
            raise self.error(f"the tables pass the limit of {MOST_ENTRIES:,} entries in all", at)
        return cells

    def numbers(self, words: list[str], places: Iterable[int]) -> Array:
        """Convert all at once. Only if something looks wrong are they checked one by one."""
        joined = " ".join(words)
        try:
            values = np.array(list(map(float, words)))
        except ValueError:
            values = None
        if (
            values is None
            or joined.translate(_DIGITS)
            or re.search(r" -|^-|[eE][+-]?\d{3}|\d{99}", joined)
        ):
            for word, at in zip(words, places):
                if not _NUMBER.fullmatch(word):
                    raise self.error(f"expected a number, found {word[:40]!r}", at)
                if float(word) < 0:
                    raise self.error(f"the entry {word[:40]} is negative", at)
                if float(word) == np.inf or float(word) == 0 and re.match(r"[^eE]*[1-9]", word):
                    raise self.error(f"{word[:40]} is outside the range of floating point", at)
        assert values is not None
        return values

    def network(
        self, tables: list[Factor], place: Callable[[Variable, int | None], int]
    ) -> BayesianNetwork:
        """Build the network. On a refusal, `place` finds the token of a variable's table or row."""
        try:
            return BayesianNetwork(tables)
        except GraphElimError as error:
            for table in tables:
                with np.errstate(over="ignore"):
                    errors = abs(table.values.sum(axis=-1) - 1)
                if errors.max() > ROW_TOLERANCE:
                    at = place(table.variables[-1], int(errors.argmax()))
                    break
            else:
                arrows = [(p, t.variables[-1]) for t in tables for p in t.variables[:-1]]
                at = place(nx.find_cycle(nx.DiGraph(arrows))[0][1], None)
            raise self.error(str(error), at) from None

"""A network that is being drawn. An edit returns a new draft, or is refused with the reason."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, count, product
from math import prod
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

import networkx as nx
import numpy as np

from ...core.factor import Factor
from ...core.model import BayesianNetwork, MarkovNetwork, Model
from ...errors import GraphElimError, TooLarge
from ...inputs.checks import check_acyclic
from ...inputs.names import repeated
from ...inputs.rows import mistyped

MAX_NODES = 100
MAX_TABLES = 1300
MAX_ENTRIES = 4096  # of one table
MAX_NAME = 200  # characters
STATES = "no", "yes"
Place: TypeAlias = tuple[float, float]  # in the columns and rows of canvas.py


class DraftTable(NamedTuple):
    """One axis for each variable, with a child's last. NaN is a blank entry."""

    scope: tuple[str, ...]
    values: Any

    @property
    def rows(self) -> Any:
        return self.values.reshape(-1, self.values.shape[-1] if self.scope else 1)

    def without(self, v: str) -> DraftTable:
        """Drop v, and keep the rows that did not depend on it."""
        axis = self.scope.index(v)
        low, high = np.fmin.reduce(self.values, axis), np.fmax.reduce(self.values, axis)
        differs = np.atleast_1d(low < high).any(axis=-1, keepdims=True)
        values = np.where(differs, np.nan, low).reshape(np.shape(low))
        return DraftTable(self.scope[:axis] + self.scope[axis + 1 :], values)


@dataclass(frozen=True, eq=False)
class Draft:
    """The edges are those that the tables imply, as in a model. Names and states are text."""

    directed: bool = True
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    tables: tuple[DraftTable, ...] = ()
    evidence: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.states) > MAX_NODES or len(self.tables) > MAX_TABLES:
            raise TooLarge(f"A drawing holds at most {MAX_NODES} nodes and {MAX_TABLES:,} factors.")
        for table in self.tables:
            self._shape(table.scope)
        if self.directed:
            check_acyclic({table.scope[-1]: table.scope[:-1] for table in self.tables})

    @cached_property
    def graph(self) -> nx.Graph:
        graph = nx.empty_graph(self.states, nx.DiGraph if self.directed else nx.Graph)
        for scope, _ in self.tables:
            edges = product(scope[:-1], scope[-1:]) if self.directed else combinations(scope, 2)
            graph.add_edges_from(edges)
        return graph

    @property
    def unfinished(self) -> list[str]:
        """The titles of the tables that lack an entry."""
        return [self.title(x) for x in self.tables if np.isnan(self.filled(x).values).any()]

    @property
    def to_correct(self) -> list[str]:
        """The titles of the tables with a row that cannot sum to 1."""
        return [self.title(table) for table in self.tables if self.wrong_rows(table).any()]

    @cached_property
    def model(self) -> Model | None:
        """The model, once every entry is filled in and every row is right."""
        if self.unfinished or self.to_correct or not self.states:
            return None
        factors = [
            Factor({v: self.states[v] for v in scope}, values)
            for scope, values in map(self.filled, self.tables)
            if not self.is_neutral(DraftTable(scope, values)) or not self.graph[scope[0]]
        ]
        return BayesianNetwork(factors) if self.directed else MarkovNetwork(factors, [*self.states])

    def filled(self, table: DraftTable) -> DraftTable:
        """A CPT with the only blank of each row set to what the other entries leave of 1."""
        if not self.directed:
            return table
        blank = np.isnan(table.values)
        rest = (1 - np.nansum(table.values.clip(max=2), axis=-1, keepdims=True)).round(15)
        is_known = blank & (blank.sum(axis=-1, keepdims=True) == 1) & (rest > -1e-12)
        return table._replace(values=np.where(is_known, abs(rest.clip(min=0)), table.values))

    def wrong_rows(self, table: DraftTable) -> Any:
        """The rows that a Bayesian network would refuse, whatever is typed in their blanks."""
        rows = self.filled(table).rows.clip(max=2)
        is_over = np.isnan(rows).any(axis=-1) & (np.nansum(rows, axis=-1) > 1 + 1e-12)
        return (mistyped(rows) | is_over) & self.directed

    def is_neutral(self, table: DraftTable) -> bool:
        return not self.directed and len(table.scope) == 1 and bool((table.values == 1).all())

    def title(self, table: DraftTable) -> str:
        if not self.directed:
            return f"ψ({', '.join(table.scope)})"
        *parents, child = table.scope
        return f"p({child} | {', '.join(parents)})" if parents else f"p({child})"

    def tables_of(self, v: str | None) -> list[int]:
        """The positions of v's conditional probability table, or of its potentials."""
        first = -1 if self.directed else 0
        return [i for i, table in enumerate(self.tables) if v in table.scope[first:]]

    def add(self, place: Place, v: str | None = None, states: Sequence[str] = STATES) -> Draft:
        """Add a node, by default under the first free letter. Its own potential starts at 1."""
        letters = (f"{letter}{n or ''}" for n in count() for letter in ascii_uppercase)
        v = self._new_name(next(u for u in letters if u not in self.states) if v is None else v)
        own = DraftTable((v,), np.full(len(states), np.nan if self.directed else 1.0))
        states_now = self.states | {v: _checked_states(states)}
        return replace(self, states=states_now, tables=(*self.tables, own)).move(v, place)

    def move(self, v: str, place: Place) -> Draft:
        others = [x for u, x in self.places.items() if u != v]
        if place in others or not all(0 <= x < 2 * MAX_NODES for x in place):
            raise GraphElimError(f"{v} cannot go to {place}: that is not an empty place.")
        return replace(self, places=self.places | {v: place})

    def rename(self, old: str, new: str) -> Draft:
        to = {v: v for v in self.states} | {old: self._new_name(new)}
        return Draft(
            self.directed,
            {to[v]: states for v, states in self.states.items()},
            {to[v]: place for v, place in self.places.items()},
            tuple(DraftTable(tuple(to[v] for v in scope), values) for scope, values in self.tables),
            {to[v]: state for v, state in self.evidence.items()},
        )

    def remove(self, v: str) -> Draft:
        own = self.tables_of(v)
        tables = (
            self.filled(table).without(v) if v in table.scope else table
            for i, table in enumerate(self.tables)
            if i not in own or (not self.directed and len(table.scope) > 2)
        )
        states = {u: names for u, names in self.states.items() if u != v}
        places = {u: self.places[u] for u in states}
        evidence = {u: state for u, state in self.evidence.items() if u != v}
        return Draft(self.directed, states, places, tuple(tables), evidence)

    def connect(self, u: str, v: str) -> Draft:
        """Add an edge. The rows of v's table are repeated for each state of its new parent."""
        if u == v:
            raise GraphElimError(f"An edge needs two different nodes, and both ends are {u}.")
        if self.graph.has_edge(u, v):
            return self
        if not self.directed:
            return replace(self, tables=(*self.tables, self.blank((u, v))))
        [i] = self.tables_of(v)
        scope, values = self.tables[i]
        scope = *scope[:-1], u, v
        return self._with(
            i, DraftTable(scope, np.broadcast_to(values[..., None, :], self._shape(scope)))
        )

    def disconnect(self, u: str, v: str) -> Draft:
        """Remove an edge. A larger potential becomes two, so that its other edges stay."""
        tables, own = [], self.tables_of(v)
        for i, table in enumerate(self.tables):
            if i not in own or u not in table.scope:
                tables.append(table)
            elif self.directed:
                tables.append(self.filled(table).without(u))
            elif len(table.scope) > 2:
                tables += [self.blank(table.without(w).scope) for w in (u, v)]
        return replace(self, tables=tuple(tables))

    def undirected(self) -> Draft:
        """Each CPT as a potential. One with no numbers becomes a potential for each arrow."""
        draft, tables = replace(self, directed=False), []
        for table in self.tables:
            *parents, v = table.scope
            is_blank = np.isnan(table.values).all()
            if parents or is_blank:
                tables.append(DraftTable((v,), np.ones(len(self.states[v]))))
            tables += [self.blank((u, v)) for u in parents] if is_blank else [self.filled(table)]
        return replace(draft, tables=tuple(tables))

    def with_arrows(self) -> Draft:
        """The reverse of `undirected`: a potential's last variable is the child of the others.

        If that would make a cycle, arrows point from older nodes to newer.
        """
        tables = [table for table in self.tables if table.scope and not self.is_neutral(table)]
        edges = [(u, scope[-1]) for scope, _ in tables for u in scope[:-1]]
        if not nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
            tables, edges = [], [*self.graph.edges]
        cpts = []
        for v in self.states:
            own = [table for table in tables if table.scope[-1] == v]
            parents = dict.fromkeys(u for u, child in edges if child == v)
            cpts.append(own[0] if len(own) == 1 else self.blank((*parents, v)))
        return replace(self, directed=True, tables=tuple(cpts))

    def with_states(self, v: str, states: Sequence[str]) -> Draft:
        """Entries follow a state's name in any case. New names replace the others in order."""
        old, new = self.states[v], _checked_states(states)
        gone = {state.casefold(): state for state in old if state not in new}
        same = [state if state in old else gone.pop(state.casefold(), state) for state in new]
        renamed = (i for i, state in enumerate(old) if state not in same)
        source = [old.index(state) if state in old else next(renamed, -1) for state in same]
        draft = replace(self, states=self.states | {v: new})
        tables = list(self.tables)
        for i, table in enumerate(self.tables):
            if v in table.scope:
                axis = table.scope.index(v)
                values = (table if len(old) == len(new) else self.filled(table)).values
                extra = np.full_like(
                    values.take([0], axis), 1 if self.is_neutral(table) else np.nan
                )
                tables[i] = table._replace(
                    values=np.concatenate([values, extra], axis).take(source, axis)
                )
        successors = {old[k]: state for k, state in zip(source, new) if k >= 0}
        draft = replace(draft, tables=tuple(tables))
        return draft.observing(v, successors.get(self.evidence.get(v, "")))

    def observing(self, v: str, state: str | None) -> Draft:
        evidence = self.evidence | {v: state or ""}
        return replace(self, evidence={u: x for u, x in evidence.items() if x})

    def with_entry(self, i: int, row: int, column: int, entry: float) -> Draft:
        """Change one entry. If the row was complete, its last entry, or its other, makes way."""
        table = self.tables[i]
        entries = table.rows[row].copy()
        if entry == entries[column]:
            return self
        if self.directed and not (np.isnan([*entries, entry]).any() or self.wrong_rows(table)[row]):
            entries[1 - column if len(entries) == 2 else -1] = np.nan
        entries[column] = entry
        return self.with_entries(i, {(row, k): x for k, x in enumerate(entries)})

    def with_entries(self, i: int, entries: Mapping[tuple[int, int], float]) -> Draft:
        """Set entries of the table at position i, by row and column. A wrong sum is kept."""
        table = self.tables[i]
        rows = table.rows.copy()
        for place, entry in entries.items():
            if entry < 0:
                raise GraphElimError(f"An entry cannot be negative, and {entry:g} is.")
            rows[place] = entry
        return self._with(i, DraftTable(table.scope, rows.reshape(table.values.shape)))

    def blank(self, scope: tuple[str, ...]) -> DraftTable:
        return DraftTable(scope, np.full(self._shape(scope), np.nan))

    def _with(self, i: int, table: DraftTable) -> Draft:
        return replace(self, tables=(*self.tables[:i], table, *self.tables[i + 1 :]))

    def _shape(self, scope: Iterable[str]) -> list[int]:
        shape = [len(self.states[v]) for v in scope]
        if prod(shape) > MAX_ENTRIES or len(shape) > 32:
            raise TooLarge(
                f"A factor of a drawing holds at most {MAX_ENTRIES:,} entries and 32 variables."
            )
        return shape

    def _new_name(self, v: str) -> str:
        if not 0 < len(v.strip()) <= MAX_NAME:
            raise GraphElimError(f"A node needs a name, of at most {MAX_NAME} characters.")
        if v in self.states:
            raise GraphElimError(f"There is already a node named {v}.")
        return v


def _checked_states(states: Sequence[str]) -> tuple[str, ...]:
    if not states or not all(state.strip() for state in states):
        raise GraphElimError("List the states with commas between them. None can be empty.")
    if max(map(len, states)) > MAX_NAME:
        raise GraphElimError(f"A state's name has at most {MAX_NAME} characters.")
    if len(set(states)) < len(states):
        raise GraphElimError(f"The state {repeated(states)} is listed twice.")
    return tuple(states)

"""A draft to and from the explorer's subject, and a draft as Python."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from ...core.model import BayesianNetwork
from ...drawing.layout import Layout
from ...drawing.notation import name
from ...inputs.names import Edge, Evidence, Variable
from .canvas import arranged, pinned
from .draft import MAX_ENTRIES, MAX_NODES, MAX_TABLES, STATES, Draft, DraftTable
from .subject import Subject


def is_editable(subject: Subject) -> bool:
    graph, model = subject.graph, subject.model
    if len(graph) > MAX_NODES or not subject.whole:
        return False
    if model and len(model.factors) + len(graph) > MAX_TABLES:
        return False
    if model:
        return all(f.values.size <= MAX_ENTRIES and f.values.ndim <= 32 for f in model.factors)
    return not graph.is_directed() or all(2 << d <= MAX_ENTRIES for _, d in graph.in_degree)


def as_text(things: Iterable[Variable]) -> dict[Variable, str]:
    """Each name as text. Names that read alike, such as 2 and "2", are told apart by primes."""
    texts: dict[Variable, str] = {}
    for thing in things:
        text = name(thing)
        while text in texts.values() or not text.strip():
            text += "′"
        texts[thing] = text
    return texts


def to_draft(subject: Subject, evidence: Evidence) -> Draft:
    model, text = subject.model, as_text(subject.graph)
    draft = Draft(subject.graph.is_directed())
    for i, v in enumerate(subject.graph):
        states: dict[Any, str] = as_text(model.states[v] if model else STATES)
        draft = draft.add((i, 0), text[v], [*states.values()])
        draft = draft.observing(text[v], states[evidence[v]] if v in evidence else None)
    if not model:
        for u, v in subject.graph.edges():
            draft = draft if u == v else draft.connect(text[u], text[v])
        return arranged(draft)
    tables = [DraftTable(tuple(text[v] for v in f.variables), f.values) for f in model.factors]
    scopes = {table.scope for table in tables}
    neutral = [table for table in draft.tables if not draft.directed and table.scope not in scopes]
    return arranged(replace(draft, tables=(*neutral, *tables)))


class Drawn(Subject):
    """A draft's model, or its graph while a table is unfinished, with the nodes as drawn."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft.model or draft.graph)
        self.draft, self.sizes = draft, {v: len(states) for v, states in draft.states.items()}

    @cached_property
    def layout(self) -> Layout:
        return pinned(self.draft)

    def layout_with(self, added: Sequence[Edge]) -> Layout:
        return self.layout


def to_python(draft: Draft) -> str:
    """Code that builds `model`. While a table is unfinished, it builds `graph` and `tables`."""
    lines = [*(_model_lines(draft) if draft.model else _graph_lines(draft))]
    return "\n".join([*lines, f"evidence = {draft.evidence!r}\n"])


def _graph_lines(draft: Draft) -> Iterator[str]:
    yield f"import networkx as nx\n\ngraph = nx.{type(draft.graph).__name__}()"
    yield f"graph.add_nodes_from({list(draft.states)!r})"
    yield from (f"graph.add_edge({u!r}, {v!r})" for u, v in draft.graph.edges)
    yield f"states = {draft.states!r}\ntables = [  # None is a number that is still missing"
    for scope, values in map(draft.filled, draft.tables):
        yield f"    ({scope!r}, {str(values.tolist()).replace('nan', 'None')}),"
    yield "]"


def _model_lines(draft: Draft) -> Iterator[str]:
    model = draft.model
    assert model
    yield "import graphelim as ge\n\nstates = {"
    yield from (f"    {v!r}: {list(states)!r}," for v, states in draft.states.items())
    yield f"}}\nmodel = ge.{type(model).__name__}(["
    if not isinstance(model, BayesianNetwork):
        for factor in model.factors:
            yield f"    ge.Factor({_states_of(factor.variables)}, {factor.values.tolist()}),"
        yield "], variables=list(states))"
        return
    for table in map(draft.filled, draft.tables):
        *parents, child = table.scope
        start = f"    ge.conditional({child!r}, states[{child!r}], "
        if not parents:
            yield f"{start}{table.values.tolist()}),"
            continue
        yield start + "{"
        for labels, row in zip(product(*(draft.states[p] for p in parents)), table.rows.tolist()):
            yield f"        {labels if labels[1:] else labels[0]!r}: {row},"
        yield f"    }}, given={_states_of(parents)}),"
    yield "])"


def _states_of(variables: Iterable[Any]) -> str:
    return "{" + ", ".join(f"{v!r}: states[{v!r}]" for v in variables) + "}"

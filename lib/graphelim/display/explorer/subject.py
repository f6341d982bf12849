"""The explorer's model or graph, the subgraph that is drawn, and the size limits."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, islice

import networkx as nx

from ...core.model import Model
from ...core.moralization import graph_of, undirected
from ...core.triangulation import state_counts
from ...drawing.layout import MAX_NODES_ROUTED, Layout, is_small, part_of
from ...drawing.notation import counted
from ...drawing.routes import MAX_SEARCHED
from ...errors import GraphElimError, TooLarge
from ...inputs.names import Edge, Variable

MAX_NODES = 5_000
MAX_EDGES = 25_000
MAX_STATES = 100_000  # in all: each may become a label or a slider's position
MAX_EXTRA = 200  # edges that a layout makes room for
WINDOW_NODES = 16  # nodes drawn of a graph that is too large to draw whole


class Subject:
    """A model or a graph, with its moral graph, state counts and layout."""

    def __init__(self, thing: Model | nx.Graph) -> None:
        if not isinstance(thing, Model | nx.Graph):
            raise GraphElimError(
                f"Give a model, a networkx graph or a file's path; got a {type(thing).__name__}."
            )
        if _is_too_large(thing):
            raise TooLarge(
                f"The explorer takes at most {MAX_NODES:,} nodes, {MAX_EDGES:,} edges "
                f"after moralizing, and {MAX_STATES:,} states. The library's functions take more."
            )
        self.model = thing if isinstance(thing, Model) else None
        self.graph = graph_of(thing) if self.model else graph_of(thing).copy()
        if not self.graph:
            raise GraphElimError("There is nothing to explore: it has no variables.")
        self.moral = undirected(self.graph)
        self.sizes = state_counts(thing, None)
        self.whole = is_small(self.moral)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.graph)

    def layout_with(self, added: Sequence[Edge]) -> Layout:
        """A layout with room for these edges, in a DAG where their detours would run together."""
        if not (self.graph.is_directed() and MAX_SEARCHED < len(self.graph) <= MAX_NODES_ROUTED):
            return self.layout
        rank = {v: i for i, v in enumerate(nx.topological_sort(self.graph))}
        graph = nx.DiGraph(self.graph)
        graph.add_edges_from(sorted(edge, key=rank.__getitem__) for edge in added[:MAX_EXTRA])
        return Layout(graph)

    @property
    def summary(self) -> str:
        graph, model = self.graph, self.model
        edges = counted(graph.size(), "directed edge" if graph.is_directed() else "edge")
        entries = f", {sum(f.values.size for f in model.factors):,} factor entries" if model else ""
        summary = f"{counted(len(graph), 'node')}, {edges}{entries}."
        if not self.whole:
            summary += f" Pictures show the {WINDOW_NODES} nodes around the one you choose."
        return summary

    def near(self, v: Variable) -> list[Variable]:
        """All the nodes if they can be drawn, and otherwise those nearest to v."""
        if self.whole:
            return list(self.graph)
        edges = nx.bfs_edges(self.graph.to_undirected(as_view=True), v)
        return [v, *(u for _, u in islice(edges, WINDOW_NODES - 1))]

    def window(self, v: Variable) -> tuple[nx.Graph, Layout]:
        """The subgraph of the nodes near v, and its layout."""
        if self.whole:
            return self.graph, self.layout
        graph = part_of(self.graph, self.near(v))
        return graph, Layout(graph)


def _is_too_large(thing: Model | nx.Graph) -> bool:
    """Check the limits before a model's graph is built, as a small file can imply a huge one."""
    if isinstance(thing, nx.Graph):
        parents = [d for _, d in thing.in_degree] if thing.is_directed() else []
        moral_edges = sum(d * (d - 1) // 2 for d in parents)
        return bool(len(thing) > MAX_NODES or thing.size() + moral_edges > MAX_EDGES)
    if len(thing.sizes) > MAX_NODES or sum(thing.sizes.values()) > MAX_STATES:
        return True
    edges: set[frozenset[Variable]] = set()
    for factor in thing.factors:
        edges.update(map(frozenset, combinations(factor.variables, 2)))
        if len(edges) > MAX_EDGES:
            return True
    return False

"""The graph format of the PACE treewidth challenge. Vertices are integers from 1."""

import networkx as nx

from .tokens import MOST_STATES, Tokens


def _split(text: str) -> list[str]:
    """The end of a line is a token too, so that an edge cannot span two."""
    lines = (line.split() for line in text.split("\n"))
    return [token for words in lines if words and words[0][0] != "c" for token in (*words, "\n")]


def read(text: str, name: str) -> nx.Graph:
    tokens = Tokens(text, name, _split)
    tokens.expect("p")
    tokens.expect("tw")
    vertices = tokens.integer("the number of vertices")
    count = tokens.integer("the number of edges", most=MOST_STATES)
    tokens.expect("\n")
    edges: list[list[int]] = []
    while tokens.more() and len(edges) < count:
        edges.append([tokens.integer("each end of an edge", 1, vertices) for _ in range(2)])
        tokens.expect("\n")
    if len(edges) < count:
        raise tokens.error(f"the header declares {count} edges, and {len(edges)} follow")
    tokens.finish()
    graph = nx.Graph()
    graph.add_nodes_from(range(1, vertices + 1))
    graph.add_edges_from((u, v) for u, v in edges if u != v)
    return graph

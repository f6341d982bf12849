"""Choosing an elimination order, with effort in proportion to the work that it can save."""

from collections.abc import Collection, Iterator
from math import inf
from typing import Any

import networkx as nx

from ..names import Variable, distinct, is_among, unknown
from .annealing import anneal
from .heuristics import Candidate, min_degree, min_fill, sweeps
from .plan import Sizes
from .structure import Neighbours, neighbours_of
from .triangulation import state_counts

METHODS = ("min-degree", "min-fill", "weighted-min-fill", "sweep")

# Effort is counted, never timed, so that the same input always gets the same order.
CELLS_PER_NODE = 4000  # a greedy pass costs as much, for each node, as this many cells
CELLS_PER_MOVE = 1500  # one annealing move is allowed for this many cells of predicted work
MOST_MOVES = 1_000_000
MOST_ANNEALED = 5000  # nodes; beyond it the bit masks would no longer be small
HOPELESS = 2**56  # cells; no search will bring such an order within any machine's memory


def find_order(
    graph: nx.Graph, last: Any = None, sizes: Sizes | None = None, method: str | None = None
) -> list[Variable]:
    """An order of all the nodes, ending with `last`. A DAG is moralized first.

    By default it is the narrowest order found, or the cheapest if `sizes` gives state counts.
    `method` asks for one heuristic alone: min-degree, min-fill, weighted-min-fill or sweep.

    >>> find_order(nx.path_graph("abcd"), last="b")
    ['a', 'd', 'c', 'b']
    """
    around = neighbours_of(graph)
    ending = distinct(last, around, "last")
    keep, counts = set(ending), state_counts(graph, sizes)
    if method is None and sizes is not None:
        return [*cheapest_order(around, counts, keep), *ending]
    if method is None:
        return [*_narrowest(around, counts, keep).order, *ending]
    if not is_among(method, METHODS):
        raise unknown(method, METHODS, "a method")
    found = _by_method(method, around, counts, keep)
    return [*min(found, key=_width_first).order, *ending]


def cheapest_order(
    graph: Neighbours, sizes: Sizes, keep: Collection[Variable], limit: float = inf
) -> list[Variable]:
    """An order with few cells in all. One that passes `limit` is worth every heuristic."""
    best = min_degree(graph, sizes, keep, HOPELESS)
    for method in ("sweep", "weighted-min-fill", "min-fill"):
        if best and best.cells <= min(CELLS_PER_NODE * len(graph), limit):
            return best.order
        ceiling = min(best.cells, HOPELESS) if best else HOPELESS
        for found in _by_method(method, graph, sizes, keep, ceiling):
            if best is None or found.cells < best.cells:
                best = found
    assert best is not None  # a sweep never gives up
    return _improve(graph, sizes, best).order


def _improve(graph: Neighbours, sizes: Sizes, best: Candidate) -> Candidate:
    """Anneal in ever longer rounds, until the search has cost a fair share of the run."""
    if best.cells > HOPELESS or len(graph) > MOST_ANNEALED:
        return best
    spent, moves = 0, 30 * len(graph)
    while moves and spent + moves <= min(best.cells // CELLS_PER_MOVE, MOST_MOVES):
        found = anneal(graph, best.order, sizes, moves, seed=spent)
        best = min(best, found, key=lambda candidate: candidate.cells)
        spent, moves = spent + moves, 2 * moves
    return best


def _narrowest(graph: Neighbours, sizes: Sizes, keep: Collection[Variable]) -> Candidate:
    best = min(sweeps(graph, sizes, keep), key=_width_first)
    for method in ("min-degree", "min-fill"):
        found = _by_method(method, graph, sizes, keep, 2 ** (best.width + 1))
        best = min([best, *found], key=_width_first)
    if best.width > 3 and len(graph) <= MOST_ANNEALED:
        annealed = anneal(graph, best.order, sizes, min(200 * len(graph), MOST_MOVES // 10))
        best = min(best, annealed, key=lambda candidate: candidate.width)
    return best


def _by_method(
    method: str, graph: Neighbours, sizes: Sizes, keep: Collection[Variable], ceiling: float = inf
) -> Iterator[Candidate]:
    if method == "sweep":
        yield from sweeps(graph, sizes, keep)
    elif method == "min-degree":
        yield from filter(None, [min_degree(graph, sizes, keep, ceiling)])
    else:
        yield from filter(None, [min_fill(graph, sizes, keep, ceiling, method != "min-fill")])


def _width_first(candidate: Candidate) -> tuple[int, int]:
    return candidate.width, candidate.cells

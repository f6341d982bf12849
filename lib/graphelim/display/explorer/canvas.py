"""The Edit page's picture. A node stays where it is put, whatever else is edited."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product

import numpy as np

from ...drawing.figure import Picture
from ...drawing.graph import draw_graph
from ...drawing.layout import NODE, Layout
from ...drawing.shapes import Box, Group, Line, Point, Shape, text_width
from ...inputs.names import Variable
from .draft import MAX_NODES, Draft, Place

UNIT = np.array([128, 58])  # a column and a row, in pixels. The first starts at the corner
SNAP = np.array([1 / 8, 1 / 4])  # places are multiples of this, so that nodes line up
LABEL = 96  # pixels: a longer name is shortened
GAP = 18  # between two nodes, for an arrow


def place_at(point: Point) -> Place:
    x, y = np.divide(point, UNIT) - 0.5
    return x, y


def settled(draft: Draft, v: str, wanted: Place) -> Draft:
    """The draft with v at the nearest place to `wanted` where it touches no other node."""
    others = [u for u in draft.places if u != v]
    taken = np.reshape([draft.places[u] for u in others], (-1, 2))
    needed = np.reshape([((_width(u) + _width(v)) / 2, NODE) for u in others], (-1, 2)) + GAP
    start = (np.clip(wanted, 0, 2 * MAX_NODES - 1) / SNAP).round()
    for reach in count(0, 4):
        steps = np.array([*product(range(-reach, reach + 1), repeat=2)])
        places = SNAP * (start + steps[np.square(steps).sum(axis=1).argsort(kind="stable")])
        is_free = (abs(places[:, None] - taken) * UNIT >= needed).any(axis=2).all(axis=1)
        if (is_free := is_free & ((places >= 0) & (places < 2 * MAX_NODES)).all(axis=1)).any():
            break
    x, y = places[is_free.argmax()].tolist()
    return draft.move(v, (x, y))


def with_node(draft: Draft, v: str | None, wanted: Place | None = None) -> Draft:
    """Add a node, by default in the first empty place of three columns."""
    taken = np.reshape([*draft.places.values()], (-1, 2))
    grid = ((k % 3, k // 3) for k in count())
    spare = next(x for x in grid if (abs(taken - x) >= 0.9).any(axis=1).all())
    draft = draft.add(spare, v)
    return settled(draft, [*draft.states][-1], wanted or spare)


def arranged(draft: Draft, nodes: Sequence[str] | None = None) -> Draft:
    """The draft with these nodes, or all, where Graphviz puts them beside the others."""
    nodes = [*draft.states] if nodes is None else nodes
    if not nodes:
        return draft
    centres = Layout(draft.graph, label=_shortened, spacing=80).centres
    auto = {v: np.divide(centres[v], UNIT) for v in draft.states}
    corner = np.min([*auto.values()], axis=0)
    places = {v: x for v, x in draft.places.items() if v not in nodes}
    draft, fixed = replace(draft, places=places), [*places]
    for v in nodes:
        near = min(fixed, key=lambda u: float(np.hypot(*(auto[u] - auto[v]))), default=None)
        x, y = auto[v] - corner if near is None else auto[v] - auto[near] + places[near]
        draft = settled(draft, v, (x, y))
    return draft


def pinned(draft: Draft) -> Layout:
    """The layout of the other pages: the same arrangement, with names in full."""
    wider = max(1, *((text_width(v) + 16) / _width(v) for v in draft.states))
    places = {v: (x * UNIT[0] * wider, y * UNIT[1]) for v, (x, y) in draft.places.items()}
    return Layout(draft.graph, places, 1)


def draw(draft: Draft, chosen: Sequence[str], source: str | None) -> Picture:
    """The graph, with a key on each node and edge. `chosen` is one node, or an edge's ends."""
    if not draft.states:
        return Picture([], 1, 1, "An empty drawing")
    pixels = {v: np.add(draft.places[v], 0.5) * UNIT for v in draft.states}
    layout = Layout(draft.graph, pixels, 1, _shortened)
    graph = draw_graph(
        draft.graph,
        layout,
        query=[*chosen] if len(chosen) == 1 else [],
        bold=[(chosen[0], chosen[1])] if len(chosen) == 2 else [],
        evidence=[*draft.evidence],
        current=[source] if source else [],
    )

    def tags(kind: str, *ends: str) -> tuple[tuple[str, str], ...]:
        label = (" → " if draft.directed else " – ").join(ends)
        found = {"data-key": json.dumps([kind, *ends]), "aria-label": label, "role": "button"}
        found |= {"tabindex": "-1"} | ({"data-chosen": ""} if ends == (*chosen,) else {})
        return *found.items(), *[("data-drag", "")] * (kind == "node")

    shapes: list[Shape] = [shape for shape in graph.shapes if not isinstance(shape, Group)]
    for u, v in draft.graph.edges:  # unseen, and wide enough for a finger
        shapes.append(
            Group(0, 0, [Line(layout.route(u, v), "ink", 16, opacity=0)], tags("edge", u, v))
        )
    for v, node in zip(layout.centres, (x for x in graph.shapes if isinstance(x, Group))):
        target = Box(-_width(v) / 2 - 7, -20, _width(v) + 14, 40, 12, "paper", opacity=0)
        shapes.append(Group(node.x, node.y, [target, *node.shapes], tags("node", v)))
    first = next(iter(pixels))
    left, top = (pixels[first] - layout.centres[first]).tolist()
    return Picture(
        [Group(left, top, shapes)], left + graph.width, top + graph.height + 40, graph.text
    )


def _width(v: str) -> float:
    return max(NODE, text_width(_shortened(v)) + 16)


def _shortened(v: Variable) -> str:
    text = str(v)
    if text_width(text) <= LABEL:
        return text
    return next(cut for n in range(40, -1, -1) if text_width(cut := text[:n] + "…") <= LABEL)

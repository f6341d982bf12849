"""What a problem consists of. Each step starts from the right answers to those before it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import networkx as nx

from ..drawing.document import Block, Formula, Graph, Heading, TablePanel
from ..drawing.shapes import Runs
from ..inputs.names import Variable

ROLES = {"nodes": "focus", "edges": "fill", "order": "gone"}  # of an answer that is in the graph


class Fault(str):
    """What is wrong with an answer, without giving the right one. A right answer's is empty.

    Attributes:
        cells: the positions of the wrong entries.
        more: what a second miss is also told.
        is_miss: False for an answer that is unfinished or cannot be read.
    """

    cells: Collection[int]
    more: str
    is_miss: bool

    def __new__(
        cls, text: str = "", cells: Collection[int] = (), more: str = "", is_miss: bool = True
    ) -> Self:
        fault = super().__new__(cls, text)
        fault.cells, fault.more, fault.is_miss = cells, more, is_miss and bool(text)
        return fault


@dataclass(frozen=True)
class ProblemStep:
    """One question.

    Attributes:
        kind: an answer is a list of nodes, of edges, of nodes in order, of keys of `options`, or
            of texts, one for each of `cells`.
        answer, reason: one right answer, and why it is right.
        hint: the rule as a sentence, or the formula as a tuple of runs.
        marks, tables: the roles for `draw_graph`, and the tables that the step needs.
        options, groups: each option's label, and the set of alternatives that it belongs to.
        cells, result: the names of the entries to type, and their table with the right values.
        graph: the one to show, if it is not the problem's.
    """

    prompt: str
    kind: Literal["nodes", "edges", "order", "options", "numbers"]
    answer: Sequence[Any]
    reason: str
    judge: Callable[[Any], Fault]
    hint: Runs
    marks: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Runs] = field(default_factory=dict)
    groups: Mapping[str, str] = field(default_factory=dict)
    tables: Sequence[TablePanel] = ()
    cells: Sequence[str] = ()
    result: TablePanel | None = None
    graph: nx.Graph | None = None

    def marked(self, answer: Sequence[Any]) -> dict[str, Any]:
        """The roles in the graph with an answer, or the start of one, drawn in."""
        role = ROLES.get(self.kind)
        return {**self.marks, **({role: [*self.marks.get(role, ()), *answer]} if role else {})}


@dataclass(frozen=True)
class Problem:
    """A task and its steps. Its graph may be empty.

    On paper, `given` replaces the graph, `asked` the steps' prompts, and `worked` their reasons.
    """

    task: str
    graph: nx.Graph
    steps: Sequence[ProblemStep]
    places: Mapping[Variable, tuple[float, float]] | None = None
    given: Sequence[Block] | None = None
    asked: Sequence[str] | None = None
    worked: Sequence[Block] | None = None

    def question(self) -> list[Block]:
        """The problem as it stands on paper."""
        prompts = [f"Step {i}. {step.prompt}" for i, step in enumerate(self.steps, 1)]
        given: Sequence[Block] = [[Graph(self.graph, {})]] if self.given is None else self.given
        return [self.task, *given, *(prompts if self.asked is None else self.asked)]

    def solution(self) -> list[Block]:
        """The worked solution."""
        if self.worked is not None:
            return list(self.worked)
        blocks: list[Block] = []
        for i, step in enumerate(self.steps, 1):
            blocks += [Heading(f"Step {i}"), step.prompt]
            if not isinstance(step.hint, str):
                blocks.append(Formula([step.hint]))
            blocks.append(step.reason)
            if step.kind in ROLES:
                blocks.append([Graph(self.graph, step.marked(step.answer))])
            elif step.result and len(step.cells) > 1:
                blocks.append([step.result])
        return blocks

"""A drill as a question on paper: its problems, their amount of work, and their short answers."""

from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple

from .. import practice
from ..core.triangulation import plan_graph
from ..drawing.document import Block, Graph, TablePanel
from ..drawing.notation import names
from ..drawing.shapes import Runs
from ..practice.problem import Problem, ProblemStep

SAMPLE = 20  # problems, from which a level's usual amount of work is found


class Question(NamedTuple):
    drill: str
    level: int

    def __str__(self) -> str:
        return f"{self.drill}:{self.level}"

    def problem(self, number: int) -> Problem:
        return practice.problem(self.drill, self.level, number)

    def source(self, number: int) -> str:
        """What opens the problem in the drills, and so belongs in the solutions alone."""
        return f"{self.drill}, level {self.level}, problem {number}"


def parse_question(text: str) -> Question:
    """An argument NAME[:LEVEL].

    >>> parse_question("order")
    Question(drill='order', level=2)
    """
    drill, _, level = text.partition(":")
    if drill not in practice.DRILLS or level not in ("", *map(str, practice.LEVELS)):
        choices = ", ".join(practice.DRILLS)
        raise ArgumentTypeError(f"{text!r} is not one of {choices}, with :1, :2 or :3")
    return Question(drill, int(level or 2))


def add_drills_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--drills",
        nargs="+",
        action="extend",
        type=parse_question,
        default=[],
        metavar="NAME[:LEVEL]",
        help=f"a question from each, at level 2 by default: {', '.join(practice.DRILLS)}",
    )


def draw_number(rng: Random) -> int:
    """The number of a problem, beyond those that "New problem" draws."""
    return rng.randrange(10**8, 10**9)


def panels(blocks: Sequence[Block]) -> list[TablePanel | Graph]:
    return [panel for row in blocks if isinstance(row, list) for panel in row]


def workload(problem: Problem) -> Hashable:
    """What two problems must have in common to take the same work."""
    graph, steps = problem.graph, problem.steps
    tables = [panel for panel in panels(problem.question()) if isinstance(panel, TablePanel)]
    return (
        (graph.is_directed(), len(graph), len(graph.edges)),
        tuple(sorted((len(table.rows), len(table.header)) for table in tables)),
        tuple(sorted((step.kind, len(step.cells), len(step.tables)) for step in steps)),
        sum(len(step.answer) for step in steps if step.kind in ("nodes", "edges")),
        tuple(plan_graph(graph, step.answer).width for step in steps if step.kind == "order"),
        tuple(step.answer[0] for step in steps if step.cells == ["width"]),
    )


@cache
def usual_workload(question: Question) -> Hashable:
    """The commonest workload at this level. It depends on neither the secret nor the class."""
    counts = Counter(workload(question.problem(number)) for number in range(SAMPLE))
    return counts.most_common(1)[0][0]


def has_tie(question: Question, problem: Problem) -> bool:
    """Whether another assignment or tree is right too, which a marker would have to check."""
    step = problem.steps[-1]
    others: Iterable[list[Any]] = []
    if question.drill == "most-probable":
        others = map(list, product("01", repeat=len(step.answer)))
    elif question.drill == "junction-tree":  # two maximum spanning trees are linked by swaps
        new = {*map(frozenset, combinations(problem.graph, 2))} - {*map(frozenset, step.answer)}
        others = (
            [*rest, (*edge,)]
            for rest in combinations(step.answer, len(step.answer) - 1)
            for edge in new
        )
    return any(other != [*step.answer] and not step.judge(other) for other in others)


class Answer(NamedTuple):
    label: Runs
    text: str
    telling: bool  # false for "none" and for one or two whole numbers, which often recur


def key_steps(problem: Problem) -> list[ProblemStep]:
    """The steps, less each choice of factors, which the next step's formula shows."""
    return [s for s in problem.steps if not (s.kind == "options" and s.marks.get("current"))]


def answers(problem: Problem) -> list[Answer]:
    """The answer to each step, in a few characters."""
    steps, found = key_steps(problem), []
    for i, step in enumerate(steps, 1):
        label: Runs = f"({i})" if steps[1:] else ""
        if steps[0].marks.get("current"):  # an elimination, whose steps the paper does not number
            label = step.result.title if step.result else f"{names(step.marks['current'])}:"
        whole = 0 < len(step.cells) <= 2 and "".join(step.answer).isdigit()
        found.append(Answer(label, _text(problem, step) or "none", bool(step.answer) and not whole))
    return found


def _text(problem: Problem, step: ProblemStep) -> str:
    if step.kind == "edges":
        ends = (sorted("".join(sorted(end)) for end in edge) for edge in step.answer)
        return ", ".join(sorted(map("–".join, ends)))  # the clique {A, B} is AB
    if step.kind == "order":
        return f"{names(step.answer)}; width {plan_graph(problem.graph, step.answer).width}"
    if not step.result:
        return names(step.answer, 99)
    if all(cell.isalpha() and cell != "value" for cell in step.cells):
        return ", ".join(sorted(map("=".join, zip(step.cells, step.answer))))
    return "; ".join(", ".join(row[step.result.labels :]) for row in step.result.rows)

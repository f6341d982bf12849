"""Giving each student problems of the same workload, and with answers of their own."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from random import Random
from typing import NamedTuple

from ..drawing.document import Graph
from ..practice.problem import Problem
from ..tuned.progress import with_progress
from .questions import Question, answers, draw_number, has_tie, panels, usual_workload, workload
from .secret import digest

MAX_TRIES = 30  # problems of the right workload, after which the best one is taken


class Student(NamedTuple):
    name: str  # empty on an unnamed paper
    namesakes: int  # how many earlier lines have the same name


class Variant(NamedTuple):
    number: int
    sources: Sequence[int]  # each problem's number in its drill
    problems: Sequence[Problem]


def students_of(names: Sequence[str]) -> list[Student]:
    earlier: Counter[str] = Counter()
    students = []
    for name in names:
        students.append(Student(name, earlier[name]))
        earlier[name] += 1
    return students


def content(problem: Problem) -> str:
    """A digest of what is asked and of its answers, however they are drawn."""
    blocks = problem.question()
    given = [[*p.graph.edges] if isinstance(p, Graph) else p for p in panels(blocks)]
    words = [block for block in blocks if not isinstance(block, list)]
    return digest(words, given, answers(problem))


def deal(
    seed: str,
    questions: Sequence[Question],
    students: Sequence[Student],
    issued: Mapping[Student, Variant],
) -> dict[Student, Variant]:
    """The variants that were issued, and a new one for each student who has none.

    A student's candidates depend on the seed and the name alone. The first is taken whose answers
    nobody has, and which shares no step's answer with the students before and after in the list.
    """
    dealt = dict(issued)
    numbers = {variant.number for variant in dealt.values()}
    used = Counter(_whole(p) for variant in dealt.values() for p in variant.problems)
    for place, student in enumerate(with_progress(students, "drawing variants", len(students))):
        if student in dealt:
            continue
        beside = [dealt[s] for s in students[max(place - 1, 0) : place + 2] if s in dealt]
        sources, problems = [], []
        for i, question in enumerate(questions):
            near = {part for variant in beside for part in _parts(variant.problems[i])}
            rng = Random(digest(seed, *student, i))
            source, problem = _best(question, rng, near, used)
            used[_whole(problem)] += 1
            sources.append(source)
            problems.append(problem)
        rng = Random(digest(seed, *student, sources))  # other problems get another number
        number = next(n for _ in count() if (n := rng.randrange(1000, 10000)) not in numbers)
        numbers.add(number)
        dealt[student] = Variant(number, sources, problems)
    return dealt


def _candidates(question: Question, rng: Random) -> Iterator[tuple[int, Problem]]:
    while True:
        problem = question.problem(source := draw_number(rng))
        if workload(problem) == usual_workload(question):
            yield source, problem


def _best(
    question: Question, rng: Random, near: set[str], used: Counter[str]
) -> tuple[int, Problem]:
    tried = []
    for source, problem in islice(_candidates(question, rng), MAX_TRIES):
        faults = has_tie(question, problem), len(near & _parts(problem)), used[_whole(problem)]
        if not any(faults):
            return source, problem
        tried.append((faults, source, problem))
    return min(tried, key=lambda entry: entry[0])[1:]


def _whole(problem: Problem) -> str:
    return "\n".join(answer.text for answer in answers(problem))


def _parts(problem: Problem) -> set[str]:
    """The answers that are worth copying."""
    return {answer.text for answer in answers(problem) if answer.telling}

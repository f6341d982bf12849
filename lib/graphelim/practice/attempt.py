"""A student's work on one problem: the current step, its answer so far, and the verdict."""

from typing import Any

from ..drawing.notation import name
from ..inputs.numerals import read_number
from .problem import Fault, Problem, ProblemStep


class Attempt:
    """`entries` are the texts typed in the current step, or else the things clicked, in turn.

    >>> from graphelim.practice import problem
    >>> attempt = Attempt(problem("decision", 1, 7), 7)
    >>> attempt.enter(attempt.step.answer)
    >>> attempt.check()
    >>> attempt.verdict
    '✓ Correct. Press Next step, above.'
    """

    def __init__(self, problem: Problem, number: int) -> None:
        self.problem, self.number = problem, number
        self.begin(0)

    def begin(self, index: int) -> None:
        self.index, self.hinted = index, False
        self._misses: set[str] = set()
        self._history: list[list[Any]] = [[""] * len(self.step.cells)]
        self._withdraw()

    def _withdraw(self) -> None:
        self.verdict, self.fault, self.settled = "", Fault(), False

    @property
    def step(self) -> ProblemStep:
        return self.problem.steps[self.index]

    @property
    def entries(self) -> list[Any]:
        return self._history[-1]

    @property
    def can_advance(self) -> bool:
        return self.settled and self.index + 1 < len(self.problem.steps)

    def answer(self) -> list[Any]:
        """What the entries amount to. Choosing something a second time takes it back."""
        if self.step.kind == "numbers":
            return self.entries
        chosen: dict[Any, Any] = {}
        edges = self.step.kind == "edges"
        for item in zip(self.entries[::2], self.entries[1::2]) if edges else self.entries:
            key = frozenset(item) if edges else item
            if chosen.pop(key, None) is None and not (edges and len(key) == 1):
                chosen[key] = item
        return list(chosen.values())

    def enter(self, entries: Any) -> None:
        if list(entries) != self.entries:
            self._history.append(list(entries))
            self._withdraw()

    def undo(self) -> None:
        if len(self._history) > 1:
            self._history.pop()
            self._withdraw()

    def reset(self) -> None:
        self.enter(self._history[0])

    def check(self) -> None:
        """A second wrong answer that differs from the first also brings the hint."""
        answer = self.answer()
        self.fault = fault = self.step.judge(answer)
        self.settled = not fault
        if fault.is_miss:
            self._misses.add(self._meaning(answer))
        if not fault:
            rest = "Press Next step, above." if self.can_advance else "That completes the problem."
            self.verdict = f"✓ Correct. {rest}"
        elif fault.is_miss and len(self._misses) > 1:
            self.verdict, self.hinted = f"✗ {fault} {fault.more}".strip(), True
        else:
            self.verdict = f"✗ {fault}" if fault.is_miss else str(fault)

    def _meaning(self, answer: list[Any]) -> str:
        """The same for two ways of entering one answer."""
        if self.step.kind == "numbers":
            return str([read_number(text).value for text in answer])
        parts = [name(frozenset(x) if self.step.kind == "edges" else x) for x in answer]
        return str(parts if self.step.kind == "order" else sorted(parts))

    def reveal(self) -> None:
        right, edges = self.step.answer, self.step.kind == "edges"
        self.enter([v for edge in right for v in edge] if edges else right)
        self.verdict, self.fault, self.settled = self.step.reason, Fault(), True

    def advance(self) -> None:
        if self.can_advance:
            self.begin(self.index + 1)

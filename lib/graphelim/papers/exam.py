"""An exam as LaTeX files that can be edited: the questions and the solutions of each variant."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from ..drawing.document import Heading, to_latex
from ..drawing.latex import PREAMBLE
from .questions import Question, draw_number

UNBROKEN = "\\noindent\\begin{minipage}{\\linewidth}\n%s\\end{minipage}\\par\\bigskip"


def sheets(seed: str, drills: Sequence[tuple[str, int]]) -> Iterator[tuple[str, str]]:
    """Generate each variant's questions and solutions. Only the solutions name the problems."""
    rng, questions = Random(seed), [Question(*drill) for drill in drills]
    while True:
        asked, solved = [], []
        for i, question in enumerate(questions, 1):
            number = draw_number(rng)
            problem = question.problem(number)
            source = Heading(f"Question {i}: {question.source(number)}")
            asked.append(UNBROKEN % to_latex([Heading(f"Question {i}"), *problem.question()]))
            solved.append(to_latex([source, problem.task, *problem.solution()]))
        yield "\n".join(asked), "\n".join(solved)


def write_exam(folder: Path, variants: Iterable[tuple[str, str]]) -> None:
    """Write question-N.tex and solution-N.tex."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, bodies in enumerate(variants, 1):
        for part, body in zip(["question", "solution"], bodies):
            title = rf"\section*{{{part.title()}, variant {number}}}"
            head = [r"\documentclass{article}", PREAMBLE, r"\begin{document}", title]
            text = "\n".join([*head, body, r"\end{document}", ""])
            (folder / f"{part}-{number}.tex").write_text(text, "utf-8")

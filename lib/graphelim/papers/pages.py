"""A quiz and its key as HTML to print. The browser sets the names, in whatever script."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from ..drawing.document import Block, Graph, to_figure
from ..drawing.figure import Picture
from ..drawing.notation import counted
from ..drawing.shapes import FONT, FONTS, as_html
from ..drawing.svg import to_svg
from ..practice.problem import Problem
from .questions import Question, answers, key_steps, panels
from .variants import Student, Variant

WIDTH = 680  # pixels of a page's text, as in print.css
HERE = Path(__file__).parent
BLANK = '<span class="blank">Name</span>'
INSTRUCTIONS = "Show your working. Give numbers exactly, or to three significant figures."


def quiz_html(title: str, papers: Sequence[tuple[str, Variant]]) -> str:
    """Each paper has the same even number of pages, so each starts on a new sheet."""
    plan, pages = _pagination(papers[0][1].problems), []
    for name, variant in papers:
        size = "long" if len(name) > 40 else "short"
        for page, numbers in enumerate(plan, 1):
            body = "".join(_question(i + 1, variant.problems[i]) for i in numbers)
            pages.append(
                f'<section class="page"><header><div class="{size}">{_name(name) or BLANK}</div>'
                f"<b>Variant {variant.number}</b></header>"
                f'<p class="about"><span>{escape(title)}. {INSTRUCTIONS if page == 1 else ""}'
                f"</span><span>Page {page} of {len(plan)}</span></p>"
                f"{body or '<article><h2>Room for working</h2></article>'}</section>\n"
            )
    advice = (
        f"{counted(len(papers), 'paper')} of {len(plan)} pages, {len(pages):,} pages in all. "
        "Print on A4 or Letter at 100%, on one side or both, without headers and footers."
    )
    return _document(title, advice, "".join(pages))


def _pagination(problems: Sequence[Problem]) -> list[list[int]]:
    """A question has a page, but two with no tables share one where that saves a sheet."""
    small = [*map(_is_small, problems)]
    pages: list[list[int]] = []
    for i in range(len(problems)):
        if pages and len(pages[-1]) == 1 and small[i - 1] and small[i]:
            pages[-1].append(i)
        else:
            pages.append([i])
    if len(pages) % 2:
        k = max(range(len(pages)), key=lambda k: len(pages[k]))
        at, halves = (k, [[i] for i in pages[k]]) if pages[k][1:] else (len(pages), [[]])
        pages[at : at + 1] = halves
    return pages


def _question(number: int, problem: Problem) -> str:
    return (
        f"<article><h2>Question {number}</h2>{_passage(problem.question())}"
        '<div class="working"></div><div class="answer">Answer</div></article>'
    )


def key_html(title: str, questions: Sequence[Question], dealt: Mapping[Student, Variant]) -> str:
    """A table of all the answers, and then the worked solutions, both by variant number."""
    rows, solutions = [], []
    for student, variant in sorted(dealt.items(), key=lambda entry: entry[1].number):
        name = _name(student.name)
        cells = "".join(f"<td>{_glance(problem)}</td>" for problem in variant.problems)
        rows.append(f"<tr><td><b>{variant.number}</b> {name}</td>{cells}</tr>\n")
        for i, problem in enumerate(variant.problems):
            top = "" if i else f"<h3>Variant {variant.number} {name}</h3>"
            source = f"Question {i + 1}: {questions[i].source(variant.sources[i])}"
            worked = f"{top}<h4>{source}</h4>{_worked(problem)}"
            solutions.append(f'<div class="solution">{worked}</div>\n')
    heads = "".join(f"<th>{i}. {q.drill}</th>" for i, q in enumerate(questions, 1))
    body = (
        f'<main class="key"><h1>Key: {escape(title)}</h1><h2>Answers</h2>'
        "<p>A table is listed row by row, in the order of its states. Any other order "
        "of the optimal width is right too. The last two nodes of an order "
        "add no fill-in, and are not listed.</p>"
        f"<table><thead><tr><th>Variant</th>{heads}</tr></thead>{''.join(rows)}</table>"
        f'<h2 class="worked">Worked solutions</h2>'
        f'<div class="columns">{"".join(solutions)}</div></main>'
    )
    advice = f"The key to {counted(len(dealt), 'paper')}. The answers come first, and print alone."
    return _document(f"Key: {title}", advice, body)


def _glance(problem: Problem) -> str:
    return "".join(
        f"<span><i>{as_html(answer.label)}</i> {as_html(answer.text)}</span> "
        for answer in answers(problem)
    )


def _worked(problem: Problem) -> str:
    """Each step's formula and reason. A question with no tables also has its last graph."""
    items = ""
    for step in key_steps(problem):
        formula = "" if isinstance(step.hint, str) else (*step.hint, ".")
        entries = step.reason.split("; ") if step.cells else []  # each stays on one line
        reason = ";</span> <span>".join(map(as_html, entries))
        reason = f"<span>{reason}</span>" if entries[1:] else as_html(step.reason)
        items += f"<li><i>{as_html(formula)}</i> {reason}</li>"
    last = problem.steps[-1].marks
    graphs = [Graph(problem.graph, {**last})] if "fill" in last else panels(problem.solution())[-1:]
    return f"{_passage([[*graphs]]) if _is_small(problem) else ''}<ol>{items}</ol>"


def _is_small(problem: Problem) -> bool:
    return all(isinstance(panel, Graph) for panel in panels(problem.question()))


def _passage(blocks: Sequence[Block]) -> str:
    """Rows of pictures that follow each other are run together, to leave room for working."""
    rows = (
        f"<p>{as_html(row)}</p>"
        if isinstance(row, str)
        else f'<div class="row">{"".join(map(_svg, row))}</div>'
        for row in to_figure(blocks).rows
    )
    return "".join(rows).replace('</div><div class="row">', "")


def _svg(picture: Picture) -> str:
    drawn = picture.within(WIDTH)
    return to_svg(drawn.shapes, drawn.width, drawn.height, drawn.text, themed=False)


def _name(name: str) -> str:
    return name and f"<bdi>{escape(name)}</bdi>"


def _document(title: str, advice: str, body: str) -> str:
    """The font is included, so that the questions take the same room on every computer."""
    fonts = "".join(
        f'@font-face{{font-family:"{FONT}";font-weight:{weight};src:url(data:font/ttf;base64,'
        f"{b64encode((FONTS / file).read_bytes()).decode()})}}\n"
        for weight, file in [(400, "DejaVuSans.ttf"), (700, "DejaVuSans-Bold.ttf")]
    )
    style, script = ((HERE / file).read_text("utf-8") for file in ("print.css", "check.js"))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>\n'
        f'<style>{fonts}{style}</style>\n<aside><p>{advice}</p><p id="check" class="warning">'
        "The names and pages have not been checked yet. That needs JavaScript.</p></aside>\n"
        f"{body}<script>{script}</script></html>\n"
    )

"""A lesson or a handout as a chapter of the book, by its cells' tags and structure."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

# A handout follows the lesson whose name ends as its own does, or else the one given here.
FOLLOWS = {"factors": "elimination", "ordering": "treewidth", "explanation": "most-probable"}
# The classes of the box that holds a Markdown cell with each of these tags.
BOXES = {
    "solution": "ge-solution no-search",
    "explanation": "ge-explanation no-search",
    "caption": "ge-caption",
}
DRILL_LINK = re.compile(r"\(practice\.ipynb#[\w-]+\)")
FENCE = "`" * 6  # longer than any that a cell holds


def as_chapter(path: Path, notebooks: Mapping[Path, NotebookNode]) -> NotebookNode:
    """The notebook at `path` in the course, for a reader who has no kernel."""
    chapter = deepcopy(notebooks[path])
    chapter.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    live = f"{'../' * len(path.parts)}live/lab/index.html?path={quote(path.as_posix())}"
    chapter.cells = list(readable(chapter.cells, live))
    is_lesson = path.name[0].isdigit()
    if path.stem != "playground":  # whose code is there to be copied
        for cell in filter(only_draws, chapter.cells):
            cell.metadata.tags.append("hide-input")
    words = "Run this lesson" if is_lesson else "Run this notebook"
    title, _, opening = chapter.cells[0].source.partition("\n")
    mine = f"""<a class="ge-work" href="{live.partition("lab/")[0]}index.html">My work</a>"""
    chapter.cells[0].source = f"{title}\n\n{link('ge-run', live, words, mine)}\n\n{opening}"
    handouts = [each for each in notebooks if len(each.parts) > 1 and topic(each) == topic(path)]
    if is_lesson and handouts:
        items = sorted(f"- [{title_of(notebooks[each])}]({each.as_posix()})" for each in handouts)
        chapter.cells.append(new_markdown_cell("\n".join(["## Assignments", "", *items])))
    return chapter


def readable(cells: list[NotebookNode], live: str) -> Iterator[NotebookNode]:
    """The cells to show, and for each exercise a link to its place in the live notebook."""
    first_code = next((cell for cell in cells if cell.cell_type == "code"), None)
    for cell in cells:
        tags = cell.metadata.setdefault("tags", [])
        graded = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            place = f"{live}&amp;cell={cell.id}"
            to_notebook = link("ge-exercise", place, "Answer this in the notebook")
        if (
            {"notebook-only", "check"} & set(tags)
            or cell.id.startswith("graphelim-summary")
            or (cell is first_code and cell.source.startswith(("import ", "from ")))
        ):
            continue
        # JupyterLab's anchors keep a heading's capitals, and the book's do not.
        cell.source = DRILL_LINK.sub(lambda found: found[0].lower(), cell.source)
        if "predict" in tags:
            tags.append("remove-input")
        if graded.get("grade") and cell.cell_type == "code" and not graded["solution"]:
            tags.append("hide-input")
            cell.metadata.mystnb = {"code_prompt_show": "Tests"}
        if "solution" in tags:
            yield new_markdown_cell(to_notebook)
        for tag in BOXES.keys() & tags:
            cell.source = f"{FENCE}{{container}} {BOXES[tag]}\n\n{cell.source}\n\n{FENCE}"
        if cell.cell_type == "code" or not graded.get("solution"):
            yield cell
        if graded.get("solution"):
            yield new_markdown_cell(to_notebook)


def only_draws(cell: NotebookNode) -> bool:
    """Whether a cell ends in a widget, or only names examples and values and calls `show`."""
    if not cell.get("outputs") or {"hide-input", "predict"} & set(cell.metadata.tags):
        return False
    if "ge-player" in cell.outputs[-1].get("data", {}).get("text/html", ""):
        return True
    *before, last = map(ast.unparse, ast.parse(cell.source).body)
    setting = r"show\.|\w+ = (show\.|examples\.|[^(]*$)"
    return last.startswith("show.") and all(re.match(setting, line) for line in before)


def front_figure(lessons: Iterable[NotebookNode]) -> str:
    """The HTML of the figure that opens the book."""
    for lesson in lessons:
        for cell in lesson.cells:
            if "front-page" in cell.metadata.get("tags", []):
                return cell.outputs[-1].data["text/html"]
    sys.exit("The book opens with a figure. Give one cell of a lesson the tag front-page.")


def link(kind: str, address: str, words: str, beside: str = "") -> str:
    return f'<p class="no-search"><a class="{kind}" href="{address}">{words}</a>{beside}</p>'


def title_of(notebook: NotebookNode) -> str:
    return notebook.cells[0].source.partition("\n")[0].removeprefix("# ")


def topic(path: Path) -> str:
    """What follows the number in a name such as 03-elimination or ps3-elimination."""
    name = re.sub(r"^.*?\d-", "", path.stem)
    return FOLLOWS.get(name, name)

"""The book: Sphinx over a copy of the repository's pages, in the same layout so that links work."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import nbformat
import networkx as nx

import course_map
from graphelim import display as show

from . import (
    ROOT,
    WEBSITE,
    chapters,
    figures,
    glossary,
    layout,
    pages,
    references,
    search,
    statements,
)

PAGES = ["README.md", "CHANGELOG.md", "LICENSE", "docs/*.*", "lib/graphelim/examples/data/*.md"]
MATHJAX = ["tex-chtml-full.js", "output/chtml/fonts/woff-v2/*"]
FONTS = ["*/LICENSE", "*/files/*-latin-wght-*", "*/files/*-greek-wght-normal.*"]
FRAMES = "_static/frames"


def build(folder: Path, course: Path, modules: Path, scratch: Path) -> None:
    source = scratch / "book"
    static = source / "static"
    copy(PAGES, ROOT, source)
    copy(["conf.py", "*.md", "static/*", "templates/*"], WEBSITE / "sphinx", source)
    copy(MATHJAX, modules / "mathjax/es5", static / "mathjax")
    copy(FONTS, modules / "@fontsource-variable", static / "fonts")
    shutil.copytree(figures.PLAYER, static, dirs_exist_ok=True)
    (static / "player.js").write_text(figures.player_script(), "utf-8")
    (static / "player.css").write_text(figures.player_style(), "utf-8")

    paths = sorted(course.glob("*.ipynb"))
    lessons = figures.with_figures(paths, static / "frames", f"../{FRAMES}")
    handouts = {
        path: nbformat.read(path, as_version=4)
        for path in sorted(course.glob("assignments/*/*.ipynb"))
    }
    notebooks = {path.relative_to(course): each for path, each in (lessons | handouts).items()}
    for path in notebooks:
        place = source / "notebooks" / path
        place.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(chapters.as_chapter(path, notebooks), place)
    (source / "assignments.txt").write_text(contents(handouts, course), "utf-8")
    opening = chapters.front_figure(lessons.values()).replace(f"../{FRAMES}", FRAMES)
    (source / "front-figure.html").write_text(opening, "utf-8")

    options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(scratch / "doctrees")]
    if subprocess.run([sys.executable, "-m", "sphinx", *options, source, folder]).returncode:
        sys.exit("The book has the warnings or errors above.")
    finish(folder)


def contents(handouts: Iterable[Path], course: Path) -> str:
    """The sidebar's group of handouts. A pattern would make Sphinx warn when it matched none."""
    paths = sorted(handouts, key=lambda x: ("project" in x.stem, len(x.stem.split("-")[0]), x))
    names = "".join(f"notebooks/{x.relative_to(course).as_posix()}\n" for x in paths)
    return f"```{{toctree}}\n:caption: Assignments\n:hidden:\n\n{names}```\n"


def finish(folder: Path) -> None:
    """Arrange, number, link and index the pages that Sphinx wrote."""
    book = pages.read(folder)
    lessons = {page.lesson: page for page in book.values() if page.lesson}
    for lesson in lessons.values():
        layout.title_block(lesson)
        layout.number_figures(lesson)  # first, or a proof would part a caption from its figure
        statements.set_apart(lesson)
    terms = glossary.read_terms(book["docs/glossary.html"], lessons)
    mentions, drawings = glossary.Mentions(terms), maps()
    search.write_index(book.values(), terms, folder / "searchindex.js")
    for page in book.values():
        layout.sidebar(page)
        layout.draw_map(page, drawings)
        layout.widen_figures(page)
        layout.fold_code(page)
        references.link_lessons(page, lessons, mentions)
        if page.lesson:
            glossary.link_terms(page, book["docs/glossary.html"], mentions)
            layout.fold_optional(page)
        (folder / page.path).write_text(str(page.html), "utf-8")


def maps() -> str:
    """The map of the lessons with their titles, and with only their numbers for a narrow screen."""
    titled = course_map.prerequisites()
    numbered = nx.relabel_nodes(titled, lambda title: title.partition(".")[0])
    drawn = (show.draw_graph(x, focus=list(x)[: course_map.CORE]) for x in (titled, numbered))
    legend = show.legend(focus="the core")
    return "".join(figures.picture_html(show.Figure(each, legend)) for each in drawn)


def copy(patterns: list[str], origin: Path, target: Path) -> None:
    for path in (path for pattern in patterns for path in origin.glob(pattern)):
        place = target / path.relative_to(origin)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, place)

"""The parts of a page that CSS alone cannot arrange: title, sidebar, figures and what is folded."""

import re

from .pages import Page, element, has_class, heading, wrap

FIGURES = "ge-figure", "ge-player", "ge-explorer"


def title_block(page: Page) -> None:
    """Set a lesson's number above its title, and its opening question below."""
    title = page.article.h1
    words = title.contents[0]
    number = element(f'<span class="ge-number">Lesson {page.lesson}<span>. </span></span>')
    words.replace_with(number, words.removeprefix(f"{page.lesson}. "))
    buttons, question = title.find_next_siblings(limit=2)
    parts = [title, buttons]
    if question.strong and question.strong.get_text() == question.get_text():
        question.strong.unwrap()
        question["class"] = ["ge-question"]
        parts.insert(1, question)
    wrap(parts, element('<div class="ge-title"></div>'))


def sidebar(page: Page) -> None:
    """Fold each group but the first and the page's own, and list the page's sections under it."""
    tree = page.html.find(class_="sidebar-tree")
    for caption in tree(class_="caption")[1:]:
        group = caption.find_next_sibling("ul")
        fold = group.wrap(element(f"<details{' open' * has_class(group, 'current')}></details>"))
        fold.insert(0, element(f"<summary>{caption.extract().get_text()}</summary>"))
    drawer = page.article.find_parent(class_="main").find("aside", recursive=False).extract()
    sections, here = drawer.find(class_="toc-tree"), tree.find(class_="current-page")
    if sections and here:
        sections["class"].append("toc-scroll")  # so that the theme marks the section in view
        here.append(sections)
    for control in [page.html.find(id="__toc"), *page.html("label", {"for": "__toc"})]:
        control.decompose()


def fold_optional(page: Page) -> None:
    """Fold all of an optional section but its heading and the paragraph that says what it holds."""
    for section in page.article("section"):
        if heading(section).startswith("Optional: "):
            rest = section.find("p", recursive=False).find_next_siblings()
            fold = wrap(rest, element('<details class="ge-optional"></details>'))
            fold.insert(0, element("<summary>Read this section</summary>"))


def widen_figures(page: Page) -> None:
    for figure in page.article(class_=FIGURES):
        if not figure.find_parent(class_=FIGURES):
            figure.wrap(element('<div class="ge-wide"></div>'))


def number_figures(page: Page) -> None:
    """Join each caption to the output of the cell above it."""
    for count, caption in enumerate(page.article(class_="ge-caption"), 1):
        cell = caption.find_previous_sibling()
        output, label = cell and cell.find(class_="cell_output"), caption.strong
        if not output or not label or label.get_text() != "Figure.":
            raise SystemExit(
                f"In {page.path}, under “{heading(caption.find_parent('section'))}”: a caption "
                "must follow a cell that has an output, and start with **Figure.**"
            )
        label.string, label["class"] = f"Figure {page.lesson}.{count}.", ["ge-label"]
        caption.name, caption.attrs = "figcaption", {}
        wrap([output, caption], element(f'<figure id="figure-{page.lesson}-{count}"></figure>'))


def fold_code(page: Page) -> None:
    """Move folded code from a bar above its output to one word below."""
    for fold in page.article.select("div.cell > details.hide"):
        fold.summary.replace_with(element(f"<summary>{fold.summary.p.get_text()}</summary>"))
        fold["class"] = ["ge-code"]
        fold.parent.append(fold)


def draw_map(page: Page, drawings: str) -> None:
    """Replace the picture of the course's map by drawings that fit the screen."""
    for image in page.article("img", src=re.compile(r"/map\.png$")):
        image.find_parent("p").replace_with(element(f'<div class="ge-map">{drawings}</div>'))

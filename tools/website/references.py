"""Plain references to lessons, exercises and sections, turned into links."""

import re
from collections.abc import Mapping
from functools import partial

from bs4 import Tag

from .glossary import Mentions
from .pages import Page, heading, link, link_matches, prose

LESSON = r"\b[Ll]esson \d+\b"
REFERENCE = re.compile(
    rf"(?P<lesson>{LESSON})|(?P<exercise>\b[Ee]xercise \d+\.\d+)|(?<=“)(?P<section>[^“”]+)(?=”)"
    r"|(?P<listed>\b\d+\b)"
)
LIST_SO_FAR = re.compile(r"\b[Ll]essons (\d+(, | and | to | or |, and ))*$")


def link_lessons(page: Page, lessons: Mapping[int, Page], mentions: Mentions) -> None:
    """Link "lesson 8", "lessons 4 and 5", "exercise 3.5", and a quoted title of a section."""
    sections = {heading(x): x["id"] for x in page.article("section")}

    def section_meant(number: int, before: str, after: str) -> str:
        """The section that the sentence's terms lead to in that lesson, if there is only one."""
        sentence = f"{re.split(r'[.?:;] ', before)[-1]} {re.split(r'[.?:;] ', after)[0]}"
        homes = {mentions.term(x).homes.get(number) for x in mentions.pattern.finditer(sentence)}
        homes.discard(None)
        return homes.pop() if len(homes) == 1 else ""

    def to_exercise(match: re.Match) -> Tag | None:
        number, count = map(int, re.findall(r"\d+", match[0]))
        found = lessons[number].article.find(id=re.compile(f"^exercise-{number}-{count}-"))
        return found and link(page.address(lessons[number], found["id"]), match[0])

    def to_place(before: str, after: str, match: re.Match) -> Tag | None:
        before, after = before + match.string[: match.start()], match.string[match.end() :] + after
        if match["section"]:
            is_ours = match[0] in sections and not re.search(r"[A-Z]\. \w+, “$", before)  # a paper
            return link(f"#{sections[match[0]]}", match[0]) if is_ours else None
        number = int(re.findall(r"\d+", match[0])[0])
        if number not in lessons or (match["listed"] and not LIST_SO_FAR.search(before)):
            return None
        if match["exercise"]:
            return to_exercise(match)
        if number == page.lesson:
            return None
        return link(page.address(lessons[number], section_meant(number, before, after)), match[0])

    for a in page.article("a", href=re.compile(r"\.html$"), string=re.compile(f"^{LESSON}$")):
        if anchor := section_meant(int(a.string.split()[1]), *beside(a)):
            a["href"] += f"#{anchor}"
    for label in page.article("strong", string="Exercises for this part:"):
        link_matches(label.next_sibling, re.compile(r"\d+\.\d+"), to_exercise)
    for text in prose(page.article):
        if REFERENCE.search(text) and re.search("[Ll]esson|[Ee]xercise|“", text):
            link_matches(text, REFERENCE, partial(to_place, *beside(text)))


def beside(node: Tag) -> tuple[str, str]:
    """The text before and after a part of a paragraph."""
    before = "".join(x.get_text() for x in reversed(list(node.previous_siblings)))
    return before, "".join(x.get_text() for x in node.next_siblings)

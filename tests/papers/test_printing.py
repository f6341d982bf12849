"""The quiz and its key, printed by Chromium."""

import subprocess

import pytest

from graphelim.papers.quiz import DEFAULT_DRILLS
from graphelim.practice import DRILLS
from lab import launch

pytestmark = pytest.mark.browser

# The system's DejaVu Sans has all of these scripts.
NAMES = [
    "محمد عبد الله",
    "שרה כהן",
    "Nguyễn Thị Tuyết",
    "Фёдор",
    r"<i>&amp; $x_1$ \b{} 5%",
    "W" * 120,
]


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright).new_context(offline=True).new_page()


def checked(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector("#check:not(:has-text('not been checked'))")
    return page.inner_text("#check")


def printed(page, paper):
    text = subprocess.check_output(["pdftotext", "-", "-"], input=page.pdf(format=paper))
    return text.decode().split("\f")[:-1]


def test_each_paper_prints_on_its_own_sheet_with_its_name(home, quiz, page):
    quiz("ps2", NAMES)
    assert "every page fits" in checked(page, home / "ps2-moralization/quiz.html")
    assert page.locator("bdi").all_inner_texts()[::2] == NAMES
    directions = page.evaluate(
        "[...document.querySelectorAll('bdi')].map(x => x.matches(':dir(rtl)'))"
    )
    assert directions[::2] == [True, True, False, False, False, False]
    variants = page.locator("header b").all_inner_texts()
    for paper in "A4", "Letter":
        pages = printed(page, paper)
        assert len(pages) == 2 * len(NAMES) and "Print on" not in pages[0]
        for i, text in enumerate(pages):
            assert variants[i] in text and f"Page {i % 2 + 1} of 2" in text
        assert NAMES[3] in pages[6] and NAMES[4] in pages[8]
    checked(page, home / "ps2-moralization/key.html")
    answers, *worked = printed(page, "A4")
    assert all(v[-4:] in answers and v in "".join(worked) for v in variants)
    assert len(worked) <= len(NAMES) * 0.75


def test_every_sets_quiz_fits_one_sheet(home, quiz, page):
    for name in DEFAULT_DRILLS:
        quiz(f"{name} --variants 1")
        assert "every page fits" in checked(page, home / name / "quiz.html")
        assert page.locator(".page").count() == 2


def test_every_drill_fits_its_page_and_a_page_that_overflows_is_reported(home, quiz, page):
    quiz(f"ps1 --drills {' '.join(f'{drill}:3' for drill in DRILLS)}", NAMES[-1:])
    path = home / "ps1-representation/quiz.html"
    assert "every page fits" in checked(page, path)
    path.write_text(path.read_text("utf-8").replace("font: 10pt", "font: 60pt"), "utf-8")
    assert "does not fit" in checked(page, path)


def test_a_missing_glyph_is_reported_on_screen_and_on_paper(home, quiz, page):
    quiz("ps4", ["Li Wei", "Wang \U0003fff0"])  # unassigned, so that no font has it
    for file in "quiz", "key":
        report = checked(page, home / f"ps4-treewidth/{file}.html")
        assert "no font for U+3FFF0 in" in report and "Li Wei" not in report
        assert "U+3FFF0" in "".join(printed(page, "A4"))

"""The built site, as a student meets it. GRAPHELIM_SITE can name one that is built already."""

import json
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from graphelim.copies.folder import copy_course, course_files
from helpers import ROOT
from lab import PANEL
from lessons import NOTEBOOKS
from served import open_live, run_all, visitor, wait_until_ready
from working import button, history, press, shows

FILES = {name.as_posix(): path for path, name in course_files()}
UNWRITTEN = "Not attempted|NotImplementedError"


def cell_with(page, text):
    """Scroll to the first cell whose source has this text, and return it."""
    page.evaluate(
        f"""async text => {{
            const notebook = {PANEL}.content;
            const has = cell => cell.model.sharedModel.source.includes(text);
            if (!notebook.widgets.some(has)) throw new Error(`no cell has ${{text}}`);
            notebook.activeCellIndex = notebook.widgets.findIndex(has);
            await notebook.scrollToItem(notebook.activeCellIndex, "start");
        }}""",
        text,
    )
    return page.locator(".jp-Notebook:visible .jp-Cell.jp-mod-active")


def write_and_run(page, old, new):
    """Replace the cell that has `old`, and run it."""
    cell = cell_with(page, old)
    page.evaluate(f"text => {PANEL}.content.activeCell.model.sharedModel.setSource(text)", new)
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
    return cell


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


@pytest.mark.site
def test_the_live_course_holds_the_students_files_and_no_others(site):
    served = site / "live/files"
    files = {p.relative_to(served).as_posix(): p for p in served.rglob("*") if p.is_file()}
    assert files.keys() == FILES.keys()
    assert all(files[name].read_bytes() == FILES[name].read_bytes() for name in FILES)
    for path in filter(Path.is_file, site.rglob("*")):
        assert "nbgrader" not in path.parts
        if path.suffix == ".ipynb":
            assert not re.search(b"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", path.read_bytes())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.resources = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        if target := attributes.get("href") or attributes.get("src"):
            (self.links if tag == "a" else self.resources).append(urlsplit(target))


@pytest.mark.site
def test_the_books_links_lead_somewhere_and_it_loads_nothing_from_elsewhere(site):
    pages = {path: Page(path) for path in site.rglob("*.html") if site / "live" not in path.parents}
    assert {path.stem for path in pages} >= {*NOTEBOOKS, "glossary", "api", "search"}
    for path, page in pages.items():
        assert not [url for url in page.resources if url.netloc], path
        for url in page.links + page.resources:
            if not url.scheme:
                target = (path.parent / unquote(url.path)).resolve() if url.path else path
                assert target.is_file() and site in target.parents, (path, url)
                if url.fragment and target in pages:
                    assert unquote(url.fragment) in pages[target].ids, (path, url)
                assert all(name in FILES for name in parse_qs(url.query).get("path", []))


@pytest.mark.site
def test_the_search_finds_a_lesson(site):
    with visitor(site) as student:
        student.page.goto(f"{student.address}search.html?q=bramble")
        student.page.locator("#search-results").get_by_role(
            "link", name="5. Grids"
        ).first.wait_for()


@pytest.mark.site
def test_the_build_says_that_it_needs_node_and_spares_a_folder_that_is_not_its_own(tmp_path):
    def build(folder):
        command = [sys.executable, ROOT / "tools/site.py", folder]
        return subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True).stderr

    assert b"needs Node.js" in build(tmp_path / "new")
    (tmp_path / "index.html").write_text("mine")
    assert b"not this site" in build(tmp_path) and (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.site
def test_the_build_refuses_a_handout_with_an_answer_in_it(tmp_path):
    from website import live

    copy_course(tmp_path)
    live.refuse_answers(tmp_path)
    path = tmp_path / "assignments/ps3-elimination/ps3-elimination.ipynb"
    path.write_bytes(path.read_bytes().replace(b'"YOUR ANSWER HERE"', b'"By induction."', 1))
    with pytest.raises(
        SystemExit, match=r"answers written in them:\n.*/ps3-elimination.ipynb\nMove"
    ):
        live.refuse_answers(tmp_path)


@pytest.mark.site
def test_an_exercises_link_opens_the_notebook_at_that_exercise(site):
    from playwright.sync_api import expect

    with visitor(site) as student:
        page = student.page
        page.add_init_script("window.requestIdleCallback = () => 1")  # a device that is never idle
        page.goto(f"{student.address}notebooks/03-elimination.html")
        exercise = page.locator("section:has(> h3):has(a.ge-exercise)").nth(3)
        number = exercise.locator("h3").inner_text().partition(":")[0]
        exercise.locator("a.ge-exercise").click()
        wait_until_ready(page)
        expect(page.locator(".jp-Notebook h3", has_text=number)).to_be_in_viewport(timeout=30_000)


@pytest.mark.site
def test_two_lessons_from_the_book_to_handing_in(site):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    with visitor(site) as student:
        page = student.page
        page.goto(student.address)
        page.locator("article").get_by_role("link", name="3. Variable elimination").click()
        page.locator("mjx-container").first.wait_for()
        assert page.locator("mjx-merror").count() == 0
        page.get_by_role("link", name="Run this lesson").click()
        wait_until_ready(page)
        assert run_all(page) == []

        stepper = cell_with(page, "show.stepper(")
        before = stepper.locator(".ge-stage").inner_text()
        stepper.locator(".noUi-handle").nth(1).press("ArrowRight")
        expect(stepper.locator(".ge-stage")).not_to_have_text(before, use_inner_text=True)
        name, png = downloaded(page, stepper.get_by_role("button", name="Save PNG"))
        assert name.endswith(".png") and png.startswith(b"\x89PNG") and len(png) > 20_000

        too_large = "ge.log_partition(examples.ising(27), max_bytes=2**40)"
        expect(write_and_run(page, "best_test = ...", too_large)).to_contain_text("TooLarge")
        write_and_run(page, "first_message = ", "first_message = [[16, 6], [7, 7]]")
        check = "check.first_message(first_message)"
        expect(write_and_run(page, check, check)).to_contain_text("✓ Right")

        page.wait_for_function(f"!{PANEL}.model.dirty")  # saved, with no key pressed
        page.reload()
        wait_until_ready(page)
        expect(cell_with(page, "first_message = ")).to_contain_text("[[16, 6], [7, 7]]")
        still = cell_with(page, "show.stepper(").locator("img.ge-still")
        expect(still).not_to_have_js_property("naturalWidth", 0)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)

        press(page, "Download to hand in")
        name, work = downloaded(page, button(page, "Download anyway"))
        assert name == "03-elimination.ipynb" and too_large in json.dumps(json.loads(work))
        press(page, "Fresh copy")
        press(page, "Start again")
        shows(page, "[[..., ...], [..., ...]]")
        expect(cell_with(page, "first_message = ")).to_contain_text("[[..., ...], [..., ...]]")
        assert too_large in history(page)

        open_live(student, "04-treewidth.ipynb")
        assert run_all(page) == []
        assert page.evaluate("[...jupyterapp.serviceManager.kernels.running()].length") == 1
        game = cell_with(page, "show.eliminate_by_hand(")
        game.locator("[data-node]").first.click()
        expect(game).to_contain_text("yours, 1 of")


@pytest.mark.every_notebook_live
@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".ipynb")])
def test_a_notebook_runs_in_the_browser(site, name):
    with visitor(site) as student:
        open_live(student, name)
        problems = run_all(student.page)
        if name.startswith("assignments"):
            assert len(problems) > 1 and all(re.search(UNWRITTEN, text) for text in problems)
        else:
            assert problems == []
        complaints = student.page.locator(".ge-problem:visible, mjx-merror")
        assert complaints.all_inner_texts() == []


@pytest.mark.every_notebook_live
def test_an_uploaded_network_is_laid_out(site):
    from playwright.sync_api import expect

    with visitor(site) as student:
        page = student.page
        open_live(student, "playground.ipynb")
        assert run_all(page) == []
        explorer = cell_with(page, "show.explore(")
        network = b"""network n {} variable rain { type discrete [2] { no, yes }; }
            probability (rain) { table .8, .2; }"""
        file = {"name": "mine.bif", "mimeType": "text/plain", "buffer": network}
        explorer.locator("input[type=file]").set_input_files(file)
        expect(explorer.locator("[data-node][aria-label=rain]")).to_be_visible(timeout=60_000)


@pytest.mark.site
def test_python_saves_over_its_own_file(site):
    with visitor(site) as student:
        open_live(student, "playground.ipynb")
        wait_until_ready(student.page)
        code = (
            "import graphelim as ge\n"
            "from graphelim import display as show, examples\n"
            "for model in examples.alarm(), examples.asia():\n"
            "    ge.write_model(model, 'mine.bif')\n"
            "editor = show.explore('mine.bif', page='Edit').live\n"
            "for key in ['add'], ['title'], ['add']:\n"
            "    editor.act(key, 'kept' if key == ['title'] else '')\n"
            "again = show.explore().live\n"
            "again.undo()\n"
            "print(len(again.draft.states), 'variables in', again.drawing.name)"
        )
        cell = write_and_run(student.page, "from tempfile import", code)
        cell.get_by_text("9 variables in kept").wait_for(timeout=60_000)

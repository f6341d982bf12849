"""Readouts, step buttons, the dark theme and a restart, in JupyterLab."""

from io import BytesIO

import pytest
from PIL import Image

from lab import PANEL, jupyterlab, write_notebook

pytestmark = pytest.mark.browser
CELLS = """
import graphelim as ge
from graphelim import display as show, examples
square = examples.square()
---
def frame(step, order):
    return show.Figure(f"{order} at {step}", show.draw_graph(square.graph))
show.Live(frame, step=show.Slider("step", range(3)), order=show.Slider("ordering", ["up", "down"]))
---
show.predict("Which?", {"this": "", "that": ""}, "this", show.bars({"a": 0.1, "b": 0.9}))
---
ge.trace(square, 4, {2: 0}, order=[1, 3])
---
show.explore(square)
---
import pathlib, time
def held(n):
    while pathlib.Path("hold").exists():
        time.sleep(0.02)
    return show.Figure(f"n is {n}")
show.Live(held, n=show.Slider("n", range(30)))
---
show.diagnosis(examples.asia(), "lung", ["smoke"])
---
show.plot(range(3), {"y": [1, 3, 2]}, size=(700, 100))
---
import networkx as nx
show.eliminate_by_hand({"one": nx.path_graph("ABC"), "two": nx.path_graph("xyz")})
---
wide = show.draw_graph(nx.path_graph(3))
show.Picture(wide.shapes, 700, wide.height, "It cannot be drawn narrower.")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def page(folder):
    with jupyterlab(folder) as open_notebook:
        write_notebook(folder, "controls", CELLS)
        page = open_notebook("controls")
        page.locator(".ge-stage").nth(4).wait_for()
        page.set_default_timeout(30_000)
        yield page


def output(page, cell):
    return page.locator(".jp-CodeCell").nth(cell).locator(".jp-OutputArea-output")


def message(widget):
    return widget.evaluate("box => getComputedStyle(box, '::before').content")


def test_only_a_step_slider_has_buttons_and_they_stop_at_its_ends(page):
    live = output(page, 1)
    assert live.locator(".ge-control button").count() == 3
    for word, presses, step in ("Next", 4, 2), ("Previous", 1, 1), ("Previous", 3, 0):
        live.get_by_role("button", name=f"{word} step").click(click_count=presses)
        live.get_by_text(f"up at {step}").wait_for()
    live.get_by_role("button", name="Next step").press("Enter")
    live.get_by_text("up at 1").wait_for()
    assert live.locator(".ge-chosen").all_inner_texts() == ["1", "up"]


def test_a_readout_cannot_be_typed_in_even_after_a_move(page):
    live = output(page, 5)
    live.locator(".noUi-handle").first.press("ArrowRight")
    live.get_by_text("n is 1").wait_for()
    readout = live.locator(".widget-readout").first
    readout.click()
    page.keyboard.type("7")
    assert readout.inner_text() == "1"
    assert not readout.evaluate("readout => readout.isContentEditable")


def test_a_node_a_label_and_reset_each_move_the_slider(page):
    live = output(page, 6)
    live.locator("[aria-label=smoke][data-node]").click()
    live.get_by_text("0.100", exact=True).wait_for()  # Asia's p(lung | smoke), and then without
    live.locator(".ge-stops").get_by_text("no", exact=True).click()
    live.get_by_text("0.010", exact=True).wait_for()
    live.get_by_role("button", name="Reset").click()
    live.get_by_text("0.055", exact=True).wait_for()
    assert live.locator(".ge-chosen").inner_text() == "unobserved"


def test_a_picture_fades_and_says_why_while_the_kernel_is_busy(page, folder):
    live = output(page, 5)
    (hold := folder / "course/hold").touch()
    try:
        live.locator(".noUi-handle").press("End")
        live.locator(".ge-stale").get_by_text("Waiting for Python").wait_for()
    finally:
        hold.unlink()
    live.get_by_text("n is 29").wait_for()
    live.locator(".ge-view:not(.ge-stale) .ge-status:not(.ge-said)").wait_for(state="attached")


def test_a_click_on_a_picture_that_is_about_to_be_replaced_is_not_passed_on(page, folder):
    game = output(page, 8)
    (hold := folder / "course/hold").touch()
    try:
        output(page, 5).locator(".noUi-handle").press("Home")
        game.locator(".noUi-handle").press("ArrowRight")
        game.get_by_role("button", name="A", exact=True).click()
    finally:
        hold.unlink()
    game.get_by_role("button", name="z", exact=True).click()
    game.get_by_text("Your order: z", exact=True).wait_for()


def test_a_plain_picture_is_drawn_narrower_on_a_phone_or_else_scrolls(page):
    image = output(page, 7).locator("img").element_handle()
    page.wait_for_function("x => x.naturalWidth > 700 && x.width > x.naturalWidth", arg=image)
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("jupyterapp.shell.collapseLeft()")
    page.wait_for_function("x => x.naturalWidth < 370 && x.width > 300", arg=image)
    scrolls = "x => x.width > 600 && x.parentElement.scrollWidth > x.parentElement.clientWidth"
    page.wait_for_function(scrolls, arg=output(page, 9).locator("img").element_handle())
    page.set_viewport_size({"width": 1280, "height": 900})


@pytest.mark.parametrize("theme, is_dark", [("Dark", True), ("Light", False)])
def test_predictions_and_traces_follow_the_theme(page, theme, is_dark):
    name = f"JupyterLab {theme}"
    page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", name)
    page.locator(f"body[data-jp-theme-name='{name}']").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    output(page, 2).locator("details").first.evaluate("fold => fold.open = true")
    for cell in 2, 3:
        shot = output(page, cell).locator("img").first.screenshot()
        greys = Image.open(BytesIO(shot)).convert("L").histogram()
        assert (greys.index(max(greys)) < 128) == is_dark


def test_a_restart_stops_each_widget_until_its_cell_runs_again(page):
    widgets = page.locator(".ge-live:not(.ge-live *)")
    assert [message(widget) for widget in widgets.all()] == ["none"] * 5
    page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    widgets.first.locator("[inert]").first.wait_for(state="attached")
    for widget in widgets.all():
        assert "Run the cells again" in message(widget)
        assert widget.locator(".ge-stage").last.evaluate("stage => !!stage.closest('[inert]')")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    output(page, 1).get_by_text("up at 0").wait_for()
    output(page, 1).get_by_role("button", name="Next step").click()
    output(page, 1).get_by_text("up at 1").wait_for()
    assert message(widgets.first) == "none"

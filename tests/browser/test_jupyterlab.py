import re

import pytest

from lab import jupyterlab
from working import edit, press, run

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def open_notebook(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as opener:
        yield opener


def shows(widget, text):
    widget.get_by_text(text).first.wait_for(timeout=30_000)


def slide(widget, title, presses=1):
    slider = widget.locator(".widget-slider", has=widget.page.get_by_text(title, exact=True))
    for _ in range(presses):
        slider.locator(".noUi-handle").first.press("ArrowRight")


def node(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def upload(widget, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    widget.locator("input[type=file]").set_input_files(file)


def test_an_unrun_notebook_shows_stills(open_notebook):
    page = open_notebook("02-moralization", run=False)
    page.locator(".jp-RenderedImage img").nth(5).wait_for(state="attached")
    assert page.get_by_text("Error displaying widget").count() == 0


def test_the_sliders_of_the_elimination_lesson_change_the_frame(open_notebook):
    page = open_notebook("03-elimination")
    stepper, alarm = page.locator(".ge-live").first, page.locator(".ge-live").nth(3)
    shows(stepper, "This step adds the fill-in 2–3.")
    slide(stepper, "ordering", 2)
    shows(stepper, "This step adds the fill-in 1–4.")
    slide(stepper, "x₂")
    shows(stepper, "2 is known.")
    shows(alarm, "0.267")
    slide(alarm, "HISTORY")
    shows(alarm, "0.897")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_an_explanation_is_folded_until_its_prediction_is_answered(open_notebook):
    page = open_notebook("03-elimination", run=False)
    explanation = page.locator("p", has_text="has five neighbours, so eliminating it first")
    explanation.wait_for(state="attached")
    assert not explanation.is_visible()
    page.locator(".jp-CodeCell summary").get_by_text("256", exact=True).click()
    explanation.wait_for()


def test_clicking_eliminates_and_python_reads_the_order(open_notebook):
    page = open_notebook("04-treewidth")
    game = page.locator(".ge-live", has_text="Your order")
    node(game, "A").hover()
    shows(game, "It would add the fill-in B–C, B–D, C–D.")
    assert game.locator(".ge-preview polyline").count() == 3
    node(game, "A").click()
    node(game, "E").click()
    shows(game, "Your order: A, E")
    node(game, "Undo").click()
    shows(game, "yours, 1 of 8")
    node(game, "Reset").press("Enter")
    shows(game, "yours, 0 of 8")

    node(game, "B").focus()
    for key in (
        "ArrowRight",
        "Enter",
        "ArrowRight",
        "ArrowRight",
        "Space",
        "ArrowRight",
        "Enter",
        "Backspace",
    ):
        page.keyboard.press(key)
    shows(game, re.compile("^Your order: C, E$"))
    page.locator(".jp-CodeCell", has_text="narrow_order = ...").locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text('print("Python reads", *game.order)')
    page.keyboard.press("Control+Enter")
    shows(page, "Python reads C E")


def test_clicking_observes_and_a_frame_can_be_saved(open_notebook):
    page = open_notebook("01-representation")
    hosts = set()
    page.on("request", lambda request: hosts.update(re.findall("^https?://([^:/]+)", request.url)))
    garden = page.locator(".ge-live", has_text="Evidence: ").first
    node(garden, "rain").click()
    node(garden, "rain").click()
    shows(garden, "Evidence: rain = yes. Its probability is 0.23.")
    shows(node(garden, "cloudy"), "0.87")  # 0.4 x 0.5 / 0.23
    for label, start in ("Save SVG", b"<svg"), ("Save PNG", b"\x89PNG"):
        with page.expect_download() as download:
            node(garden, label).click()
        assert download.value.path().read_bytes().startswith(start)
    assert hosts <= {"127.0.0.1"}


def test_an_exercise_answers_and_a_table_keeps_its_names(open_notebook):
    page = open_notebook("09-approximation", run=False)
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(
        "\ndisplay(check.trap([[1, 1], [0, 1]]), ge.Factor({'$x$': ['<b>y</b>', '$z$']}, [1, 2]))"
    )
    page.keyboard.press("Control+Enter")
    output = page.locator(".jp-CodeCell").first.locator(".jp-OutputArea")
    shows(output, "Wrong. The possible assignments")
    page.locator("mjx-container").first.wait_for()
    assert output.locator("th").all_inner_texts() == ["$x$=<b>y</b>", "$x$=$z$"]


def test_upload_pan_zoom_and_find(open_notebook):
    page = open_notebook("playground")
    explorer = page.locator(".ge-live", has=page.locator(".ge-upload")).nth(2)
    pane = explorer.locator(".ge-pane")
    place = "x => [x.scrollLeft, x.scrollTop, x.firstChild.clientWidth].map(Math.round).join()"
    views = [pane.evaluate(place)]
    explorer.get_by_role("combobox", name="Find a node").fill("jaund")
    assert explorer.locator(".ge-found").get_attribute("aria-label") == "jaundice"
    views.append(pane.evaluate(place))
    node(explorer, "Zoom in").click()
    views.append(pane.evaluate(place))
    pane.drag_to(pane, source_position={"x": 190, "y": 20}, target_position={"x": 20, "y": 60})
    views.append(pane.evaluate(place))
    node(explorer, "jaundice").click()
    shows(explorer, "The blanket of jaundice")
    assert len(set(views)) == 4 and pane.evaluate(place) == views[-1]

    upload(explorer, "bad.bif", b"variable {")
    shows(explorer, "bad.bif, line 1")
    shows(explorer, "The blanket of jaundice")
    blocks = [
        f"variable {v} {{ type discrete [2] {{ $a$, <i>b</i> }}; }}"
        f"probability ({v}) {{ table .5, .5; }}"
        for v in ("<b>x</b>", "\\N", "$x$")
    ]
    upload(explorer, "names.bif", (" " * 2**22).join(["network n {}", *blocks]).encode())
    shows(explorer, "names.bif: 3 nodes")
    node(explorer, "Evidence").click()
    shows(explorer, "Evidence: none")
    for name in "<b>x</b>", "\\N", "$x$":
        node(explorer, name).locator("[data-press]").first.click()
    shows(explorer, "Evidence: <b>x</b> = $a$, \\N = $a$, $x$ = $a$.")
    node(explorer, "Stepper").click()
    labels = explorer.locator(".widget-slider .widget-label")
    labels.nth(4).wait_for()
    assert labels.all_inner_texts() == ["ordering", "step", "<b>x</b>", "\\N", "$x$"]
    assert explorer.locator("mjx-container, b, i:text('b')").count() == 0


@pytest.mark.repeat  # of the same test in the book
def test_a_typed_sentence_is_segmented(open_notebook):
    page = open_notebook("15-sequences")
    widget = page.locator(".ge-live:has(input[type=text])")
    widget.locator("input[type=text]").fill("The whale, <b>and the ship")
    shows(widget, "Most probable: the whale")


def test_a_set_that_is_run_out_of_order_recovers_and_reads_an_unsaved_proof(open_notebook):
    page = open_notebook("assignments/ps3-elimination/ps3-elimination", run=False)
    edit(page, "the-bug", "The table was summed twice.")
    run(page, "product-sum-tests")
    press(page, "Run the cells above, then this one")
    page.locator(".jp-OutputArea").get_by_text("Not attempted").wait_for()
    run(page, "graphelim-summary")
    page.locator(".jp-OutputArea").get_by_text("1 written, 1 blank").wait_for()

import pytest

from lab import jupyterlab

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


def test_an_unrun_notebook_shows_stills(open_notebook):
    page = open_notebook("02-moralization", run=False)
    page.locator(".jp-RenderedImage img").nth(8).wait_for(state="attached")
    assert page.get_by_text("Error displaying widget").count() == 0


def test_the_sliders_of_the_elimination_lesson_change_the_frame(open_notebook):
    page = open_notebook("03-elimination")
    stepper, alarm = page.locator(".ge-live").first, page.locator(".ge-live").nth(3)
    shows(stepper, "Fill-in: 2–3.")
    slide(stepper, "ordering", 2)
    shows(stepper, "Fill-in: 1–4.")
    slide(stepper, "x₂")
    shows(stepper, "2 is known.")
    shows(alarm, "0.267")
    slide(alarm, "CVP", 3)
    shows(alarm, "0.837")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

"""The book's figures: they fit, move, answer to a touch, and say when they are out of date."""

import gzip
import json
import re

import pytest

from graphelim import display as show
from graphelim import examples
from lessons import NOTEBOOKS
from served import SAVE_DATA, visitor
from website import figures

pytestmark = pytest.mark.site

PHONE, LAPTOP = 390, 1366
SMALLEST = {PHONE: 10, LAPTOP: 12}  # pixels
ELIMINATION = "notebooks/03-elimination.html"

# Text that is too small after scaling, and whatever is cut off. Only a large graph may scroll.
FAULTS = """least => {
    const found = [];
    for (const x of document.querySelectorAll(":is(.ge-figure, .ge-player) *")) {
        const box = x.getBoundingClientRect();
        if (!box.width) continue;
        const size = parseFloat(getComputedStyle(x).fontSize) * (x.getScreenCTM?.().a ?? 1);
        const isText = [...x.childNodes].some(child => child.nodeType == 3 && child.data.trim());
        const pane = x.parentElement.closest(".ge-pane");
        if (isText && size < least - 0.05) found.push(`${x.textContent} is ${size} px`);
        if (!pane && (box.left < -1 || box.right > innerWidth + 1))
            found.push(`${x.outerHTML.slice(0, 90)} is off the screen`);
        if (x.matches(".ge-pane") && x.querySelectorAll("[data-node]").length <= 12)
            found.push(`${x.textContent} pans`);
        if (x.matches(".ge-row, .ge-controls") && x.scrollWidth > x.clientWidth + 3)
            found.push(`${x.textContent} is cropped`);
    }
    for (const x of document.querySelectorAll("article pre"))
        if (x.scrollWidth > x.clientWidth + 1) found.push(`${x.textContent} is too wide`);
    if (document.documentElement.scrollWidth > innerWidth) found.push("the page is too wide");
    return found;
}"""
UNFOLD = "document.querySelectorAll('article details').forEach(x => x.open = true)"
MOVING = "stage => stage.getAnimations({subtree: true}).flatMap(x => x.effect.getKeyframes())"


@pytest.fixture(scope="module")
def open_page(site):
    """A function that opens a page in a new profile, with no Python and no typesetting."""
    with visitor(site) as reader:
        reader.page.goto(reader.address + "built-by-graphelim.txt")
        contexts = []

        def open_page(path, width=LAPTOP, before=lambda page: None, **options):
            while contexts:
                contexts.pop().close()
            size = {"width": width, "height": 768}
            browser = reader.page.context.browser
            contexts.append(browser.new_context(viewport=size, has_touch=width < 600, **options))
            page = contexts[0].new_page()
            page.add_init_script(SAVE_DATA)
            page.route("**/mathjax/**", lambda route: route.abort())
            before(page)
            page.goto(reader.address + path)
            return page

        yield open_page


def no_faults(page, width):
    """Waits, since a figure is fitted in the frame after its width changes."""
    from playwright.sync_api import TimeoutError

    try:
        page.wait_for_function(
            f"least => !({FAULTS})(least).length", arg=SMALLEST[width], timeout=15_000
        )
    except TimeoutError:
        assert page.evaluate(FAULTS, SMALLEST[width]) == []


def widget(page, slider):
    player = page.locator(".ge-player", has=page.get_by_role("slider", name=slider)).last
    player.scroll_into_view_if_needed()
    return player


def touch(page, *points):
    session = page.context.new_cdp_session(page)
    for i, (x, y) in enumerate(points):
        event = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("path", ["", *(f"notebooks/{name}.html" for name in NOTEBOOKS)])
def test_a_page_and_its_figures_fit_a_phone_and_a_laptop_and_its_formulas_are_set(open_page, path):
    page = open_page(path, PHONE, before=lambda page: page.unroute("**/mathjax/**"))
    page.wait_for_function("'typeset' in document.documentElement.dataset", timeout=90_000)
    assert page.locator("mjx-merror, article .math:not(:has(mjx-container))").count() == 0
    page.evaluate(UNFOLD)
    assert (
        page.locator(".ge-picture > svg").count() and not page.locator(".cell_output img").count()
    )
    no_faults(page, PHONE)
    page.set_viewport_size({"width": LAPTOP, "height": 768})
    no_faults(page, LAPTOP)
    assert page.locator(".ge-pane").count() == 0 or "playground" in path


def test_the_check_finds_a_cropped_figure_and_a_small_label(open_page):
    page = open_page(ELIMINATION, PHONE)
    page.add_style_tag(content=".ge-figure svg { min-width: 500px } .ge-player svg { zoom: 0.5 }")
    found = "\n".join(page.evaluate(FAULTS, SMALLEST[PHONE]))
    assert "is off the screen" in found and re.search(r"is \d\.?\d* px", found)


def test_a_large_graph_pans_in_a_box_that_opens_on_its_marked_node(open_page):
    graph = examples.hepar2().graph
    live = show.Live(lambda: show.draw_graph(graph, query="carcinoma"))
    html = figures.player_html(live, "figure", frames="none")
    page = open_page("search.html", PHONE)
    page.set_content(
        f"<style>{figures.player_style()}</style>{html}<script>{figures.player_script()}</script>"
    )
    assert page.locator(".ge-pane [data-node]").count() == 70
    no_faults(page, PHONE)
    node, pane = (page.locator(x).bounding_box() for x in ("[data-marked]", ".ge-pane"))
    for start, size in ("x", "width"), ("y", "height"):
        assert 0 <= node[start] - pane[start] <= pane[size] - node[size]


def test_no_stored_frame_has_text_under_11_pixels(site):
    files = list(site.glob("_static/frames/*"))
    html = "".join("".join(json.loads(gzip.decompress(x.read_bytes()))["pieces"]) for x in files)
    assert min(map(float, re.findall('font-size="([0-9.]+)"', html))) >= 11


def test_the_starting_frame_shows_without_javascript(open_page):
    def frames(**options):
        page = open_page(ELIMINATION, LAPTOP, **options)
        assert all(each.is_visible() for each in page.locator(".ge-stage svg").all())
        return page.locator(".ge-stage").all_text_contents()

    without = frames(java_script_enabled=False)
    assert without and all(without) and without == frames()


def test_a_finger_drags_a_slider_but_a_swipe_that_scrolls_does_not(open_page):
    from playwright.sync_api import expect

    page = open_page(ELIMINATION, PHONE)
    player = widget(page, "HISTORY")
    slider = player.get_by_role("slider", name="HISTORY")
    box = slider.bounding_box()
    left, right, y = box["x"] + 8, box["x"] + box["width"] - 8, box["y"] + box["height"] / 2
    touch(page, (left, y), (left + 30, y), (right, y))
    expect(slider).to_have_value("2")
    before = page.evaluate("scrollY")
    touch(page, (left, y), *((left + 2, y + 20 * k) for k in range(1, 8)))
    page.wait_for_function("before => scrollY < before", arg=before)
    expect(slider).to_have_value("2")


def test_a_node_a_phrase_and_reset_each_set_the_figure_without_python(open_page):
    page = open_page(ELIMINATION)
    player = widget(page, "HISTORY")
    player.locator("[data-node][aria-label=HISTORY]").click()
    player.get_by_text("0.897").wait_for()
    controls = player.locator(".ge-controls").bounding_box()
    assert controls["y"] >= 0
    player.get_by_role("button", name="Reset").click()
    player.get_by_text("0.088").wait_for()
    page.get_by_role("button", name="Set HISTORY to TRUE").press("Enter")
    player.get_by_text("0.897").wait_for()
    assert player.locator(".ge-chosen").all_inner_texts()[:2] == ["LOW", "TRUE"]
    assert not page.workers


def test_steps_follow_the_keys_and_play_to_their_end(open_page):
    from playwright.sync_api import expect

    page = open_page("", PHONE)
    player = widget(page, "step")
    slider = player.get_by_role("slider", name="step")
    slider.press("End")
    for _ in range(3):
        slider.press("ArrowLeft")
    player.get_by_role("button", name="Next step").tap()
    player.get_by_text("Eliminate bronc").wait_for()
    player.get_by_role("button", name="Play step").tap()
    player.get_by_text("Multiply what is left").wait_for()
    expect(player.get_by_role("button", name="Play step")).to_be_visible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_bar_grows_unless_the_reader_prefers_no_motion(open_page, motion):
    page = open_page(ELIMINATION, reduced_motion=motion)
    player = widget(page, "HISTORY")
    player.get_by_role("slider", name="HISTORY").press("ArrowRight")
    player.get_by_text("0.897").wait_for()
    keyframes = player.evaluate(
        f"""async player => {{
            const [stage, input] = [".ge-stage", "input"].map(x => player.querySelector(x));
            await new Promise(done => setTimeout(done, 300));  // or it counts as a quick drag
            const drawn = new Promise(done =>
                new MutationObserver(done).observe(stage, {{childList: true}}));
            input.value = 3;
            input.dispatchEvent(new Event("input"));
            await drawn;
            return ({MOVING})(stage);
        }}"""
    )
    assert any("width" in frame for frame in keyframes) == (motion != "reduce")


def test_a_picture_whose_frames_are_held_back_fades_and_can_be_loaded_again(open_page):
    from playwright.sync_api import expect

    held = []

    def hold(page):
        page.clock.install()
        page.route("**/*.frames", lambda route: held.append(route))

    page = open_page(ELIMINATION, before=hold)
    player = widget(page, "HISTORY")
    stage, retry = player.locator(".ge-stage"), player.get_by_role("button", name="Try again")
    player.get_by_role("slider", name="HISTORY").press("ArrowRight")
    expect(stage).to_have_css("opacity", "0.3")
    page.clock.fast_forward(10_000)
    player.get_by_text("longer than usual").wait_for()
    page.route("**/*.frames", lambda route: route.abort())
    retry.click()
    player.get_by_text("could not be loaded").wait_for()
    expect(stage).to_have_css("opacity", "0.3")
    page.route("**/*.frames", lambda route: route.continue_())
    retry.click()
    player.get_by_text("0.897").wait_for()
    expect(stage).to_have_css("opacity", "1")
    assert held and not retry.is_visible()

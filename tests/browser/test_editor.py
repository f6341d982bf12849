"""Draw a network in JupyterLab with the pointer, the keys and a finger, and restart."""

import pytest

import graphelim as ge
from drawing_by_hand import button, centre, draw_burglary, node, state
from lab import PANEL, jupyterlab, write_notebook

pytestmark = pytest.mark.browser

PASTE = """(input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def test_a_drawing_is_made_by_hand_and_its_undo_outlives_the_kernel(tmp_path):
    from playwright.sync_api import expect

    def drag(start, end):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=3)
        page.mouse.up()

    def touch(*points):
        for kind, at in zip(["Start", *["Move"] * len(points)], points):
            place = [{"x": at[0], "y": at[1]}]
            device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": place})
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    expect.set_options(timeout=30_000)
    with jupyterlab(tmp_path) as open_notebook:
        write_notebook(tmp_path, "draw", "from graphelim import display as show\nshow.explore()")
        page = open_notebook("draw", size=(1280, 1300))
        root, keys = page.locator(".ge-live").first, page.keyboard
        draw_burglary(root)

        x, y = centre(root.locator(".ge-canvas"))
        page.mouse.dblclick(x + 100, y)
        keys.type("<b>Smoke\n")
        assert centre(node(root, "<b>Smoke")) == pytest.approx((x + 100, y), abs=9)
        keys.type("mddaxb")  # JupyterLab's commands to change, delete, add and cut cells
        drag((x + 100, y), (x + 200, y + 50))
        root.locator(".ge-canvas [style*=translate]").wait_for(state="detached")
        drag(centre(node(root, "Mary")), (x + 200, y + 50))
        node(root, "Mary → <b>Smoke").wait_for(state="attached")
        root.get_by_label("<b>Smoke = no, Mary = no").evaluate(PASTE, "0.9\t0.1\r\n0.2\t0.8\r\n")
        expect(root.get_by_label("<b>Smoke = yes, Mary = yes")).to_have_value("0.8")

        root.get_by_label("<b>Smoke = no, Mary = no").click()
        keys.type("1\n")
        expect(root.get_by_label("<b>Smoke = yes, Mary = no")).to_have_attribute("placeholder", "0")

        root.locator(".ge-canvas").focus()
        keys.type("nKeys\ne")
        node(root, "Keys").wait_for()
        for key in "ArrowLeft", "e":
            keys.press(key)
        node(root, "Keys → <b>Smoke").wait_for(state="attached")
        keys.press("Delete")
        expect(node(root, "<b>Smoke")).to_have_count(0)
        keys.press("Control+z")
        node(root, "<b>Smoke").wait_for()

        device = page.context.new_cdp_session(page)
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        for _ in range(2):
            touch((x + 330, y - 60))
        keys.type("Finger\n")
        touch(centre(node(root, "Finger")), (x, y), centre(node(root, "Keys")))
        node(root, "Finger → Keys").wait_for(state="attached")
        root.get_by_label("Drawing's name").fill("alarm")
        touch(centre(button(root, "Structure")))
        root.get_by_text("The blanket of").wait_for()
        assert page.evaluate(f"{PANEL}.model.toJSON().cells.map(x => x.cell_type)") == ["code"]
        assert [path.name for path in tmp_path.glob("course/*.json")] == ["alarm.drawing.json"]

        page = open_notebook("draw", size=(1280, 1300), restart=True)
        root = page.locator(".ge-live").first
        node(root, "Finger").click()
        for _ in range(9):
            page.keyboard.press("Control+z")
        expect(state(root, "Burglary", "yes")).to_contain_text("0.284")
        expect(node(root, "<b>Smoke")).to_have_count(0)
        with page.expect_download() as download:
            button(root, "Download model").click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        assert ge.read_model(path).tables["Mary"].values.tolist() == [[0.99, 0.01], [0.3, 0.7]]
        button(root, "Evidence").click()
        root.locator("[aria-label=Earthquake] [data-press]").last.click()
        root.get_by_text("Earthquake = yes").wait_for()

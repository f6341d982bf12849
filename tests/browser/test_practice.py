"""A drill in JupyterLab by pointer and keyboard, and in the book."""

import pytest

from graphelim.practice import DRILLS, problem
from lab import jupyterlab, write_notebook
from served import visitor


@pytest.mark.browser
def test_a_drill_is_answered_by_clicks_keys_and_typing(tmp_path):
    from playwright.sync_api import expect

    with jupyterlab(tmp_path) as open_notebook:
        write_notebook(tmp_path, "one", "from graphelim.display import drill\ndrill('elimination')")
        page = open_notebook("one")
        drill = page.locator(".ge-live")

        def button(label):
            return drill.get_by_role("button", name=label, exact=True)

        choose, fill, third = problem("elimination").steps[:3]
        button("Check").click()
        drill.get_by_text("is missing.").wait_for()
        for factor in choose.answer:
            button(factor).click()
            drill.get_by_role("button", name=factor, exact=True, pressed=True).wait_for()
        button("Check").press("Enter")
        drill.get_by_text("Correct.").wait_for()
        button("Next step").dblclick(delay=100)
        drill.get_by_label(fill.cells[0]).click()
        page.keyboard.type("\n".join(fill.answer[::-1]) + "\n")
        drill.get_by_text("swapping the two entries").wait_for()
        assert drill.locator("[aria-invalid]").count() == 2
        button("Show this step").dblclick(delay=100)
        expect(drill.get_by_label(fill.cells[0])).to_have_value(fill.answer[0])
        drill.get_by_label(fill.cells[0]).press("Enter")
        drill.get_by_text(third.prompt).wait_for()


@pytest.mark.site
def test_a_drill_is_answered_in_the_book_at_a_phones_width(site):
    from playwright.sync_api import expect

    with visitor(site) as host:
        page = host.profile()
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(f"{host.address}notebooks/practice.html#drill=most-probable&level=2&problem=12")
        drill = page.locator(".ge-player").nth(list(DRILLS).index("most-probable"))
        each = problem("most-probable", 2, 12)
        drill.get_by_text(each.task).wait_for()
        expect(drill.get_by_label("Problem number")).to_have_value("12")
        for label, text in zip(each.steps[0].cells, each.steps[0].answer):
            drill.get_by_label(label, exact=True).fill(text)
        drill.get_by_role("button", name="Check", exact=True).click()
        drill.get_by_role("button", name="Next step", exact=True).click()
        drill.get_by_text(each.steps[1].prompt).wait_for()
        assert drill.locator("[data-cell]").first.input_value() == ""
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        drill.get_by_role("button", name="New problem").click()
        page.wait_for_function("!location.hash.endsWith('problem=12')")
        page.evaluate("location.hash = 'drill=unknown&level=7'")
        expect(page.get_by_text("This link is damaged")).to_be_in_viewport(timeout=30_000)

"""The playground in the book: a network is drawn, kept by the browser, and shared by a link."""

import pytest

from drawing_by_hand import button, draw_burglary, node, state

pytestmark = pytest.mark.site


def test_a_link_opens_a_network_beside_the_readers_own_drawing(host):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    page = host.profile()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{host.address}notebooks/playground.html")
    root = page.locator(".ge-explorer").first
    draw_burglary(root)
    button(root, "Evidence").click()
    button(root, "Copy link").click()
    root.get_by_text("Copied.").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{host.address}notebooks/playground.html#network=")
    button(root, "Edit").click()
    node(root, "Mary").click()
    page.keyboard.press("Delete")
    expect(node(root, "Mary")).to_have_count(0)

    page.goto("about:blank")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(link)
    assert root.locator("> [inert]").count() == 1  # until the network has opened
    expect(root.locator("[data-node][aria-label=Burglary]")).to_contain_text("0.284")
    button(root, "Stepper").click()
    root.get_by_role("slider", name="step", exact=True).press("End")
    root.get_by_text("Evidence, here and on").wait_for()
    page.evaluate("link => (location.href = link)", link[:-20])
    root.get_by_text("This link is damaged").wait_for()
    root.get_by_label("Open a drawing").select_option(label="untitled")
    expect(state(root, "Burglary", "yes")).to_contain_text("0.0163")  # published as 0.016
    button(root, "Undo").click()
    expect(state(root, "Burglary", "yes")).to_contain_text("0.284")
    page.context.close()

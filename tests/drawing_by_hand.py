"""The burglary network of Pearl (1988), drawn in a browser as a user would."""

GRAPH = "Burglary -> Alarm <- Earthquake, John <- Alarm -> Mary"
YES = ["0.001", "0.001", "0.29", "0.94", "95%", "0,002", "5e-2", "0.9", "0.01", "7/10"]


def node(root, name):
    return root.locator(".ge-canvas").get_by_role("button", name=name, exact=True)


def button(root, name):
    return root.locator(".ge-bar").get_by_role("button", name=name, exact=True)


def state(root, v, name):
    return root.get_by_role("group", name=v, exact=True).get_by_role("button", name=name)


def centre(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def draw_burglary(root):
    """Four clicks, and only the probabilities of "yes". The posterior is a published figure."""
    from playwright.sync_api import expect

    root.get_by_label("Graph as text").click()
    root.page.keyboard.type(f"{GRAPH}\n")
    root.get_by_label("Burglary = yes", exact=True).click()
    root.page.keyboard.type("".join(f"{x}\n" for x in YES))
    for v in "John", "Mary":
        state(root, v, "yes").click()
    expect(state(root, "Burglary", "yes")).to_contain_text("0.284")

"""The static site in Chromium, opened from files with the network blocked."""

import pytest
import site_example
from playwright.sync_api import expect

import loglin_teach as ll
from loglin_teach.publish.site.build import build


@pytest.fixture(scope="module")
def front_page(_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    return build(folder / "my site é", site_example.write(folder / "notebooks"))


@pytest.fixture
def page(lab, front_page):
    """The front page. A request for anything but the site's own files, or any error, fails the test."""
    page = lab.browser.new_page(offline=True, viewport={"width": 1280, "height": 900})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(front_page.as_uri())
    yield page
    assert requests
    assert not [url for url in requests if not url.startswith((front_page.parent.as_uri(), "data:"))]
    assert not errors


def press(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


def expect_g2(panel, g2):
    expect(panel.locator(".ll-stats b").first).to_have_text(f"{g2:.2f}")


def test_toggling_reads_the_same_g2_as_the_engine(page):
    page.get_by_role("link", name="Start reading").click()
    panel, table = page.locator(".explorer"), ll.load("ucb_admissions")
    press(panel, "admit × department")
    expect_g2(panel, ll.fit(table, "[AD][G]").g2)
    press(panel, "gender × department")
    expect_g2(panel, ll.fit(table, "[AD][GD]").g2)
    expect_g2(panel, 21.74)  # R's loglin(UCBAdmissions, list(c(1, 3), c(2, 3)))
    expect(panel.locator(".said")).to_contain_text("Added gender × department.")

    press(panel, "department")
    expect(panel.locator(".term[aria-pressed=true]")).to_have_text(["admit", "gender"])
    press(panel, "Undo")
    expect_g2(panel, 21.74)
    press(panel, "Show margins")
    expect(panel.get_by_text("Which margins does the model reproduce?")).to_be_visible()
    press(panel, "Reset")
    press(panel, "Undo")
    expect_g2(panel, ll.fit(table, "[A][G][D]").g2)


def test_four_variables_by_keyboard_and_slices_by_menu(page):
    page.get_by_role("link", name="Larger tables").click()
    four, wide = page.locator(".explorer").all()
    table = ll.load("detergent")
    button = four.get_by_role("button", name=" × ".join(table.variables[:3]), exact=True)
    expect(button).to_be_enabled()
    button.press("Space")
    expect_g2(four, ll.fit(table, "{}*{}*{} + {}".format(*table.variables)).g2)

    observed = wide.locator("td").first
    expect(observed).to_have_text("1001")
    wide.locator("select").first.select_option(index=1)
    expect(observed).to_have_text("1121")
    wide.locator("select").last.select_option(index=1)
    expect(observed).to_have_text("1129")
    wide.locator(".term").nth(2).click()
    expect(wide.locator(".said")).to_contain_text(f"Added a × {site_example.HOSTILE}.")


def test_a_phone_gets_mathematics_solutions_and_a_menu(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("link", name="Start reading").click()
    above, below = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(f => f.status))") == ["loaded"]

    expect(page.get_by_text("Folded, with")).to_be_hidden()
    page.get_by_text("Solution").click()
    expect(page.get_by_text("Folded, with")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    panel = page.locator(".explorer")
    panel.locator("table").first.evaluate("table => table.parentNode.scrollTo(90, 0)")
    press(panel, "admit × gender")
    assert panel.locator("table").first.evaluate("table => table.parentNode.scrollLeft") == 90

    page.get_by_role("button", name="Contents").click()
    page.locator("#contents").get_by_role("link", name="Next").click()
    expect(page.locator("h1")).to_have_text("2. Next")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

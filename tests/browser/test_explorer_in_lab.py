import re

from lab import command
from playwright.sync_api import expect

from loglin_teach.publish.notebooks import left_off

OPEN = "import loglin_teach as ll\nll.explore(ll.load('ucb_admissions'))"


def button(panel, label):
    return panel.locator(f'button:text-is("{label}")')


def test_the_printed_address_opens_the_first_chapter(lab):
    printed = re.search(r"http://127\.0\.0\.1:\S+", (lab.folder.parent / "log").read_text(encoding="utf-8"))
    page = lab.browser.new_page()
    page.goto(printed[0].replace("token=...", f"token={lab.token}"))
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")


def test_a_student_opens_a_chapter_and_clicks_a_term(lab):
    page = lab.open("03_three_way_tables.ipynb")
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)  # it does not look as if it had been run
    page.set_viewport_size({"width": 1024, "height": 768})
    command(page, "notebook:run-all-cells")
    panel = (
        page.locator(".ll-panel", has=button(page, "admit × department"))
        .filter(has_text="Show margins")
        .first
    )
    for label, wanted in [
        ("admit × gender", False),
        ("admit × department", True),
        ("gender × department", True),
    ]:
        if (button(panel, label).get_attribute("aria-pressed") == "true") != wanted:
            button(panel, label).click()
    expect(panel.locator(".ll-stats")).to_contain_text("21.74")
    assert panel.evaluate("e => e.scrollWidth <= e.clientWidth")
    panel.evaluate("e => e.scrollIntoView()")
    for part in panel.locator(".ll-stats, .ll-controls, table").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator(".cm-scroller").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth + 1)"
    )


def test_wide_tables_push_nothing_off_a_small_window(lab):
    explore = "ll.explore(ll.Table(np.full((2, {0}), {1}), {{'sex': ['f', 'm'], 'view': {2}}}))"
    long_words = ["Conservatives", "Christlich-Soziale", "Sozialdemokraten", "Nationalliberale"]
    page = lab.cells(
        "import numpy as np, loglin_teach as ll",
        explore.format(4, 200_000, list("abcd")),
        explore.format(4, 20, long_words),
        explore.format(8, 20_000_000, list("abcdefgh")),
    )
    page.set_viewport_size({"width": 1024, "height": 768})
    panels = page.locator(".ll-panel")
    expect(panels.locator(".ll-stats")).to_have_count(3)
    inside = "e => e.getBoundingClientRect().right <= e.closest('.jp-Cell').getBoundingClientRect().right"
    assert [panel.evaluate(inside) for panel in panels.all()] == [True, True, True]
    # Only the last is too wide even by itself, so it alone scrolls.
    scrolls = "e => e.parentElement.scrollWidth > e.parentElement.clientWidth"
    assert [panel.locator("table").first.evaluate(scrolls) for panel in panels.all()] == [False, False, True]


def test_keyboard_rapid_clicks_and_a_restart(lab):
    page = lab.cells(OPEN)
    panel, figures = page.locator(".ll-panel"), page.locator(".ll-panel .ll-stats")
    button(panel, "admit × gender").focus()
    for key in ("Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(figures).to_contain_text("21.74")

    burst = "e => { const b = e.querySelectorAll('button'); for (let i = 0; i < 41; i++) b[3].click() }"
    panel.evaluate(burst)
    button(panel, "Show margins").click()  # gestures are answered in order, so this marks the burst's end
    expect(panel).to_contain_text("Which margins")
    expect(figures).to_contain_text("20.20")
    expect(panel.locator("button[aria-pressed=true]")).to_have_count(7)

    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    expect(panel.get_by_text("Python has stopped")).to_be_visible()
    button(panel, "admit × gender").press("Enter")
    expect(button(panel, "admit × gender")).to_have_attribute("aria-pressed", "true")
    command(page, "notebook:run-all-cells")
    expect(figures).to_contain_text("2097.67")
    button(panel, "admit × gender × department").click()
    expect(panel.locator("button[aria-pressed=true]")).to_have_count(7)


def test_a_dragged_slider_builds_no_queue(lab):
    slow = """
import time
from loglin_teach.views.document import Text
from loglin_teach.widgets.panel import Panel

class Slow(Panel):
    def blocks(self):
        time.sleep(0.2)
        drawn.append(self.dial.value)
        return [Text(f"at {self.dial.value:g} after {len(drawn)} drawings")]

drawn, panel = [], Slow()
panel.dial = panel.slider("dial", 0, 0, 100, 1)
panel.show(panel.dial)
panel
"""
    page = lab.cells(slow)
    page.locator("[type=range]").evaluate(
        """slider => {
            for (let i = 1; i <= 100; i++) {
                slider.value = i;
                slider.dispatchEvent(new Event('input', {bubbles: true}));
            }
        }"""
    )
    expect(page.locator(".ll-panel")).to_contain_text(re.compile(r"at 100 after \d drawings"))


def test_dollars_are_not_typeset(lab):
    page = lab.cells("import loglin_teach as ll\nll.Table([3, 4], {'price': ['$10_$20', '<b>x</b>']})")
    expect(page.locator(".jp-OutputArea table")).to_contain_text("$10_$20")
    page.wait_for_timeout(1000)  # MathJax works after the output appears
    expect(page.locator(".jp-OutputArea table")).to_contain_text("$10_$203<b>x</b>4")


def test_pointing_editing_the_graph_and_copying(lab):
    page = lab.cells("import loglin_teach as ll\ngems = ll.load('diamond_sales_400')\nll.explore(gems)", "")
    panel, figures = page.locator(".ll-panel"), page.locator(".ll-stats")
    count, readout = panel.locator("td[data-edit]").first, panel.locator(".ll-readout")
    count.hover()
    # 2 × (120 log(120/90) − 30) = 9.04, of 36.96
    expect(readout).to_have_attribute(
        "data-text", re.compile("observed 120, expected 90.0, residual 3.16, 24.5%")
    )
    expect(panel.locator("[data-lit]")).to_have_count(4)  # in both tables and both mosaics
    button(panel, "shape").hover()
    expect(panel.locator("td[data-lit]")).to_have_count(4)  # a row of each table

    count.dblclick()
    page.keyboard.type("30\n")
    expect(count).to_have_attribute("data-changed", "")
    expect(figures).to_contain_text("0.26")
    for key in "ArrowDown", "Enter", "m", "Escape", "Enter", "9", "0", "Enter":
        page.keyboard.press(key, delay=30)
        if key == "Escape":  # the box closes a moment later
            expect(panel.locator(".ll-editor")).to_have_count(0)
    expect(panel).to_contain_text("What if oval, sold had 90 cases, not 60?")
    expect(panel.locator(".ll-code")).to_contain_text("90")
    button(panel, "Undo").click()
    expect(panel.locator(".ll-code")).not_to_contain_text("90")  # the code arrives with the pictures
    button(panel, "Copy").click()
    page.locator(".jp-CodeCell .cm-content").last.click()
    page.keyboard.press("ControlOrMeta+v")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-CodeCell").nth(1).locator(".jp-OutputArea")).to_contain_text("0.26")

    link = panel.locator("polyline[data-press]")
    link.scroll_into_view_if_needed()
    box = link.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(button(panel, "shape × outcome")).to_have_attribute("aria-pressed", "true")
    link.press("Space")
    expect(button(panel, "shape × outcome")).to_have_attribute("aria-pressed", "false")


def test_tiles_slide_unless_motion_is_reduced(lab):
    page = lab.cells(OPEN)
    moving = "() => document.getAnimations().some(a => a.effect.target.matches('rect'))"
    button(page, "gender × department").click()
    page.wait_for_function(moving)
    page.emulate_media(reduced_motion="reduce")
    page.wait_for_function(f"!({moving})()")
    button(page, "admit × department").click()
    expect(page.locator(".ll-stats")).to_contain_text("21.74")
    assert not page.evaluate(moving)


def test_g2_stays_in_view_and_keys_stay_in_a_menu(lab):
    table = "ll.Table(np.arange(729), {name: range(3) for name in 'abcdef'})"
    page = lab.cells(f"import loglin_teach as ll, numpy as np\nll.explore({table})", height=768)
    page.locator(".ll-panel select").first.press("m")
    page.locator(".ll-panel select").first.press("ArrowUp")
    expect(page.locator(".jp-CodeCell .ll-panel select").first).to_be_focused()
    page.locator(".ll-later .ll > div").last.scroll_into_view_if_needed()
    expect(page.locator(".ll-stats")).to_be_in_viewport()


def test_the_line_of_code_follows_a_name_that_is_used_again(lab):
    first = "import loglin_teach as ll\nship = ll.load('titanic')\ntable = ship.margin('class', 'survived')"
    page = lab.cells(first, "ll.explore(table)", "table = ship.margin('sex', 'age')")
    expect(page.locator(".ll-code")).to_contain_text("ll.fit(ship.margin('class', 'survived'), ")


def test_saved_and_opened_again_a_widget_is_still_and_says_what_works(lab):
    page = lab.open("00_start_here.ipynb")
    command(page, "notebook:run-all-cells")
    expect(page.locator(".ll-panel")).to_have_count(3)
    command(page, "docmanager:save")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    page.evaluate("async () => { await jupyterapp.serviceManager.sessions.shutdownAll() }")
    page.close()
    page = lab.open("00_start_here.ipynb")
    expect(page.get_by_text("This is a still view. To use it, choose Run ▸ Run All Cells.")).to_have_count(3)
    expect(page.get_by_text("model not found")).to_have_count(0)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    button(page, "class × survived").click()
    expect(page.locator(".ll-panel .ll-stats")).to_contain_text("0.00")
    assert left_off(lab.folder) == "00_start_here.ipynb" and (lab.folder / "progress.jsonl").exists()

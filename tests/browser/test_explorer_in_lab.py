import re

from lab import command
from playwright.sync_api import expect

OPEN = "import loglin_teach as ll\nll.explore(ll.load('ucb_admissions'))"


def button(panel, label):
    return panel.locator(f'button:text-is("{label}")')


def test_a_student_opens_a_chapter_and_clicks_a_term(lab):
    page = lab.open("03_three_way_tables.ipynb")
    expect(page.locator(".jp-OutputArea table").first).to_be_attached()
    expect(page.get_by_text("model not found")).to_have_count(0)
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
        if ("mod-active" in button(panel, label).get_attribute("class")) != wanted:
            button(panel, label).click()
    expect(panel.locator(".ll-stats")).to_contain_text("21.74")
    assert panel.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_keyboard_rapid_clicks_and_a_restart(lab):
    page = lab.cells(OPEN)
    panel, figures = page.locator(".ll-panel"), page.locator(".ll-panel .ll-stats")
    button(panel, "admit × gender").focus()
    for key in ("Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(figures).to_contain_text("21.74")

    burst = "e => { const b = e.querySelectorAll('button'); for (let i = 0; i < 41; i++) b[3].click() }"
    panel.evaluate(burst)
    expect(figures).to_contain_text("20.20")
    expect(panel.locator("button.mod-active")).to_have_count(6)

    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    command(page, "notebook:run-all-cells")
    expect(figures).to_contain_text("2097.67")
    button(panel, "admit × gender × department").click()
    expect(panel.locator("button.mod-active")).to_have_count(7)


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
    page.locator(".noUi-handle").evaluate(
        """async handle => {
            for (let i = 0; i < 100; i++) {
                handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
                await null;
            }
        }"""
    )
    expect(page.locator(".ll-panel")).to_contain_text(re.compile(r"at 100 after \d drawings"))


def test_dollars_are_not_typeset(lab):
    page = lab.cells("import loglin_teach as ll\nll.Table([3, 4], {'price': ['$10_$20', '<b>x</b>']})")
    expect(page.locator(".jp-OutputArea table")).to_contain_text("$10_$20")
    page.wait_for_timeout(1000)  # MathJax works after the output appears
    expect(page.locator(".jp-OutputArea table")).to_contain_text("$10_$203<b>x</b>4")

"""The cell painter, the null simulator and the mystery table, operated in JupyterLab."""

from playwright.sync_api import expect

IMPORT = "import loglin_teach as ll"


def test_cell_painter(lab):
    panel = lab.cells(IMPORT, 'll.widgets.cell_painter(ll.load("hauser_mobility"))').locator(".ll-panel")
    panel.get_by_role("button", name="Paint the diagonal").click()
    expect(panel).to_contain_text("683.34")
    panel.get_by_role("button", name="Paint father = farm, son = lower manual").press("Enter")
    expect(panel).to_contain_text("You have spent 6 df")


def test_null_simulator(lab):
    panel = lab.cells(IMPORT, "ll.widgets.null_simulator()").locator(".ll-panel")
    panel.get_by_role("slider").press("Home")
    expect(panel).to_contain_text("its p-values are too large")
    panel.get_by_role("combobox").select_option("3 × 3")
    expect(panel).to_contain_text("χ² on 4 df")


def test_mystery_table(lab):
    panel = lab.cells(IMPORT, "ll.widgets.mystery_table(seed=0)").locator(".ll-panel")
    panel.get_by_role("button", name="Check my model").click()
    expect(panel).to_contain_text("Not yet")
    panel.get_by_role("button", name="Reveal").click()
    expect(panel).to_contain_text("The hidden model is")

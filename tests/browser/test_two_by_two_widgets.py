"""Be the fitter and the table builder, operated in JupyterLab."""

from playwright.sync_api import expect

START = "import loglin_teach as ll; table = ll.load('diamond_sales_400')"


def test_be_the_fitter(lab):
    panel = lab.cells(START, "ll.widgets.be_the_fitter(table)").locator(".ll-panel")
    expect(panel).to_contain_text("copies the data")
    panel.locator("[type=range]").press("ArrowLeft")
    expect(panel).to_contain_text("59.5% of round")
    panel.get_by_role("button", name="Show independence").click()
    expect(panel).to_contain_text("its G² is 36.96")
    for field in panel.locator("input").all():
        expect(field).to_have_value("90")


def test_table_builder(lab):
    panel = lab.cells(START, "ll.widgets.table_builder(table)").locator(".ll-panel")
    expect(panel).to_contain_text("Flat:")
    panel.locator("[type=range]").last.press("ArrowRight")
    expect(panel).to_contain_text("exp(0.040) = 1.04")
    panel.get_by_role("button", name="The data").click()
    expect(panel).to_contain_text("exp(1.253) = 3.50")

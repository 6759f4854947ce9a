"""From a file on disk to a toggled term, with the mouse alone."""

from math import log

from playwright.sync_api import expect


def test_upload_a_file_and_toggle_a_term(lab, tmp_path):
    path = tmp_path / "shop.csv"
    path.write_bytes(
        b"shape;outcome;gems\r\nround;sold;120\r\nround;kept;80\r\noval;sold;60\r\noval;kept;140\r\n"
    )
    page = lab.cells("import loglin_teach as ll\nll.widgets.upload()")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)
    page.get_by_role("button", name="gems holds counts").click()
    page.get_by_role("button", name="Open the explorer").click()
    g2 = 2 * sum(n * log(n / mu) for n, mu in [(120, 90), (80, 110), (60, 90), (140, 110)])
    explorer = page.locator(".ll-panel .ll-panel")
    expect(explorer).to_contain_text(f"{g2:.2f}")
    explorer.get_by_role("button", name="shape × outcome").click()
    expect(explorer).to_contain_text("140.0")  # the expected counts are now the observed ones
    page.close()

"""From a file on disk to a toggled term, with the mouse alone."""

from math import log

from playwright.sync_api import expect


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


def test_ten_megabytes_arrive_and_a_larger_file_is_not_the_end(lab, tmp_path):
    for name, pairs in ("large", 1_500_000), ("fits", 1_250_000):
        (tmp_path / f"{name}.csv").write_bytes(b"a,b\n" + b"x,u\ny,v\n" * pairs)
    page = lab.cells("import loglin_teach as ll\nll.widgets.upload()")
    with page.expect_websocket() as reconnected:
        choose(page, tmp_path / "large.csv")
    reconnected.value.wait_for_event("framereceived")
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_role("button", name="Choose a file (0)")).to_be_visible()
    choose(page, tmp_path / "fits.csv")
    expect(page.locator(".ll-panel")).to_contain_text("n = 2,500,000")
    page.close()


def test_upload_a_file_and_toggle_a_term(lab, tmp_path):
    path = tmp_path / "shop.csv"
    path.write_bytes(
        b"shape;outcome;gems\r\nround;sold;120\r\nround;kept;80\r\noval;sold;60\r\noval;kept;140\r\n"
    )
    page = lab.cells("import loglin_teach as ll\nll.widgets.upload()")
    choose(page, path)
    page.get_by_role("button", name="gems holds the counts").click()
    page.get_by_role("button", name="Open the explorer").click()
    g2 = 2 * sum(n * log(n / mu) for n, mu in [(120, 90), (80, 110), (60, 90), (140, 110)])
    explorer = page.locator(".ll-panel .ll-panel")
    expect(explorer).to_contain_text(f"{g2:.2f}")
    explorer.get_by_role("button", name="shape × outcome").click()
    expect(explorer).to_contain_text("140.0")  # the expected counts are now the observed ones
    page.close()

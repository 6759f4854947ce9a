"""From a file on disk to a toggled term, with the mouse alone."""

from math import log

from playwright.sync_api import expect


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Choose a file", exact=True).click()
    chooser.value.set_files(path)


def test_a_large_file_arrives_and_too_large_a_one_is_refused_at_once(lab, tmp_path):
    (tmp_path / "large.csv").write_bytes(b"a,b\n" + b"x,u\ny,v\n" * 3_000_000)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(200_000_001)
    page = lab.cells("import loglin_teach as ll\nll.widgets.upload()")
    choose(page, tmp_path / "huge.csv")
    expect(page.locator(".ll-panel")).to_contain_text("huge.csv is too large")
    choose(page, tmp_path / "large.csv")
    expect(page.locator(".ll-panel")).to_contain_text("n = 6,000,000")
    assert (lab.folder / "large.csv").read_bytes() == (tmp_path / "large.csv").read_bytes()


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
    explorer = page.locator(".ll-inner")
    expect(explorer).to_contain_text(f"{g2:.2f}")
    explorer.locator("button", has_text="shape × outcome").click()
    expect(explorer).to_contain_text("140.0")  # the expected counts are now the observed ones
    page.close()

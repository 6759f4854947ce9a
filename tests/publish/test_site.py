"""The static site: its pages, its formulas, its stored states, and what it will not overwrite."""

import random
import re
import shutil

import pytest
import site_example
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import loglin_teach as ll
from loglin_teach import limits
from loglin_teach.cli import main
from loglin_teach.course.folder import chapters
from loglin_teach.errors import FitError
from loglin_teach.publish.site import states
from loglin_teach.publish.site.build import build
from loglin_teach.publish.site.chapter import convert, read
from loglin_teach.publish.site.kernel import toggling
from loglin_teach.publish.site.states import States
from loglin_teach.views.html import html
from loglin_teach.widgets.gallery.explore.state import Exploration
from loglin_teach.widgets.gallery.explore.view import PARTS, last_click, number_blocks


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    source = site_example.write(folder / "notebooks")
    before = contents(source)
    assert main(["site", str(folder / "my site é"), "--notebooks", str(source)]) == 0
    assert contents(source) == before
    return folder / "my site é"


@pytest.fixture
def tiny(tmp_path):
    return site_example.write(tmp_path / "tiny", {"01_first.ipynb": [new_markdown_cell("# Tiny")]})


def test_a_page_has_its_text_formulas_figures_and_links(built):
    page = soup((built / "01_first.html").read_bytes())
    assert page.title.text.startswith("1. Admissions & more")
    assert [math.get("display") for math in page.main.select("math")] == [None, None, "block", None]
    assert "costs $5" in page.main.text
    assert "read from beside the notebook" in page.main.text
    assert "load_ext" not in page.text
    assert "Not answered" not in page.text and "✗ Not yet" in page.text
    assert page.select("details:not([open]) math") and page.select("details .highlight")
    assert page.select_one(".output_png img")["alt"] == "Figure: A blank sheet"
    links = {link.text: link["href"] for link in page.select(".text_cell a")}
    assert links == {
        "the next": "02%20next.html#Larger-tables",
        "elsewhere": "https://example.org/02%20next.ipynb",
    }
    assert page.select_one("[rel=next]")["href"] == "02%20next.html"
    assert not page.select("[rel=prev]")


def test_only_explorers_of_up_to_four_variables_have_controls(built):
    page = soup((built / "02 next.html").read_bytes())
    panels = page.select(".panel")
    assert [len(panel.select("button.term")) for panel in panels] == [15, 0, 3, 0]
    assert "up to 4 variables" in panels[1].text and panels[1].select("table")
    assert "work in the notebook" in panels[3].text and panels[3].select("svg")
    assert "Run the cell" not in page.text
    assert site_example.HOSTILE in panels[2].text and not page.select("[onerror]")
    assert (built / "02 next.html").stat().st_size < 400_000


@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_every_formula_and_link_of_a_chapter_converts(path):
    notebook = read(path)
    page = soup(convert(notebook, path, [chapter.name for chapter in chapters()]).body)
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    prose = re.sub(r"```.*?```|`[^`]*`|\\\$", "", prose, flags=re.DOTALL)
    assert len(page.select(".text_cell math")) == len(re.findall(r"\$\$[^$]+\$\$|\$[^$]+\$", prose))
    assert all(len(folded.find_all(recursive=False)) > 1 for folded in page.select("details"))
    assert not [link["href"] for link in page.select("a[href]") if ".ipynb" in link["href"]]
    for code in page.select("pre, code"):
        code.extract()
    assert not re.findall(r"\\[a-zA-Z]+|\*\*", " ".join(cell.text for cell in page.select(".text_cell")))


def test_environments_latex_outputs_and_images_need_nothing_else(tmp_path):
    (tmp_path / "dot.svg").write_text("<svg/>", encoding="utf-8")
    cells = [
        new_markdown_cell("\\begin{align*} a &= b \\\\ c &= d \\end{align*}\n\n![A dot](dot.svg)"),
        new_code_cell(outputs=[new_output("display_data", {"text/latex": r"$\frac{1}{2}$"})]),
    ]
    page = soup(convert(new_notebook(cells=cells), tmp_path / "own.ipynb", []).body)
    assert len(page.select("mtr")) == 2 and page.select(".output_subarea mfrac")
    assert page.img["src"].startswith("data:image/svg+xml")


# Hierarchical models are the antichains of sets of variables, less the empty one: Dedekind's numbers minus 1.
@pytest.mark.parametrize(("name", "models"), [("ucb_admissions", 19), ("detergent", 167)])
def test_every_hierarchical_model_is_stored(name, models):
    assert len(States(Exploration(ll.load(name))).fits) == models


@pytest.mark.parametrize("name", ["titanic", "hauser_mobility"])
def test_stored_states_follow_the_live_explorer(name):
    live = Exploration(ll.load(name))
    live.toggle(live.terms[-1])
    site = States(live)
    lookup = site.lookup()

    def joined(places):
        return "".join(lookup["fragments"][place] for place in places)

    assert len(lookup["history"]) == 2
    step = lookup["history"][-1]
    for button in random.Random(1).choices(range(len(live.terms)), k=40):
        live.toggle(live.terms[button])
        step = lookup["models"][step["to"]]["clicks"][button]
        model = lookup["models"][step["to"]]
        assert model["on"] == [term in live.fit.model for term in live.terms]
        assert joined(step["said"]) == html([last_click(live.steps)], live=True)
        statistics = number_blocks(live.steps, site.windows[0], False, PARTS)[0]
        for view in map(joined, model["views"][0]):
            assert soup(html([statistics])).text in soup(view).text
            assert live.fit.model.brackets() in soup(view).text
            assert view.count(states.SLOT) == 1


def test_a_model_that_cannot_be_fitted_is_refused_in_the_panel(monkeypatch):
    def fit(table, model):
        if table.variables in model:
            raise FitError("No estimate.")
        return ll.Fit(table, model)

    monkeypatch.setattr(states, "Fit", fit)
    stored = States(Exploration(ll.load("ucb_admissions")))
    to, said = stored.clicks[0][-1]
    assert (len(stored.fits), to, said.text) == (18, 0, "No estimate.")


def test_past_the_limit_slices_go_first_and_then_the_buttons(monkeypatch):
    table = ll.Table([[1 + i, 2] for i in range(30)], {"a": [f"a{i}" for i in range(30)], "b": ["x", "y"]})
    assert len(States(Exploration(table)).windows) == 3
    monkeypatch.setattr(limits, "SITE_VIEWS", 5)
    assert len(States(Exploration(table)).windows) == 1
    monkeypatch.setattr(limits, "SITE_VIEWS", 4)
    page = soup(toggling(ll.explore(table))["text/html"])
    assert page.select(".still table") and not page.select("button")


def test_a_second_build_replaces_its_own_files_and_keeps_the_rest(built, tiny, tmp_path):
    folder = shutil.copytree(built, tmp_path / "site")
    (folder / "notes.html").write_bytes(b"mine")
    build(folder, tiny)
    assert soup((folder / "01_first.html").read_bytes()).h1.text == "Tiny"
    assert (folder / "notes.html").read_bytes() == b"mine"


@pytest.mark.parametrize("name", ["index.html", "01_first.html", "site.css", "stix-two-math.woff2"])
@pytest.mark.parametrize("edited", [False, True])
def test_a_file_that_is_not_its_own_stops_the_build(built, tiny, tmp_path, name, edited):
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / name).write_bytes(b"mine" + (built / name).read_bytes() * edited)
    before = contents(folder)
    with pytest.raises(ll.LoglinError, match=f"{name} was not made by this command"):
        build(folder, tiny, report=pytest.fail)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("notebooks", "message"),
    [
        ({}, "There are no notebooks"),
        ({"Index.ipynb": []}, "Rename it"),
        ({"a.ipynb": [new_markdown_cell(r"$\lamda$")]}, r"In a.ipynb: The formula $\lamda$"),
        ({"a.ipynb": [new_code_cell("1 / 0")]}, "ZeroDivisionError"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(tmp_path, capsys, notebooks, message):
    source = site_example.write(tmp_path / "notebooks", notebooks)
    assert main(["site", str(tmp_path / "site"), "--notebooks", str(source)]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff"])
def test_a_corrupt_notebook_is_named(tiny, tmp_path, content):
    (tiny / "02_bad.ipynb").write_bytes(content)
    with pytest.raises(ll.LoglinError, match=r"02_bad\.ipynb is not a notebook"):
        build(tmp_path / "site", tiny)

"""Every control of the upload widget."""

import io

import pandas as pd
import pytest
from paths import INPUTS

import loglin_teach as ll


@pytest.fixture(autouse=True)
def beside_the_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def uploaded(content, panel=None, name="mine.csv"):
    panel = panel or ll.widgets.upload()
    for start in range(0, len(content), 100):
        about = {"name": name, "size": len(content), "start": start}
        panel.receive({"to": panel.file.id, "value": about, "buffers": [content[start : start + 100]]})
    return panel


def test_choose_variables_and_explore():
    panel = uploaded((INPUTS / "students_with_id.csv").read_bytes())
    assert (panel.table.n, panel.switches["id"].value) == (76, False)
    panel.open_button.click()
    assert round(panel.explorer.fit.g2, 4) == 21.3885
    panel.switches["job"].value = False
    assert (panel.table.variables, panel.explorer) == (("year", "housing"), None)
    panel.switches["year"].value = panel.switches["housing"].value = False
    assert panel.open_button.disabled
    panel.again_button.click()
    assert len(panel.table.variables) == 3


def test_questions_are_answered_by_buttons():
    panel = uploaded("пол;сколько\nмуж;1,449\nжен;2,310\n".encode("cp1251"))
    panel.menus["encoding"].value = "cp1251"
    for answer in "сколько holds the counts", "it is 1449":
        assert panel.table is None
        panel.answers[answer].click()
    assert panel.table.counts.tolist() == [1449, 2310]
    panel.menus["decimal"].value = ","
    assert panel.table.counts.tolist() == [1.449, 2.31]
    panel.menus["encoding"].value = "utf-8"
    assert "The file is not" in panel.view
    assert uploaded(b"a,n\nx,1\ny,2\n", panel).table.n == 3


def test_corrections():
    panel = uploaded(b"a,b,count\n<b>x</b>,1,3\n?,2,4\n<b>x</b>,2,5\nTotal,5,12\n")
    assert {menu.label for menu in panel.menus.values()} == {"automatic"}
    panel.menus["totals"].value = False
    assert panel.table.n == 24
    assert "<b>x" not in panel.view
    panel.missing.value = "?, Total"
    assert (panel.table.n, panel.table.dropped) == (8, 2)
    panel.menus["count"].value = "b"
    assert panel.table.n == 3
    panel.menus["form"].value = "cases"
    assert (panel.table.n, panel.menus["count"].value) == (2, None)


def test_bins_and_the_line_of_code():
    path = ll.data_path("weather_numeric.arff")
    panel = ll.widgets.upload(path)
    panel.methods["temperature"].value = "width"
    panel.methods["humidity"].value = None
    panel.bins.value = 3
    assert panel.table.levels["temperature"] == ("under 71", "71 to under 78", "78 and over")
    assert panel.table.margin("temperature").counts.tolist() == [5, 5, 4]
    panel.missing.value = "overcast"  # a correction keeps what was chosen
    assert (panel.methods["temperature"].value, panel.table.n) == ("width", 10)
    panel.new_name.value = "sky"
    panel.levels["sunny"].click()
    assert panel.table.levels["sky"] == ("rainy", "sunny")
    assert eval(panel.state.code) == panel.table


def test_a_refusal_names_the_panels_own_controls():
    panel = uploaded(b"a,b\nx,\ny,\n,u\n,v\nx,\n")
    assert "the “Variables” buttons" in panel.view and "variables=" not in panel.view


def test_a_file_is_kept_and_none_is_overwritten(tmp_path):
    first, second = b"a,n\nx,1\ny,2\n", b"a,n\nx,5\ny,6\n"
    panels = [uploaded(content, name="../my.csv") for content in (first, second, first)]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "_my.csv": first,
        "_my (2).csv": second,
    }
    assert [eval(panel.state.code).n for panel in panels] == [3, 11, 3]


def test_the_sheet_can_be_changed():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        for sheet, n in ("one", 1), ("two", 7):
            pd.DataFrame({"a": ["x", "y"], "count": [n, n]}).to_excel(book, sheet_name=sheet, index=False)
    panel = uploaded(file.getvalue())
    panel.answers["sheet one"].click()
    panel.menus["sheet"].value = "two"
    assert panel.table.n == 14
    panel.again_button.click()
    assert "Several sheets" in panel.view and panel.menus["sheet"].label == "automatic"


def test_an_explorer_inside_leaves_no_widget_behind():
    panel = uploaded((INPUTS / "students_with_id.csv").read_bytes())
    panel.open_button.click()
    panel.receive({"to": panel.explorer.buttons["year", "job"].id})
    assert panel.explorer.comm is None and "Added year × job" in panel.view

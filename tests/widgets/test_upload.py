"""Every control of the upload widget."""

from datetime import UTC, datetime

from paths import INPUTS

import loglin_teach as ll


def uploaded(content, panel=None):
    panel = panel or ll.widgets.upload()
    file = {"name": "mine.csv", "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    panel.file.value = [file | {"content": memoryview(content)}]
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
    assert "The file is not" in panel.view.value
    assert uploaded(b"a,n\nx,1\ny,2\n", panel).table.n == 3


def test_corrections():
    panel = uploaded(b"a,b,count\n<b>x</b>,1,3\n?,2,4\n<b>x</b>,2,5\nTotal,5,12\n")
    assert {menu.label for menu in panel.menus.values()} == {"automatic"}
    panel.menus["totals"].value = False
    assert panel.table.n == 24
    assert "<b>x" not in panel.view.value
    panel.missing.value = "?, Total"
    assert (panel.table.n, panel.table.dropped) == (8, 2)
    panel.menus["count"].value = "b"
    assert panel.table.n == 3
    panel.menus["form"].value = "cases"
    assert (panel.table.n, panel.menus["count"].value) == (2, None)


def test_bins_and_the_line_of_code(monkeypatch):
    path = ll.data_path("weather_numeric.arff")
    panel = ll.widgets.upload(path)
    panel.methods["temperature"].value = "width"
    panel.methods["humidity"].value = None
    panel.bins.value = 3
    assert panel.table.levels["temperature"] == ("under 71", "71 to under 78", "78 and over")
    assert panel.table.margin("temperature").counts.tolist() == [5, 5, 4]
    monkeypatch.chdir(path.parent)
    names = {"ll": ll}
    exec(panel.state.code, names)
    assert names["table"] == panel.table


def test_a_refusal_names_the_panels_own_controls():
    panel = uploaded(b"a,b\nx,\ny,\n,u\n,v\nx,\n")
    assert "the “Variables” buttons" in panel.view.value and "variables=" not in panel.view.value

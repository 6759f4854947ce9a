"""Files from SPSS, Stata and other programs, and files that are no data at all."""

import gzip
import io
import sys
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from paths import INPUTS

import loglin_teach as ll

ANSWERS = pd.DataFrame({"view": [3, 1, 2, 9, 1, 3], "sex": [1, 2, 1, 2, 2, 1]})
LABELS = {"view": {1: "oppose", 2: "unsure", 3: "favour", 9: "refused"}, "sex": {1: "man", 2: "woman"}}


def test_spss_keeps_labels_their_order_and_declared_missing_values(tmp_path):
    path = tmp_path / "named wrongly.csv"
    pyreadstat.write_sav(ANSWERS, path, variable_value_labels=LABELS, missing_ranges={"view": [9]})
    table = ll.read_table(path)
    assert table.levels == {"view": ("oppose", "unsure", "favour"), "sex": ("man", "woman")}
    assert (table.counts.tolist(), table.dropped) == ([[0, 2], [1, 0], [2, 0]], 1)
    assert list(ll.read_rows(path)["view"].cat.categories) == ["oppose", "unsure", "favour"]


def test_stata_keeps_apart_codes_that_share_a_label(tmp_path):
    labels = {"view": {1: "low", 2: "middle", 3: "middle"}}
    ANSWERS.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels)
    assert ll.read_table(tmp_path / "a.dta").levels["view"] == ("low", "middle (2)", "middle (3)", "9")


def test_a_measurement_with_one_label_is_still_a_measurement(tmp_path):
    frame = pd.DataFrame({"age": [*range(18, 90), 99] * 2})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels={"age": {99: "refused"}})
    with pytest.raises(ll.LoglinError, match="missing=\\['refused'\\]"):
        ll.read_rows(tmp_path / "a.sav")
    assert ll.read_rows(tmp_path / "a.sav", missing=["refused"])["age"].mean() == 53.5


def test_parquet_keeps_categories():
    size = pd.Categorical(["large", "small", None], ["small", "large"], ordered=True)
    table = ll.read_table(pd.DataFrame({"size": size, "Freq": [3, 5, 7]}).to_parquet())
    assert (table.levels, table.counts.tolist(), table.dropped) == ({"size": ("small", "large")}, [5, 3], 1)


def test_old_excel():
    assert ll.read_table(INPUTS / "old_excel.xls").counts.tolist() == [[12, 30], [25, 9]]


def test_a_percent_sign_in_a_format_need_not_scale():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["rate", "n"], [5, 10], [0.07, 20]:
        book.active.append(row)
    book.active["A2"].number_format, book.active["A3"].number_format = '0"%"', "0%"
    book.save(file)
    assert ll.read_table(file.getvalue()).levels["rate"] == ("5%", "7%")


def test_arff_to_its_specification():
    table = ll.read_table(
        "% a comment\n@RELATION 'a b'\n@attribute\t'the kiln'\t{gas,'wood, dry'} % another\n"
        "@attribute note {\"it's\", 'a \\'b\\'', '?', '5%'}\n@data\n"
        "gas\t\"it's\" % a third\n'wood, dry', '?', {4}\n"
        "{1 '5%'}, {2}\n{}\n{0 'wood, dry', 1 'a \\'b\\''}\n?,'?'\n"
    )
    assert table.levels == {"the kiln": ("gas", "wood, dry"), "note": ("it's", "a 'b'", "?", "5%")}
    assert (table.counts.tolist(), table.dropped) == ([[2, 0, 0, 2], [0, 1, 4, 0]], 1)


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, "a,b")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "PNG"),
        (b"%PDF-1.7\n", "PDF"),
        (b"SQLite format 3\0", "SQLite"),
        (b"HEADER RECORD*******LIBRARY", "SAS"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "compressed"),
        (zipped("word/document.xml"), "Word"),
        (zipped("data.csv"), "zip archive"),
        (b'[\n {"a": 1}\n]', "JSON"),
        (b"$FL2@(#) cut short", "SPSS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_by_its_name(content, name):
    with pytest.raises(ll.LoglinError, match=name):
        ll.read_table(content)


def test_a_lighter_installation_names_what_to_add(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(ll.LoglinError, match=r"needs pyreadstat.*loglin-teach\[formats\]"):
        ll.read_table(INPUTS / "other_format_a.sav")

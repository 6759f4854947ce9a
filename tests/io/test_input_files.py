"""Every sample file gives its expected table or refusal, however it is saved."""

import csv
import io
import json

import openpyxl
import pytest
from paths import INPUTS

import loglin_teach as ll

CASES = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
CSV_CASES = [case for case in CASES if case["file"].endswith(".csv") and "expect" in case]


def check(table, expect):
    assert list(table.variables) == expect["variables"]
    assert {name: list(levels) for name, levels in table.levels.items()} == expect["levels"]
    assert table.n == pytest.approx(expect["n"])
    assert table.dropped == expect["dropped"]
    fit = ll.fit(table, "independence")
    assert fit.g2 == pytest.approx(expect["g2_independence"], abs=1e-5)
    assert fit.df == expect["df_independence"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_file(case):
    path = INPUTS / case["file"]
    if "error" in case:
        with pytest.raises(ll.LoglinError, match="(?i)" + "|".join(case["error"])):
            ll.read_table(path, **case["options"])
    else:
        check(ll.read_table(str(path), **case["options"]), case["expect"])


def written(rows, delimiter=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in [["A title"], [], *rows]:
        book.active.append([None, *(int(cell) if cell.isdigit() else cell or None for cell in row)])
    book.create_sheet("About").append(["Invented data"])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


SAVINGS = {
    "windows": lambda rows: written(rows, ";", "\r\n").encode("cp1252"),
    "unicode text": lambda rows: written(rows, "\t", "\r\n").encode("utf-16"),
    "sep line": lambda rows: ("sep=;\r\n" + written(rows, ";")).encode("utf-8-sig"),
    "old mac": lambda rows: written(rows, end="\r").encode(),
    "all quoted": lambda rows: written(rows, quoting=csv.QUOTE_ALL).encode(),
    "report": lambda rows: written([["Annual report"], [], *rows, [], ["Source: invented"]]).encode(),
    "margins": lambda rows: written([[], *(["", *row, ""] for row in rows), [], []]).encode(),
    "double spaced": lambda rows: written(rows, end="\r\r\n").encode(),
    "pasted": lambda rows: "\n" + written(rows, "\t"),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("case", CSV_CASES, ids=lambda case: case["file"])
def test_saved_another_way(case, saving):
    text = (INPUTS / case["file"]).read_text(encoding="utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), delimiter=";" if ";" in text else ","))
    check(ll.read_table(SAVINGS[saving](rows), **case["options"]), case["expect"])

"""Every sample file gives its expected table or refusal, however it is saved."""

import csv
import io
import json

import openpyxl
import pytest
from answering import readings
from paths import INPUTS

import loglin_teach as ll

CASES = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
TEXT_CASES = [case for case in CASES if case["file"].endswith((".csv", ".dat", ".arff", ".txt"))]
CSV_CASES = [case for case in CASES if case["file"].endswith(".csv") and "expect" in case]


def summary(table):
    fit = ll.fit(table, "independence")
    return {
        "variables": list(table.variables),
        "levels": {name: list(levels) for name, levels in table.levels.items()},
        "n": pytest.approx(table.n),
        "dropped": table.dropped,
        "g2_independence": pytest.approx(fit.g2, abs=1e-5),
        "df_independence": fit.df,
    }


def check(source, case):
    """A case may name the table, a refusal, or both. Then a question must offer that table as an answer."""
    if "expect" not in case:
        with pytest.raises(ll.LoglinError, match="(?i)" + "|".join(case["error"])):
            ll.read_table(source, **case["options"])
    elif "error" in case:
        assert case["expect"] in [summary(table) for table in readings(source, 1, **case["options"])]
    else:
        assert summary(ll.read_table(source, **case["options"])) == case["expect"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_file(case):
    check(str(INPUTS / case["file"]), case)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("case", TEXT_CASES, ids=lambda case: case["file"])
def test_saved_by_notepad(case, encoding):
    text = (INPUTS / case["file"]).read_text(encoding="utf-8-sig")
    check(text.replace("\n", "\r\n").encode(encoding), case)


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
    if saving == "windows" and "≤" in text:
        saving = "sep line"  # Windows-1252 has no such sign
    if saving == "all quoted":  # a quoted NA would be a label
        rows = [["" if cell == "NA" and '"' in text else cell for cell in row] for row in rows]
    check(SAVINGS[saving](rows), case)

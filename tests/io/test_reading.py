"""Each kind of file, and each way in which one can mislead. The data is invented."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import loglin_teach as ll
from loglin_teach.errors import AmbiguityError


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def cells(table):
    return table.counts.ravel().tolist()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


READ = {
    "blank corner": (",yes,no / m,12,30 / f,25,9", "row column", [12, 30, 25, 9]),
    "no corner": ('"yes" "no" / "m" 12 30 / "f" 25 9', "row column", [12, 30, 25, 9]),
    "pasted without its first tab": ("yes\tno / m\t12\t30 / f\t25\t9", "row column", [12, 30, 25, 9]),
    "printed by R": ("    yes  no / m    12  30 / f    25   9", "row column", [12, 30, 25, 9]),
    "markdown": ("| a | n | / |---|--:| / | x | 3 | / | y | 5 |", "a", [3, 5]),
    "years across": ("sex,2019,2020 / m,12,30 / f,25,9", "sex column", [12, 30, 25, 9]),
    "numbers down": ("dose,dead,alive / 1,2,38 / 2,11,29 / 4,31,9", "dose column", [2, 38, 11, 29, 31, 9]),
    "spanner": (",vote, / sex,yes,no / m,12,30 / f,25,9", "sex vote", [12, 30, 25, 9]),
    "pivot table": (
        "Count of id,Column Labels,, / Row Labels,a,b,Grand Total / "
        "m,12,,12 / f,25,9,34 / Grand Total,37,9,46",
        None,
        [12, 0, 25, 9],
    ),
    "merged header": (",day,,night, / plant,ok,bad,ok,bad / e,1,2,3,4 / w,5,6,7,8", None, [*range(1, 9)]),
    "merged corner": ("plant,day,,night, / ,ok,bad,ok,bad / e,1,2,3,4 / w,5,6,7,8", None, [*range(1, 9)]),
    "merged rows": ("a,b,y,z / p,u,1,2 / ,v,3,4 / q,u,5,6 / ,v,7,8", "a b column", [*range(1, 9)]),
    "R's ftable": (",,z,u,v / a,b,,, / p,x,,1,2 / ,y,,3,4 / q,x,,5,6 / ,y,,7,8", "a b z", [*range(1, 9)]),
    "square of codes": (",1,2 / 1,10,2 / 2,4,15", "row column", [10, 2, 4, 15]),
    "equal counts": ("a,x,y / p,10,10 / q,10,10", "a column", [10] * 4),
    "subtotals": (
        "a,b,n / p,u,1 / ,v,2 / p Total,,3 / q,u,5 / ,v,7 / q Total,,12 / Grand Total,,15",
        "a b",
        [1, 2, 5, 7],
    ),
    "margins as rows": ("a,b,n / p,u,1 / p,v,2 / p,All,3 / q,u,5 / q,v,7 / q,All,12", "a b", [1, 2, 5, 7]),
    "all is a level": ("a,None,Some,All / p,9,4,6 / q,3,8,2", "a column", [9, 4, 6, 3, 8, 2]),
    "totals in any language": ("a,x,y,Yht / p,1,2,3 / q,5,7,12 / Yht,6,9,15", "a column", [1, 2, 5, 7]),
    "rounded weights": ("a,n / x,1.26 / y,2.26 / z,4.1 / Total,7.63", "a", [1.26, 2.26, 4.1]),
    "percent beside count": ("a,count,percent / x,3,37.5 / y,5,62.5 / Total,8,100", "a", [3, 5]),
    "R's row names": (
        '"","a","b","Freq" / "1","x","u",3 / "2","y","u",4 / "3","x","v",5',
        "a b",
        [3, 5, 4, 0],
    ),
    "pandas' index": (",a,b / 0,x,u / 1,y,u / 2,x,v / 3,x,v", "a b", [1, 2, 1, 0]),
    "index and codes": (",a,b / 0,1,1 / 1,2,1 / 2,1,2 / 3,1,2", "a b", [1, 2, 1, 0]),
    "text ids and codes": ("id,a,b / P1,1,1 / P2,2,1 / P3,1,2 / P4,1,2", "a b", [1, 2, 1, 0]),
    "frequency is a variable": ("a,frequency / x,daily / y,weekly / x,daily", "a frequency", [2, 0, 0, 1]),
    "German count": ("a;b;Anzahl / x;u;1.449 / y;u;87 / x;v;5 / y;v;6", "a b", [1449, 5, 87, 6]),
    "spaced thousands": ("a;n / x;1\xa0449 / y;12'000", "a", [1449, 12000]),
    "three decimals": ("a,n / x,1.449 / y,2.310", "a", [1.449, 2.31]),
    "one column": ("drink / tea / iced tea / tea / Tea, green / tea", "drink", [3, 1, 1]),
    "joined exports": ("a,n / x,1 / y,2 / a,n / x,4 / y,8", "a", [5, 10]),
    "details above": ("Exported:,today / By:,us /  / a,n / x,1 / y,2", "a", [1, 2]),
    "comma in title and note": (
        "Pets, by home / a,b,n / x,u,1 / y,v,2 /  / Invented data, not real",
        "a b",
        [1, 0, 0, 2],
    ),
    "total under cases": ("a,b / x,u / y,v / x,u / Total,3", "a b", [2, 0, 0, 1]),
    "units row": ("a,b / -,- / x,u / y,v / x,u", "a b", [2, 0, 0, 1]),
    "units over counts": ("a,b,n / (kind),[site],- / x,u,3 / y,v,4", "a b", [3, 0, 0, 4]),
    "minus is a result": ("a,b / -,- / +,+ / +,+", "a b", [1, 0, 0, 2]),
    "Qualtrics": (
        'Q1,Q2 / Where?,Why? / "{""ImportId"":""1""}","{""ImportId"":""2""}" / x,u / y,v',
        "Q1 Q2",
        [1, 0, 0, 1],
    ),
    "SurveyMonkey": ("id,a,b / ,Response,Response / 71,x,u / 95,y,v", "a b", [1, 0, 0, 1]),
    "source as wide as the rows": ("a,b / x,u / y,v / Source: us, 2020", "a b", [1, 0, 0, 1]),
    "R's table": ("   vote / sex yes no /   m  12 30 /   f  25  9", "sex vote", [12, 30, 25, 9]),
    "R's printed ftable": (
        "    z u v / a b / p x   1 2 /   y   3 4 / q x   5 6 /   y   7 8",
        "a b z",
        [*range(1, 9)],
    ),
    "R's table, tightly printed": (
        "      vote / year     y    z /   2019 3022 3026 /   2020 2915 3040",
        "year vote",
        [3022, 3026, 2915, 3040],
    ),
    "printed with a space in a label": (
        "           vote / age          y z /   old        1 2 /   very young 3 4",
        "age vote",
        [1, 2, 3, 4],
    ),
    "R's table, with a short name": ("   b / a    y z /   p  1 2 /   q  3 4", "a b", [1, 2, 3, 4]),
    "Stata": (
        "      |   vote /   sex | yes  no | Total / ------+---------+------ /     m |  12  30 |    42 / "
        "    f |  25   9 |    34 / ------+---------+------ / Total |  37  39 |    76",
        "sex vote",
        [12, 30, 25, 9],
    ),
    "SPSS": (
        ",,,vote,,Total / ,,,no,yes, / sex,m,Count,3,8,11 / ,,% within sex,27.3%,72.7%,100.0% / "
        ",f,Count,4,5,9 / ,,% within sex,44.4%,55.6%,100.0% / Total,,Count,7,13,20",
        "sex vote",
        [3, 8, 4, 5],
    ),
    "whole rows of 100": ("a,x,y / p,40,60 / q,75,25", "a column", [40, 60, 75, 25]),
}


@pytest.mark.parametrize("kind", READ)
def test_reads(kind):
    text, variables, counts = READ[kind]
    table = ll.read_table(lines(text))
    assert cells(table) == counts
    assert table.dropped == 0
    assert variables is None or list(table.variables) == variables.split()


ASKED = {
    "unknown count": ("a,b,visitors / x,u,12 / x,v,7 / y,u,3 / y,v,9", {"count": "visitors"}, 31),
    "N for no": ("sex,Y,N / m,12,30 / f,25,9", {"form": "crosstab"}, 76),
    "numeric inner labels": (
        "a,year,y,z / p,1,11,2 / p,2,3,14 / q,1,5,16 / q,2,17,8",
        {"form": "crosstab"},
        76,
    ),
    "thousands or decimals": ("a;n / x;1,449 / y;2,310", {"decimal": "."}, 3759),
    "blank count": ("a,x,y / p,14, / q,3,25 / r,9,8", {"blanks": 0}, 59),
    "wrong total": ("a,n / x,1 / y,2 / Total,4", {"totals": True}, 3),
    "total is a level": ("loss,n / none,9 / partial,5 / total,2", {"totals": False}, 16),
    "sum by chance": ("a,x,y / p,10,25 / q,20,35 / r,30,60", {"totals": False}, 180),
    "French weights": ("a,pondération / x,0.5 / x,2 / y,0.5 / y,2", {"weights": "pondération"}, 4),
    "wording under the names": ("a,b / Where?,Why?" + " / x,u / y,v" * 8, {"header_rows": 2}, 16),
    "a rare first case": ("a,b / z,w" + " / x,u / y,v" * 8, {"header_rows": 1}, 17),
    "one case": ("a,b / x,u", {"form": "cases"}, 1),
    "counts or labels on the left": ("a,y,z / 10,21,30 / 5,6,17", {"form": "crosstab"}, 74),
    "weights that total 100": ("a,n / x,20.5 / x,30 / y,49.5", {"count": "n", "weights": False}, 100),
    "whole weights": ("a,weight / x,1 / x,2 / y,1 / y,1", {"count": "weight", "weights": False}, 5),
}


@pytest.mark.parametrize("kind", ASKED)
def test_asks(kind):
    text, answer, n = ASKED[kind]
    with pytest.raises(AmbiguityError, match=f"{next(iter(answer))}=") as raised:
        ll.read_table(lines(text))
    assert answer in raised.value.answers.values()
    assert ll.read_table(lines(text), **answer).n == n


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,u,1 / x,v,2 / y,u,3", "not a header"),
        ("round,100 / oval,60", "not a header"),
        ("120,80 / 60,140", "not a header"),
        ("a,b / x,u / x,v, w / y,u", "Row 3 has more"),
        ('a,b / x,u / "x,v / y,u', "never closed"),
        ("a,a,n / x,u,1 / y,v,2", "Two columns"),
        ("a,n / x,1 / y,lots / z,3", "row 3 has 'lots'"),
        ("a,percent / x,40 / y,60", "Percentages"),
        ("a,x,y / p,0.4,0.6 / q,0.75,0.25", "Percentages"),
        ("a,x,y / p,40%,60% / q,75%,25%", "Percentages"),
        ("Men / a,n / x,1 / y,2 /  / Women / a,n / x,3 / y,4", "'Women'"),
        ("x,y,a / 37,23,clay / 58,9,loam", "labels on the left"),
        ("a,x,y / p,14,21 / ,3,25 / r,9,8", "no label"),
        ("@relation r / @attribute a {x} / @data / y", "not valid ARFF"),
        ("@relation r / @attribute a {x} / @data / 5%y", "not valid ARFF"),
        ("<html><body>a,b / </body></html>", "web page"),
        (" / ", "empty"),
        (",day,,night, / plant,ok,bad,ok,bad", "no data"),
        ("shift,day,night / result,ok,bad", "no data"),
        (",day,,night, / ,a,b,a,b / plant,ok,bad,ok,bad", "no data"),
        ("red,green,blue / 10,20,35", "no label"),
        (",y,z / p,10 (67%),5 (33%) / q,3 (20%),12 (80%)", "where a number belongs"),
        ("sex men women / age  eye / old  blue    1     2 /      grey    3     4", "unevenly"),
    ],
)
def test_refuses(text, message):
    with pytest.raises(ll.LoglinError, match=message):
        ll.read_table(lines(text))


def test_notes_say_what_was_left_out():
    table = ll.read_table(lines("Title / id,a,b,n / 1,x,u,1 / 2,y,v,2 / 3,,v,6 / ,Total,,9 / Source: us"))
    notes = " ".join(table.notes)
    assert all(
        word in notes for word in ("frequency form", "'n'", "Title", "'id'", "Total", "Source", "to 6")
    )
    assert (table.n, table.dropped) == (3, 1)


def test_missing_labels_are_not_taken_from_the_row_above():
    table = ll.read_table(lines("a,b,count / x,u,3 / ,v,4 / y,v,5 / ,w,6"))
    assert (table.n, table.dropped) == (8, 2)


def test_only_a_grid_or_numbers_declare_an_order():
    assert ll.read_table(lines("a,y,z / p,11,2 / q,3,14")).ordered == {"a", "column"}
    assert ll.read_table(lines("a,b,count / p,10,1 / q,2,3")).ordered == {"b"}


@pytest.fixture(scope="module")
def cases():
    return ll.load("dayton_survey").to_cases().iloc[::3].astype(str)


@pytest.mark.parametrize("saved", ["frame", "csv", "xlsx"])
@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize(("down", "across"), [(1, 1), (2, 1), (1, 2), (2, 2), (2, 3)])
def test_pandas_crosstabs(cases, down, across, margins, saved):
    columns = [cases[name] for name in cases][: down + across]
    source = pd.crosstab(columns[:down], columns[down:], margins=margins)
    if saved != "frame":
        file = io.BytesIO()
        source.to_csv(file) if saved == "csv" else source.to_excel(file)
        source = file.getvalue()
    table = ll.read_table(source)
    assert table.dropped == 0
    if across > 1 or saved == "frame":
        assert list(table.variables) == [column.name for column in columns]
    expected = pd.concat(columns, axis=1).value_counts()
    assert table.n == len(cases)
    assert all(table[cell] == count for cell, count in expected.items())


def test_value_counts_and_their_kin(cases):
    pair = cases[["sex", "race"]]
    men = int(((pair.sex == "male") & (pair.race == "white")).sum())
    for source in (
        pair.value_counts(),
        pair.groupby(["sex", "race"]).size(),
        pair.value_counts().unstack(),
        pair,
    ):
        table = ll.read_table(source)
        assert (table["male", "white"], table.n) == (men, len(cases))
    assert not ll.read_table(pair.value_counts()).ordered
    assert not ll.read_table(pd.crosstab(pair.sex, pair.race, margins=True)).ordered
    assert cells(ll.read_table(pd.Series([2, 1, 2]).value_counts())) == [1, 2]
    for source in pair.sex.value_counts(normalize=True), pd.crosstab(pair.sex, pair.race, normalize="index"):
        with pytest.raises(ll.LoglinError, match="Percentages"):
            ll.read_table(source)
    with pytest.raises(ll.LoglinError, match="read_table"):
        ll.tabulate(pd.crosstab(pair.sex, pair.race))


@pytest.mark.parametrize("end", ["", "\nSource: invented\n"])
def test_long_file_with_ids_weights_and_measurements(end):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": random.choice(["EU", "NA"], 900), "w": random.random(900), "z": random.random(900)}
    )
    text = '\n"A title\nof two lines"\n\n' + frame.to_csv(index_label="id") + end
    table = ll.read_table(text, count="w", weights=False, bins={"z": [0.5]})
    assert table.variables == ("a", "z")
    assert table["NA", "under 0.5"] == pytest.approx(frame.w[(frame.a == "NA") & (frame.z < 0.5)].sum())
    assert table.n == pytest.approx(frame.w.sum())
    with pytest.raises(ll.LoglinError, match="continuous"):
        ll.read_table(text, count="w")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_long_files_keep_their_labels(end):
    text = "é,b,c\n-,-,-\n" + 'x, "u,v",TRUE\n y ,w,FALSE\n' * 200 + "007,w,TRUE,\n"
    for source in text, text.replace("TRUE,\n", "TRUE\n"):
        table = ll.read_table(source.replace("\n", end))
        assert table.levels == {"é": ("x", "y", "007"), "b": ("u,v", "w"), "c": ("TRUE", "FALSE")}
        assert (table.n, table["y", "w", "FALSE"]) == (401, 200)
    assert cells(ll.read_table(f"drink{end}" + f"tea{end}iced tea{end}tea{end}" * 200)) == [400, 200]


def test_a_long_stretch_of_codes_among_words_stays_text():
    table = ll.read_table("a,b\n" + "x,u\ny,v\n" * 200 + "007,TRUE\n" * 600_000)
    assert table.levels == {"a": ("x", "y", "007"), "b": ("u", "v", "TRUE")}


def test_a_stray_separator_far_down_is_refused():
    for extra in ",w", ",w,w":
        with pytest.raises(ll.LoglinError, match=r"402|403"):
            ll.read_table("a,b\n" + "x,u\ny,v\n" * 200 + f"x,u{extra}\n")


@pytest.mark.parametrize(
    ("words", "encoding"), [("муж жен", "cp1251"), ("mężczyzna może", "cp1250"), ("はい いいえ", "cp932")]
)
def test_other_encodings_are_noted_or_refused_until_named(words, encoding):
    text = "a;n\n" + "".join(f"{word};3\n" for word in words.split())
    try:
        said = " ".join(ll.read_table(text.encode(encoding)).notes)
    except ll.LoglinError as error:
        said = str(error)
    assert "encoding=" in said
    for source, options in (text.encode(encoding), {"encoding": encoding}), (text.encode(), {}):
        assert ll.read_table(source, **options).levels["a"] == tuple(words.split())


def test_workbooks():
    one, two = [["a", "n"], ["=1+1", 1.449], ["y", 2]], [["a", "n"], ["x", 7], ["y", 2], ["Total", "=B2+B3"]]
    with pytest.raises(AmbiguityError, match="sheet='two'"):
        ll.read_table(workbook(one=one, two=two))
    table = ll.read_table(workbook(one=one, two=two), sheet="one")
    assert (table.levels["a"], cells(table)) == (("=1+1", "y"), [1.449, 2])
    assert cells(ll.read_table(workbook(one=one, two=two), sheet=1)) == [7, 2]
    with pytest.raises(ll.LoglinError, match="not a readable xlsx"):
        ll.read_table(workbook(one=one)[:500])


def test_size_limits(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(200_000_001)
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000_001))
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", "b"
    book.save(tmp_path / "sparse.xlsx")
    for name in "large.csv", "large.xlsx", "sparse.xlsx":
        with pytest.raises(ll.LoglinError, match="the limit is"):
            ll.read_table(tmp_path / name)
    with pytest.raises(ll.LoglinError, match="Cannot open"):
        ll.read_table(tmp_path / "absent.csv")


def test_rows_keep_numbers_numeric():
    rows = ll.read_rows(lines("Title / dose;a;code / 1,5;NA;007 / ;x;010 / 2;x;007"), labels=["NA"])
    np.testing.assert_array_equal(rows["dose"], [1.5, np.nan, 2])
    assert (rows["a"].tolist(), rows["code"].tolist()) == (["NA", "x", "x"], ["007", "010", "007"])
    text = "x,y\nunknown,a\n" + "".join(f"{i / 7},a\n" for i in range(20))
    with pytest.raises(ll.LoglinError, match=r"missing=\['unknown'\]"):
        ll.read_rows(text)
    assert ll.read_rows(text, missing=["unknown"])["x"].count() == 20


def test_arff_declares_levels_and_types():
    text = (
        "@RELATION r\n@ATTRIBUTE\tsize {small, große, unused}\n@attribute day date 'yyyy-MM-dd'\n"
        "@attribute x integer\n@data\ngroße,2020-01-01,1.5\n?,2020-01-01,?\n{1 2020-01-02, 2 3}\n"
    )
    rows = ll.read_rows(text)
    assert rows["size"].cat.ordered
    np.testing.assert_array_equal(rows["x"], [1.5, np.nan, 3])
    table = ll.read_table(text, ["size"])
    assert (cells(table), table.dropped, table.ordered) == ([1, 1, 0], 1, {"size"})


@pytest.mark.parametrize("labels", [["007", "07", "7"], ["1.1", "1.10", "2.0"], ["TRUE", "FALSE", "TRUE"]])
def test_a_long_file_keeps_labels_as_a_short_one_does(labels):
    rows = [f"{'ab'[i % 2]},{labels[i % 3]}\n" for i in range(6000)]
    short, long = (
        ll.read_table("".join(["group,code\n", *part]), form="cases") for part in (rows[:12], rows)
    )
    assert set(long.levels["code"]) == (
        {"1.1", "2"} if "2.0" in labels else set(labels)
    )  # decimals are numbers
    assert long.levels == short.levels

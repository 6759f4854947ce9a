"""Columns that are no variables, and entries that are no labels. Every way in must agree on them."""

import pandas as pd
import pytest
from paths import INPUTS

import loglin_teach as ll
from loglin_teach.errors import AmbiguityError

BERKELEY = ll.load("ucb_admissions").to_frame()


@pytest.mark.parametrize("heading", ["", "rownames", "X", "Unnamed: 0", "serial"])
def test_row_numbers_are_never_a_variable(heading):
    text = BERKELEY.set_axis(range(1, 25)).to_csv(index_label=heading)
    assert ll.fit(ll.read_table(text)).g2 == pytest.approx(2097.671, abs=1e-3)  # R's loglin
    assert ll.logit(ll.read_rows(text), "admit ~ department").g2 == pytest.approx(21.7355, abs=1e-4)
    assert ll.read_table(text, ["admit", "department"]).notes[1:] == ()


def test_a_frame_with_row_numbers_is_asked_about():
    with pytest.raises(AmbiguityError, match="numbers the rows"):
        ll.tabulate(BERKELEY.assign(rownames=range(24)))


@pytest.mark.parametrize("scale", [1, 100 / 4526])
def test_a_copy_of_the_counts_is_left_out(scale):
    table = ll.read_table(BERKELEY.assign(again=(BERKELEY["count"] * scale).round(2)).to_csv(index=False))
    assert table.shape == (2, 2, 6) and "a copy of the counts" in table.notes[1]


def test_successes_out_of_trials():
    table = ll.read_table(INPUTS / "successes_of_trials_a.dat", count="n", successes="y")
    assert (table.n, ll.fit(table).df) == (522, 19)
    assert ll.fit(table).g2 == pytest.approx(116.599683)
    with pytest.raises(ll.LoglinError, match="between 0 and"):
        ll.read_table(INPUTS / "successes_of_trials_a.dat", count="y", successes="n")


def test_an_unrelated_n_is_asked_about_in_a_file_as_in_a_frame():
    frame = pd.DataFrame({"a": list("xyxxyxxyx"), "n": [2, 1, 3, 0, 2, 1, 1, 4, 2]})
    for read in (lambda: ll.tabulate(frame)), (lambda: ll.read_table(frame.to_csv(index=False))):
        with pytest.raises(AmbiguityError, match="named like a count"):
            read()


@pytest.mark.parametrize("rows", [1, 200])
@pytest.mark.parametrize("marker", ["NA", "NaN", "#N/A", "#NULL!", "."])
def test_markers_among_numbers_are_missing(marker, rows):
    text = "a,b\n" + f"x,1\ny,2\nx,{marker}\ny,1\n" * rows
    table = ll.read_table(text)
    assert (table.levels["b"], table.dropped) == (("1", "2"), rows)
    assert ll.read_rows(text)["b"].isna().sum() == rows


@pytest.mark.parametrize("rows", [1, 200])
def test_only_a_bare_na_is_missing_where_text_is_quoted(rows):
    table = ll.read_table('"a","b"\n' + '"x","NA"\nNA,"u,NA,v"\n"y","u,NA,v"\nNA,NA\n' * rows)
    assert (table.levels, table.dropped) == ({"a": ("x", "y"), "b": ("NA", "u,NA,v")}, 2 * rows)


def test_na_among_words_is_a_question_unless_they_are_codes_like_it():
    text = "region,vote\nEU,yes\nNA,no\nAPAC,NA\nEU,no\n"
    assert ll.read_table(text, ["region"]).levels["region"] == ("EU", "NA", "APAC")
    for read in ll.read_table, ll.read_rows:
        with pytest.raises(AmbiguityError, match="In 'vote', NA could be"):
            read(text)
    assert ll.read_table(text, ["vote"], missing=["NA"]).dropped == 1
    assert ll.read_table(text, labels=["NA"]).levels["vote"] == ("yes", "no", "NA")
    with pytest.raises(AmbiguityError):
        ll.read_table(text.replace("yes", "YES").replace("no", "NO"))


def test_a_declared_code_does_not_blank_a_count():
    table = ll.read_table("a,count\n1,9\n2,4\n9,5\n", missing=[9])
    assert (table.counts.tolist(), table.dropped) == ([9, 4], 1)


def test_several_orders_at_once():
    order = {"admit": ("rejected", "admitted"), "gender": ("female", "male")}
    table = ll.read_table(BERKELEY.to_csv(index=False), ["admit", "gender"], order=order)
    assert (table.levels, table.ordered) == (order, set(order))


@pytest.mark.parametrize("names", [["gender"], ["department", "gender"], ["admit", "gender", "department"]])
def test_printed_value_counts(names):
    cases = ll.load("ucb_admissions").to_cases()[names].astype(str).replace("male", "a man")
    counts = cases.value_counts() if len(names) > 1 else cases[names[0]].value_counts()
    for printed in counts, counts.sort_index():
        table = ll.read_table(str(printed))
        assert list(table.variables) == names
        assert all(table[cell] == count for cell, count in counts.items())


def test_compact_pivot_tables():
    grid = "Row Labels,a,b,Grand Total\nm,4,6,10\nold,1,2,3\nyoung,3,4,7\nf,5,6,11\nold,5,6,11\n"
    grid += "Grand Total,9,12,21"
    assert ll.read_table(grid).counts.tolist() == [[[1, 2], [3, 4]], [[5, 6], [0, 0]]]
    deep = "Row Labels,Count of id\nm,6\nold,3\nx,1\ny,2\nyoung,3\nx,3\nf,4\nold,4\ny,4\nGrand Total,10"
    assert ll.read_table(deep).counts.tolist() == [[[1, 2], [3, 0]], [[0, 4], [0, 0]]]


def test_prose_is_no_table():
    prose = "Dear all, here is the file, as agreed\nIt is late, I know, but it is here\nMore, if any, soon\n"
    with pytest.raises(ll.LoglinError, match="prose"):
        ll.read_table(prose + "Read it, please, and reply\nWith thanks, as ever, from us\n")

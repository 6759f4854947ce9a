"""The ``report`` command, run on files as a user would."""

import re
import shlex
from html import unescape

import numpy as np
import pandas as pd
import pytest
from paths import INPUTS

import loglin_teach as ll
from loglin_teach.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    """Save a frame and report on it. Gives the page's words, or the refusal."""

    def run(frame, *options):
        frame.to_csv(tmp_path / "data.csv", index=False, encoding="utf-8")
        if main(["report", str(tmp_path / "data.csv"), *map(str, options)]):
            return capsys.readouterr().err
        page = (tmp_path / "data-report.html").read_text(encoding="utf-8")
        return unescape(re.sub(r"<[^>]*>", " ", re.sub("</?span>", "", page)))

    return run


def noise(columns, rows=400):
    codes = np.random.default_rng(0).integers(2, size=(rows, columns))
    return pd.DataFrame(np.array(["no", "yes"])[codes]).add_prefix("q")


def test_berkeley(run, tmp_path):
    words = run(ll.load("ucb_admissions").to_frame())
    for part in [
        "admit and gender are independent within each level of department",
        "21.74",
        "−28.77",
        "512",
    ]:
        assert part in words
    page = (tmp_path / "data-report.html").read_text(encoding="utf-8")
    assert page.count("a mosaic of 24 cells") == 4  # two models, for a page and for a phone
    assert not re.search(r"<script|<link|src=|href=|url\(|\bnan\b", page)
    # Under [AD][GD], women in department A expect 108 × 332 / 933 = 38.4 rejections, and had 19.
    assert re.search(r"rejected, gender = female, department = A\s+19\s+38.4\s+▾\s+−3.13", words)


def test_criterion_and_forced_terms(run):
    frame = ll.load("ucb_admissions").to_frame()
    assert "model [AGD]" in run(frame, "--criterion", "aic")
    assert "model [AG][AD][GD]" in run(frame, "--keep", "admit:gender")


def test_one_variable_is_set_against_equal_counts(run):
    words = run(ll.load("diamond_shapes").to_frame())
    assert "Against equal counts" in words and "66.7" in words


def test_rates(run):
    assert "per unit of exposure" in run(ll.load("ship_damage").to_frame(), "--exposure", "exposure")


@pytest.mark.parametrize("columns", [2, 5, 6, 10])
def test_any_number_of_variables(run, columns):
    frame = noise(columns)
    frame.loc[:300, "q1"] = frame["q0"]
    assert "q0 × q1" in run(frame)


@pytest.mark.parametrize("columns", [14, 40])
def test_too_many_variables(run, columns):
    assert "--variables" in run(noise(columns))
    assert "2 × 2 table" in run(noise(columns), "--variables", "q1", "q3")


def test_refusals_name_options_that_work(run):
    frame = noise(2).assign(**{"body mass": np.linspace(40, 90, 400).round(2)})
    assert '--bins "body mass=4"' in run(frame)
    for how, shape in [
        ("4", "2 × 2 × 4"),
        ("50,70", "2 × 2 × 3"),
        ("60,", "2 × 2 × 2"),
        ("width:5", "2 × 2 × 5"),
    ]:
        assert f"{shape} table" in run(frame, "--bins", f"body mass={how}")


@pytest.mark.parametrize("name", ["visitors", "a count='b'", "-$10"])
def test_every_answer_to_a_question_can_be_typed(run, name):
    frame = noise(2, 60).assign(**{name: np.arange(60) * 7 % 61})
    question, *answers = run(frame).splitlines()
    assert repr(name) in question
    shapes = ["2 × 2 table, n = 1776", "2 × 2 table, n = 59", "continuous", "2 × 2 × 4 table"]
    for answer, shape in zip(answers, shapes, strict=True):
        assert shape in run(frame, *shlex.split(answer.rpartition("  (")[0]))


def test_labels_stay_text(run, tmp_path):
    labels = ["<b>x</b>", "=1+1", "$10_$20"]
    frame = ll.Table(np.eye(3) * 40 + 5, {"<i>a</i>": labels, "</title>": ["p", "q", "<script>"]}).to_frame()
    words = run(frame)
    assert all(label in words for label in labels)
    page = (tmp_path / "data-report.html").read_text(encoding="utf-8")
    assert "<b>x" not in page and "<i>" not in page and "<script" not in page and page.count("</title>") == 1


def test_only_its_own_unedited_report_is_replaced(run, tmp_path):
    frame, page = noise(2), tmp_path / "data-report.html"
    run(frame)
    assert "2 × 2 × 2 table" in run(noise(3))
    for content in (page.read_bytes() + b"my notes", b"my essay", b""):
        page.write_bytes(content)
        assert "Choose another name with -o" in run(frame)
        assert page.read_bytes() == content
    assert "Choose another name" in run(frame, "-o", tmp_path / "data.csv")
    assert "Choose another name" in run(frame, "-o", tmp_path)
    assert "no folder" in run(frame, "-o", tmp_path / "nowhere" / "page.html")
    assert {path.name for path in tmp_path.iterdir()} == {"data.csv", "data-report.html"}


FILES = [path for path in sorted(INPUTS.iterdir()) if path.suffix != ".json"]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_file_that_can_be_read_gets_a_report(path, tmp_path):
    try:
        readable = bool(ll.read_table(path).n)
    except ll.LoglinError:
        readable = False
    status = main(["report", str(path), "-o", str(tmp_path / "page.html")])
    assert (status == 0) == readable == (tmp_path / "page.html").exists()


def test_a_perfect_association_in_a_sparse_table_is_found(run):
    words = run(noise(9).assign(q1=lambda frame: frame["q0"]))
    assert "[q0 q1]" in words and "Forced in" not in words


def test_a_second_report_keeps_the_first_ones_permissions(run, tmp_path):
    run(noise(2))
    (tmp_path / "data-report.html").chmod(0o600)
    assert "3 × 2" not in run(noise(3)) and "q2" in run(noise(3))
    assert (tmp_path / "data-report.html").stat().st_mode & 0o777 == 0o600


def test_weights_with_no_column_may_stand_before_the_file(tmp_path):
    (tmp_path / "w.csv").write_text("a,b,count\nx,u,10.5\nx,v,20\ny,u,30\ny,v,39.5\n", encoding="utf-8")
    assert main(["report", str(tmp_path / "w.csv")]) == 1
    assert main(["report", "--weights", str(tmp_path / "w.csv")]) == 0


def test_the_headline_and_the_picture_show_where_the_association_lies(run):
    random = np.random.default_rng(0)
    means = np.full((2, 9, 11), 20.0)
    means[:, 3, 7] = 120
    levels = {
        "sex": "fm",
        "region": [f"r{i}" for i in "abcdefghi"],
        "party": [f"p{i}" for i in "abcdefghijk"],
    }
    words = run(
        ll.Table(random.poisson(means), levels | {"sex": ["f", "m"]}).to_frame(), "--criterion", "aic"
    )
    assert "region and party are associated" in words and "“rd” and “ph” occur together" in words
    assert "Only region and party are drawn" in words


def test_scales_and_bands_come_in_order_and_no_number_is_cut(run):
    scale = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Don't know"]
    bands = ["Less than $25,000", "$25,000 to $99,999", "$100,000 to $149,999", "$150,000 or more"]
    frame = ll.Table(np.arange(1, 21).reshape(5, 4), {"view": scale, "income": bands}).to_frame()
    frame = frame.sample(frac=1, random_state=0)
    for levels, options in (scale, []), (bands, []), (scale[::-1], ["--order", "view", *scale[::-1]]):
        words = " ".join(run(frame, *options).partition("The table as read")[2].split())
        assert sorted(levels, key=words.index) == levels
    assert not re.search(r"…[\d,]", run(frame))


def test_a_wide_table_is_cut_into_parts_that_hold_every_count(run):
    counts = np.arange(1001, 1029).reshape(2, 14)
    words = run(
        ll.Table(counts, {"a": ["x", "y"], "b": [f"Politicalparty{i}" for i in range(14)]}).to_frame()
    )
    assert "The table, continued" in words and all(str(count) in words for count in counts.flat)

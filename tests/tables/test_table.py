import copy
import csv
import importlib.util
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest

import loglin_teach as ll
from loglin_teach.resources import folder

LEVELS = {"shape": ["round", "oval"], "outcome": ["sold", "not sold"]}
CUBE = ll.Table(np.arange(24).reshape(2, 3, 4), {"a": ["p", "q"], "b": ["r", "s", "t"], "c": [1, 2, 3, 10]})


@pytest.mark.parametrize("name", ll.datasets().index)
def test_bundled_tables_hold_their_files(name):
    table = ll.load(name)
    with (folder("data") / f"{name}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert table.n == sum(int(row.get("count", 1)) for row in rows)
    if len(rows) == table.counts.size and "count" in rows[0]:
        assert [tuple(row[v] for v in table.variables) for row in rows] == list(
            product(*table.levels.values())
        )


def test_invented_files_follow_their_recipes():
    spec = importlib.util.spec_from_file_location("recipes", folder("data") / "recipes.py")
    recipes = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(recipes)
    for name, text in recipes.files().items():
        assert (folder("data") / name).read_text(encoding="utf-8") == text


def test_margins_come_in_the_order_named():
    assert CUBE.margin("c", "a").counts.tolist() == CUBE.counts.sum(1).T.tolist()
    assert CUBE.margin(["b", "c", "a"]).counts.tolist() == CUBE.counts.transpose(1, 2, 0).tolist()


def test_slice_merge_and_reorder():
    assert CUBE.slice(b="s", c=[10, 1]).counts.tolist() == [[7, 4], [19, 16]]
    merged = CUBE.merge("b", {"ends": ["t", "r"]})
    assert merged.levels["b"] == ("ends", "s")
    assert merged["q", "ends", 2] == 13 + 21
    assert CUBE.reorder("b", ["t", "r", "s"]).counts.tolist() == CUBE.counts[:, [2, 0, 1]].tolist()


def test_structural_zeros_and_exposure_follow_the_cells():
    titanic = ll.load("titanic").with_structural_zeros({"class": "crew", "age": "child"})
    assert titanic.margin("age", "class").possible.tolist() == [[True, True, True, False], [True] * 4]
    assert titanic.margin("class").possible.all()
    assert titanic.merge("class", {"rest": ["third", "crew"]}).possible.all()
    ships = ll.load("ship_damage")
    assert ships.margin("type").exposure.tolist() == ships.exposure.sum((1, 2)).tolist()
    assert (~ships.possible).sum() == 6


def test_labelled_values_are_matched_by_label():
    table = ll.Table([[120, 80], [60, 140]], LEVELS)
    grid = pd.crosstab(*(table.to_cases()[name].astype(str) for name in LEVELS))
    assert ll.Table(grid, LEVELS) == ll.Table(grid.T.rename_axis(index=None, columns=None), LEVELS) == table
    turned = table.margin("outcome", "shape").reorder("shape", ["oval", "round"])
    assert table.with_exposure(turned).exposure.tolist() == table.counts.tolist()
    assert not (turned - ll.fit(table, "saturated").expected).any()


def test_expected_counts_act_as_an_array():
    expected = ll.fit(ll.Table([[120, 80], [60, 140]], LEVELS)).expected
    assert pd.DataFrame(expected).round().to_numpy().tolist() == expected.round().tolist() == [[90, 110]] * 2
    assert (expected.sum(), np.max(expected)) == pytest.approx((400, 110))


def test_a_table_cannot_be_changed_from_outside():
    source = np.array([[1.5, 2], [3, 4]])
    table = ll.Table(source, LEVELS)
    source[0, 0] = 99
    table.levels["shape"] = ()
    assert (table["round", "sold"], table.levels["shape"]) == (1.5, ("round", "oval"))
    with pytest.raises(ValueError, match="read-only"):
        table.counts[0, 0] = 1
    with pytest.raises(AttributeError):
        ll.fit(table).df = 7


def test_tables_and_fits_survive_frames_and_pickles():
    assert ll.tabulate(CUBE.to_frame()) == ll.tabulate(CUBE.to_cases()) == CUBE
    assert pickle.loads(pickle.dumps(ll.fit(CUBE))).g2 == ll.fit(CUBE).g2


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([[1, -9], [2, 3]], "negative"),
        ([[1, None], [2, 3]], "missing"),
        ([[1, "x"], [2, 3]], "must be a number"),
        ([[1, 2], [3]], "equal length"),
        ([[1, 2, 3], [4, 5, 6]], "shape"),
        ([["31%", "16%"], ["23%", "30%"]], "Percentages"),
        ([[31.5, 16], [22.5, 30]], "Percentages"),
        ([[0.6, 0.4], [0.3, 0.7]], "Percentages"),
        ([[33.3, 10.1], [66.6, 89.9]], "Percentages"),
        ([[1e15, 1e15], [1, 1]], "limit"),
    ],
)
def test_bad_counts_are_refused(counts, cause):
    with pytest.raises(ll.LoglinError, match=cause):
        ll.Table(counts, LEVELS)


def test_whole_hundreds_and_weights_are_counts():
    assert ll.Table([[60, 40], [20, 80]], LEVELS).n == 200
    assert ll.Table([[31.5, 16], [22.5, 30]], LEVELS, weights=True).n == 100
    assert "simple random sample" in repr(ll.fit(ll.Table([[12.5, 8], [6, 14.25]], LEVELS)))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: CUBE.margin("a", "a"), "once"),
        (lambda: ll.load("titanc"), "Did you mean 'titanic'"),
        (lambda: ll.load("titanic").slice(age="Child"), "Did you mean 'child'"),
        (lambda: CUBE.reorder("b", ["t", "r"]), "leaves out 's'"),
        (lambda: CUBE.merge("b", {"s": ["r", "t"]}), "already a level"),
        (lambda: CUBE.with_structural_zeros({"a": "q"}), "Only an empty cell"),
        (lambda: CUBE.with_exposure(np.zeros(24)), "no exposure"),
        (lambda: ll.Table([1, 2], {"a": ["x", "x"]}), "more than once"),
        (lambda: ll.Table([], {v: range(100) for v in "abcde"}), "cells, and the limit"),
        (lambda: ll.fit(CUBE.to_frame()), "ll.tabulate"),
        (lambda: ll.fit(CUBE.with_counts(np.zeros(24))), "Every count is zero"),
    ],
)
def test_refusals_name_the_cause(action, message):
    with pytest.raises(ll.LoglinError, match=message):
        action()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_copies_are_frozen_too(duplicate):
    fit = duplicate(ll.fit(ll.load("ship_damage")))
    for array in (
        fit.table.counts,
        fit.table.exposure,
        fit.table.possible,
        np.asarray(duplicate(fit.expected)),
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0, 0] = 1

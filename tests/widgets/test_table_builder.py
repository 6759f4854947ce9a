"""The table builder, against the model's equation written out by hand."""

from itertools import product
from math import exp, log

import numpy as np
import pytest

import loglin_teach as ll

DIAMONDS = ll.load("diamond_sales_400")


@pytest.mark.parametrize(("coding", "codes", "times"), [("sum", (1, -1), 4), ("reference", (0, 1), 1)])
def test_each_slider_sets_its_own_term(coding, codes, times):
    builder = ll.widgets.table_builder(coding=coding)
    values = [log(100), 0, 0, 0]
    for i, value in enumerate([4.2, 0.5, -0.3, 0.25]):
        builder.sliders[i].value = values[i] = value
        mean, a, b, ab = values
        cells = [exp(mean + a * x + b * y + ab * x * y) for x, y in product(codes, codes)]
        assert builder.expected.ravel() == pytest.approx(cells)
        assert all(f">{cell:.1f}<" in builder.view for cell in cells)
        assert ["Flat:", "levels of A differ", "Two effects:", "Interaction:"][i] in builder.view
    assert f"= {exp(times * 0.25):.2f}." in builder.view


@pytest.mark.parametrize("coding", ["sum", "reference"])
def test_each_button_makes_its_pattern(coding):
    builder = ll.widgets.table_builder(DIAMONDS, coding)
    for name, counts, words in [
        ("One effect", [150, 150, 50, 50], "One effect: only the levels of shape"),
        ("Two effects", [180, 120, 60, 40], "Two effects:"),
        ("Interaction", [150, 50, 50, 150], "= 9.00."),
        ("Flat", [100, 100, 100, 100], "Flat:"),
        ("The data", [120, 80, 60, 140], "= 3.50."),
    ]:
        builder.buttons[name].click()
        assert builder.expected.ravel() == pytest.approx(counts)
        assert words in builder.view


def test_the_sliders_show_the_datas_lambdas_rounded():
    builder = ll.widgets.table_builder(DIAMONDS, "reference")
    builder.buttons["The data"].click()
    assert [s.value for s in builder.sliders] == [round(log(x), 2) for x in (120, 60 / 120, 80 / 120, 3.5)]
    assert builder.expected == pytest.approx(DIAMONDS.counts)


@pytest.mark.parametrize("coding", ["sum", "reference"])
def test_every_corner_of_the_sliders_is_drawn(coding):
    builder = ll.widgets.table_builder(DIAMONDS.with_counts([1e9, 1, 2, 3e5]), coding)
    builder.buttons["The data"].click()
    assert [s.value for s in builder.sliders] == pytest.approx(builder.lambdas, abs=0.005)
    for ends in product(["min", "max"], repeat=4):
        for slider, end in zip(builder.sliders, ends, strict=True):
            slider.value = getattr(slider, end)
        assert np.isfinite(builder.expected).all()
        assert not any(word in builder.view for word in ("nan", "Error", "∞"))


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ([ll.load("titanic")], "two levels each"),
        ([DIAMONDS.with_counts([0, 1, 2, 3])], "no logarithm"),
        ([DIAMONDS, "effect"], "no coding"),
    ],
)
def test_refusals(arguments, why):
    with pytest.raises(ll.LoglinError, match=why):
        ll.widgets.table_builder(*arguments)


def test_labels_stay_text():
    table = ll.Table([[4, 3], [1, 2]], {"<i>a": ["<i>x", "y"], "<i>b": ["<i>u", "v"]})
    assert "<i>" not in ll.widgets.table_builder(table).view

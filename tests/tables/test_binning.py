"""Bins, and the refusal of measurements as categories."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import loglin_teach as ll


def sizes(binned):
    return binned.value_counts(sort=False).tolist()


def test_each_method():
    assert sizes(ll.bin_numbers(np.arange(100) ** 2, 4)) == [25] * 4
    assert sizes(ll.bin_numbers([0, 1, 2, 5, 9], 3, "width")) == [3, 1, 1]
    assert sizes(ll.bin_numbers([0.0, 0.1, 0.2, 0.3, 0.4], 4, "width")) == [1, 1, 1, 2]
    assert sizes(ll.bin_numbers([1, 2, None, 3], [2, 10])) == [1, 2, 0]
    assert sizes(ll.bin_numbers([0] * 90 + [1] * 10, 4)) == [90, 10]
    assert sizes(ll.bin_numbers([1, 2, 3, 4], 2, weights=[3, 1, 1, 1])) == [1, 3]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.integers(-60, 60), min_size=2, max_size=12).filter(lambda x: len(set(x)) > 1),
    st.integers(2, 5),
)
def test_clusters_are_the_best_of_all_splits(values, bins):
    x = np.sort(values) / 7

    def within(groups):
        return sum(((group - group.mean()) ** 2).sum() for group in groups)

    cuts = min(bins, len(set(values))) - 1
    best = min(within(np.split(x, at)) for at in combinations(range(1, len(x)), cuts))
    codes = ll.bin_numbers(x, bins, "cluster").cat.codes.to_numpy()
    assert within(x[codes == code] for code in set(codes)) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("method", ["quantile", "width", "cluster"])
@pytest.mark.parametrize("scale", [1e-7, 1, 1e9])
def test_labels_are_true_of_their_values(method, scale):
    values = np.random.default_rng(1).normal(size=200) * scale
    for value, label in zip(values, ll.bin_numbers(values, 5, method), strict=True):
        words = label.split()
        assert words[0] == "under" or float(words[0]) <= value
        assert words[-1] == "over" or value < float(words[-1])


@pytest.mark.parametrize(
    "arguments",
    [
        ([1, 2], 1),
        ([1, 2], [3, 2]),
        ([1, 2], 2, "kmeans"),
        ([1, 1], 2),
        ([1, "x"], 2),
        ([1, np.inf], 2),
        ([], 2),
    ],
)
def test_refusals(arguments):
    with pytest.raises(ll.LoglinError):
        ll.bin_numbers(*arguments)


def test_measurements_are_binned_or_refused():
    frame = pd.DataFrame({"x": np.arange(400) / 3, "code": np.arange(400) % 40})
    for data in frame, frame.astype(str):
        with pytest.raises(ll.LoglinError, match="bins="):
            ll.tabulate(data)
    table = ll.tabulate(frame, bins={"x": ("width", 2)})
    assert (table.shape, table.ordered) == ((2, 40), {"x", "code"})
    assert ll.tabulate(frame, bins={"x": None}).shape == (400, 40)
    assert ll.load("weather_numeric").n == 14


def test_percentages_are_refused_even_in_a_margin():
    frame = pd.DataFrame({"a": [*"xxyy"], "b": [*"uvuv"], "n": [10.5, 20, 30, 39.5]})
    with pytest.raises(ll.LoglinError, match="Percentages"):
        ll.tabulate(frame, ["a"])
    assert ll.tabulate(frame.assign(b="u"), ["a"], "n", weights=False).counts.tolist() == [30.5, 69.5]

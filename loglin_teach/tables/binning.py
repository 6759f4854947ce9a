"""Measurements cut into ordered levels."""

from collections.abc import Callable
from itertools import count, pairwise
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..errors import Option, TableError, check_choice, listing
from .checks import amounts
from .labelled import several

METHODS = ("quantile", "width", "cluster")


class Rule(NamedTuple):
    """How to bin: at ``cuts``, or into ``bins`` groups by ``method``."""

    method: str
    bins: int = 0
    cuts: tuple[float, ...] = ()


def bin_numbers(values: Any, bins: Any = 4, method: str = "quantile", *, weights: Any = None) -> pd.Series:
    """Cut numbers into ordered levels. A number on a cut point goes in the upper bin.

    Parameters
    ----------
    values : series or list of numbers
    bins : int or list of numbers
        How many bins to find, or the cut points.
    method : {"quantile", "width", "cluster"}
        Equal counts, as far as ties allow; equal intervals; or the least sum of squares within bins.
    weights : list of numbers, optional
        The number of cases that each value stands for.

    Returns
    -------
    series
        An ordered categorical, whose labels state the bins' ends.

    Examples
    --------
    >>> ll.bin_numbers([23, 30, 47, 71], [30, 60]).tolist()
    ['under 30', '30 to under 60', '30 to under 60', '60 and over']
    >>> ll.bin_numbers([1, 2, 3, 48, 52, 97], 3, "cluster").cat.categories.tolist()
    ['under 30', '30 to under 70', '70 and over']
    """
    series = values if isinstance(values, pd.Series) else pd.Series(several(values))
    return binned(series, rule((method, bins)), weights)


def rule(given: Any) -> Rule:
    """Check one entry of ``bins={...}``: 4, [30, 60] or ("cluster", 3)."""
    parts = several(given)
    method, bins = parts if len(parts) == 2 and isinstance(parts[0], str) else ("quantile", given)
    check_choice("binning method", method, METHODS)
    if isinstance(bins, int | np.integer) and bins >= 2:
        limits.check(
            "bins", int(bins), limits.CLUSTER_BINS if method == "cluster" else limits.LEVELS, "Use fewer."
        )
        return Rule(method, int(bins))
    listed = isinstance(bins, list | tuple | range | np.ndarray | pd.Series | pd.Index)
    if listed and all(isinstance(cut, int | float | np.number) for cut in bins):
        cuts = tuple(float(cut) for cut in bins if not np.isinf(cut))
        if cuts and (np.diff([-np.inf, *cuts]) > 0).all():
            limits.check("bins", len(cuts) + 1, limits.LEVELS, "Use fewer.")
            return Rule("cuts", cuts=cuts)
    raise TableError(
        f"Cannot bin by {bins!r}. Give a number of bins (2 or more), cut points in rising order such as "
        "[30, 60], or a method and a number such as ('cluster', 3)."
    )


def binned(series: pd.Series, how: Rule, weights: Any = None) -> pd.Series:
    """A column of numbers as an ordered categorical."""
    numbers = _numbers(series)
    known = ~np.isnan(numbers)
    if weights is not None:
        weights = amounts(weights, "weight")
        if weights.shape != numbers.shape:
            raise TableError("Give one weight for each value.")
        weights = weights[known]
    cuts = cut_points(numbers[known], how, weights, series.name)
    codes = np.where(known, np.searchsorted(cuts, numbers, side="right"), -1)
    levels = pd.Categorical.from_codes(codes, pd.Index(bin_labels(cuts)), ordered=True)
    return pd.Series(levels, index=series.index, name=series.name)


def bin_labels(cuts: list[float]) -> list[str]:
    """The bins' names, which state their ends exactly."""
    ends = [np.format_float_positional(cut + 0.0, trim="-") for cut in cuts]
    return [f"under {ends[0]}", *(f"{a} to under {b}" for a, b in pairwise(ends)), f"{ends[-1]} and over"]


def cut_points(numbers: np.ndarray, how: Rule, weights: np.ndarray | None, name: object) -> list[float]:
    """The lower end of every bin but the first."""
    if how.cuts:
        return list(how.cuts)
    called = "The column" if name is None else repr(name)
    if np.isinf(numbers).any():
        raise TableError(f"{called} holds an infinite value. Correct it, or give cut points.")
    values, which = np.unique(numbers, return_inverse=True)
    cases = np.bincount(which, weights).astype(float)
    values, cases = values[cases > 0], cases[cases > 0]
    if len(values) < 2:
        raise TableError(f"{called} has fewer than two different values, so it cannot be binned.")
    if how.method == "width":  # cut points keep four figures of the width
        width = (values[-1] - values[0]) / how.bins
        return [round(float(values[0] + i * width), 3 - floor(log10(width))) for i in range(1, how.bins)]
    find = _quantiles if how.method == "quantile" else _clusters
    return [_roundest(values[i - 1], values[i]) for i in find(values, cases, min(how.bins, len(values)))]


def _numbers(series: pd.Series) -> np.ndarray:
    if series.dtype.kind in "iuf":
        return series.to_numpy(dtype=float, na_value=np.nan)
    given = series.astype(object)
    numbers = pd.to_numeric(given, errors="coerce")
    if wrong := [value for value in given[numbers.isna() & given.notna()].unique() if str(value).strip()]:
        raise TableError(
            f"Only numbers can be binned, and {'this' if series.name is None else repr(series.name)} holds "
            f"{listing(wrong, 3)}. Make missing values blank, or name them when reading, with ",
            Option("missing", [...]),
            ".",
        )
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that parts two neighbouring values."""
    middle = float(low / 2 + high / 2)
    for decimals in count(-floor(log10(max(abs(low), abs(high)))) - 1):
        for cut in round(middle, decimals), round(float(high), decimals):
            if low < cut <= high:
                return cut
    raise AssertionError("high itself always serves")


def _quantiles(values: np.ndarray, cases: np.ndarray, bins: int) -> list[int]:
    """Where each bin starts: at the gaps between values that are nearest to equal shares."""
    below = cases.cumsum()[:-1] / cases.sum()
    return sorted({int(abs(below - i / bins).argmin()) + 1 for i in range(1, bins)})


def _clusters(values: np.ndarray, cases: np.ndarray, bins: int) -> list[int]:
    """Where each cluster starts, by dynamic programming over the sorted values."""
    limits.check(
        "different values × clusters", len(values) * bins, limits.CLUSTERING_WORK, "Round the values first."
    )
    x = (values - np.average(values, weights=cases)) / np.ptp(values)
    mass, sums = (np.concatenate([[0], part.cumsum()]) for part in (cases, cases * x))

    def gain(start: Any, stop: Any) -> np.ndarray:
        # The most squares between clusters is the least within them.
        return (sums[stop] - sums[start]) ** 2 / np.maximum(mass[stop] - mass[start], np.finfo(float).tiny)

    best, choices = gain(0, np.arange(len(x) + 1)), []
    for done in range(1, bins):
        best, start = _one_more_cluster(best, gain, done)
        choices.append(start)
    starts = [len(x)]
    for start in reversed(choices):
        starts.append(int(start[starts[-1]]))
    return starts[:0:-1]


def _one_more_cluster(before: np.ndarray, gain: Callable, done: int) -> tuple[np.ndarray, np.ndarray]:
    """For each stop, the best start of a last cluster. It never falls as the stop rises, so bisect."""
    size = len(before)
    best, start = np.zeros(size), np.full(size, done)
    for power in reversed(range(size.bit_length())):
        step = 1 << power
        stops = np.arange(done + step, size, 2 * step)
        if not len(stops):
            continue
        low = start[stops - step]
        high = np.minimum(
            np.where(stops + step < size, start.take(stops + step, mode="clip"), size), stops - 1
        )
        lengths = high - low + 1
        offsets = lengths.cumsum() - lengths
        owner = np.repeat(np.arange(len(stops)), lengths)
        tried = np.arange(lengths.sum()) + (low - offsets)[owner]
        scores = before[tried] + gain(tried, stops[owner])
        best[stops] = np.maximum.reduceat(scores, offsets)
        start[stops] = np.minimum.reduceat(np.where(scores == best[stops][owner], tried, size), offsets)
    return best, start

"""Figures of searches and groupings."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from ..errors import ModelError
from ..selection.search import Search
from ..views.describe.searches import rule
from ..views.numbers import number
from ..views.palette import BLUE, GOLD, GREY
from .sheet import axes, literal

MOST_STEPS, MOST_RIVALS = 18, 4


def search(result: Search, *, ax: Axes | None = None) -> Axes:
    """The steps of a search from top to bottom, then the runners-up. Further left is better.

    >>> ll.plot.search(ll.search(ll.load("housing")))
    <Figure: Backward search by BIC>
    """
    if not isinstance(result, Search):
        raise ModelError("Give the result of ll.search(table). To draw fits, use ll.plot.comparison([...]).")
    measure, every = result.measure, result.method == "exhaustive"
    path = result.path.iloc[-MOST_STEPS:]
    rivals = result.ranking[[model != result.best.model for model in result.ranking["fitted"]]]
    rivals = rivals.iloc[: MOST_STEPS if every else MOST_RIVALS]
    names = [*(path["model"] if every else path.index), *rivals.index]
    if len(path) < len(result.path):
        names[0] = f"after {len(result.path) - len(path)} steps"
    values = np.r_[path[measure], rivals[measure]]
    gaps, last = values - values.min(), len(path) - 1
    rows = np.r_[np.arange(len(path)), len(path) + np.arange(len(rivals)) + (0 if every else 0.6)]

    name = measure.upper()
    ax = axes(
        ax, 7.6, 1.5 + 0.26 * len(rows), title=rule(result), xlabel=f"{name} above the lowest (log scale)"
    )
    if last:
        ax.plot(gaps[: last + 1], rows[: last + 1], "o-", color=BLUE, markersize=5, label="path")
    ax.plot(gaps[last], last, "*", color=GOLD, markeredgecolor="0.25", markersize=15, label="chosen")
    if len(rivals):
        ax.plot(
            gaps[last + 1 :], rows[last + 1 :], "o", color=GREY, markerfacecolor="white", label="runners-up"
        )
    top = 1.3 * max(gaps.max(), 4)
    ax.set_xscale("function", functions=(lambda v: np.log1p(np.maximum(v, -0.9)), np.expm1))
    ticks = [m * 10.0**e for e in range(int(np.log10(top)) + 1) for m in ((1, 2, 5) if top < 500 else (1,))]
    ax.set(xticks=[0, *ticks], xlim=(np.expm1(-0.04 * np.log1p(top)), top), ylim=(rows[-1] + 0.7, -0.7))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.set_yticks(rows, [literal(text, 52) for text in names])
    ax.grid(axis="y", color="0.93")
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    beside = {"xycoords": ("axes fraction", "data"), "ha": "right", "va": "center", "fontsize": 9}
    ax.annotate(name, (1.15, 1), xycoords="axes fraction", ha="right", va="bottom", fontsize=9, weight="bold")
    for value, row in zip(values, rows, strict=True):
        ax.annotate(number(value, 1), (1.15, row), weight="bold" if row == last else "normal", **beside)
    ax.legend(loc="upper right" if every else "lower right", fontsize=9, framealpha=1, edgecolor="0.85")
    return ax

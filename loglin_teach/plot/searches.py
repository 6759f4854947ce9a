"""Figures of searches and groupings."""

from textwrap import fill
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from ..errors import ModelError
from ..model_search.group_variables import Grouping
from ..model_search.search import Search
from ..views.describe.searches import rule
from ..views.numbers import number
from ..views.palette import BLUE, GOLD, GREY, SERIES
from ..views.sentences import plural
from .figure import axes, font, literal

MOST_STEPS, MOST_RIVALS, MOST_ALONE = 18, 4, 24
LINK_INCHES, ROW_INCHES = 1.15, 8.0


def search(result: Search, *, ax: Axes | None = None) -> Axes:
    """The steps of a search from top to bottom, then the runners-up. Further left is better.

    Parameters
    ----------
    result : Search
        From ``ll.search``.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        They display themselves in a notebook. Save them with ``ax.figure.savefig(path)``.

    Examples
    --------
    >>> ll.plot.search(ll.search(ll.load("housing")))
    <Figure: Search by BIC>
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
    beside: dict[str, Any] = {
        "xycoords": ("axes fraction", "data"),
        "ha": "right",
        "va": "center",
        "fontsize": font(9),
    }
    ax.annotate(
        name, (1.15, 1), xycoords="axes fraction", ha="right", va="bottom", fontsize=font(9), weight="bold"
    )
    for value, row in zip(values, rows, strict=True):
        ax.annotate(number(value, 1), (1.15, row), weight="bold" if row == last else "normal", **beside)
    ax.legend(loc="best", fontsize=font(9), framealpha=1, edgecolor="0.85")
    return ax


def _layout(graph: nx.Graph, group: tuple[str, ...]) -> np.ndarray:
    """Places for one group, in inches from its top left corner, with its long side across the page."""
    part = nx.empty_graph(group)
    part.add_edges_from(graph.edges(group))
    at = np.array(list(nx.kamada_kawai_layout(part).values()))
    at -= at.mean(0)
    at = at @ np.linalg.svd(at)[2].T
    place = dict(zip(group, at, strict=True))
    at *= LINK_INCHES / np.median([np.hypot(*(place[a] - place[b])) for a, b in part.edges])
    at *= [min(1, (ROW_INCHES - LINK_INCHES) / np.ptp(at[:, 0])), 0.75]
    return at - at.min(0)


def groups(result: Grouping, *, ax: Axes | None = None) -> Axes:
    """The graph of a grouping, one group beside another. A thicker line is a stronger link.

    Parameters
    ----------
    result : Grouping
        From ``ll.group_variables``.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        They display themselves in a notebook. Save them with ``ax.figure.savefig(path)``.

    Examples
    --------
    >>> ll.plot.groups(ll.group_variables(ll.load("dayton_survey")))
    <Figure: 1 group among 5 variables>
    """
    if not isinstance(result, Grouping):
        raise ModelError("Give the result of ll.group_variables(frame). To draw a fit, use ll.plot.graph().")
    graph, at, colours = result.graph, dict[str, np.ndarray](), dict[str, str]()
    x = y = width = height = 0.0
    for i, group in enumerate(result.groups):
        places = _layout(graph, group)
        across, down = places.max(0) + np.array([1.1 * LINK_INCHES, 0.65])
        if x and x + across > ROW_INCHES:
            x, y = 0.0, height
        at |= dict(zip(group, places + np.array([x, y]), strict=True))
        colours |= dict.fromkeys(group, SERIES[i % 6])
        x += across
        width, height = max(width, x), max(height, y + down)

    width, height = max(width, 5.0), max(height, 0.4)
    unit = "item" if result.baskets else "variable"
    title = f"{plural(len(result.groups), 'group')} among {plural(len(result.variables), unit)}"
    key = ["A thicker line is a stronger link."] if at else []
    if alone := result.alone:
        more = f" and {len(alone) - MOST_ALONE} more" if len(alone) > MOST_ALONE else ""
        key.append(f"Linked to nothing: {', '.join(literal(name, 18) for name in alone[:MOST_ALONE])}{more}.")
    caption = fill(" ".join(key), int(14 * width))
    ax = axes(ax, width + 0.2, height + 0.7 + 0.16 * caption.count("\n"), title=title)
    for a, b, strength in graph.edges(data="strength"):
        ax.plot(*zip(at[a], at[b], strict=True), color=colours[a], linewidth=0.8 + 7 * strength, alpha=0.7)
    size = 9 if max(map(len, result.groups), default=0) <= 20 else 7
    for name, (x, y) in at.items():
        box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": colours[name]}
        ax.text(x, y, literal(name, 14), ha="center", va="center", fontsize=font(size), bbox=box)
    ax.set(xlim=(-0.6, width - 0.6), ylim=(height - 0.3, -0.35), xticks=[], yticks=[])
    ax.set_xlabel(caption, loc="left", fontsize=font(9), color="0.35")
    ax.spines[:].set_visible(False)
    return ax

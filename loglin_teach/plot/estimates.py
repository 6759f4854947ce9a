"""Figures of what a model estimates."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from .. import limits
from ..errors import ModelError, unknown
from ..fitting.coefficients import critical_value
from ..fitting.fit import Fit
from ..inference.odds_ratios import cross
from ..inference.odds_ratios import odds_ratios as odds_ratio_table
from ..logits.prediction import averaged
from ..logits.result import Logit
from ..logits.tied_predictors import tied_to
from ..tables.labelled import several
from ..tables.table import Table
from ..views.numbers import number
from ..views.palette import BLUE, SERIES
from .cells import stacked_bars
from .figure import MARKERS, axes, legend, literal

CURVE_POINTS = 60
NARROWEST, WIDEST = 2.2, 1e12  # how far an axis of odds ratios runs on each side of 1


def odds_ratios(
    data: Table | Fit | Logit,
    row: str | None = None,
    column: str | None = None,
    given: str | Iterable[str] = (),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Odds ratios with their 95% intervals on a log scale: a logit's, or those of ``ll.odds_ratios``.

    Conditional odds ratios of a 2×2 table come with the marginal one, as a diamond.

    Parameters
    ----------
    data : Table, Fit or Logit
    row, column, given : optional
        As in ``ll.odds_ratios``.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        They display themselves in a notebook. Save them with ``ax.figure.savefig(path)``.

    Examples
    --------
    >>> ll.plot.odds_ratios(ll.load("ucb_admissions"), "gender", "admit", given="department")
    <Figure: Odds of admit = admitted for gender = male, over those odds for female>
    """
    marginal = None
    if isinstance(data, Logit):
        frame: Any = data.coefficients()
        frame = frame[frame["term"].map(len) > 0]
        heading = f"Odds ratios for {data.response}"
        if data.event:
            heading += f" = {data.event}"
    else:
        frame = odds_ratio_table(data, row, column, given)
        heading = frame.attrs["notes"][0].rpartition(". ")[0]
        pair = cross(data.table if isinstance(data, Fit) else data, row, column, given)
        if several(given) and pair.shape[:2] == (2, 2):
            marginal = odds_ratio_table(data, *pair.variables[:2]).rename(index=lambda _: "all together")
    shown = pd.concat([pd.DataFrame(f) for f in (frame, marginal) if f is not None])
    limits.check("rows", len(shown), limits.BARS, "Use fewer variables, or merge levels.")
    ax = axes(
        ax,
        7,
        1.2 + 0.3 * len(shown),
        xlabel="odds ratio",
        ylabel="" if isinstance(data, Logit) else frame.index.name,
    )
    ax.set_title(literal(heading, 84), loc="left", fontsize=9.5)
    ax.axvline(1, color="0.5", linewidth=0.8)
    for y, (_, entry) in enumerate(shown.iterrows()):
        ratio, style = (
            entry["odds_ratio"],
            {"color": BLUE, "marker": "o"} if y < len(frame) else {"color": "0.15", "marker": "D"},
        )
        if 0 < ratio < np.inf:
            ax.plot([entry.get("lower", ratio), entry.get("upper", ratio)], [y, y], color=style["color"])
            ax.plot(ratio, y, style["marker"], color=style["color"])
        ax.text(
            1.02,
            y,
            number(ratio) if ratio == ratio else "no estimate",
            transform=ax.get_yaxis_transform(),
            va="center",
            fontsize=9,
        )
    ax.set(xscale="log", ylim=(len(shown) - 0.4, -0.6))
    low, high = ax.get_xlim()
    ax.set_xlim(np.clip(low, 1 / WIDEST, 1 / NARROWEST), np.clip(high, NARROWEST, WIDEST))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.set_yticks(range(len(shown)), [literal(name, 44) for name in shown.index])
    return ax


def scores(fit: Fit, weights: str = "unweighted", *, ax: Axes | None = None) -> Axes:
    """The scores of an rc1 or unidiff model, with 95% intervals.

    Parameters
    ----------
    fit : Fit
    weights : {"unweighted", "marginal"}
        How RC scores are scaled.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        They display themselves in a notebook. Save them with ``ax.figure.savefig(path)``.

    Examples
    --------
    >>> ll.plot.scores(ll.fit(ll.load("yamaguchi_mobility"), "unidiff"))
    <Figure: Strength of association, relative to US>
    """
    frame = fit.scores(weights)
    layered = frame.index[0] != "φ"
    heading = (
        f"Strength of association, relative to {frame['levels'].iloc[0][0]}"
        if layered
        else f"RC(1) scores, φ = {number(frame['estimate'].iloc[0])}"
    )
    rows = frame if layered else frame.iloc[1:]
    limits.check("rows", len(rows), limits.BARS, "Merge some levels.")
    ax = axes(ax, 6.4, 1.3 + 0.28 * len(rows), title=heading, xlabel="score")
    ax.axvline(float(layered), color="0.5", linewidth=0.8)
    terms = list(dict.fromkeys(rows["term"]))
    which = np.array([terms.index(term) for term in rows["term"]])
    y = np.arange(len(rows)) + 0.6 * which
    for k, (name,) in enumerate(terms):
        part = rows[which == k]
        ax.errorbar(
            part["estimate"],
            y[which == k],
            xerr=critical_value(0.95, fit.design.df if fit.design else None) * part["se"],
            fmt=MARKERS[k],
            color=SERIES[k],
            label=literal(name),
        )
    ax.set_yticks(y, [literal(level) for (level,) in rows["levels"]])
    ax.set_ylim(y[-1] + 0.6, -0.6)
    if not layered:
        legend(ax)
    return ax


def probabilities(logit: Logit, by: str | Iterable[str] | None = None, *, ax: Axes | None = None) -> Axes:
    """A logit's fitted probabilities: bars by categorical predictors, or curves along a numeric one.

    Predictors not named in ``by`` are averaged over the cases that the model was fitted to. A column that
    is worked out from ``by``, such as its square, moves with it.

    Parameters
    ----------
    logit : Logit
    by : str or list of str, optional
        One numeric predictor, or any categorical ones. By default the first numeric one, or else all.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        They display themselves in a notebook. Save them with ``ax.figure.savefig(path)``.

    Examples
    --------
    >>> logit = ll.ordinal_logit(ll.load("housing"), "satisfaction ~ influence + type")
    >>> ll.plot.probabilities(logit, "influence")
    <Figure: Fitted probabilities of satisfaction>
    """
    predictors = logit.groups.predictors
    by = list(predictors.scales)[:1] or list(predictors.levels) if by is None else several(by)
    for name in by:
        if name not in predictors.levels:
            raise ModelError(unknown("predictor", name, predictors.levels))
    numeric = [name for name in by if name in predictors.scales]
    if numeric and len(by) > 1:
        raise ModelError(f"{numeric[0]!r} is numeric, so plot along it alone: by={numeric[0]!r}.")
    heading = f"Fitted probabilities of {logit.response}"
    if numeric:
        return _curves(logit, by[0], axes(ax, title=heading, xlabel=by[0], ylabel="probability"))
    levels = {name: predictors.levels[name] for name in by}
    limits.check("bars", prod(map(len, levels.values())), limits.BARS, "Name fewer predictors with by=.")
    positions = product(*(range(len(labels)) for labels in levels.values()))
    shares = np.array([averaged(logit, dict(zip(by, at, strict=True))) for at in positions])
    return stacked_bars(ax, shares, levels, logit.response, logit.outcomes, heading)


def _curves(logit: Logit, name: str, ax: Axes) -> Axes:
    values = logit.groups.values
    if tied := tied_to(logit.groups, name):
        # Only the data say what the tied columns are at each value, so the curve goes through those.
        rows = np.unique(values[name], return_index=True)[1]
        rows = rows[np.unique(np.linspace(0, len(rows) - 1, CURVE_POINTS).round().astype(int))]
        settings = [{other: values[other][row] for other in (name, *tied)} for row in rows]
    else:
        settings = [{name: x} for x in np.linspace(values[name].min(), values[name].max(), CURVE_POINTS)]
    shares = np.array([averaged(logit, setting) for setting in settings])
    for k, outcome in enumerate(logit.outcomes):
        ax.plot(
            [setting[name] for setting in settings],
            shares[:, k],
            color=SERIES[k % len(SERIES)],
            marker=MARKERS[k % len(MARKERS)],
            markevery=10,
            ms=4,
            label=literal(outcome),
        )
    ax.set_ylim(0, 1)
    legend(ax, logit.response)
    return ax

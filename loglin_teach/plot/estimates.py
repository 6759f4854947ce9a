"""Figures of what a model estimates."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator

from .. import limits
from ..errors import ModelError, unknown
from ..fitting.estimated import critical_value
from ..fitting.fit import Fit
from ..inference.odds_ratios import cross
from ..inference.odds_ratios import odds_ratios as odds_ratio_table
from ..logits.prediction import averaged
from ..logits.result import Logit
from ..tables.labelled import several
from ..tables.table import Table
from ..views.numbers import number
from ..views.palette import SERIES
from .cells import stacked_bars
from .colours import EVENT, outcome_colours
from .curves import curves
from .figure import MARKERS, axes, font, legend, literal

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
    ax.set_title(literal(heading, 84), loc="left", fontsize=font(9.5))
    ax.axvline(1, color="0.5", linewidth=0.8)
    for y, (_, entry) in enumerate(shown.iterrows()):
        ratio, style = (
            entry["odds_ratio"],
            {"color": EVENT, "marker": "o"} if y < len(frame) else {"color": "0.15", "marker": "D"},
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
            fontsize=font(9),
        )
    ax.set(xscale="log", ylim=(len(shown) - 0.4, -0.6))
    low, high = ax.get_xlim()
    ax.set_xlim(np.clip(low, 1 / WIDEST, 1 / NARROWEST), np.clip(high, NARROWEST, WIDEST))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.minorticks_off()
    ax.set_yticks(range(len(shown)), [literal(name, 44) for name in shown.index])
    return ax


def scores(fit: Fit, weights: str = "unweighted", *, ax: Axes | None = None) -> Axes:
    """The scores of an RC or unidiff model, with 95% intervals.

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
    is_phi = np.array([term == ("φ",) for term in frame["term"]])
    layered, rows = not is_phi.any(), frame[~is_phi]
    heading = f"RC({is_phi.sum()}) scores, φ = {' and '.join(map(number, frame['estimate'][is_phi]))}"
    if layered:
        heading = f"Strength of association, relative to {frame['levels'].iloc[0][0]}"
    limits.check("rows", len(rows), limits.BARS, "Merge some levels.")
    ax = axes(ax, 6.4, 1.3 + 0.28 * len(rows), title=heading, xlabel="score")
    ax.axvline(float(layered), color="0.5", linewidth=0.8)
    terms = list(dict.fromkeys(rows["term"]))
    which = np.array([terms.index(term) for term in rows["term"]])
    y = np.arange(len(rows)) + 0.6 * np.r_[0, np.diff(which) != 0].cumsum()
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
    ax.set_yticks(y, [literal(", ".join(levels)) for levels in rows["levels"]])
    ax.set_ylim(y[-1] + 0.6, -0.6)
    if not layered:
        legend(ax)
    return ax


def probabilities(logit: Logit, by: str | Iterable[str] | None = None, *, ax: Axes | None = None) -> Axes:
    """A logit's fitted probabilities: bars by categorical predictors, or curves along a numeric one.

    Curves have 95% bands and the observed shares, and a binary logit's can be by a categorical predictor too.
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
    if by is None:
        by = list(predictors.scales)[:1] or list(predictors.levels)
    by = several(by)
    for name in by:
        if name not in predictors.levels:
            raise ModelError(unknown("predictor", name, predictors.levels))
    numeric = [name for name in by if name in predictors.scales]
    heading = f"Fitted probabilities of {logit.response}"
    if numeric:
        group = _group_of_curves(logit, by, numeric[0])
        return curves(
            logit, numeric[0], group, axes(ax, title=heading, xlabel=numeric[0], ylabel="probability")
        )
    levels = {name: predictors.levels[name] for name in by}
    limits.check("bars", prod(map(len, levels.values())), limits.BARS, "Name fewer predictors with by=.")
    positions = product(*(range(len(labels)) for labels in levels.values()))
    shares = np.array([averaged(logit, dict(zip(by, at, strict=True))) for at in positions])
    colours = outcome_colours(logit.outcomes, logit.groups.ordered, logit.event)
    return stacked_bars(
        ax, shares, levels, logit.response, dict(zip(logit.outcomes, colours, strict=True)), heading
    )


def _group_of_curves(logit: Logit, by: Iterable[str], along: str) -> str | None:
    """The categorical predictor that gets a curve for each level, if one is named."""
    others = [name for name in by if name != along]
    if not others:
        return None
    if logit.kind != "binary" or len(others) > 1 or others[0] in logit.groups.predictors.scales:
        raise ModelError(
            f"{along!r} is numeric, so plot along it alone, or for a binary logit "
            "with one categorical predictor."
        )
    return others[0]

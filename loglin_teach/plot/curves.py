"""A logit's fitted curves over its data, and the checks of its predictions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import limits
from ..logits.prediction import Evaluation, averaged
from ..logits.result import Logit
from ..logits.tied_predictors import tied_to
from ..views.numbers import number
from ..views.palette import SERIES
from .colours import EVENT, outcome_colours
from .figure import MARKERS, axes, legend, literal

CURVE_POINTS, MOST_DOTS = 60, 12
GROUP_COLOURS = (EVENT, *SERIES[1:2], SERIES[3], *SERIES[5:])


def curves(logit: Logit, name: str, group: str | None, ax: Axes) -> Axes:
    """Curves with 95% bands: one for each outcome, or the event's for each level of ``group``."""
    everyone = np.ones(len(logit.groups.counts), dtype=bool)
    if group is not None:
        levels = logit.groups.predictors.levels[group]
        limits.check("curves", len(levels), len(GROUP_COLOURS), "Merge some levels.")
        for i, level in enumerate(levels):
            style = {"color": GROUP_COLOURS[i], "marker": MARKERS[i], "label": literal(level)}
            _draw(logit, name, {group: i}, logit.groups.values[group] == i, {1: style}, ax)
    else:
        colours = outcome_colours(logit.outcomes, logit.groups.ordered, logit.event)
        shown = [1] if logit.event else range(len(colours))
        styles = {
            k: {"color": colours[k], "marker": MARKERS[k % len(MARKERS)], "label": literal(logit.outcomes[k])}
            for k in shown
        }
        _draw(logit, name, {}, everyone, styles, ax)
    ax.set_ylim(-0.03, 1.03)
    legend(ax, group or logit.response)
    return ax


def _draw(
    logit: Logit, name: str, fixed: dict[str, int], rows: np.ndarray, styles: dict[int, Any], ax: Axes
) -> None:
    settings = _settings(logit, name)
    along = [setting[name] for setting in settings]
    uncertainty = None if logit.ridge else logit.uncertainty()
    fitted = np.array([np.atleast_2d(averaged(logit, setting | fixed, uncertainty)) for setting in settings])
    x, counts = _pooled(logit.groups.values[name][rows], logit.groups.counts[rows])
    sizes = counts.sum(axis=1)
    for k, style in styles.items():
        ax.plot(along, fitted[:, 0, k], color=style["color"], label=style["label"], linewidth=2)
        if uncertainty is not None:
            ax.fill_between(
                along, fitted[:, 1, k], fitted[:, 2, k], color=style["color"], alpha=0.18, linewidth=0
            )
        ax.scatter(
            x,
            counts[:, k] / sizes,
            8 + 32 * sizes / sizes.max(),
            color=style["color"],
            marker=style["marker"],
        )


def _settings(logit: Logit, name: str) -> list[dict[str, Any]]:
    values = logit.groups.values
    if tied := tied_to(logit.groups, name):
        # Only the data say what the tied columns are at each value, so the curve goes through those.
        rows = np.unique(values[name], return_index=True)[1]
        rows = rows[np.unique(np.linspace(0, len(rows) - 1, CURVE_POINTS).round().astype(int))]
        return [{other: values[other][row] for other in (name, *tied)} for row in rows]
    return [{name: x} for x in np.linspace(values[name].min(), values[name].max(), CURVE_POINTS)]


def _pooled(x: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The outcomes at each value of x, or in runs of neighbouring values if there are many."""
    different, rank = np.unique(x, return_inverse=True)
    run = rank if len(different) <= 2 * MOST_DOTS else rank * MOST_DOTS // len(different)
    cases = counts.sum(axis=1)
    return np.bincount(run, x * cases) / np.bincount(run, cases), np.column_stack(
        [np.bincount(run, c) for c in counts.T]
    )


def roc(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """The ROC curve of a binary logit's predictions.

    Parameters
    ----------
    evaluation : Evaluation
        From ``logit.evaluate(frame)``.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ucb = ll.load("ucb_admissions")
    >>> ll.plot.roc(ll.logit(ucb, "admit ~ gender").evaluate(ucb))
    <Figure: Area under the ROC curve: 0.572>
    """
    title = f"Area under the ROC curve: {number(evaluation.auc, 3)}"
    ax = _unit_square(
        ax, title=title, xlabel="share of other cases called events", ylabel="share of events found"
    )
    ax.plot(*evaluation.roc, color=EVENT, linewidth=2)
    return ax


def calibration(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """Observed shares of events against a binary logit's predictions.

    Parameters
    ----------
    evaluation : Evaluation
        From ``logit.evaluate(frame)``.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ucb = ll.load("ucb_admissions")
    >>> ll.plot.calibration(ll.logit(ucb, "admit ~ department").evaluate(ucb))
    <Figure: Calibrated predictions lie on the line>
    """
    table = evaluation.calibration
    ax = _unit_square(
        ax, title="Calibrated predictions lie on the line", xlabel="predicted", ylabel="observed share"
    )
    ax.scatter(
        table["predicted"], table["share"], 10 + 50 * table["cases"] / table["cases"].max(), color=EVENT
    )
    return ax


def _unit_square(ax: Axes | None, **labels: str) -> Axes:
    ax = axes(ax, 4.4, 4.2, **labels)
    ax.plot([0, 1], [0, 1], color="0.6", linestyle="--", linewidth=1)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    return ax

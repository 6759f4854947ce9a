"""Pictures of a two-way table: the fourfold display, the agreement chart and the correspondence map."""

from collections.abc import Iterable
from itertools import product
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Arc, Rectangle, Wedge

from .. import limits
from ..errors import TableError
from ..inference.agreement import agreement as agreement_of
from ..inference.measures import plain_counts
from ..inference.odds_ratios import cross, interval_factor, table_odds_ratios
from ..tables.table import Table
from ..views import palette
from ..views.numbers import count, number, percent
from .colours import EVENT
from .figure import MARKERS, axes, font, legend, literal

MOST_PANELS, ACROSS, PITCH = 12, 3, 2.9
QUADRANTS = {(0, 0): 90, (0, 1): 0, (1, 0): 180, (1, 1): 270}  # the angle at which each cell's starts


def _radius(ratio: float, concordant: bool) -> float:
    """With equal margins and this odds ratio, a cell's share of its row is its quadrant's area."""
    share = 1 - 1 / (1 + ratio**0.5)
    return float(share if concordant else 1 - share) ** 0.5


def fourfold(
    table: Table,
    row: str | None = None,
    column: str | None = None,
    given: str | Iterable[str] = (),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Each 2×2 table as quadrants with equal margins. If the 95% rings overlap, the odds ratio may be 1.

    Parameters
    ----------
    table : Table
    row, column : str, optional
    given : str or list of str
        The variables whose levels each get a panel.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ll.plot.fourfold(ll.load("ucb_admissions"), "gender", "admit", "department")
    <Figure: gender by admit, for each department>
    """
    table = cross(table, row, column, given)
    (row, rows), (column, columns), *strata = table.levels.items()
    if table.shape[:2] != (2, 2):
        raise TableError(
            f"{row!r} and {column!r} must each have two levels. Merge levels, or use ll.plot.mosaic()."
        )
    names = [", ".join(labels) for labels in product(*(levels for _, levels in strata))]
    limits.check("panels", len(names), MOST_PANELS, "Merge some strata.")
    cells, (ratios, errors) = (
        plain_counts(table, "A fourfold display").reshape(2, 2, -1),
        table_odds_ratios(table),
    )
    across, down = min(len(names), ACROSS), ceil(len(names) / ACROSS)
    title = f"{row} by {column}" + (f", for each {' × '.join(name for name, _ in strata)}" if strata else "")
    ax = axes(ax, max(2.6 * across, 3.8), max(2.6 * down + 0.3, 3.8), title=title)
    for k, name in enumerate(names):
        centre, ratio = (PITCH * (k % ACROSS), -PITCH * (k // ACROSS)), ratios.flat[k]
        _quadrants(ax, centre, cells[:, :, k], ratio, float(interval_factor(table, 0.95, errors.flat[k])))
        heading = f"{literal(name, 14)}{': ' if name else ''}odds ratio {number(ratio)}"
        labels = [
            (0, 1.36, heading, 0),
            (0, 1.1, literal(rows[0], 20), 0),
            (0, -1.12, literal(rows[1], 20), 0),
        ]
        for x, y, text, angle in [
            *labels,
            (-1.12, 0, literal(columns[0], 20), 90),
            (1.14, 0, literal(columns[1], 20), 90),
        ]:
            weight = "bold" if text is heading else "normal"
            ax.text(
                centre[0] + x,
                centre[1] + y,
                text,
                ha="center",
                va="center",
                rotation=angle,
                size=font(9),
                weight=weight,
            )
    ax.set(xlim=(-1.4, PITCH * (across - 1) + 1.4), ylim=(-PITCH * (down - 1) - 1.3, 1.55), aspect="equal")
    ax.set_axis_off()
    return ax


def _quadrants(ax: Axes, centre: tuple[float, float], cells: np.ndarray, ratio: float, spread: float) -> None:
    ax.add_patch(Rectangle((centre[0] - 1, centre[1] - 1), 2, 2, fill=False, edgecolor="0.7"))
    is_clear = ratio / spread > 1 or ratio * spread < 1
    for (i, j), angle in QUADRANTS.items():
        ax.text(
            centre[0] + 0.95 * (2 * j - 1),
            centre[1] + 0.87 * (1 - 2 * i),
            count(cells[i, j]),
            va="center",
            ha="right" if j else "left",
            size=font(9),
        )
        if np.isnan(ratio):
            continue
        band = (1 + is_clear) if (i == j) == (ratio > 1) else 0
        ax.add_patch(
            Wedge(
                centre,
                _radius(ratio, i == j),
                angle,
                angle + 90,
                facecolor=palette.shade(band),
                edgecolor="0.2",
            )
        )
        for end in (ratio / spread, ratio * spread) if spread > 0 else ():
            across = 2 * _radius(end, i == j)
            ax.add_patch(
                Arc(centre, across, across, theta1=angle, theta2=angle + 90, color="0.35", linewidth=0.7)
            )


def agreement(
    table: Table, row: str | None = None, column: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Bangdiwala's chart. Each box is a level's two totals, and its dark square the cases agreed on.

    Parameters
    ----------
    table : Table
    row, column : str, optional
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ll.plot.agreement(ll.load("visual_acuity_women"))
    <Figure: Agreement: κ = 0.595>
    """
    result = agreement_of(table, row, column)
    counts, (row, column) = result.table.counts, result.table.variables
    ax = axes(ax, 5, 4.8, title=f"Agreement: κ = {number(result.kappa, 3)}", xlabel=column, ylabel=row)
    widths, heights = counts.sum(axis=0), counts.sum(axis=1)
    lefts, bottoms = widths.cumsum() - widths, heights.cumsum() - heights
    for k, corner in enumerate(zip(lefts, bottoms, strict=True)):
        ax.add_patch(Rectangle(corner, widths[k], heights[k], fill=False, edgecolor="0.2"))
        for step in (
            (1, 0) if row in result.table.ordered and len(counts) > 2 else (0,)
        ):  # paler: one level apart
            near = slice(max(k - step, 0), k + step + 1)
            start = (lefts[k] + counts[: near.start, k].sum(), bottoms[k] + counts[k, : near.start].sum())
            ax.add_patch(
                Rectangle(
                    start,
                    counts[near, k].sum(),
                    counts[k, near].sum(),
                    color=EVENT,
                    alpha=0.3 if step else 1,
                    lw=0,
                )
            )
    ax.plot([0, counts.sum()], [0, counts.sum()], color="0.4", linestyle="--", linewidth=1)
    labels = [literal(level, 18) for level in result.table.levels[row]]
    ax.set_xticks(lefts + widths / 2, labels, rotation=30, ha="right", rotation_mode="anchor")
    ax.set_yticks(bottoms + heights / 2, labels)
    ax.set(xlim=(0, counts.sum()), ylim=(0, counts.sum()), aspect="equal")
    return ax


def correspondence(
    table: Table, row: str | None = None, column: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The levels that occur, in principal coordinates on the two dimensions that hold most of X².

    Parameters
    ----------
    table : Table
    row, column : str, optional
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ll.plot.correspondence(ll.load("hair_eye_color"), "hair", "eye")
    <Figure: Two dimensions hold 98.9% of X²>
    """
    table = cross(table, row, column)
    table = table.slice(
        {v: np.array(levels)[table.margin(v).counts > 0].tolist() for v, levels in table.levels.items()}
    )
    limits.check("levels", sum(table.shape), limits.BARS, "Merge some levels.")
    shares = plain_counts(table, "A correspondence map") / table.n
    masses = shares.sum(axis=1), shares.sum(axis=0)
    u, sizes, v = np.linalg.svd((shares - np.outer(*masses)) / np.sqrt(np.outer(*masses)))
    if min(table.shape) < 3 or sizes[0] < 1e-9:
        raise TableError(
            "A map needs three or more levels of each variable, and some association. Use ll.plot.mosaic()."
        )
    held, signs = sizes[:2] ** 2 / (sizes**2).sum(), np.where(u[-1, :2] < u[0, :2], -1, 1)
    names = [f"dimension {k + 1} ({percent(held[k])})" for k in range(2)]
    ax = axes(
        ax,
        6.6,
        4.2,
        title=f"Two dimensions hold {percent(held.sum())} of X²",
        xlabel=names[0],
        ylabel=names[1],
    )
    ax.axhline(0, color="0.8", linewidth=0.8)
    ax.axvline(0, color="0.8", linewidth=0.8)
    for k, (vectors, (name, levels)) in enumerate(zip((u, v.T), table.levels.items(), strict=True)):
        points, colour = (
            signs * vectors[:, :2] * sizes[:2] / np.sqrt(masses[k])[:, None],
            (EVENT, "#a34700")[k],
        )
        ax.scatter(*points.T, color=colour, marker=MARKERS[k], label=literal(name), zorder=3)
        for level, point in zip(levels, points, strict=True):
            place: dict[str, Any] = {
                "xytext": (0, 5 - 10 * k),
                "textcoords": "offset points",
                "ha": "center",
                "va": "top" if k else "bottom",
            }
            ax.annotate(literal(level, 20), point, color=colour, size=font(9), **place)
    ax.margins(0.12)
    ax.set_aspect("equal", adjustable="datalim")
    legend(ax)
    return ax

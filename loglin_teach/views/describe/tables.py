"""Displays of tables, of values by cell, and of tables of results."""

from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from ...tables.cells import Cells
from ...tables.table import Table
from .. import numbers, palette
from ..crosstab import IMPOSSIBLE, MOST_COLUMNS, MOST_ROWS, crosstab, expected_writer, is_cut
from ..document import Block, Row, Text, simple_grid
from ..sentences import plural

if TYPE_CHECKING:
    from ...results import Results

# Each column of results that has a heading and a format of its own.
COLUMNS = {
    "g2": ("G²", numbers.number),
    "x2": ("X²", numbers.number),
    "df": ("df", numbers.count),
    "p_value": ("p", numbers.p_value),
    "aic": ("AIC", numbers.number),
    "bic": ("BIC", numbers.number),
    "delta_g2": ("ΔG²", numbers.number),
    "delta_df": ("Δdf", numbers.count),
    "marginal_g2": ("marginal G²", numbers.number),
    "marginal_p": ("marginal p", numbers.p_value),
    "z": ("z", numbers.number),
    "odds_ratio": ("odds ratio", numbers.significant),
    "se_log": ("se of log", numbers.significant),
    "observed": ("observed", numbers.count),
    "expected": ("expected", lambda value: numbers.number(value, 1)),
    "residual": ("residual", numbers.number),
}


def _cut_note(shape: tuple[int, ...], whole: bool) -> list[Block]:
    note = "Only the first cells are shown. Use .margin(), .slice() or .to_frame() to see others."
    return [Text(note, "note")] if is_cut(shape) and not whole else []


def table(table: Table, whole: bool) -> list[Block]:
    """The counts, any exposure beside them, and all that was left out."""
    possible = table.possible
    size = " × ".join(map(str, table.shape)) if len(table.shape) > 1 else "One-way"
    facts = [f"{size} table, n = {numbers.count(table.n)}"]
    if table.dropped:
        facts.append(f"{plural(table.dropped, 'row')} left out as missing")
    if not possible.all():
        facts.append(f"{plural((~possible).sum(), 'structural zero')} ({IMPOSSIBLE})")
    if table.design is not None:
        facts.append(f"a survey with {table.design.description}, scaled to its respondents")
    elif table.weighted:
        facts.append("some counts are not whole")
    grid = crosstab(table.levels, table.counts, possible=possible, whole=whole)
    shown: Block = grid
    if table.exposure is not None:
        exposure = crosstab(table.levels, table.exposure, caption="Exposure", name="exposure", whole=whole)
        shown = Row([grid._replace(caption="Counts"), exposure])
    notes = [Text(note, "note") for note in (*table.notes, "; ".join(facts))]
    return [*notes, shown, *_cut_note(table.shape, whole)]


def cells(cells: Cells, whole: bool) -> list[Block]:
    """Expected counts, or residuals with their shading."""
    values = np.asarray(cells)
    write = numbers.number if cells.shaded else expected_writer(values)
    bands = palette.bands(values) if cells.shaded else None
    caption = cells.name.capitalize() + ("s" if cells.shaded else " counts")
    grid = crosstab(cells.levels, values, write, bands=bands, caption=caption, name=cells.name, whole=whole)
    key = [Text(palette.KEY, "note")] if bands is not None and bands.any() else []
    return [grid, *key, *_cut_note(cells.shape, whole)]


def _entry(column: Any, value: Any, digits: int | None) -> str:
    if isinstance(value, bool | np.bool_) or not isinstance(value, int | float | np.number):
        return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    usual = numbers.count if isinstance(value, int | np.integer) else numbers.significant
    write = COLUMNS[column][1] if column in COLUMNS else usual
    # Counts stay whole, and a p-value rounded to 0.0 would say something false.
    if digits is None or write is numbers.p_value or (write is numbers.count and float(value).is_integer()):
        return write(float(value))
    return numbers.number(float(value), digits)


def _is_blank(value: Any) -> bool:
    return value == "" if isinstance(value, str) else isinstance(value, float) and isnan(value)


def _telling_columns(frame: "Results", hidden: Any) -> list[tuple[Any, list[Any]]]:
    """The columns that are meant for display and hold something."""
    columns = [(name, values.tolist()) for name, values in frame.items()]
    telling = [
        (name, values) for name, values in columns if name not in hidden and not all(map(_is_blank, values))
    ]
    return telling or columns


def _odds_apart(columns: list[tuple[Any, list[Any]]], are_odds: list[bool]) -> list[tuple[Any, list[Any]]]:
    """Give the exponentials of intercepts and cut-points a column of their own: they are no ratios."""
    parted = []
    for name, values in columns:
        if name != "odds_ratio" or not any(are_odds):
            parted.append((name, values))
            continue
        parted.append(("odds", [value if odds else "" for value, odds in zip(values, are_odds, strict=True)]))
        if not all(are_odds):
            parted.append(
                (name, ["" if odds else value for value, odds in zip(values, are_odds, strict=True)])
            )
    return parted


def results(frame: "Results", whole: bool, digits: int | None = None) -> list[Block]:
    """A table of results, without the columns that hold nothing. ``digits`` overrides the usual decimals."""
    part = frame if whole else frame.iloc[:MOST_ROWS, : 2 * MOST_COLUMNS]
    hidden = frame.attrs.get("hidden", ())
    if not set(hidden) <= set(frame.columns):  # the user has picked columns
        hidden = ()
    odds = frame.attrs.get("odds", ())
    columns = _odds_apart(_telling_columns(part, hidden), [label in odds for label in part.index])
    head = [COLUMNS[name][0] if name in COLUMNS else str(name) for name, _ in columns]
    rows = [
        [str(label), *(_entry(name, values[i], digits) for name, values in columns)]
        for i, label in enumerate(part.index)
    ]
    notes = list(frame.attrs.get("notes", ()))
    if part.shape != frame.shape:
        notes.append(
            f"The first {len(part)} of {len(frame):,} rows and {part.shape[1]} of {frame.shape[1]} columns."
        )
    return [simple_grid([str(frame.index.name or ""), *head], rows), *(Text(note, "note") for note in notes)]

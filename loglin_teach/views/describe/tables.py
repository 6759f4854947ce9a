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
    if table.weighted:
        facts.append("counts that are not whole are weights")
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


def _entry(column: Any, value: Any) -> str:
    if isinstance(value, bool | np.bool_) or not isinstance(value, int | float | np.number):
        return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    if column in COLUMNS:
        return COLUMNS[column][1](float(value))
    return (
        numbers.count(int(value))
        if isinstance(value, int | np.integer)
        else numbers.significant(float(value))
    )


def results(frame: "Results", whole: bool) -> list[Block]:
    """A table of results, without the columns that hold nothing."""
    hidden, part = (
        frame.attrs.get("hidden", ()),
        frame if whole else frame.iloc[:MOST_ROWS, : 2 * MOST_COLUMNS],
    )
    hidden = hidden if set(hidden) <= set(frame.columns) else ()  # the user has picked columns
    columns = [(name, values.tolist()) for name, values in part.items()]
    telling = [
        (name, values)
        for name, values in columns
        if name not in hidden
        and not all(v == "" if isinstance(v, str) else isinstance(v, float) and isnan(v) for v in values)
    ]
    columns = telling or columns
    head = [
        str(frame.index.name or ""),
        *(COLUMNS[name][0] if name in COLUMNS else str(name) for name, _ in columns),
    ]
    rows = [
        [str(label), *(_entry(name, values[i]) for name, values in columns)]
        for i, label in enumerate(part.index)
    ]
    notes = list(frame.attrs.get("notes", ()))
    if part.shape != frame.shape:
        notes.append(
            f"The first {len(part)} of {len(frame):,} rows and {part.shape[1]} of {frame.shape[1]} columns."
        )
    return [simple_grid(head, rows), *(Text(note, "note") for note in notes)]

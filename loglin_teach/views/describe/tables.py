"""Displays of tables, and of values by cell."""

import numpy as np

from ...tables.cells import Cells
from ...tables.table import Table
from .. import numbers, palette
from ..crosstab import IMPOSSIBLE, crosstab, expected_writer, is_cut
from ..document import Block, Row, Text
from ..sentences import plural


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for a table or for values by cell."""
    if isinstance(result, Table):
        return table(result, whole)
    return cells(result, whole) if isinstance(result, Cells) else None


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
    if cells.are_shares:
        caption = cells.name.replace("proportion", "Percentages", 1)
        grid = crosstab(cells.levels, values, numbers.percent, caption=caption, name="share", whole=whole)
        return [grid, *_cut_note(cells.shape, whole)]
    write = numbers.number if cells.shaded else expected_writer(values)
    bands = palette.bands(values) if cells.shaded else None
    caption = cells.name.capitalize() + ("s" if cells.shaded else " counts")
    grid = crosstab(cells.levels, values, write, bands=bands, caption=caption, name=cells.name, whole=whole)
    key = [Text(palette.KEY, "note")] if bands is not None and bands.any() else []
    return [grid, *key, *_cut_note(cells.shape, whole)]

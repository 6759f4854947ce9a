"""Cutting a wide table into parts, so that paper loses none of its columns."""

from collections.abc import Iterable
from itertools import groupby

from ...views.document import Block, Cell, Grid, Row

PAGE = 92  # characters across
PADDING = 3  # characters, between columns
LONGEST_STUB = 22  # characters; longer labels wrap


def narrowed(blocks: Iterable[Block]) -> list[Block]:
    """The same blocks, with each grid in as many parts as a page needs."""
    result: list[Block] = []
    for block in blocks:
        if isinstance(block, Grid):
            result += [_part(block, columns) for columns in _runs(block)]
        else:
            result.append(Row(narrowed(block.blocks)) if isinstance(block, Row) else block)
    return result


def _owners(row: list[Cell]) -> list[int]:
    """For each column, which of the row's cells covers it."""
    return [i for i, cell in enumerate(row) for _ in range(cell.span)]


def _runs(grid: Grid) -> list[list[int]]:
    widths = []
    for j, cells in enumerate(zip(*grid.body, strict=True)):
        heading = grid.head[-1][_owners(grid.head[-1])[j]].text
        entries = min(max(len(cell.text) for cell in cells), LONGEST_STUB)
        widths.append(PADDING + max([entries, *map(len, heading.split())]))
    room = PAGE - sum(widths[: grid.stub])
    runs: list[list[int]] = [[]]
    for j in range(grid.stub, len(widths)):
        if runs[-1] and sum(widths[k] for k in runs[-1]) + widths[j] > room:
            runs.append([])
        runs[-1].append(j)
    return runs


def _part(grid: Grid, columns: list[int]) -> Grid:
    def cut(row: list[Cell]) -> list[Cell]:
        owners = _owners(row)
        kept = [owners[j] for j in (*range(grid.stub), *columns)]
        return [row[i]._replace(span=len(list(run))) for i, run in groupby(kept)]

    caption = grid.caption if grid.stub in columns else f"{grid.caption or 'The table'}, continued"
    return Grid(list(map(cut, grid.head)), list(map(cut, grid.body)), grid.stub, caption)

"""Columns lined up with spaces, as R, pandas and Stata print them."""

import re

from ...errors import TableError
from .numerals import is_number
from .sheet import HEAD, with_corner

# Stata parts labels from counts with a bar, but one count from the next with spaces.
BARRED = re.compile(r"(?m)\| +[\d,]+ {2,}[\d,]+ .*\|")
RULED = re.compile(r"(?m)\||^[-+]+\r?$")


def aligned_cells(text: str) -> re.Pattern[str] | None:
    """The pattern of a cell, if one gives every line the same number of them."""
    lines = text.splitlines()[:HEAD]
    for cell in re.compile(r'"[^"]*"|\S+(?: \S+)*'), re.compile(r'"[^"]*"|\S+'):
        filled = [row for row in split(lines, cell) if row]
        widths = {len(row) for row in filled}
        if len(widths) == 1 and widths != {1} and (widths != {2} or "  " in text or is_number(filled[-1][1])):
            return cell
    return None


def split(lines: list[str], cell: re.Pattern[str]) -> list[list[str]]:
    """Each line's cells, without their quotation marks."""
    return with_corner([[entry.strip('"') for entry in cell.findall(line)] for line in lines])


def is_spaced(text: str) -> bool:
    """Whether wide gaps show that the lines are more than one column."""
    lines = text.splitlines()[:HEAD]
    return sum(bool(re.search(r"\S {2,}\S", line)) for line in lines) > len(lines) / 3


def by_position(text: str) -> list[list[str]]:
    """A printed table of counts with blank cells, cut where every line has a space."""
    lines = [line for line in text.splitlines() if line.strip()]
    # The name of the column variable stands alone, and lines up with nothing.
    above = [["", lines.pop(0).strip()]] if len(lines[0].split()) == 1 else []
    inked = {i for line in lines for i, character in enumerate(line) if character != " "}
    starts = sorted(i for i in inked if i - 1 not in inked)
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    rows = [[line[a:b].strip().strip('"') for a, b in spans] for line in lines]
    counts = "".join("#" if is_number(row[-1]) else "a" for row in rows[1:])
    run_together = any(re.search(r"  |^[\d,.]+ [\d,. ]+$", cell) for row in rows for cell in row) or (
        not above and any(" " in cell for cell in rows[0])
    )
    if run_together or len(spans) < 2 or not re.fullmatch("[a#]?a{0,3}#+", counts):
        raise TableError(
            "These columns are lined up with spaces, but unevenly. Part them with tabs or commas, or print "
            "one flat table, as R's ftable() does."
        )
    return above + rows

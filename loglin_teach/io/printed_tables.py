"""Columns lined up with spaces, as R, pandas and Stata print them."""

import re

from ..errors import TableError
from .numerals import is_number
from .raw_sheet import HEAD, with_corner

# Stata parts labels from counts with a bar, but one count from the next with spaces.
BARRED = re.compile(r"(?m)\| +[\d,]+ {2,}[\d,]+ .*\|")
RUN_TOGETHER = re.compile(r"  |^[\d,.]+ [\d,. ]+$")
RULED = re.compile(r"(?m)\||^[-+]+\r?$")


def aligned_cells(text: str) -> re.Pattern[str] | None:
    """The pattern of a cell, if one gives every line the same number of them."""
    lines = text.splitlines()[:HEAD]
    for cell in re.compile(r'"[^"]*"|\S+(?: \S+)*'), re.compile(r'"[^"]*"|\S+'):
        filled = [row for row in split(lines, cell) if row]
        if filled and RUN_TOGETHER.search(filled[-1][-1]):
            continue
        widths = {len(row) for row in filled}
        if len(widths) == 1 and widths != {1} and (widths != {2} or "  " in text or is_number(filled[-1][1])):
            return cell
    return None


def split(lines: list[str], cell: re.Pattern[str]) -> list[list[str]]:
    """Each line's cells, without their quotation marks."""
    return with_corner([[entry.strip('"') for entry in cell.findall(line)] for line in lines])


def is_spaced(text: str) -> bool:
    """Whether wide gaps, or counts side by side, show that the lines are more than one column."""
    lines = text.splitlines()[:HEAD]
    return sum(bool(re.search(r"\S {2,}\S|\S \d+ \d+ *$", line)) for line in lines) > len(lines) / 3


def by_position(text: str) -> list[list[str]]:
    """A printed table of counts with blank cells, cut where every line has a space."""
    lines = [line for line in text.splitlines() if line.strip()]
    # The name of the column variable stands alone, and lines up with nothing.
    above = [["", lines.pop(0).strip()]] if len(lines[0].split()) == 1 else []
    inked = {i for line in lines for i, character in enumerate(line) if character != " "}
    starts = sorted(i for i in inked if i - 1 not in inked)
    starts = [start for start in starts if not _continues(lines, start)]
    if above and len(starts) > 1 and not any(line[: starts[1]].strip() for line in lines[1:]):
        del starts[1]  # R indents the labels past a short name
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    rows = [[line[a:b].strip().strip('"') for a, b in spans] for line in lines]
    if not _is_grid(rows, bool(above)):
        raise TableError(
            "These columns are lined up with spaces, but unevenly, or have spaces in their labels. Part them "
            "with tabs or commas; in R, write.csv(as.data.frame(x)) does that."
        )
    return above + rows


def _continues(lines: list[str], start: int) -> bool:
    """Whether all that stands at a position is the second word of a few labels, such as "very high"."""
    words = [line for line in lines if line[start : start + 1].strip()]
    return (
        start > 1
        and len(words) <= len(lines) / 2
        and all(
            line[start - 2].isalpha() and line[start].isalnum() and line.rstrip()[-1].isdigit()
            for line in words
        )
        and lines[0] not in words
    )


def _is_grid(rows: list[list[str]], named_above: bool) -> bool:
    """Whether the cuts gave header rows, and then rows of labels and counts, with nothing run together."""
    if any(RUN_TOGETHER.search(cell) for row in rows for cell in row):
        return False
    if not named_above and any(" " in cell for cell in rows[0]):
        return False
    counted = [is_number(row[-1]) for row in rows]
    body = rows[max((i + 1 for i, yes in enumerate(counted) if not yes), default=1) :]
    # Each column is counts (#), empty (_), labels in every row (L) or in some (l).
    kinds = "".join(
        "#" if all(map(is_number, cells)) else "L" if all(cells) else "l" if any(cells) else "_"
        for cells in zip(*body, strict=True)
    )
    header = rows[: len(rows) - len(body)]
    # Only ftable has an empty column, for the names of the column variables.
    pattern = "l*[L#]#+" if named_above or len(header) == 1 else "l*[L#]_?#+"
    return len(header) < 6 and bool(re.fullmatch(pattern, kinds))

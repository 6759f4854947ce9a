"""Columns lined up with spaces, as R, pandas and Stata print them."""

import re

from .. import limits
from ..errors import TableError
from .numerals import is_number
from .raw_sheet import HEAD, with_corner

PRINTED = 200_000  # the most characters in a table that is cut by position
RUN_TOGETHER = re.compile(r"  |^[\d,.]+ [\d,. ]+$")
WIDE_GAPS = re.compile(r'"[^"]*"|\S+(?: \S+)*')  # a cell may hold single spaces
ANY_GAPS = re.compile(r'"[^"]*"|\S+')


def spaced_rows(text: str) -> list[list[str]] | None:
    """The cells of text whose columns are parted by spaces, or None if it is one column."""
    lines = text[:100_000].splitlines()[:HEAD]
    if sum(" " in line.strip() for line in lines) <= len(lines) / 4:
        return None
    limits.check("bytes parted by spaces", len(text), limits.SPACED_BYTES, "Save it as CSV.")
    limits.check("lines parted by spaces", text.count("\n"), limits.SPACED_LINES, "Save it as CSV.")
    table = main_paragraph(text.strip("\r\n"))
    above, _, below = text.partition(table)
    if rows := _aligned(text):
        return rows
    # Lines that end with a number are more likely a second table than a title or a note.
    if table != text and (rows := _aligned(table)) and not re.search(r"\d *$", above + below, re.MULTILINE):
        return [[line] for line in above.splitlines()] + rows + [[line] for line in below.splitlines()]
    # Wide gaps, or counts side by side, show that the lines are more than one column.
    if sum(bool(re.search(r"\S {2,}\S|\S \d+ \d+ *$", line)) for line in lines) > len(lines) / 3:
        limits.check("characters of a printed table", len(text), PRINTED, "Save it as CSV.")
        return by_position(text)
    return None


def main_paragraph(text: str) -> str:
    """The longest run of lines between blank ones. Titles and notes stand apart from it."""
    return max(re.split(r"\n[ \t\r]*\n", text), key=lambda lines: (lines.count("\n"), len(lines)))


def _aligned(text: str) -> list[list[str]] | None:
    """Each line's cells, if some kind of gap gives every line the same number of them."""
    for cell in WIDE_GAPS, ANY_GAPS:
        rows = [[entry.strip('"') for entry in cell.findall(line)] for line in text.splitlines()]
        filled = [row for row in rows if row]
        # Under a header of single spaces, wide gaps would find one name and take it to lack a corner.
        if not filled or len(filled[0]) < 2 - (cell is ANY_GAPS) or RUN_TOGETHER.search(filled[-1][-1]):
            continue
        widths = {len(row) for row in with_corner(filled)}
        if len(widths) == 1 and widths != {1} and (widths != {2} or "  " in text or _has_numbers(filled)):
            return rows
    return None


def _has_numbers(rows: list[list[str]]) -> bool:
    """Two words on every line may be one label each, unless the second words are numbers."""
    return sum(is_number(row[1]) for row in rows) >= len(rows) / 2


def cut(lines: list[str], gap: int = 1) -> list[list[str]]:
    """Cut lines wherever every one of them has ``gap`` spaces."""
    inked = {i for line in lines for i, character in enumerate(line) if character != " "}
    starts = sorted(i for i in inked if inked.isdisjoint(range(i - gap, i)) and not _continues(lines, i))
    spans = list(zip(starts, [*starts[1:], None], strict=False))
    return [[line[a:b].strip().strip('"') for a, b in spans] for line in lines]


def _continues(lines: list[str], start: int) -> bool:
    """Whether all that stands at a position is the second word of a few labels, such as "very high"."""
    words = [line for line in lines if line[start : start + 1].strip()]
    if start < 2 or len(words) > len(lines) / 2 or lines[0] in words:
        return False
    return all(re.match(r"[^\W\d] \w.*\d\s*$", line[start - 2 :]) for line in words)


def by_position(text: str) -> list[list[str]]:
    """A printed table of counts with blank cells."""
    lines = [line for line in text.splitlines() if line.strip()]
    # The name of the column variable stands alone, and lines up with nothing.
    above = [["", lines.pop(0).strip()]] if lines and len(lines[0].split()) == 1 else []
    rows = cut(lines)
    if above and rows and len(rows[0]) > 1 and not any(row[0] for row in rows[1:]):
        rows = [[row[0] or row[1], *row[2:]] for row in rows]  # R indents the labels past a short name
    if len(rows) < 2 or not _is_grid(rows, bool(above)):
        raise TableError(
            "These columns are lined up with spaces, but unevenly, or have spaces in their labels. Part them "
            "with tabs or commas; in R, write.csv(as.data.frame(x)) does that."
        )
    return above + rows


def _is_grid(rows: list[list[str]], named_above: bool) -> bool:
    """Whether the cuts gave header rows, and then rows of labels and counts, with nothing run together."""
    if any(RUN_TOGETHER.search(cell) for row in rows for cell in row):
        return False
    if not named_above and any(" " in cell for cell in rows[0]):
        return False
    depth = max((i + 1 for i, row in enumerate(rows) if not is_number(row[-1])), default=1)
    # Only ftable has an empty column, for the names of the column variables.
    pattern = "l*[L#]#+" if named_above or depth == 1 else "l*[L#]_?#+"
    return depth < 6 and bool(re.fullmatch(pattern, "".join(map(_kind, zip(*rows[depth:], strict=True)))))


def _kind(cells: tuple[str, ...]) -> str:
    """A column is counts (#), labels in every row (L) or in some (l), or empty (_)."""
    if all(map(is_number, cells)):
        return "#"
    if all(cells):
        return "L"
    return "l" if any(cells) else "_"

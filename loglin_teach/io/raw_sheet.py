"""Cells of text, wherever they came from."""

import unicodedata
from collections.abc import Callable
from string import ascii_letters, digits
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from .numerals import is_number

HEAD = 300  # rows looked at to find the layout

# Invisible marks go, and full-width letters and digits become the usual ones.
RESPELLED = {0xFEFF: None, 0x200B: None} | {ord(c) + 0xFEE0: ord(c) for c in ascii_letters + digits}


class Sheet(NamedTuple):
    """The first rows as text, and a way to get every row from a given one on, indexed by row number.

    A column of the body is a categorical of text with NaN for blanks, or else is already numeric.
    """

    head: list[list[str]]
    body: Callable[[int], pd.DataFrame]


def clean(text: str) -> str:
    """Text without stray spaces, and with each accent spelled one way."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text.translate(RESPELLED))
    return " ".join(text.split())


def text_column(values: pd.Series) -> pd.Series:
    """A column of text as a categorical of clean labels, in the order met."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, distinct = values.cat.codes.to_numpy(), values.cat.categories
        met = pd.unique(codes[:10_000])  # usually enough to meet every label
        met = met if (met >= 0).sum() == len(distinct) else pd.unique(codes)
        met = met[met >= 0]
    else:
        codes, distinct = values.factorize()
        met = np.arange(len(distinct))
    labels = list(map(str, distinct.take(met).tolist()))
    # One look at them all saves cleaning a million ids one by one.
    joined = "\0".join(labels)
    if clean(joined) != joined or " \0" in joined or "\0 " in joined:
        labels = list(map(clean, labels))
    found = np.array([text or None for text in labels], dtype=object)
    recode = np.full(len(distinct) + 1, -1, dtype=np.min_scalar_type(-len(labels) - 1))
    recode[met], levels = pd.factorize(found)
    return pd.Series(
        pd.Categorical.from_codes(recode.take(codes), pd.Index(levels, dtype=object), validate=False),
        index=values.index,
    )


def with_corner(rows: list[list[str]]) -> list[list[str]]:
    """Put back the blank corner that R leaves out over row names, and that pasting loses."""
    first, *rest = [row for row in rows if any(row)] or [[]]
    if rest and all(len(row) == len(first) + 1 and row[-1].strip() for row in rest):
        names = [row[0] for row in rest]
        if len(set(names)) == len(names) and (len(first) > 1 or not is_number(rest[0][-1].strip())):
            first.insert(0, "")
    return rows


def check_entries(rows: int, width: int) -> None:
    """Refuse more cells than can be held."""
    limits.check("columns", width, limits.FILE_COLUMNS, "Keep only those that you need.")
    limits.check("entries", rows * width, limits.FILE_ENTRIES, "Keep fewer columns.")


def from_rows(rows: list[list[str]]) -> Sheet:
    """A sheet whose rows are all at hand."""
    width = max(map(len, rows), default=0)
    check_entries(len(rows), width)
    padded = [row + [""] * (width - len(row)) for row in rows]

    def body(start: int) -> pd.DataFrame:
        cells = pd.DataFrame(padded[start:], index=range(start + 1, len(rows) + 1), dtype=object)
        return pd.DataFrame({j: text_column(cells[j]) for j in cells}, index=cells.index)

    return Sheet([list(map(clean, row)) for row in padded[:HEAD]], body)


def texts(values: pd.Series) -> list[str]:
    """The different entries of a column of text; none for a numeric one."""
    return values.cat.categories.tolist() if isinstance(values.dtype, pd.CategoricalDtype) else []


def only(body: pd.DataFrame, keep: np.ndarray) -> pd.DataFrame:
    """Some rows of a body, without the labels that only the others had."""
    if not len(body) or keep.all():
        return body
    columns = {}
    for name, values in body[keep].items():
        if texts(values) and not is_declared(values):
            used = np.bincount(values.cat.codes.to_numpy(dtype=int) + 1, minlength=len(texts(values)) + 1)
            values = values.cat.set_categories(values.cat.categories[used[1:] > 0])
        columns[name] = values
    return pd.DataFrame(columns, index=body.index[keep])


def row_text(body: pd.DataFrame, position: int) -> list[str]:
    """One row of a body, with "" for a blank."""
    cells = (values.iat[position] for _, values in body.items())
    return ["" if pd.isna(cell) else str(cell) for cell in cells]


def is_declared(values: pd.Series) -> bool:
    """Whether a column's levels and their order were declared, as in ARFF, SPSS and R."""
    return bool(getattr(values.dtype, "ordered", False))


def is_alphabetical(levels: list[Any]) -> bool:
    """Whether words are in the order that R and pandas give them unasked."""
    words = all(isinstance(level, str) and not is_number(level) for level in levels)
    return words and levels in (sorted(levels), sorted(levels, key=str.casefold))

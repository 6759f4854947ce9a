"""Cells of text, wherever they came from."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

HEAD = 300  # rows looked at to find the layout


class Sheet(NamedTuple):
    """The first rows as text, and a way to get every row from a given one on, indexed by row number.

    A column of the body is a categorical of text with NaN for blanks, or else is already numeric.
    """

    head: list[list[str]]
    body: Callable[[int], pd.DataFrame]
    usual_decimal: str | None


def clean(text: str) -> str:
    """Text without stray spaces, and with each accent spelled one way."""
    text = text.strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text.strip("\ufeff\u200b").strip())


def text_column(values: pd.Series, missing: Iterable[str] = ()) -> pd.Series:
    """A column of text as a categorical of clean labels, in the order met."""
    codes, distinct = values.factorize()
    blank = {"", *missing}
    labels = [clean(str(value)) for value in distinct.tolist()]
    position = {text: i for i, text in enumerate(t for t in dict.fromkeys(labels) if t not in blank)}
    recode = np.array([*(position.get(text, -1) for text in labels), -1], dtype=np.int32)
    levels = pd.Index(list(position), dtype=object)
    return pd.Series(pd.Categorical.from_codes(recode[codes], levels), index=values.index)


def from_rows(rows: list[list[str]], usual_decimal: str | None, missing: list[str]) -> Sheet:
    """A sheet whose rows are all at hand."""
    width = max(map(len, rows), default=0)
    padded = [row + [""] * (width - len(row)) for row in rows]

    def body(start: int) -> pd.DataFrame:
        cells = pd.DataFrame(padded[start:], index=range(start + 1, len(rows) + 1), dtype=object)
        return pd.DataFrame({j: text_column(cells[j], missing) for j in cells}, index=cells.index)

    return Sheet([list(map(clean, row)) for row in padded[:HEAD]], body, usual_decimal)


def texts(values: pd.Series) -> list[str]:
    """The different entries of a column of text; none for a numeric one."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return []
    levels = values.cat.categories
    return levels[
        np.bincount(values.cat.codes.to_numpy(dtype=int) + 1, minlength=len(levels) + 1)[1:] > 0
    ].tolist()


def row_text(body: pd.DataFrame, position: int) -> list[str]:
    """One row of a body, with "" for a blank."""
    cells = (values.iat[position] for _, values in body.items())
    return ["" if pd.isna(cell) else str(cell) for cell in cells]

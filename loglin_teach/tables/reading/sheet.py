"""Cells of text, wherever they came from."""

import unicodedata
from collections.abc import Callable, Iterable
from string import ascii_letters, digits
from typing import NamedTuple

import numpy as np
import pandas as pd

HEAD = 300  # rows looked at to find the layout


# Invisible marks go, and full-width letters and digits become the usual ones.
RESPELLED = {0xFEFF: None, 0x200B: None} | {ord(c) + 0xFEE0: ord(c) for c in ascii_letters + digits}


class Sheet(NamedTuple):
    """The first rows as text, and a way to get every row from a given one on, indexed by row number.

    A column of the body is a categorical of text with NaN for blanks, or else is already numeric.
    """

    head: list[list[str]]
    body: Callable[[int], pd.DataFrame]
    usual_decimal: str | None


def clean(text: str) -> str:
    """Text without stray spaces, and with each accent spelled one way."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text.translate(RESPELLED))
    return " ".join(text.split())


def text_column(values: pd.Series, missing: Iterable[str] = ()) -> pd.Series:
    """A column of text as a categorical of clean labels, in the order met."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, distinct = values.cat.codes.to_numpy(), values.cat.categories
        met = pd.unique(codes[:10_000])  # usually enough to meet every label
        met = met if (met >= 0).sum() == len(distinct) else pd.unique(codes)
    else:
        codes, distinct = values.factorize()
        met = np.arange(len(distinct))
    blank = {"", *missing}
    labels = [clean(str(value)) for value in distinct.tolist()]
    in_order = dict.fromkeys(labels[i] for i in met.tolist() if i >= 0 and labels[i] not in blank)
    position = {text: i for i, text in enumerate(in_order)}
    recode = np.array(
        [*(position.get(text, -1) for text in labels), -1], dtype=np.min_scalar_type(-len(labels) - 1)
    )
    levels = pd.Index(list(position), dtype=object)
    return pd.Series(
        pd.Categorical.from_codes(recode.take(codes), levels, validate=False), index=values.index
    )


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
    return values.cat.categories.tolist() if isinstance(values.dtype, pd.CategoricalDtype) else []


def only(body: pd.DataFrame, keep: np.ndarray) -> pd.DataFrame:
    """Some rows of a body, without the labels that only the others had."""
    if not len(body) or keep.all():
        return body
    columns = {}
    for name, values in body[keep].items():
        if texts(values) and not values.cat.ordered:
            used = np.bincount(values.cat.codes.to_numpy(dtype=int) + 1, minlength=len(texts(values)) + 1)
            values = values.cat.set_categories(values.cat.categories[used[1:] > 0])
        columns[name] = values
    return pd.DataFrame(columns, index=body.index[keep])


def row_text(body: pd.DataFrame, position: int) -> list[str]:
    """One row of a body, with "" for a blank."""
    cells = (values.iat[position] for _, values in body.items())
    return ["" if pd.isna(cell) else str(cell) for cell in cells]

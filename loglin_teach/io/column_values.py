"""A column of text as numbers, counts or labels."""

import re

import numpy as np
import pandas as pd

from ..errors import Option, TableError, listing
from ..tables.checks import PERCENTAGES
from ..tables.columns import MANY_CODES, is_numeric
from .numerals import DASHES, decimal_mark, is_number, is_value, parse
from .raw_sheet import is_declared, texts
from .request import Request


def holds_values(values: pd.Series) -> bool:
    """Whether a column is mostly numbers, as counts with the odd mistake are."""
    entries = [str(text) for text in texts(values)[:200] if text not in DASHES]
    numbers = sum(is_value(text) or text.startswith("=") for text in entries)
    return is_numeric(values) or (not is_declared(values) and numbers > len(entries) / 2)


def rough_numbers(values: pd.Series) -> pd.Series:
    """A column as numbers, or NaN. It serves as evidence, and settles no doubt about the decimal mark."""
    if is_numeric(values):
        return values.astype(float)
    return _parsed(values, ".").fillna(_parsed(values, ","))


def as_counts(values: pd.Series, where: str, request: Request) -> pd.Series:
    """A column as floats, with NaN for a blank, a dash or a formula that was never calculated."""
    if is_numeric(values):
        return values.astype(float)
    values = values.astype("category")
    entries = [str(text) for text in texts(values)]
    if any(text.endswith("%") for text in entries):
        raise TableError(f"There are percentages in {where}. {PERCENTAGES}")
    numbers = _parsed(values, decimal_mark(entries, where, request))
    wrong = values[~np.isfinite(numbers) & values.notna()].astype(str)
    if len(wrong := wrong[~wrong.isin(DASHES) & ~wrong.str.startswith("=")]):
        raise TableError(
            f"In {where}, row {wrong.index[0]} has {wrong.iloc[0][:40]!r} where a number belongs. "
            "Correct it, check ",
            Option("decimal"),
            ", or keep one table to a file.",
        )
    return numbers


def as_variable(values: pd.Series, name: str, request: Request) -> pd.Series:
    """A column as numbers if that is what every entry is, and else as it was. Codes such as 007 stay text."""
    entries, binned = texts(values), name in (request.bins or ())
    if not entries or is_declared(values) or not all(isinstance(t, str) and is_number(t) for t in entries):
        return values
    if any(re.match(r"0\d|\d{16}", text) for text in entries) and not binned:
        return values
    numbers = _parsed(values, decimal_mark(entries, f"the column {name!r}", request))
    if numbers.count() < values.count():
        raise TableError(
            f"The column {name!r} mixes decimal points and decimal commas, or does not suit ",
            Option("decimal"),
            f". See {listing(values[numbers.isna()].dropna().unique(), 3)}, and write every number alike.",
        )
    # 1.1 and 1.10 are two items of a questionnaire.
    merges = numbers.nunique() < len(entries) <= MANY_CODES and (numbers.dropna() % 1 != 0).all()
    return values if merges and not binned else numbers


def _parsed(values: pd.Series, decimal: str) -> pd.Series:
    numbers = np.append(parse(map(str, values.cat.categories), decimal), np.nan)
    return pd.Series(numbers[values.cat.codes.to_numpy()], index=values.index)


def filled_down(labels: pd.DataFrame) -> pd.DataFrame:
    """Repeat outer labels that are written once for a block of rows, as merged cells are."""
    if labels.shape[1] < 2 or labels.iloc[:, 0].isna().mean() < 0.25:
        return labels
    filled = labels.copy()
    blank = pd.Series(True, index=labels.index)
    for j in range(labels.shape[1] - 1):
        values = labels.iloc[:, j]
        blank &= values.isna()
        repeats = (values.astype(object) == values.astype(object).shift()).any()
        if blank.mean() < 0.25 or blank.iloc[0] or repeats:
            break
        filled.isetitem(j, values.mask(blank, values.ffill()))
    return labels if filled.duplicated().any() else filled

"""What a column of text holds: labels, numbers, counts or ids."""

import re

import numpy as np
import pandas as pd

from ..errors import Option, TableError, listing
from ..tables.checks import PERCENTAGES
from ..tables.columns import FEW_VALUES, differs_in_most_rows, is_numeric
from .numerals import DASHES, decimal_mark, is_number, is_value, parse
from .raw_sheet import texts
from .request import Request

ID_NAME = re.compile(
    r"(?i:|unnamed: 0|index|row|obs|case|record|respondent|subject|participant|no\.|nr\.?|#"
    r"|(.*[\W_])?id|id[\W_].*)|.*[a-z]I[dD]"
)
SHARE_NAME = re.compile(
    r".*%.*|(.*[\W_])?(per ?cent(age)?s?|pct|perc|prop|proportions?|shares?|prozent)(\W.*)?", re.I
)


def holds_values(values: pd.Series) -> bool:
    """Whether a column is mostly numbers, as counts with the odd mistake are."""
    if is_numeric(values):
        return True
    entries = [text for text in texts(values)[:200] if text not in DASHES]
    is_text = isinstance(values.dtype, pd.CategoricalDtype) and not values.cat.ordered
    return is_text and sum(is_value(str(text)) or text[:1] == "=" for text in entries) > len(entries) / 2


def as_counts(values: pd.Series, where: str, request: Request, usual: str | None) -> pd.Series:
    """A column as floats, with NaN for a blank, a dash or a formula that was never calculated."""
    if is_numeric(values):
        return values.astype(float)
    values = values.astype("category")
    entries = [str(text) for text in texts(values)]
    if any(text.endswith("%") for text in entries):
        raise TableError(f"There are percentages in {where}. {PERCENTAGES}")
    numbers = _parsed(values, request.decimal or decimal_mark(entries, where, usual, request.notes))
    wrong = values[~np.isfinite(numbers) & values.notna()].astype(str)
    if len(wrong := wrong[~wrong.isin(DASHES) & ~wrong.str.startswith("=")]):
        raise TableError(
            f"In {where}, row {wrong.index[0]} has {wrong.iloc[0][:40]!r} where a number belongs. "
            "Correct it, check ",
            Option("decimal"),
            ", or keep one table to a file.",
        )
    return numbers


def as_variable(values: pd.Series, name: str, request: Request, usual: str | None) -> pd.Series:
    """A column as numbers if that is what every entry is, and else as it was. Codes such as 007 stay text."""
    entries = texts(values)
    if not entries or values.cat.ordered or not all(isinstance(t, str) and is_number(t) for t in entries):
        return values
    if any(re.match(r"0\d|\d{16}", text) for text in entries) and name not in (request.bins or ()):
        return values
    numbers = _parsed(
        values, request.decimal or decimal_mark(entries, f"the column {name!r}", usual, request.notes)
    )
    if numbers.count() < values.count():
        raise TableError(
            f"The column {name!r} mixes decimal points and decimal commas, or does not suit ",
            Option("decimal"),
            f". See {listing(values[numbers.isna()].dropna().unique(), 3)}, "
            "and write every number the same way.",
        )
    # 1.1 and 1.10 are two items of a questionnaire.
    merges = numbers.nunique() < len(entries) <= 30 and (numbers.dropna() % 1 != 0).all()
    return values if merges and name not in (request.bins or ()) else numbers


def _parsed(values: pd.Series, decimal: str) -> pd.Series:
    numbers = np.append(parse(map(str, values.cat.categories), decimal), np.nan)
    return pd.Series(numbers[values.cat.codes.to_numpy()], index=values.index)


def is_id(name: str, values: pd.Series) -> bool:
    """Whether a column tells rows apart, as ids, names, time stamps and comments do."""
    values = values.iloc[:10_000]
    filled, distinct = values.count(), values.nunique()
    if distinct <= filled / 2:
        return False
    if ID_NAME.fullmatch(name):
        return distinct == filled or differs_in_most_rows(distinct, filled)
    if distinct < FEW_VALUES or getattr(values.dtype, "ordered", False):
        return False
    if not holds_values(values):
        return distinct >= 0.9 * filled
    numbers = pd.to_numeric(values if is_numeric(values) else values.astype(object), errors="coerce")
    return distinct == len(values) and bool((numbers.diff().iloc[1:] == 1).mean() > 0.8)


def spare_columns(body: pd.DataFrame, headings: dict[str, str], has_counts: bool) -> dict[str, str]:
    """The columns that are no variables unless asked for, each with the reason."""
    spare = {}
    for name in body:
        values = body[name]
        if values.isna().all():
            spare[name] = "empty"
        elif body.shape[1] == 1 or getattr(values.dtype, "ordered", False):
            continue
        elif has_counts and SHARE_NAME.fullmatch(name) and holds_values(values) and _needless(body, name):
            spare[name] = "percentages"
        elif is_id(headings[name], values) and not (has_counts and _labels_cells(body, name, headings[name])):
            spare[name] = "like an id: different in nearly every row"
        elif body.shape[1] > 2 and not is_numeric(values) and len(body) > 3:
            distinct, filled = len(texts(values)), values.notna().to_numpy().sum()
            if distinct == 1:
                spare[name] = "only one value"
            elif name != body.columns[0] and distinct == filled < len(body) / 4:
                spare[name] = "occasional remarks"
    return spare


def _needless(body: pd.DataFrame, name: str) -> bool:
    """Whether the rows differ even without this column and its like."""
    labels = body[[other for other in body if other != name and not SHARE_NAME.fullmatch(other)]]
    return labels.shape[1] > 0 and not filled_down(labels).duplicated().any()


def _labels_cells(body: pd.DataFrame, name: str, heading: str) -> bool:
    """Whether a column that differs in every row is the labels of cells, and no id of weighted cases."""
    if ID_NAME.fullmatch(heading):
        return False
    return body.shape[1] < 3 or not body.drop(columns=name).duplicated().any()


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

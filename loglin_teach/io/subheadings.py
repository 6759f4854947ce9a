"""Rows of units or of questions' wording, which stand under the header but are no data."""

import re

import numpy as np
import pandas as pd

from ..errors import AmbiguityError, TableError, listing
from .column_values import holds_values
from .missing import AMONG_NUMBERS
from .numerals import is_number
from .raw_sheet import only, row_text, texts
from .request import Request

# Dashes, units in brackets, and what Qualtrics and SurveyMonkey write.
SURE = re.compile(r'[-–—]*|\(\D+\)|\[\D+\]|\{"ImportId".*|(Open-Ended )?Response')


def without_subheads(body: pd.DataFrame, request: Request) -> pd.DataFrame:
    """Leave out first rows that share nothing with the rest, asking unless they are plainly no data."""
    extra = _subheads(body) if request.header_rows is None else request.header_rows - 1
    if not extra:
        return body
    if extra >= len(body):
        raise TableError("The file has only a header and no data rows. Check that it is the right one.")
    entries = dict.fromkeys(cell[:40] for cell in row_text(body, 0) if cell)
    request.notes.append(
        f"Left out {extra} row{'s' if extra > 1 else ''} under the header: {listing(entries, 3)}."
    )
    return only(body, np.arange(len(body)) >= extra)


def _subheads(body: pd.DataFrame) -> int:
    odd = 0
    while odd < min(2, len(body) - 1) and _is_apart(body, odd):
        odd += 1
    sure = [i + 1 for i in range(odd) if all(map(SURE.fullmatch, row_text(body, i)))]
    if sure or not odd:
        return max(sure, default=0)
    if not _is_a_surprise(body):
        return 0
    row = row_text(body, 0)
    raise AmbiguityError(
        f"Row {body.index[0]} ({listing((cell[:40] for cell in row if cell), 3)}) is unlike the rows below.",
        {"it is part of the header": {"header_rows": odd + 1}, "it is data": {"header_rows": 1}},
    )


def _is_a_surprise(body: pd.DataFrame) -> bool:
    """Whether the first row has lone labels where others repeat, words among numbers, or questions."""
    row = row_text(body, 0)
    telling = [j for j in body if row[j] and (holds_values(body[j]) or len(texts(body[j])) <= len(body) / 4)]
    wording = [cell for cell in row if cell.endswith("?") or cell.count(" ") > 2]
    repeats = any(len(texts(body[j])) < len(body) for j in body)
    return (len(telling) > 1 and len(body) >= 12) or (len(wording) > 1 and repeats)


def _is_apart(body: pd.DataFrame, position: int) -> bool:
    """Whether a row has several entries, all of them words that never come again in their columns."""
    cells = {j: cell for j, cell in enumerate(row_text(body, position)) if cell}
    return len(cells) > 1 and not any(
        is_number(cell)
        or cell in AMONG_NUMBERS
        or (cell == "-" and "+" in texts(body[j]))
        # A dash may well come again among counts, where it stands for none.
        or ((body[j] == cell).sum() > 1 and not holds_values(body[j]))
        for j, cell in cells.items()
    )

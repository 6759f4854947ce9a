"""Missing values: the ones that programs write, the ones that the user declares, and the doubtful NA."""

import re
from collections.abc import Collection

import pandas as pd

from ..errors import AmbiguityError
from ..tables.columns import is_numeric
from .numerals import is_number, parse
from .raw_sheet import is_declared, texts
from .request import Request

NEVER_LABELS = ("#N/A", "#NULL!", "<NA>")
AMONG_NUMBERS = ("NA", "NaN", "nan", ".", *NEVER_LABELS)
CODE = re.compile(r"[A-Z][A-Z\d&/-]{0,4}")  # EU or APAC, beside which NA is North America
ANSWERS = {"Y", "N", "YES", "NO", "M", "F", "T", "TRUE", "FALSE", "MALE", "LOW", "HIGH"}  # those are no codes
QUOTED_NAMES = re.compile(r'\s*("[^"]*"[,;\t ]?)+[\r\n]')


def with_bare_na_marked(text: str, delimiter: str, request: Request) -> str:
    """R quotes every label, so there a bare NA is missing and a quoted one is a label."""
    if not QUOTED_NAMES.match(text[:100_000]) or "NA" not in text or text.count('"') % 2:
        return text
    pieces = text.split('"')
    outside = "\0".join(pieces[::2])
    if re.search(r"[^\W\d]{2}", re.sub(r"NA|NaN|TRUE|FALSE|Inf", "", outside[:100_000])):
        return text  # only the header is quoted
    edge = rf"[^{re.escape(delimiter)}\r\n]"
    pieces[::2] = re.sub(rf"NA(?<!{edge}NA)(?!{edge})", NEVER_LABELS[0], outside).split("\0")
    request.quoted = True
    return '"'.join(pieces)


def without(values: pd.Series, entries: Collection[str]) -> pd.Series:
    """A column with these entries missing. Numbers match by value, so -9 matches -9.0."""
    if not entries:
        return values
    numbers = parse(entries, ".")
    if is_numeric(values):
        return values.mask(values.isin(numbers))
    levels = pd.Series([str(level) for level in texts(values)], dtype=object)
    by_value = pd.Series(parse(levels.str.replace(",", "."), ".")).dropna().isin(numbers)
    gone = levels.isin(entries) | by_value.reindex(levels.index, fill_value=False)
    return _dropping(values, set(values.cat.categories[gone.to_numpy(dtype=bool)]))


def _dropping(values: pd.Series, levels: Collection[str]) -> pd.Series:
    return values.cat.set_categories([level for level in texts(values) if level not in levels])


def among_numbers(values: pd.Series, request: Request) -> pd.Series:
    """A column without its markers of a missing value, if numbers are all else that it holds."""
    levels = texts(values)
    markers = {*AMONG_NUMBERS, *(entry for entry in request.missing if not is_number(entry))}
    found = markers.intersection(levels) - set(request.labels)
    if not found or is_declared(values):
        return values
    others = [level for level in levels if level not in found]
    is_numbers = bool(others) and all(is_number(str(level)) for level in others)
    return _dropping(values, found) if is_numbers else values


def among_labels(values: pd.Series, name: str, request: Request) -> pd.Series:
    """A variable without its missing values. A bare NA among words is a question."""
    values = without(values, request.missing)
    found = {"NA", *NEVER_LABELS}.intersection(texts(values)) - set(request.labels)
    if "NA" in found and not request.quoted and not _are_codes([t for t in texts(values) if t != "NA"]):
        raise AmbiguityError(
            f"In {name!r}, NA could be a missing value or a label.",
            {
                "NA is a missing value": {"missing": [*request.missing, "NA"]},
                "NA is a label": {"labels": [*request.labels, "NA"]},
            },
        )
    return _dropping(values, found - {"NA"}) if found else values


def _are_codes(labels: list[str]) -> bool:
    codes = [label for label in map(str, labels) if CODE.fullmatch(label) and label not in ANSWERS]
    return len(codes) == len(labels) > 0 and any(len(code) > 1 for code in codes)

"""Telling case rows, frequency form and cross-tabulations apart."""

import re
from math import prod

import pandas as pd

from ..errors import AmbiguityError, Option, TableError
from ..tables.checks import PERCENTAGES
from ..tables.columns import COUNT_NAMES, column, count_column
from ..tables.sampling import WEIGHT_NAME
from .column_values import ID_NAME, SHARE_NAME, filled_down, holds_values, is_id
from .raw_sheet import texts
from .request import FORMS, Request

CORNER = re.compile(r"\s*\\\s*|\s+(?:/|×|x|by)\s+")
# Names that mean a count when there is one row a cell.
COUNT_WORDS = re.compile(
    r"numbers?|(number|no\.?|count)[ _.]of[ _.].+|cases|totals?|frequencies|anzahl|häufigkeit|effectifs?"
    r"|nombre|fréquence|frecuencia|aantal|antal|liczba|количество|частота|人数|度数|频数",
    re.I,
)


def choose_form(names: list[str], body: pd.DataFrame, request: Request) -> tuple[str, str | None]:
    """The form and the column of counts, or a question where the data could be either of two."""
    columns = {name: body[j] for j, name in enumerate(names)}
    if request.count is not None:
        column(columns, request.count)
        return "frequency", request.count
    if request.form in ("cases", "crosstab"):
        return request.form, None
    taken = {*(request.variables or ()), *(request.bins or ()), request.exposure}
    numeric = [name for name in columns if holds_values(columns[name]) and name not in taken]
    # A column called "frequency" may well hold "daily" and "weekly".
    counts = {name: columns[name] for name in columns if name in numeric or columns[name].isna().all()}
    count = count_column(counts, None)
    if count is None and request.form is None:
        _check_for_data(names, body)
    stub = stub_width(names, body)
    is_grid = stub is not None and not taken & set(names[stub:])
    grid = {FORMS["crosstab"]: {"form": "crosstab"}}
    if count is not None:
        beside = [name for name in numeric if name != count and not SHARE_NAME.fullmatch(name)]
        # "N" may be the "no" beside a "Y", or the total of its row.
        if is_grid and count.lower() == "n" and beside and {count, *beside} <= set(names[stub:]):
            raise AmbiguityError(
                f"{count!r} could hold the counts, or be one column of a cross-tabulation.",
                {f"{count} holds the counts": {"count": count}} | grid,
            )
        return "frequency", count
    if is_grid and request.form is None and stub:
        verdict = _grid_verdict(names, body, stub)
        if verdict == "yes":
            return "crosstab", None
        if verdict == "maybe":
            last = {f"{names[-1]} holds the counts": {"count": names[-1]}}
            raise AmbiguityError(
                "The numbers could be the counts of a cross-tabulation, or describe one case a row.",
                grid | {FORMS["cases"]: {"form": "cases"}} | last,
            )
    return _rows_form(columns, [name for name in numeric if not is_id(name, columns[name])], request)


def _check_for_data(names: list[str], body: pd.DataFrame) -> None:
    """Refuse the lower rows of a header, or one row of counts, which would pass for cases or labels."""
    if len(body) > 3:
        return
    numbers = [holds_values(body[j]) for j in body]
    if len(body) == 1 and all(numbers) and names[0]:
        raise TableError("There is one row of numbers, and it has no label. Put one on its left.")
    if not any(numbers) and (len(body) == 1 or "" in names[1:]):
        raise AmbiguityError(
            "This looks like a header with no data under it. Check that it is the right file.",
            {FORMS["cases"]: {"form": "cases"}},
        )


def stub_width(names: list[str], body: pd.DataFrame, at_least: int = 1) -> int | None:
    """The fewest leading columns that hold all the words and tell the rows apart, if two or more remain."""
    words = [j + 1 for j in body if not holds_values(body[j]) and body[j].notna().any()]
    if len(body) <= 20_000:
        for stub in range(max([at_least, *words]), len(names) - 1):
            labels = filled_down(body.iloc[:, :stub])
            if not labels.duplicated().any():
                return stub
    return None


def _grid_verdict(names: list[str], body: pd.DataFrame, stub: int) -> str:
    """Whether labels followed by numbers are a cross-tabulation: "yes", "no" or "maybe"."""
    square = len(names) > 2 and names[1:] == texts(body[0])
    if stub == 1 and (square or len(CORNER.split(names[0])) == 2):
        return "yes"
    rows, numbers = len(body), body.iloc[:, stub:]
    coded_labels = [j for j in range(stub) if holds_values(body[j])]
    ids = [j for j in range(stub) if ID_NAME.fullmatch(names[j]) and body[j].nunique() == rows]
    # Codes repeat, and counts seldom do.
    varied = [numbers[j].nunique() > min(numbers[j].count() / 2, 12) for j in numbers]
    if any(names[j] for j in ids) or (ids and coded_labels and (stub > 1 or not all(varied))):
        return "no"
    if not any(varied) and (coded_labels or rows > 4):
        cells = prod(body[j].nunique() for j in range(stub))
        return "no" if coded_labels and (stub > 1 or rows > 11) and cells != rows else "maybe"
    if coded_labels and stub > 1:
        return "maybe" if prod(body[j].nunique() for j in range(stub)) <= 2 * rows else "no"
    named = any(COUNT_WORDS.fullmatch(name) and not name.lower().startswith("total") for name in names[stub:])
    sure = (all(varied) or rows < 8) and not (ids and coded_labels) and not named
    # Numbers that label rows come in order. If they do not, they may be counts whose labels were lost.
    if coded_labels:
        sure &= pd.to_numeric(body[0].astype(object), errors="coerce").dropna().is_monotonic_increasing
    return "yes" if sure and not (coded_labels and rows > 11) else "maybe"


def _rows_form(columns: dict[str, pd.Series], numeric: list[str], request: Request) -> tuple[str, str | None]:
    """Case rows, unless some column of numbers behaves like counts."""
    for name in reversed(numeric):
        values = columns[name]
        rest = [other for other in columns if other != name and other != request.exposure]
        rest = [other for other in rest if not SHARE_NAME.fullmatch(other)]
        if len(values) < 20_000 and len(rest) > 1:
            rest = [other for other in rest if not is_id(other, columns[other])]
        one_a_cell = bool(rest) and len(values) < 20_000 and _one_row_a_cell({o: columns[o] for o in rest})
        if (one_a_cell or request.form) and COUNT_WORDS.fullmatch(name):
            return "frequency", name
        if one_a_cell and SHARE_NAME.fullmatch(name):
            if len(numeric) > 1:
                continue
            raise TableError(f"The only numbers are in {name!r}. {PERCENTAGES}")
        distinct = values.iloc[:2000].nunique()
        all_differ = distinct == values.count() > 1 and len(numeric) > 1
        varied = (distinct > max(4, min(len(values) / 2, 30)) or all_differ) and request.variables is None
        named = COUNT_WORDS.fullmatch(name) or WEIGHT_NAME.fullmatch(name)
        if rest and (request.form or one_a_cell or (named and request.variables is None) or varied):
            answers: dict[str, dict] = {f"{name} holds the counts": {"count": name}}
            if not request.form:
                if not one_a_cell:
                    answers[f"{name} holds the counts"]["weights"] = False
                    answers[f"{name} holds sampling weights"] = {"weights": name}
                answers[FORMS["cases"]] = {"form": "cases"}
            if distinct > 8:
                answers[f"{name} is continuous: bin it"] = {"form": "cases", "bins": {name: 4}}
            layout = " (A cross-tabulation needs all its labels on the left.)" if all_differ else ""
            raise AmbiguityError(f"The numbers in {name!r} could be counts, or a variable.{layout}", answers)
    if request.form:
        raise TableError(
            f"No column is called any of {sorted(COUNT_NAMES)}. Name the counts with ", Option("count"), "."
        )
    return "cases", None


def _one_row_a_cell(columns: dict[str, pd.Series]) -> bool:
    labels = filled_down(pd.DataFrame(columns))
    return not labels.duplicated().any() and prod(labels.nunique().tolist()) <= 3 * len(labels)

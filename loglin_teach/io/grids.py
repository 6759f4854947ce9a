"""Whether labels followed by columns of numbers are a cross-tabulation."""

import re
from math import inf
from typing import Literal

from ..tables.checks import refuse_percentages
from .column_values import holds_values, rough_numbers
from .raw_sheet import texts
from .roles import COUNT_WORDS, ID_NAME, Evidence, Role

CORNER = re.compile(r"\s*\\\s*|\s+(?:/|×|x|by)\s+")
SHORT, LONG = 7, 11  # rows: most cross-tabulations have no more than the first, and few more than the second


def stub_width(data: Evidence) -> int | None:
    """The fewest leading columns that hold all the words and tell the rows apart, if two or more remain."""
    columns = [values for _, values in data.body.items()]
    words = [j + 1 for j, values in enumerate(columns) if not holds_values(values) and values.notna().any()]
    widths = range(max([1, *words]), len(columns) - 1)
    return next((stub for stub in widths if data.cells_a_row(data.names[:stub]) < inf), None)


def grid_verdict(data: Evidence, stub: int) -> Literal["yes", "no", "maybe"]:
    """Weigh the signs of a cross-tabulation against those of case rows."""
    is_square = data.headings[1:] == texts(data.body.iloc[:, 0])
    if stub == 1 and (is_square or len(CORNER.split(data.headings[0])) == 2):
        return "yes"
    if _are_cases(data, stub):
        return "no"
    return "maybe" if _doubtful_labels(data, stub) or _doubtful_counts(data, stub) else "yes"


def _are_cases(data: Evidence, stub: int) -> bool:
    labels, rows = data.names[:stub], len(data.body)
    if any(data.roles[name] == Role.ID and ID_NAME.fullmatch(name) for name in labels):
        return True
    all_codes = all(data.roles[name] == Role.CODES for name in data.names[stub:])
    if data.roles[labels[0]] == Role.ROW_NUMBER:
        if stub > 1:
            return data.cells_a_row(labels[1:]) > 2
        from_zero = data.headings[0] == "" and rough_numbers(data.body[labels[0]]).iloc[0] == 0  # pandas
        return all_codes and (from_zero or rows > LONG)
    # Codes among the labels tell rows apart by chance, unless they fill most of a table.
    has_codes = any(holds_values(data.body[name]) for name in labels)
    return has_codes and stub > 1 and data.cells_a_row(labels) > (1 if all_codes else 2)


def _doubtful_labels(data: Evidence, stub: int) -> bool:
    """Numbers that label rows are few, named and in order. Others may be counts, or number the cases."""
    if not any(holds_values(data.body[name]) for name in data.names[:stub]):
        return False
    in_order = rough_numbers(data.body.iloc[:, 0]).dropna().is_monotonic_increasing
    return stub > 1 or len(data.body) > LONG or not in_order or not data.headings[0]


def _doubtful_counts(data: Evidence, stub: int) -> bool:
    """The columns of a cross-tabulation are alike in kind, and none is a total of which another is part."""
    names, rows = data.names[stub:], len(data.body)
    roles = {data.roles[name] for name in names}
    if Role.MEASUREMENT in roles and rows > 4:
        refuse_percentages(data.body[names].apply(rough_numbers).fillna(0).to_numpy())
        return rows > SHORT or len(roles) > 1
    if Role.CODES in roles and rows > (SHORT if len(roles) > 1 else 4):
        return True
    return _named_or_nested(data, names)


def _named_or_nested(data: Evidence, names: list[str]) -> bool:
    named = [name for name in names if COUNT_WORDS.fullmatch(name)]
    if any(not name.lower().startswith("total") for name in named):
        return True
    nested = len(names) == 2 and (data.is_within(*names) or data.is_within(*reversed(names)))
    return nested and (bool(named) or len(data.body) > SHORT)

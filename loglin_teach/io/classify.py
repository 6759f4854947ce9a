"""Telling case rows, frequency form and cross-tabulations apart.

``RULES`` are tried in order. Each settles the form, passes, or asks where the evidence could mean two things.
"""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from ..errors import AmbiguityError, Option, TableError, listing
from ..tables.checks import PERCENTAGES
from ..tables.columns import COUNT_NAMES, FEW_CODES, MANY_CODES, column, count_column
from .grids import grid_verdict, stub_width
from .request import FORMS, Request
from .roles import COUNT_WORDS, QUANTITIES, Evidence, Role

Answers = dict[str, dict[str, Any]]
CASES: Answers = {FORMS["cases"]: {"form": "cases"}}
GRID: Answers = {FORMS["crosstab"]: {"form": "crosstab"}}
FULL, SPARSE = 1.5, 3  # cells for each row, in a table that lists nearly all of them or a fair share
FEWEST_ROWS = 4  # in fewer, any pattern may be chance


class Form(NamedTuple):
    """One of ``FORMS``, and the column of counts if there is one."""

    name: str
    counts: str | None = None


def choose_form(data: Evidence, request: Request) -> Form:
    """The form by the first rule that applies."""
    form = next((form for rule in RULES if (form := rule(data, request))), Form("cases"))
    if form.counts is not None and request.variables is None:
        _ask_about_other_numbers(data, form.counts, request)
    return form


def as_requested(data: Evidence, request: Request) -> Form | None:
    """The user has named the counts or the form."""
    if request.count is not None:
        column(dict(data.body.items()), request.count)
        return Form("frequency", request.count)
    return Form(request.form) if request.form in ("cases", "crosstab") else None


def named_counts(data: Evidence, request: Request) -> Form | None:
    """A column of numbers has a name such as Freq."""
    count = count_column(dict.fromkeys(data.having(Role.COUNT, Role.EMPTY)), None, request.taken)
    return None if count is None else Form("frequency", count)


def no_data(data: Evidence, request: Request) -> None:
    """The lower rows of a header, one row of counts, or prose, any of which would pass for cases."""
    rows, numbers = len(data.body), data.having(*QUANTITIES)
    if request.form is not None:
        return
    if rows == 1 and numbers == data.names:
        raise TableError("There is one row of numbers, and it has no label. Put one on its left.")
    if not numbers and (rows == 1 or (rows < FEWEST_ROWS and "" in data.headings[1:])):
        raise AmbiguityError("This looks like a header with no data under it. Check the file.", CASES)
    if rows <= MANY_CODES and not numbers and _is_prose(data):
        raise AmbiguityError("This looks like prose: no label comes twice. Check the file.", CASES)


def _is_prose(data: Evidence) -> bool:
    phrases = [*data.names, *data.body.stack().dropna().astype(str)]
    return len(set(phrases)) == len(phrases) and sum(" " in phrase for phrase in phrases) > len(phrases) / 2


def only_percentages(data: Evidence, request: Request) -> None:
    """The rows are cells, and their only numbers are headed as percentages."""
    shares = [name for name in data.having(Role.SHARE) if name not in request.taken]
    rest = data.having(Role.LABEL, Role.CODES) or data.having(Role.ID)
    if shares and not data.having(Role.NUMBERS, Role.WEIGHT) and data.cells_a_row(rest) <= SPARSE:
        raise TableError(f"The only numbers are in {listing(shares)}. {PERCENTAGES}")


def labels_then_numbers(data: Evidence, request: Request) -> Form | None:
    """Labels tell the rows apart, and two or more columns of numbers follow them."""
    stub = stub_width(data)
    if stub is None or request.form is not None or request.taken & set(data.names[stub:]):
        return None
    verdict = grid_verdict(data, stub)
    if verdict == "maybe":
        raise AmbiguityError(
            "The numbers could be the counts of a cross-tabulation, or describe one case a row.",
            GRID | CASES | _as_counts(data, data.names[stub:]),
        )
    return Form("crosstab") if verdict == "yes" else None


def unnamed_counts(data: Evidence, request: Request) -> Form | None:
    """Some column of numbers behaves like counts, whatever it is called."""
    numeric = [name for name in data.having(*QUANTITIES) if name not in request.taken]
    for name in reversed(numeric):
        rest = [other for other in data.names if other not in (name, request.exposure, *data.spare(name))]
        one_a_cell = data.cells_a_row(rest) <= SPARSE
        if (one_a_cell or request.form) and COUNT_WORDS.fullmatch(name):
            return Form("frequency", name)
        if rest and (request.form or one_a_cell or _could_count(data, name, numeric, request)):
            raise _counts_or_variable(data, name, numeric, one_a_cell)
    if request.form:
        raise TableError(f"No column is called {listing(sorted(COUNT_NAMES))}. Pass ", Option("count"), ".")
    return None


def _could_count(data: Evidence, name: str, numeric: list[str], request: Request) -> bool:
    values = data.body[name].iloc[:2000]
    varied = values.nunique() > max(FEWEST_ROWS, min(len(data.body) / 2, MANY_CODES))
    all_differ = values.nunique() == values.count() > 1 and len(numeric) > 1
    named = data.roles[name] == Role.WEIGHT or bool(COUNT_WORDS.fullmatch(name))
    return request.variables is None and (varied or all_differ or named)


def _counts_or_variable(data: Evidence, name: str, numeric: list[str], one_a_cell: bool) -> AmbiguityError:
    answers: Answers = {f"{name} holds the counts": {"count": name}}
    if not one_a_cell:
        answers[f"{name} holds the counts"]["weights"] = False
        answers[f"{name} holds sampling weights"] = {"weights": name}
    answers = (
        _as_counts(data, [other for other in numeric if data.roles[other] != Role.CODES]) | answers | CASES
    )
    if data.body[name].nunique() > FEW_CODES:
        answers[f"{name} is continuous: bin it"] = {"form": "cases", "bins": {name: 4}}
    hint = " (A cross-tabulation needs all its labels on the left.)" if len(numeric) > 1 else ""
    return AmbiguityError(f"The numbers in {name!r} could be counts, or a variable.{hint}", answers)


RULES: list[Callable[[Evidence, Request], Form | None]] = [
    as_requested,
    named_counts,
    no_data,
    only_percentages,
    labels_then_numbers,
    unnamed_counts,
]


def _as_counts(data: Evidence, names: list[str]) -> Answers:
    """The ways in which the last of these columns could hold counts."""
    answers: Answers = {f"{name} holds the counts": {"count": name} for name in names[-2:]}
    for part, whole in zip(names[-2:], reversed(names[-2:]), strict=True):
        if part != whole and data.is_within(part, whole):
            return _as_trials(part, whole) | _as_rate(part, whole)
    return answers


def _as_trials(part: str, whole: str) -> Answers:
    return {f"{part} counts successes out of {whole} trials": {"count": whole, "successes": part}}


def _as_rate(count: str, exposure: str) -> Answers:
    return {f"{exposure} is the exposure of {count}": {"count": count, "exposure": exposure}}


def _ask_about_other_numbers(data: Evidence, count: str, request: Request) -> None:
    """Numbers that are not needed to tell the cells apart are no variable: they are a second quantity."""
    if len(data.body) < FEWEST_ROWS and count.lower() != "n":
        return
    spare = data.spare(count)
    columns = [
        name for name in data.names if name not in (count, request.exposure, request.successes, *spare)
    ]
    surplus = _surplus(data, count, columns, request)
    if not surplus:
        return
    name = surplus[0]
    answers = _as_trials(name, count) if data.is_within(name, count) else {}
    answers |= _as_trials(count, name) if data.is_within(count, name) else {}
    answers |= _as_rate(name, count) if data.is_within(name, count) else _as_rate(count, name)
    answers |= GRID if request.count is None and stub_width(data) else {}
    kept = [other for other in columns if other not in surplus]
    answers[f"leave out {', '.join(surplus)}"] = {"count": count, "variables": kept}
    answers[f"{name} is a variable"] = {
        "count": count,
        "variables": [each for each in columns if each in (*kept, name)],
    }
    raise AmbiguityError(
        f"Beside the counts in {count!r}, the numbers in {name!r} do not label cells.", answers
    )


def _surplus(data: Evidence, count: str, columns: list[str], request: Request) -> list[str]:
    numeric = [name for name in data.having(*QUANTITIES) if name in columns and name not in request.taken]
    keys = [name for name in columns if name not in numeric]
    surplus: list[str] = []
    for name in sorted(numeric, key=lambda name: data.roles[name] != Role.CODES):
        if data.roles[name] == Role.CODES:  # in a sparse table, a true variable may be needless by chance
            needless = data.cells_a_row(keys) <= FULL
        else:
            is_part = keys and data.is_within(name, count) and data.cells_a_row([*keys, name]) > SPARSE
            needless = data.cells_a_row(keys) < inf or bool(is_part)
        (surplus if needless else keys).append(name)
    return surplus

"""The stages from a source to named columns whose form is settled."""

from collections import Counter
from typing import Any

import pandas as pd

from ..errors import AmbiguityError, Option, TableError, listing
from .classify import Form, choose_form
from .column_values import as_counts, filled_down
from .compact_pivot import unnested
from .crosstab import Unfolded, from_layout
from .formats import opened
from .locate import Layout, find_layout
from .missing import among_numbers
from .pandas_objects import from_pandas
from .raw_sheet import Sheet, only
from .reading import Reading
from .request import Request
from .roles import Evidence, Role
from .totals import total_row, without_totals


def read(source: Any, request: Request, rows_only: bool = False) -> Reading:
    """Open, locate, clear missing values, classify, and leave out totals. ``rows_only`` asks of no counts."""
    data = source if isinstance(source, pd.Series | pd.DataFrame) else opened(source, request)
    request.quoted |= not isinstance(data, Sheet)
    found = unnested(find_layout(data, request)) if isinstance(data, Sheet) else from_pandas(data, request)
    if isinstance(found, Unfolded):
        return _from_cells(found, request)
    body = pd.DataFrame({j: among_numbers(values, request) for j, values in found.body.items()}, copy=False)
    layout = found._replace(body=body)
    if layout.stub is None:
        evidence = _evidence(layout)
        form = _form_of_rows(evidence) if rows_only else choose_form(evidence, request)
        if form.name != "crosstab":
            return _from_rows(evidence, form, request)
    if request.count is not None or request.form not in (None, "crosstab"):
        raise TableError(
            "This is a cross-tabulation. Leave out ", Option("count"), " and ", Option("form"), "."
        )
    return _from_cells(from_layout(layout, request), request, labelled=True)


def _evidence(layout: Layout) -> Evidence:
    names = [name or f"column {j + 1}" for j, name in enumerate(layout.header[0])]
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise TableError(f"Two columns are called {listing(twice)}. Rename one; keep one table to a file.")
    return Evidence(layout.header[0], layout.body)


def _form_of_rows(data: Evidence) -> Form:
    if "\\" in data.names[0] and not set(data.having(Role.LABEL)) - {data.names[0]}:
        return Form("crosstab")
    counts = data.having(Role.COUNT)
    return Form("frequency", counts[0]) if len(counts) == 1 else Form("cases")


def _from_rows(data: Evidence, form: Form, request: Request) -> Reading:
    body, count, spare = data.body, form.counts, data.spare(form.counts)
    if count is None:
        if request.totals is not False and (total := total_row(body)):
            request.notes.append(f"Left out the last row, {total!r}.")
            body = only(body, body.index != body.index[-1])
        return Reading(form.name, dict(body.items()), None, spare)
    quantities = (count, request.exposure, request.successes)
    labels = _outer_labels(body.drop(columns=[*quantities, *spare], errors="ignore"), request)
    labels, counts = _cells(labels, as_counts(body[count], f"the column {count!r}", request), request)
    columns = {**dict(body.items()), **dict(labels.items()), count: counts}
    body = only(pd.DataFrame(columns, body.index, copy=False), body.index.isin(labels.index))
    return Reading(form.name, dict(body.items()), count, spare)


def _outer_labels(labels: pd.DataFrame, request: Request) -> pd.DataFrame:
    """Take blanks for "as above" only where the inner labels come round again in each block."""
    filled = filled_down(labels)
    if filled is labels or filled.equals(labels) or filled.iloc[:, -1].nunique() > len(labels) / 2:
        return labels
    request.notes.append(f"A blank in {labels.columns[0]!r} was read as the label above it.")
    return filled


def _from_cells(found: Unfolded, request: Request, labelled: bool = False) -> Reading:
    labels, counts = _cells(found.labels, found.counts, request)
    if labelled and (gaps := labels.isna().any(axis=1)).any():
        raise TableError(
            "A row or column of the cross-tabulation has no label "
            f"(see {listing(labels[gaps].iloc[0].dropna())}). Give it one, or delete it."
        )
    columns = {}
    for name in labels:
        values = labels[name].cat.remove_unused_categories()
        columns[name] = values if name in found.unordered else values.cat.as_ordered()
    count = "count" if "count" not in columns else "number of cases"
    return Reading("crosstab", columns | {count: counts}, count, {})


def _cells(labels: pd.DataFrame, counts: pd.Series, request: Request) -> tuple[pd.DataFrame, pd.Series]:
    """Leave out the totals, and settle what a blank count means."""
    keep, confirmed = without_totals(labels, counts, request)
    if not keep.all():
        labels, counts = labels[keep], counts[keep]
    if not len(counts):
        raise TableError(
            "There are only totals. If they are true levels, pass ", Option("totals", False), "."
        )
    if (blank := counts.isna()).any():
        if request.blanks is None and not confirmed:
            cell = listing(labels[blank].iloc[0].dropna()) or "a row without labels"
            raise AmbiguityError(
                f"The count for {cell} is missing. If it is unknown or the row is a heading, mend the file.",
                {"a blank or a dash means no cases": {"blanks": 0}},
            )
        request.notes.append(f"Blank counts were read as 0 ({blank.sum():,} in all).")
    return labels, counts.fillna(0)

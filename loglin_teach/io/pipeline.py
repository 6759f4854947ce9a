"""The steps from a source to named columns, and from those to a table."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..errors import SOME_VARIABLES, AmbiguityError, Option, TableError, listing
from ..tables.columns import COUNT_NAMES, column, plan
from ..tables.table import Table
from ..tables.tabulate import counted
from .classify import choose_form
from .column_values import as_counts, as_variable, filled_down, holds_values, spare_columns
from .crosstab import Unfolded, from_layout
from .formats import opened
from .locate import Layout, find_layout
from .pandas_objects import from_pandas
from .raw_sheet import Sheet, only, texts
from .request import FORMS, Request
from .totals import total_row, without_totals


@dataclass
class Reading:
    """Data whose form is settled. ``spare`` gives the reason why a column is no variable by default."""

    form: str
    columns: dict[str, pd.Series]
    count: str | None = None
    spare: dict[str, str] = field(default_factory=dict)
    usual_decimal: str | None = "."

    def column(self, name: str, request: Request) -> pd.Series:
        """A column, as numbers if it holds nothing else."""
        return as_variable(column(self.columns, name), name, request, self.usual_decimal).rename(name)

    def table(self, request: Request) -> Table:
        """Count the variables asked for."""
        design = request.sampling.columns
        unused = {self.count, request.exposure, *design, *self.spare} - set(request.bins or ())
        names = request.variables or [name for name in self.columns if name not in unused]
        if not names:
            raise TableError("No column holds categories. Name the ones to use with ", SOME_VARIABLES, ".")
        # The count is settled, so no other column may be taken for it.
        rivals = {name for name in self.columns if name.lower() in COUNT_NAMES}
        rivals -= {*names, self.count, request.exposure, *design}
        columns = {name: values for name, values in self.columns.items() if name not in rivals}
        chosen = plan(columns, names, self.count, request.exposure, request.bins, design)
        # Plain codes are labels as they stand.
        codes = [
            name
            for name in names
            if name not in chosen.bins and all(map(str.isdigit, map(str, texts(columns[name]))))
        ]
        columns |= {name: self.column(name, request) for name in names if name not in codes}
        for name in filter(None, [chosen.exposure, request.sampling.weights]):
            columns[name] = as_counts(columns[name], f"the column {name!r}", request, self.usual_decimal)
        notes = [self._how(), *request.notes, *self._asides({name: columns[name] for name in names}, design)]
        return counted(columns, chosen, request.weights, request.sampling, notes=dict.fromkeys(notes))

    def _how(self) -> str:
        if self.form == "crosstab":
            return f"Read as {FORMS[self.form]}."
        rows = len(next(iter(self.columns.values())))
        read = "Read 1 row" if rows == 1 else f"Read {rows:,} rows"
        if self.count is None:
            return f"{read}, each as one case."
        return f"{read} in frequency form, with the counts in {self.count!r}."

    def _asides(self, variables: dict[str, pd.Series], design: list[str]) -> list[str]:
        left = [f"{name!r} ({why})" for name, why in self.spare.items() if name not in (*variables, *design)]
        notes = [f"Left out the column{'s' if len(left) > 1 else ''} {', '.join(left[:12])}."] if left else []
        if self.count is not None:
            gaps = np.any([values.isna() for values in variables.values()], axis=0)
            lost = self.columns[self.count][gaps].sum()
            if lost:
                notes.append(f"The counts left out for a missing label add up to {lost:,.10g}.")
        return notes


def read(source: Any, request: Request, rows_only: bool = False) -> Reading:
    """Open a source and settle its form. With ``rows_only``, no one is asked which column is the count."""
    if request.sampling.columns:
        request.form = "cases"
    data = source if isinstance(source, pd.Series | pd.DataFrame) else opened(source, request)
    found: Layout | Unfolded
    if isinstance(data, Sheet):
        found, usual = find_layout(data, request), data.usual_decimal
    else:
        found, usual = from_pandas(data, request), "."
        if data is not source and not any(name.lower() in COUNT_NAMES for name in data.columns):
            request.form = request.form or "cases"  # ARFF has one row an instance
    if isinstance(found, Layout):
        if found.stub is None:
            form, count = _form(found, request, rows_only)
            if form != "crosstab":
                return _rows(found, form, count, request, usual)
        elif request.count is not None or request.form not in (None, "crosstab"):
            raise TableError(
                "This has the header of a cross-tabulation. Leave out ",
                Option("count"),
                " and ",
                Option("form"),
                ".",
            )
        found = from_layout(found, request, usual)
    labels, counts = _cells(found.labels, found.counts, request)
    if isinstance(data, Sheet) and (gaps := labels.isna().any(axis=1)).any():
        raise TableError(
            "A row or column of the cross-tabulation has no label "
            f"(see {listing(labels[gaps].iloc[0].dropna())}). Give it one, or delete it."
        )
    columns = {}
    for name in labels:
        values = labels[name].cat.remove_unused_categories()
        columns[name] = values if name in found.unordered else values.cat.as_ordered()
    count = "count" if "count" not in columns else "number of cases"
    return Reading("crosstab", columns | {count: counts}, count, usual_decimal=usual)


def _form(layout: Layout, request: Request, rows_only: bool) -> tuple[str, str | None]:
    names, body = layout.header[0], layout.body
    if twice := [name for name, times in Counter(names).items() if times > 1 and name]:
        raise TableError(
            f"Two columns are called {listing(twice)}. Rename one, and keep one table to a file."
        )
    if not rows_only:
        return choose_form(names, body, request)
    if "\\" in names[0] and all(holds_values(body[j]) for j in body if j):
        return "crosstab", None
    counts = [name for j, name in enumerate(names) if name.lower() in COUNT_NAMES and holds_values(body[j])]
    return ("frequency", counts[0]) if len(counts) == 1 else ("cases", None)


def _rows(layout: Layout, form: str, count: str | None, request: Request, usual: str | None) -> Reading:
    headings = {name or f"column {j + 1}": name for j, name in enumerate(layout.header[0])}
    if len(headings) < layout.body.shape[1]:
        raise TableError("A column has no name. Give it one.")
    body = layout.body.set_axis(list(headings), axis=1)
    if count is None and request.totals is not False and (total := total_row(body)):
        request.notes.append(f"Left out the last row, {total!r}.")
        body = only(body, body.index != body.index[-1])
    others = [name for name in headings if name not in (count, request.exposure)]
    spare = spare_columns(body[others], headings, count is not None)
    if count is not None:
        labels = _outer_labels(body[[name for name in others if name not in spare]], request)
        counts = as_counts(body[count], f"the column {count!r}", request, usual)
        labels, counts = _cells(labels, counts, request)
        keep = body.index.isin(labels.index) if len(labels) < len(body) else np.ones(len(body), dtype=bool)
        body = only(
            pd.DataFrame(
                {**dict(body.items()), **dict(labels.items()), count: counts}, body.index, copy=False
            ),
            keep,
        )
    return Reading(form, {name: body[name] for name in headings}, count, spare, usual)


def _outer_labels(labels: pd.DataFrame, request: Request) -> pd.DataFrame:
    """Take blanks for "as above" only where the inner labels come round again in each block."""
    filled = filled_down(labels)
    if filled is labels or filled.equals(labels) or filled.iloc[:, -1].nunique() > len(labels) / 2:
        return labels
    request.notes.append(f"A blank in {labels.columns[0]!r} was read as the label above it.")
    return filled


def _cells(labels: pd.DataFrame, counts: pd.Series, request: Request) -> tuple[pd.DataFrame, pd.Series]:
    """Leave out the totals, and settle what a blank count means."""
    keep, confirmed = without_totals(labels, counts, request)
    if not keep.all():
        labels, counts = labels[keep], counts[keep]
    if not len(counts):
        raise TableError(
            "There are no rows but totals. If those are true levels, pass ", Option("totals", False), "."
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

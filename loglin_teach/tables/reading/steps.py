"""The steps from a source to named columns, and from those to a table."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ...errors import TableError, listing
from ..columns import COUNT_NAMES, Plan, column, plan
from ..table import Table
from ..tabulate import counted
from .entries import ID_NAME, SHARE_NAME, as_counts, as_variable, filled_down, holds_values, is_id
from .forms import CORNER, choose_form
from .frames import from_pandas
from .grids import Unfolded, from_layout
from .layout import Layout, find_layout
from .request import FORMS, AmbiguityError, Request
from .sheet import Sheet, row_text, texts
from .source import opened
from .totals import SURE, without_totals


@dataclass
class Reading:
    """Data whose form is settled. ``spare`` gives the reason why a column is no variable by default."""

    form: str
    columns: dict[str, pd.Series]
    count: str | None = None
    spare: dict[str, str] = field(default_factory=dict)
    usual_decimal: str | None = "."
    unordered: list[str] = field(default_factory=list)

    def column(self, name: str, request: Request) -> pd.Series:
        """A column, as numbers if it holds nothing else."""
        return as_variable(column(self.columns, name), name, request, self.usual_decimal).rename(name)

    def table(self, request: Request) -> Table:
        """Count the variables asked for."""
        unused = {self.count, request.exposure, *self.spare} - set(request.bins or ())
        names = request.variables or [name for name in self.columns if name not in unused]
        if not names:
            raise TableError("No column holds categories. Name the ones to use with variables=[...].")
        # The count is settled, so no other column may be taken for it.
        known = {
            n: v
            for n, v in self.columns.items()
            if n.lower() not in COUNT_NAMES or n in (*names, self.count, request.exposure)
        }
        chosen = plan(known, names, self.count, request.exposure, request.bins)
        columns = self.columns | {name: self.column(name, request) for name in names}
        if name := chosen.exposure:
            columns[name] = as_counts(columns[name], f"the column {name!r}", request, self.usual_decimal)
        notes = [self._how(), *request.notes, *self._asides(chosen, columns, request)]
        return counted(columns, chosen, request.weights, notes=notes, unordered=self.unordered)

    def _how(self) -> str:
        if self.form == "crosstab":
            return f"Read as {FORMS[self.form]}."
        rows = len(next(iter(self.columns.values())))
        counts = "" if self.count is None else f", with the counts in {self.count!r}"
        return f"Read {rows:,} row{'s' * (rows != 1)} as {FORMS[self.form]}{counts}."

    def _asides(self, chosen: Plan, columns: dict[str, pd.Series], request: Request) -> list[str]:
        left = [f"{name!r} ({why})" for name, why in self.spare.items() if name not in chosen.variables]
        notes = [f"Left out the column{'s' * (len(left) > 1)} {', '.join(left)}."] if left else []
        for name in chosen.variables:
            levels = [str(level) for level in texts(columns[name])[:1000]]
            times = Counter(level.casefold() for level in levels)
            if alike := [level for level in levels if times[level.casefold()] > 1]:
                notes.append(f"In {name!r}, {listing(alike, 4)} are different levels; .merge() joins levels.")
        return notes


def read(source: Any, request: Request, rows_only: bool = False) -> Reading:
    """Open a source and settle its form. With ``rows_only``, no one is asked which column is the count."""
    data = source if isinstance(source, pd.Series | pd.DataFrame) else opened(source, request)
    usual, unordered = data.usual_decimal if isinstance(data, Sheet) else ".", []
    found: Layout | Unfolded
    if isinstance(data, Sheet):
        found = find_layout(data, request)
    else:
        found, unordered = from_pandas(data, request)
    if isinstance(found, Layout):
        if found.stub is None:
            form, count = _form(
                found, request, rows_only, declared=data is not source and not isinstance(data, Sheet)
            )
            if form != "crosstab":
                return _rows(found, form, count, request, usual)
        elif request.count is not None or request.form not in (None, "crosstab"):
            raise TableError("This has the header of a cross-tabulation. Leave out count= and form=.")
        found = from_layout(found, request, usual)
    labels, counts = _cells(*found, request)
    columns = {
        str(name): values.cat.remove_unused_categories()
        if name in unordered
        else values.cat.remove_unused_categories().cat.as_ordered()
        for name, values in labels.items()
    }
    count = "count" if "count" not in columns else "number of cases"
    return Reading("crosstab", columns | {count: counts}, count, usual_decimal=usual)


def _form(layout: Layout, request: Request, rows_only: bool, declared: bool) -> tuple[str, str | None]:
    names, body = layout.header[0], layout.body
    if twice := [name for name, times in Counter(names).items() if times > 1 and name]:
        raise TableError(
            f"Two columns are called {listing(twice)}. Rename one, and keep one table to a file."
        )
    if declared and request.count is None and not any(name.lower() in COUNT_NAMES for name in names):
        request.form = request.form or "cases"  # ARFF has one row an instance
    if not rows_only:
        return choose_form(names, body, request)
    if len(CORNER.split(names[0])) == 2 and all(holds_values(body[j]) for j in body if j):
        return "crosstab", None
    counts = [name for j, name in enumerate(names) if name.lower() in COUNT_NAMES and holds_values(body[j])]
    return ("frequency", counts[0]) if len(counts) == 1 else ("cases", None)


def _rows(layout: Layout, form: str, count: str | None, request: Request, usual: str | None) -> Reading:
    given = layout.header[0]
    names = [name or f"column {j + 1}" for j, name in enumerate(given)]
    body = layout.body.set_axis(names, axis=1)
    last = [cell for cell in row_text(body, -1) if cell]
    if count is None and last and SURE.fullmatch(last[0]) and request.totals is not False:
        if (body.iloc[:, row_text(body, -1).index(last[0])] == last[0]).sum() == 1 and (
            len(last) < len(names)
            or all(holds_values(body[name]) for name in names[1:])
            or last[-1].isdigit()
        ):
            request.notes.append(f"Left out the last row, {last[0]!r}.")
            body = body.iloc[:-1]
    spare = {}
    others = [name for name in names if name not in (count, request.exposure)]
    for name in others:
        values, header = body[name], given[names.index(name)]
        if values.isna().all():
            spare[name] = "empty"
        elif (
            count
            and SHARE_NAME.fullmatch(name)
            and holds_values(values)
            and names.index(name) > names.index(count)
        ):
            spare[name] = "percentages"
        elif (
            len(others) > 1
            and is_id(header, values)
            and (not count or ID_NAME.fullmatch(header) or _cases(body, others, name))
        ):
            spare[name] = "different in nearly every row, like an id"
    if count is not None:
        labels = [name for name in others if name not in spare]
        counts = as_counts(body[count], f"the column {count!r}", request, usual)
        body = body.assign(**{count: counts})
        if labels:
            kept, counts = _cells(filled_down(body[labels]), counts, request)
            body = body.loc[kept.index].assign(
                **{str(name): values for name, values in kept.items()}, **{count: counts}
            )
    columns = {name: _in_use(body[name]) for name in names}
    return Reading(form, columns, count, spare, usual)


def _cases(body: pd.DataFrame, others: list[str], name: str) -> bool:
    """Whether rows with a count are weighted cases, so that a column which tells them apart is an id."""
    return len(others) > 2 and bool(body[[other for other in others if other != name]].duplicated().any())


def _in_use(values: pd.Series) -> pd.Series:
    """A column without the labels that only totals and footnotes had."""
    is_text = isinstance(values.dtype, pd.CategoricalDtype) and not values.cat.ordered
    if is_text and len(used := texts(values)) < len(values.cat.categories):
        return values.cat.set_categories(used)
    return values


def _cells(labels: pd.DataFrame, counts: pd.Series, request: Request) -> tuple[pd.DataFrame, pd.Series]:
    """Leave out the totals, and settle what a blank count means."""
    keep, confirmed = without_totals(labels, counts, request)
    if not keep.all():
        labels, counts = labels[keep], counts[keep]
    if not len(counts):
        raise TableError("There are no rows but totals. If those are true levels, pass totals=False.")
    if (blank := counts.isna()).any():
        if request.blanks is None and not confirmed:
            cell = listing(labels[blank].iloc[0].dropna())
            raise AmbiguityError(
                f"The count for {cell} is missing. If it is unknown, or the row is a heading, correct the file.",
                {"a blank or a dash means no cases": {"blanks": 0}},
            )
        request.notes.append(f"Blank counts were read as 0 ({blank.sum():,} of them).")
    return labels, counts.fillna(0)

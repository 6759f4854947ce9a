"""The two ways in: a table, or rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ..errors import Option, TableError, check_choice, listing
from ..tables.columns import alike_levels, is_measurement, is_numeric
from ..tables.labelled import label, several
from ..tables.table import Table
from .pipeline import Reading, read
from .request import FORMS, Request


def read_table(
    source: Any,
    variables: Iterable[str] | None = None,
    count: str | bool | None = None,
    *,
    exposure: str | None = None,
    bins: Mapping[str, Any] | None = None,
    form: str | None = None,
    totals: bool | None = None,
    blanks: int | None = None,
    header_rows: int | None = None,
    missing: Iterable[Any] = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    weights: str | bool | None = None,
    strata: str | None = None,
    cluster: str | None = None,
) -> Table:
    """Read a CSV, TSV, xlsx or ARFF file, pasted text, or the result of ``crosstab`` or ``value_counts``.

    Most files need no other argument. Where the data could mean two things, the refusal names the one to
    pass.

    Parameters
    ----------
    source : path, text, bytes, file or pandas object
    variables, count, exposure, bins, weights, strata, cluster : optional
        As in ``ll.tabulate``.
    form : {"cases", "frequency", "crosstab"}, optional
        How the data is laid out.
    totals : bool, optional
        Whether a level that looks like a total is one.
    blanks : 0, optional
        Says that a blank count means no cases.
    header_rows : int, optional
        2 or more, if rows of units or of wording stand under the names; 1 if none does.
    missing : list
        Entries that stand for a missing value, such as ["NA", -9].
    sheet : str or int, optional
        The workbook's sheet.
    encoding : str, optional
        The text's encoding, such as "cp1250".
    decimal : {".", ","}, optional

    Returns
    -------
    Table
        Its ``notes`` say how it was read.

    Examples
    --------
    >>> table = ll.read_table('''shape,sold,unsold,Total
    ... round,120,80,200
    ... oval,60,140,200''')
    >>> table.n, table.notes[0]
    (400, 'Read as a cross-tabulation.')
    """
    request = Request(
        variables=None if variables is None else several(variables),
        count=count,
        exposure=exposure,
        bins=bins,
        form=form,
        totals=totals,
        blanks=blanks,
        header_rows=header_rows,
        missing=several(missing),
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
        weights=weights,
        strata=strata,
        cluster=cluster,
    )
    request = _checked(request)
    return read(source, request).table(request)


def read_rows(
    source: Any,
    *,
    header_rows: int | None = None,
    missing: Iterable[Any] = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a file's rows as a data frame in which numbers are numeric, as a logit needs them.

    Parameters
    ----------
    source : path, text, bytes or file
    header_rows : int, optional
        2 or more, if rows of units or of wording stand under the names; 1 if none does.
    missing : list
        Entries that stand for a missing value, such as ["NA", -9].
    sheet : str or int, optional
        The workbook's sheet.
    encoding : str, optional
        The text's encoding, such as "cp1250".
    decimal : {".", ","}, optional

    Returns
    -------
    data frame
        ARFF's nominal attributes are ordered categoricals.

    Examples
    --------
    >>> rows = ll.read_rows(ll.data_path("weather_numeric.arff"))
    >>> int(rows["humidity"].max()), list(rows["outlook"].cat.categories)
    (96, ['sunny', 'overcast', 'rainy'])
    """
    request = _checked(
        Request(
            header_rows=header_rows, missing=several(missing), sheet=sheet, encoding=encoding, decimal=decimal
        )
    )
    return _frame(read(source, request, rows_only=True), request)


def _checked(request: Request) -> Request:
    """Refuse arguments that make no sense, and put names into text."""
    if request.form is not None:
        check_choice("form", request.form, FORMS)
    if request.decimal is not None:
        check_choice("decimal mark", request.decimal, ".,")
    if request.blanks not in (None, 0) or request.totals not in (None, True, False):
        raise TableError("blanks= can only be 0, and totals= only True or False.")
    if request.header_rows is not None and not (
        isinstance(request.header_rows, int) and request.header_rows > 0
    ):
        raise TableError("header_rows= must be a whole number, 1 or more.")
    if request.count is not None and request.form == "crosstab":
        raise TableError(
            "A cross-tabulation has no one column of counts. Leave out ",
            Option("count"),
            " or ",
            Option("form"),
            ".",
        )
    if not isinstance(request.bins, Mapping | None):
        raise TableError('Give the bins as a dictionary, such as {"age": 4} or {"age": [30, 60]}.')
    if request.variables is not None:
        request.variables = [label(name) for name in several(request.variables)]
    sampling = request.sampling
    sampling.refuse_beside(count=request.count, exposure=request.exposure)
    if sampling.columns or request.count is False:
        if request.form not in (None, "cases"):
            raise TableError("With those arguments each row is one case. Leave out ", Option("form"), ".")
        request.form, request.count = "cases", None
    request.count = None if request.count is None else label(request.count)
    request.missing = [label(entry) for entry in several(request.missing)]
    return request


def _frame(reading: Reading, request: Request) -> pd.DataFrame:
    columns = {}
    for name in reading.columns:
        values = reading.column(name, request)
        if is_numeric(values):
            whole = (values % 1 == 0).all() and values.abs().max() < 1e15
            values = values.astype("int64") if whole else values
        elif not values.cat.ordered:
            words = values[pd.to_numeric(values.astype(object), errors="coerce").isna()].dropna().unique()
            if len(words) and is_measurement(values, 0):
                raise TableError(
                    f"{name!r} holds numbers, but also {listing(words, 3)}. Correct that, or, if it "
                    "stands for a missing value, pass ",
                    Option("missing", list(words[:3])),
                    ".",
                )
            values = values.astype(object).infer_objects()
        columns[name] = values
    frame = pd.DataFrame(columns).reset_index(drop=True)
    for name, values in columns.items():
        if not is_numeric(values):
            request.notes += alike_levels(name, values.dropna().unique().tolist())
    frame.attrs["notes"] = tuple(request.notes)
    return frame

"""Counting by Polars, DuckDB, Dask or Spark, so that only counts come back."""

import warnings
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .. import limits
from ..errors import SOME_VARIABLES, TableError
from .binning import Rule, bin_labels, cut_points
from .checks import amounts, check_size
from .columns import Plan, measurement_refusal, plan
from .sampling import require_frequencies


def engine_counts(frame: Any, *choices: Any, ask: bool) -> tuple[dict[str, pd.Series], Plan, np.ndarray]:
    """One row for each combination met, the plan for adding those up, and the rows that each stands for.

    If ``ask``, counts that look like sampling weights are questioned.
    """
    data = _wrapped(frame)
    schema = data.collect_schema()
    chosen = plan(dict(schema), *choices)
    limits.check(
        "variables", len(chosen.variables), limits.VARIABLES, "Choose fewer with ", SOME_VARIABLES, "."
    )
    # Names of our own cannot clash, or be taken for patterns.
    keys = {f"key{i}": name for i, name in enumerate(chosen.variables)}
    summed = {key: name for key, name in (("count", chosen.counts), ("exposure", chosen.exposure)) if name}
    rows = data.lazy().select(**{key: _source(schema, chosen, name) for key, name in (keys | summed).items()})
    rows, cuts = _binned(rows, keys, chosen)
    _check_sizes(rows, keys, {key for key, name in keys.items() if schema[name].is_numeric()}, chosen)
    cells = _grouped(rows, list(keys), list(summed))

    columns = {name: _levels(cells[key], schema[name], cuts.get(key)) for key, name in keys.items()}
    columns |= {name: _totals(cells, key) for key, name in summed.items()}
    if ask and chosen.counts and not chosen.exposure:
        # The totals show any fractions, and the least entries show whether some are small.
        entries = np.nan_to_num(np.r_[cells["count"], cells["least_count"]].astype(float))
        require_frequencies(chosen.counts, entries, cells["rows"].sum(), len(cells))
    return columns, chosen._replace(bins=dict.fromkeys(chosen.bins)), cells["rows"].to_numpy(dtype=float)


def _source(schema: Any, chosen: Plan, name: str) -> nw.Expr:
    """A column in a type that every engine groups or adds in the same way."""
    values, kind = nw.nth(list(schema).index(name)), schema[name]
    numbers = name in (chosen.counts, chosen.exposure) or chosen.bins.get(name)
    if numbers and not kind.is_numeric():
        raise TableError(f"{name!r} must hold numbers, not {kind}. Cast it, or choose another.")
    if numbers or kind == nw.Decimal:
        return values.cast(nw.Float64).fill_nan(None)
    if kind.is_nested():
        raise TableError(f"{name!r} holds lists or records. Leave it out with ", SOME_VARIABLES, ".")
    # Grouping by text keeps Dask from listing every unseen combination.
    return values.cast(nw.String) if kind in (nw.Categorical, nw.Enum) else values


def _binned(
    rows: nw.LazyFrame, keys: dict[str, str], chosen: Plan
) -> tuple[nw.LazyFrame, dict[str, list[float]]]:
    """The rows with each binned column as its bin's number, and the cut points of each."""
    cuts = {}
    for key, name in keys.items():
        if how := chosen.bins.get(name):
            cuts[key] = _cuts(rows, key, how, name, weighted=chosen.counts is not None)
            above = sum((nw.col(key) >= cut).cast(nw.Float64) for cut in cuts[key])
            # Adding the column times zero keeps its missing values missing.
            rows = rows.with_columns(nw.col(key).clip(0, 1) * 0 + above)
    return rows, cuts


def _levels(values: pd.Series, kind: Any, cuts: list[float] | None) -> pd.Series:
    """A column that has come back, as a categorical in the right order."""
    if cuts is not None:
        codes = values.astype(float).fillna(-1).astype(int)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(bin_labels(cuts)), ordered=True))
    if kind == nw.Enum:
        return values.astype(pd.CategoricalDtype([str(level) for level in kind.categories], ordered=True))
    # Rows have no order in an engine, so there is no "first met".
    met = sorted(values.dropna().unique(), key=lambda value: str(value).strip())
    return values.astype(pd.CategoricalDtype(met))


def _totals(cells: pd.DataFrame, key: str) -> pd.Series:
    """Each cell's sum. A sum would hide a missing or negative entry, so such an entry stands for its cell."""
    least, total = cells[f"least_{key}"].astype(float), cells[key].astype(float)
    return total.mask(least < 0, least).mask(cells[f"known_{key}"] < cells["rows"])


def respondents(frame: Any, variables: Any, design: list[str]) -> pd.DataFrame:
    """The columns that a survey needs, as a pandas frame. Its variances need every row."""
    data = _wrapped(frame)
    schema = data.collect_schema()
    names = dict.fromkeys([*plan(dict(schema), variables, None, None, None, design).variables, *design])
    rows = _fetch(data.lazy().select(nw.nth(*map(list(schema).index, names))))
    for name in names:
        if schema[name] == nw.Enum:
            rows[name] = _levels(rows[name], schema[name], None)
    return rows


def _wrapped(frame: Any) -> nw.DataFrame | nw.LazyFrame:
    # narwhals is moving Dask to a plug-in. Until it has, its warning asks nothing of our users.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Dask support is moving")
        try:
            data = nw.from_native(frame, pass_through=True)
        except ImportError as error:
            raise _missing_package(error) from error
    if isinstance(data, nw.DataFrame | nw.LazyFrame):
        return data
    if type(frame).__module__.startswith("dask") and type(frame).__name__ == "DataFrame":
        raise TableError("Counting a Dask frame needs one more package. Run: pip install narwhals-dask")
    raise TableError(
        f"Expected a data frame, not {type(frame).__name__}. "
        "For a file or the result of value_counts(), use ll.read_table()."
    )


def _missing_package(error: ImportError) -> TableError:
    return TableError(
        f"Counting this frame needs a package that is missing or too old ({error}). DuckDB needs pyarrow, "
        "and Dask needs narwhals-dask. Install it with pip, and upgrade narwhals."
    )


def _fetch(result: nw.LazyFrame) -> pd.DataFrame:
    try:
        return pd.DataFrame(result.collect().to_dict(as_series=False))
    except ImportError as error:
        raise _missing_package(error) from error


def _grouped(rows: nw.LazyFrame, keys: list[str], summed: list[str]) -> pd.DataFrame:
    figures = {"rows": nw.len()}
    for key in summed:
        values = nw.col(key)
        figures |= {key: values.sum(), f"least_{key}": values.min(), f"known_{key}": values.count()}
    return _fetch(rows.group_by(keys).agg(**figures))


def _check_sizes(rows: nw.LazyFrame, keys: dict[str, str], numeric: set[str], chosen: Plan) -> None:
    """Refuse a table that would be too large, before any of it is fetched."""
    figures = {"rows": nw.len()}
    for key in keys:
        figures |= {key: nw.col(key).n_unique(), f"known_{key}": nw.col(key).count()}
    found = _fetch(rows.select(**figures)).iloc[0]
    if not found["rows"]:
        raise TableError("The data has no rows.")
    sizes = {name: int(found[key]) - int(found[f"known_{key}"] < found["rows"]) for key, name in keys.items()}
    for key, name in keys.items():
        if key in numeric and sizes[name] > limits.LEVELS and name not in chosen.bins:
            raise measurement_refusal(name, sizes[name], chosen.counts)
    check_size({name: max(size, 1) for name, size in sizes.items()})


def _cuts(rows: nw.LazyFrame, key: str, how: Rule, name: str, weighted: bool) -> list[float]:
    if how.cuts:
        return list(how.cuts)
    values = nw.col(key)
    rows = rows.filter(~values.is_null())
    if how.method == "width":
        cases = rows.filter(nw.col("count") > 0) if weighted else rows
        ends = _fetch(cases.select(low=values.min(), high=values.max())).iloc[0].dropna()
        return cut_points(ends.to_numpy(dtype=float), how, None, name)
    distinct = _fetch(rows.select(values.n_unique()))[key].iloc[0]
    way_out = "Round it first, or bin it by width or at cut points."
    limits.check(f"different values of {name!r}", distinct, limits.FETCHED_VALUES, way_out)
    found = _grouped(rows, [key], ["count"] if weighted else [])
    weights = amounts(found["count" if weighted else "rows"].fillna(0), "count")
    return cut_points(found[key].to_numpy(dtype=float), how, weights, name)

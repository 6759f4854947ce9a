"""The searches, and every other feature at its usual size and at ten times that."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from measure import RANDOM, draw, heading, line, peak_memory, seconds, table_of, timed

import loglin_teach as ll


def _linked(rows: int, columns: int) -> pd.DataFrame:
    """Columns in chains of five, each copying the one before it half the time."""
    values = RANDOM.integers(0, 4, (columns, rows))
    for i in range(columns):
        if i % 5:
            values[i] = np.where(RANDOM.random(rows) < 0.5, values[i - 1], values[i])
    return pd.DataFrame({f"v{i}": np.array(list("pqrs"))[codes] for i, codes in enumerate(values)})


def _report(table: ll.Table) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table.to_frame().to_csv(Path(folder) / "table.csv", index=False)
        command = [sys.executable, "-m", "loglin_teach", "report", "table.csv"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _fitted(table: ll.Table) -> ll.Fit:
    return ll.fit(table, ".^2")


def _no_draws(table: ll.Table) -> ll.Table:
    return table.with_counts(table.counts * (1 - np.eye(len(table.counts), dtype=int)))


def _lists(count: int) -> ll.Table:
    counts = draw((2,) * count, 30) + 1
    counts.flat[0] = 0
    return ll.Table(counts, {f"list {i}": ["no", "yes"] for i in range(count)})


def _survey(frame: pd.DataFrame, variables: int = 3) -> ll.Table:
    design = frame.assign(w=RANDOM.uniform(1, 3, len(frame)), k=RANDOM.integers(0, 200, len(frame)))
    return ll.tabulate(design, list(frame)[:variables], weights="w", cluster="k")


def searches() -> None:
    """Large jobs that have no peer."""
    heading("Work", "Time", "Peak memory")
    jobs: dict[str, tuple[Callable[[Any], Any], Callable[[], Any]]] = {}
    for shape, mean, words in [
        (2, 30, "full"),
        (2, 0.3, "3 in 4 empty"),
        (3, 0.3, "3 in 4 empty"),
        (4, 0.3, "3 in 4 empty"),
        (5, 0.3, "3 in 4 empty"),
        (5, 0.05, "19 in 20 empty"),
        (5, 20, "full"),
    ]:
        jobs[f"Exhaustive search, five variables of {shape} levels, cells {words}"] = (
            lambda t: ll.search(t, method="exhaustive", progress=False),
            lambda shape=shape, mean=mean: table_of(draw((shape,) * 5, mean)),
        )
    for shape, mean, words in [
        (3, 0.3, "3 in 4"),
        (4, 0.3, "3 in 4"),
        (5, 0.3, "3 in 4"),
        (5, 0.05, "19 in 20"),
        (6, 0.02, "49 in 50"),
        (6, 0.3, "3 in 4"),
    ]:
        jobs[f"The same by AIC, five variables of {shape} levels, cells {words} empty"] = (
            lambda t: ll.search(t, "aic", "exhaustive", progress=False),
            lambda shape=shape, mean=mean: table_of(draw((shape,) * 5, mean)),
        )
    jobs["Exhaustive search, five variables of 3 levels, overdispersed, so that many models nearly tie"] = (
        lambda t: ll.search(t, method="exhaustive", progress=False),
        lambda: table_of(RANDOM.poisson(RANDOM.lognormal(3, 0.7, (3,) * 5))),
    )
    jobs[
        "Exhaustive search, five variables of 2 levels, a survey of 2,000, so that every model is fitted"
    ] = (
        lambda t: ll.search(t, method="exhaustive", progress=False),
        lambda: _survey(_linked(2_000, 5).isin(["p", "q"]), 5),
    )
    jobs["Grouping 100,000 rows of 60 columns"] = (ll.group_variables, lambda: _linked(100_000, 60))
    for name, (work, make) in jobs.items():
        took = median(timed(work, make())[0] for _ in range(5))
        line(name, seconds(took), f"{peak_memory(work, make()):.0f} MB")


def growth() -> None:
    """Time should grow no faster than the job: at most tenfold here."""
    tables = {
        size: lambda shape=shape: table_of(draw(shape, 20))
        for size, shape in [(1, (4, 4, 2, 3)), (10, (8, 6, 4, 5))]
    }
    squares = {size: lambda k=k: table_of(draw((k, k), 60) + 1) for size, k in [(1, 5), (10, 16)]}
    frames = {size: lambda size=size: _linked(10_000 * size, 10) for size in (1, 10)}
    lists = {size: lambda k=k: _lists(k) for size, k in [(1, 4), (10, 7)]}
    jobs = {
        "Coefficients, both codings": (
            tables,
            lambda t: [_fitted(t).coefficients(c) for c in ("reference", "sum")],
        ),
        "Adjusted residuals": (tables, lambda t: _fitted(t).residuals("adjusted")),
        "Showing a table and a fit": (tables, lambda t: (t._repr_html_(), _fitted(t)._repr_html_())),
        "Partial associations": (tables, ll.partial_associations),
        "Backward search": (tables, ll.search),
        "Opening the explorer": (tables, ll.explore),
        "Mosaic, to PNG": (tables, lambda t: ll.plot.mosaic(t)._repr_png_()),
        "Observed against expected, to PNG": (tables, lambda t: ll.plot.observed_expected(t)._repr_png_()),
        "`loglin-teach report`": (tables, _report),
        "RC(1) and its scores": (squares, lambda t: ll.fit(t, "rc1").scores()),
        "Quasi-symmetry": (squares, lambda t: ll.fit(t, "quasi_symmetry")),
        "`tabulate`": (frames, lambda frame: ll.tabulate(frame, list(frame)[:4])),
        "Agreement": (squares, lambda t: repr(ll.agreement(t))),
        "Bradley-Terry": (squares, lambda t: repr(ll.bradley_terry(_no_draws(t)))),
        "Simulating quasi-symmetry": (squares, lambda t: ll.simulate(ll.fit(t, "quasi_symmetry"))),
        "Profile intervals": (tables, lambda t: _fitted(t).intervals()),
        "Quasi-likelihood coefficients": (tables, lambda t: ll.fit(t, dispersion="quasi").coefficients()),
        "Power": (tables, lambda t: ll.power(t, ".^2")),
        "Raking": (
            tables,
            lambda t: ll.rake(t, {v: dict.fromkeys(t.levels[v], 1 / len(t.levels[v])) for v in "ab"}),
        ),
        "Population size": (lists, lambda t: ll.population_size(t, ".^2").upper),
        "A survey's table and fit": (frames, lambda frame: repr(ll.fit(_survey(frame)))),
        "Reading a Parquet file": (frames, lambda frame: ll.read_rows(frame.to_parquet())),
        "Grouping": (frames, ll.group_variables),
    }
    heading("Feature", "Usual size", "Ten times the size", "Growth")
    for name, (makers, work) in jobs.items():
        runs = [[timed(work, makers[size]())[0] for size in (1, 10)] for _ in range(4)][1:]
        small, large = map(median, zip(*runs, strict=True))
        line(name, seconds(small), seconds(large), f"{large / small:.1f}×")
    huge = table_of(draw((4,) * 10))
    for name, result in [("table", huge), ("fit", _fitted(huge))]:
        line(f"Showing a {name} of a million cells", seconds(timed(result._repr_html_)[0]), "", "")


def run() -> None:
    """Print both tables."""
    searches()
    growth()

"""Every other feature at its usual size and at ten times that, and the goals that have no peer."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import nbclient
import nbformat
import numpy as np
import pandas as pd
from measure import RANDOM, draw, heading, line, peak_memory, seconds, table_of, timed

import loglin_teach as ll
from loglin_teach.course.folder import chapters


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


def budgets() -> None:
    """Goals in seconds and bytes."""
    heading("Work", "Time", "Goal", "Peak memory")
    jobs = {
        "Exhaustive search, five binary variables": (
            lambda t: ll.search(t, method="exhaustive"),
            lambda: table_of(draw((2,) * 5, 30)),
        ),
        "The same, with a fifth of the cells empty": (
            lambda t: ll.search(t, method="exhaustive"),
            lambda: table_of(draw((2,) * 5, 2)),
        ),
        "Grouping 100,000 rows of 60 columns": (ll.group_variables, lambda: _linked(100_000, 60)),
    }
    for name, (work, make) in jobs.items():
        took = median(timed(work, make())[0] for _ in range(3))
        line(name, seconds(took), "5 s" + " (missed)" * (took > 5), f"{peak_memory(work, make()):.0f} MB")


def growth() -> None:
    """Time should grow no faster than the job: at most tenfold here."""
    tables = {
        size: lambda shape=shape: table_of(draw(shape, 20))
        for size, shape in [(1, (4, 4, 2, 3)), (10, (8, 6, 4, 5))]
    }
    squares = {size: lambda k=k: table_of(draw((k, k), 60) + 1) for size, k in [(1, 5), (10, 16)]}
    frames = {size: lambda size=size: _linked(10_000 * size, 10) for size in (1, 10)}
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


def notebooks() -> None:
    """Each chapter from a cold kernel."""
    heading("Chapter", "Run All, with the kernel's start")
    with tempfile.TemporaryDirectory() as folder:
        for path in chapters():
            line(path.stem, seconds(timed(nbclient.execute, nbformat.read(path, 4), folder)[0]))


def run() -> None:
    """Print all three tables."""
    budgets()
    growth()
    notebooks()

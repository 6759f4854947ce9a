"""A file, the user's choices, and the table or the problem that they lead to."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from .... import limits
from ....errors import LoglinError
from ....io.column_values import holds_values
from ....io.pipeline import read
from ....io.reading import Reading
from ....io.request import Request
from ....tables.columns import FEW_CODES, FEW_VALUES
from ....tables.table import Table

MOST_OFFERED = 80
FIRST_CHOICE = 4  # variables, where a file has more than the explorer takes


def _too_many_to_show(values: Any) -> bool:
    """Whether numbers are better binned than listed. A short file has fewer repeats to prove them codes."""
    return values.nunique() > max(FEW_CODES, min(FEW_VALUES, len(values) / 2))


class Upload:
    """What the user chose outlasts a correction, as long as its column does."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.options: dict[str, Any] = {}
        self.wanted: dict[str, bool] = {}  # the columns that were switched on or off
        self.binning: dict[str, str | None] = {}
        self.orders: dict[str, list[str]] = {}
        self.names: dict[str, str] = {}
        self.numeric: list[str] = []  # the columns that could hold counts
        self.bins = 4
        self.correct()

    def correct(self, **options: Any) -> None:
        """Read the file again with more arguments. None takes one back."""
        if options.get("form") in ("cases", "crosstab"):
            options["count"] = None
        elif options.get("count"):
            options = {"form": None, "weights": None} | options
        to_bin = options.pop("bins", ())
        self.options = {name: value for name, value in (self.options | options).items() if value is not None}
        self.request = Request()
        self.reading: Reading | None = None
        self.table: Table | None = None
        self.problem: LoglinError | None = None
        self.offered: list[str] = []
        self.variables: list[str] = []
        self.methods: dict[str, str | None] = {}
        try:
            self.request = Request(**self.options)
            self.reading = reading = read(self.path, self.request)
        except LoglinError as error:
            self.problem = error
            return
        self._offer(reading)
        self._offer_bins(reading, to_bin)
        self.count()

    def _offer(self, reading: Reading) -> None:
        """List the columns to choose among, and make a first choice of variables."""
        if reading.form != "crosstab":
            self.numeric = [name for name, values in reading.columns.items() if holds_values(values)]
        taken = [reading.count, self.request.exposure, *self.request.sampling.columns]
        self.offered = [name for name in reading.columns if name not in taken][:MOST_OFFERED]
        usable = self.options.get("variables") or [name for name in self.offered if name not in reading.spare]
        first = usable if len(usable) <= limits.EXPLORER_VARIABLES else usable[:FIRST_CHOICE]
        self.variables = [name for name in self.offered if self.wanted.get(name, name in first)]

    def _offer_bins(self, reading: Reading, to_bin: Container[str]) -> None:
        for name in self.offered:
            values = reading.columns[name]
            if (
                name not in (*reading.spare, self.request.successes)
                and holds_values(values)
                and values.nunique() > 4
            ):
                usual = "quantile" if name in to_bin or _too_many_to_show(values) else None
                self.methods[name] = self.binning.get(name, usual)

    def choose(self, name: str, on: bool) -> None:
        """Add a variable to the table, or take it out."""
        self.wanted[name] = on
        self.variables = [v for v in self.offered if (on if v == name else v in self.variables)]
        self.count()

    def bin(self, name: str, method: str | None) -> None:
        """Choose how a column of numbers is cut."""
        self.methods[name] = self.binning[name] = method
        self.count()

    def rename(self, name: str, new: str) -> None:
        """Give a variable another name. A blank takes that back."""
        self.names[name] = new.strip() or name
        self.count()

    def order(self, name: str, levels: list[str]) -> None:
        """Declare the order of a variable's levels."""
        self.orders[name] = levels
        self.count()

    @property
    def choices(self) -> dict[str, Any]:
        """The arguments that pick and bin the variables."""
        bins = {v: m and (m, self.bins) for v, m in self.methods.items() if v in self.variables}
        return {"variables": self.variables} | ({"bins": bins} if bins else {})

    def count(self) -> None:
        """Make the table of the chosen variables, and the ``code`` that gives it."""
        if self.reading is None:
            return
        self.table = self.problem = None
        try:
            if self.variables:
                self._finish(
                    self.reading.table(replace(self.request, notes=[*self.request.notes], **self.choices))
                )
        except LoglinError as error:
            self.problem = error

    def _finish(self, table: Table) -> None:
        order = {
            v: levels for v, levels in self.orders.items() if set(levels) == set(table.levels.get(v, ()))
        }
        names = {old: new for old, new in self.names.items() if old in table.levels and new != old}
        arguments = self.options | self.choices | ({"order": order} if order else {})
        self.code = (
            f"ll.read_table({str(self.path)!r}{''.join(f', {k}={v!r}' for k, v in arguments.items())})"
        )
        self.code += f".rename({names})" if names else ""
        self.table = table.reorder(order).rename(names)

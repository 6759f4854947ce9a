"""What the user asked for, and what the reader has to tell."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import Option, TableError, check_choice
from ..tables.labelled import label, several
from ..tables.sampling import Sampling

FORMS = {"cases": "one row a case", "frequency": "frequency form", "crosstab": "a cross-tabulation"}


@dataclass
class Request:
    """The arguments of ``read_table``, checked and with names as text, and the notes made while reading."""

    variables: Any = None
    count: Any = None
    exposure: str | None = None
    successes: str | None = None
    bins: Any = None
    order: Any = None
    form: str | None = None
    totals: bool | None = None
    blanks: int | None = None
    header_rows: int | None = None
    missing: Any = ()
    labels: Any = ()
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    weights: str | bool | None = None
    strata: str | None = None
    cluster: str | None = None
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)  # those that the file turned out to have
    usual_decimal: str | None = "."  # the mark that the file's format implies, if any
    quoted: bool = False  # whether the format itself tells the label NA from a missing value

    def __post_init__(self) -> None:
        self._check_values()
        self.sampling.refuse_beside(count=self.count, exposure=self.exposure, successes=self.successes)
        if self.sampling.columns or self.count is False:
            if self.form not in (None, "cases"):
                raise TableError("With those arguments each row is one case. Leave out ", Option("form"), ".")
            self.form, self.count = "cases", None
        self.count = None if self.count is None else label(self.count)
        self.variables = None if self.variables is None else [*map(label, several(self.variables))]
        self.missing, self.labels = ([*map(label, several(given))] for given in (self.missing, self.labels))

    def _check_values(self) -> None:
        check_choice("form", self.form or "cases", FORMS)
        check_choice("decimal mark", self.decimal or ".", ".,")
        if self.blanks not in (None, 0) or self.totals not in (None, True, False):
            raise TableError("blanks= can only be 0, and totals= only True or False.")
        if self.header_rows is not None and not (isinstance(self.header_rows, int) and self.header_rows > 0):
            raise TableError("header_rows= must be a whole number, 1 or more.")
        if not isinstance(self.bins, Mapping | None):
            raise TableError('Give the bins as a dictionary, such as {"age": 4} or {"age": [30, 60]}.')

    @property
    def sampling(self) -> Sampling:
        """The columns of a survey's design."""
        return Sampling.of(self.weights, self.strata, self.cluster)

    @property
    def taken(self) -> set[str]:
        """The columns to which the user has given a part, other than that of the counts."""
        named = [*(self.variables or ()), *(self.bins or ()), self.exposure, self.successes]
        return {name for name in (*named, *self.sampling.columns) if name is not None}

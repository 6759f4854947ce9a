"""What the user asked for, what the reader has to tell, and what it has to ask."""

from dataclasses import dataclass, field
from typing import Any

from ..tables.sampling import Sampling

FORMS = {"cases": "one row a case", "frequency": "frequency form", "crosstab": "a cross-tabulation"}


@dataclass
class Request:
    """The arguments of ``read_table``, and the notes made while reading."""

    variables: list[str] | None = None
    count: Any = None
    exposure: str | None = None
    bins: Any = None
    form: str | None = None
    totals: bool | None = None
    blanks: int | None = None
    header_rows: int | None = None
    missing: list[str] = field(default_factory=list)
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    weights: str | bool | None = None
    strata: str | None = None
    cluster: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def sampling(self) -> Sampling:
        """The columns of a survey's design."""
        return Sampling.of(self.weights, self.strata, self.cluster)

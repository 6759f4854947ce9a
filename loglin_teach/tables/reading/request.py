"""What the user asked for, what the reader has to tell, and what it has to ask."""

from dataclasses import dataclass, field
from typing import Any

from ...errors import TableError

FORMS = {"cases": "one row a case", "frequency": "frequency form", "crosstab": "a cross-tabulation"}


@dataclass
class Request:
    """The arguments of ``read_table``, and the notes made while reading."""

    variables: list[str] | None = None
    count: str | None = None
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
    weights: bool = False
    notes: list[str] = field(default_factory=list)


class AmbiguityError(TableError):
    """The data could mean two things. ``answers`` maps each meaning to the arguments that say so."""

    def __init__(self, question: str, answers: dict[str, dict[str, Any]]) -> None:
        ways = (
            ", ".join(f"{name}={value!r}" for name, value in arguments.items()) + f" ({meaning})"
            for meaning, arguments in answers.items()
        )
        super().__init__(f"{question} Pass {' or '.join(ways)}.")
        self.question, self.answers = question, answers

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question, self.answers)

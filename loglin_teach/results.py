"""The data frame in which tables of results come back."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import pandas as pd

from .displayable import Displayable
from .errors import LoglinError, listing

MOST_DIGITS = 15  # a double holds no more


class Results(Displayable, pd.DataFrame):
    """A data frame that displays rounded, with its notes. Its values are not rounded.

    >>> table = ll.load("diamond_sales_400")
    >>> results = ll.compare({"independence": ll.fit(table)})
    >>> int(results.loc["independence", "df"])
    1
    """

    @property
    def _constructor(self) -> type["Results"]:
        return Results

    def round(self, decimals: Any = 0, *args: Any, **kwargs: Any) -> "Results":
        """Round all but the p-values, where a 0 would be read as a tiny p."""
        if isinstance(decimals, int):
            decimals = {name: decimals for name in self.columns if name not in ("p_value", "marginal_p")}
        return super().round(decimals, *args, **kwargs)

    def to_markdown(self, *, digits: int | None = None, caption: str = "", **others: Any) -> str:
        """The display as Markdown, with no row left out.

        Parameters
        ----------
        digits : int, optional
            The decimals of every figure but counts and p-values.
        caption : str, optional

        Examples
        --------
        >>> results = ll.compare({"pairs": ll.fit(ll.load("bartlett"), ".^2")})
        >>> print(results[["g2", "df", "p_value"]].to_markdown(digits=1))
        | model | G² | df | p |
        | :-- | --: | --: | --: |
        | pairs | 2.3 | 1 | 0.130 |
        """
        _check_options(digits, others)
        return Displayable.find_views().markdown(self, caption, digits)

    def to_latex(
        self, *, digits: int | None = None, caption: str = "", label: str = "", **others: Any
    ) -> str:
        r"""The display as LaTeX, with no row left out.

        Parameters
        ----------
        digits : int, optional
            The decimals of every figure but counts and p-values.
        caption, label : str, optional
            With either, the result is a floating table.

        Examples
        --------
        >>> results = ll.compare([ll.fit(ll.load("diamond_sales_200"))])
        >>> print(results.to_latex(caption="50% sold").splitlines()[2])
        \caption{50\% sold}
        """
        _check_options(digits, others)
        return Displayable.find_views().latex(self, caption, label, digits)

    def _repr_latex_(self) -> None:
        return None


def _check_options(digits: int | None, others: Mapping[str, Any]) -> None:
    if others:
        raise LoglinError(
            f"There is no option {listing(others)} here. For pandas' own export of the unrounded values, "
            "convert with pandas.DataFrame(results) first."
        )
    if digits is not None and not (isinstance(digits, Integral) and 0 <= digits <= MOST_DIGITS):
        raise LoglinError(f"digits is a number of decimals, from 0 to {MOST_DIGITS}.")


def results(
    rows: Iterable[Mapping[str, Any]] | Mapping[str, Any],
    index: str,
    notes: Iterable[str] = (),
    hidden: Iterable[str] = (),
) -> Results:
    """Results labelled by the column ``index``. ``hidden`` columns are for code, not display."""
    frame = Results(rows if isinstance(rows, Mapping) else list(rows)).set_index(index)
    frame.attrs = {"notes": tuple(dict.fromkeys(notes)), "hidden": tuple(hidden)}
    return frame

"""The data frame in which tables of results come back."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from .shown import Shown


class Results(Shown, pd.DataFrame):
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

    def to_markdown(self, *args: Any, **kwargs: Any) -> Any:
        """The display as Markdown. With options, it is pandas' own method."""
        return pd.DataFrame(self).to_markdown(*args, **kwargs) if args or kwargs else super().to_markdown()

    def to_latex(self, *args: Any, **kwargs: Any) -> Any:
        """The display as LaTeX. With options, it is pandas' own method."""
        options = {"escape": True} | kwargs
        return pd.DataFrame(self).to_latex(*args, **options) if args or kwargs else super().to_latex()

    def _repr_latex_(self) -> None:
        return None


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

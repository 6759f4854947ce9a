"""From a file to rows or a table."""

from pathlib import Path
from typing import Any

import pandas as pd

from ..table import Table
from ..tabulate import tabulate
from .weka import SIGN, arff_rows


def read_rows(source: Any) -> pd.DataFrame:
    """Read an ARFF or CSV file as a data frame."""
    text = Path(source).read_text(encoding="utf-8-sig")
    if SIGN.search(text):
        return arff_rows(text)
    return pd.read_csv(source, keep_default_na=False, na_values=[""])


def read_table(source: Any, variables: Any = None, count: str | None = None) -> Table:
    """Read an ARFF or CSV file as a table."""
    return tabulate(read_rows(source), variables, count)

"""Reading files, pasted text and pandas' own tables. ``pipeline`` lists the stages in order."""

from .reader import read_rows, read_table

__all__ = ["read_rows", "read_table"]

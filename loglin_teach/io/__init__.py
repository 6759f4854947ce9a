"""Reading files, pasted text and pandas' own tables."""

from .reader import read_rows, read_table

__all__ = ["read_rows", "read_table"]

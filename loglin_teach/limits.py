"""The largest inputs accepted. Each is checked before the memory or time is spent."""

from .errors import LimitError

CELLS = 20_000_000
VARIABLES = 24
LEVELS = 1_000
OUTCOMES = 50
TOTAL = 1e15  # whole numbers are exact in a double up to 9e15
PARAMETERS = 7_000  # wherever a parameters × parameters matrix is needed
DESIGN_ENTRIES = 40_000_000  # wherever a cells × parameters matrix is needed
TERMS = 70_000
PROGRAM_ENTRIES = 2_000_000  # in the linear program that finds cells fitted as zero


def check(what: str, size: float, limit: float, way_out: str) -> None:
    """Refuse a size past its limit."""
    if size > limit:
        raise LimitError(f"That needs {size:,.0f} {what}, and the limit is {limit:,.0f}. {way_out}")

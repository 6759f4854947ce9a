"""Keeping linear algebra to one thread.

Our matrices are small, and BLAS threads spin while they wait for each other. On a machine that a class
shares, that makes a fit many times slower.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

SMALL = 100  # cells; below this BLAS uses one thread anyway


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def one_thread(cells: int) -> AbstractContextManager[Any]:
    """A context for work on this many cells. The user's own setting returns afterwards."""
    return _pools().limit(limits=1) if cells > SMALL else nullcontext()

"""Keeping linear algebra to one thread.

Our matrices are small, and BLAS threads spin while they wait for each other. On a machine that a class
shares, that makes a fit many times slower.
"""

from contextlib import AbstractContextManager, ContextDecorator, nullcontext
from functools import cache
from threading import Lock
from typing import Any

SMALL = 100  # cells; below this BLAS uses one thread anyway


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _OneThread(ContextDecorator):
    """The setting is the whole process's, so the first fit to start sets it and the last restores it."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.fits = 0
        self.limiter: Any = None

    def __enter__(self) -> None:
        with self.lock:
            if not self.fits:
                self.limiter = _pools().limit(limits=1)
            self.fits += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.fits -= 1
            if not self.fits:
                self.limiter.restore_original_limits()


on_one_thread = _OneThread()  # decorates a function that makes many small fits


def one_thread(cells: int) -> AbstractContextManager[Any]:
    """A context for work on this many cells. The user's own setting returns afterwards."""
    return on_one_thread if cells > SMALL else nullcontext()

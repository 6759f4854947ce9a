"""Rank and null space, from a matrix of cross-products."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, solve_triangular

from ..waiting import tick

SLOW_WIDTH = 4_000  # factoring a matrix this wide takes a second or so
ZERO = 1e-7  # entries of design-sized matrices below this are rounding error
EPSILON = np.finfo(float).eps
TINY = 1e-300  # stands in for a zero that is about to be divided by
DEPENDENT = 1e-10  # a column with less than this share of its square unexplained repeats the others
LEAST_DAMPING, MOST_DAMPING = 1e-15, 1e12  # from the last digit of the diagonal, to swamping the rest


class Span(NamedTuple):
    """A largest independent set of a design's columns, and the directions that the design maps to zero."""

    columns: np.ndarray
    null: np.ndarray

    def estimable(self, contrasts: np.ndarray, error: float = ZERO) -> np.ndarray:
        """Which rows of ``contrasts`` have the same value for every solution."""
        size = abs(contrasts).max(axis=1, keepdims=True, initial=0)
        return (abs(contrasts @ self.null) <= error * size).all(axis=1)


def span(gram: np.ndarray) -> Span:
    """Factor X'WX by Cholesky's method with pivoting, which stops at the rank of X."""
    width = len(gram)
    tick(before_a_wait=width > SLOW_WIDTH)
    lengths = np.sqrt(gram.diagonal())
    lengths[lengths == 0] = 1
    factor, order, rank, _ = lapack.dpstrf(gram / lengths / lengths[:, None], tol=DEPENDENT, overwrite_a=True)
    if rank == width:
        return Span(np.arange(width), np.zeros((width, 0)))
    order = order - 1
    null = np.zeros((width, width - rank))
    null[order[rank:]] = np.eye(width - rank)
    if rank:
        null[order[:rank]] = -solve_triangular(factor[:rank, :rank], factor[:rank, rank:], check_finite=False)
    null /= lengths[:, None]
    return Span(np.sort(order[:rank]), null / abs(null).max(axis=0))


def solve(information: np.ndarray, right: np.ndarray, damping: float = 0.0) -> np.ndarray:
    """Solve a symmetric system, strengthening its diagonal until it is positive definite."""
    if not len(right):
        return right
    tick(before_a_wait=len(right) > SLOW_WIDTH)
    while True:
        boosted = information.T.copy("F")  # LAPACK's own order, which spares it a slow copy
        if damping:
            np.fill_diagonal(boosted, information.diagonal() + damping * abs(information.diagonal()) + TINY)
        _, solution, failed = lapack.dposv(boosted, right, lower=True, overwrite_a=True)
        if not failed:
            return solution
        if damping > MOST_DAMPING:
            return np.full_like(right, np.nan)
        damping = max(10 * damping, LEAST_DAMPING)


def inverse(information: np.ndarray) -> np.ndarray:
    """The covariance matrix that goes with an information matrix."""
    return solve(information, np.eye(len(information)))

"""The ridge penalty, which keeps a logit's coefficients finite."""

import numpy as np

CONSTANT = 1e-12  # a standardised column with less variance than this does not vary


def ridge_penalty(
    kind: str, ridge: float, x: np.ndarray, counts: np.ndarray, every_level: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """P for the penalty ridge × Σ (standardised coefficient)², and the map from slopes to those coefficients.

    The sum runs over an indicator for every level, as in Weka, so no choice of reference level matters.
    """
    a, size = every_level[1:, 1:], counts.sum(1)
    spread = np.atleast_2d(np.cov(x[:, 1:], rowvar=False, aweights=size, ddof=0)) if a.size else a
    variances = np.einsum("pi,pq,qi->i", a, spread, a) * size.sum() / max(size.sum() - 1, 1)
    scaled = a / np.where(variances > CONSTANT, variances, 1)
    slopes = np.linalg.inv(scaled @ a.T)
    cuts = counts.shape[1] - 1
    if kind in ("binary", "multinomial"):
        # Centring across outcomes frees the penalty from the choice of baseline too.
        penalty = np.kron(2 * (np.eye(cuts) - 1 / (cuts + 1)), np.pad(slopes, (1, 0)))
    else:
        penalty = np.pad(slopes, (cuts, 0))
    return 2 * ridge * penalty, scaled.T @ slopes

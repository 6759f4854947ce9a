"""Maximum likelihood for every logit. The K - 1 linear predictors are η_j = X T_j θ.

The matrices T_j say which parameters the outcomes share, and they are all that tells a multinomial logit
from an adjacent-category one.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from .. import limits
from ..models.design import SMALLER, Dense
from .boundary import escape
from .conditioning import FAR_OUT, tamed
from .linear_algebra import Span, span
from .links import Baseline, Cumulative, Link
from .newton import Derivatives, Optimum, maximise


def sharing(kind: str, width: int, outcomes: int) -> np.ndarray:
    """T, with one matrix for each linear predictor. Ordinal logits put their K - 1 intercepts first."""
    cuts = outcomes - 1
    limits.check("design entries", (cuts * width) ** 2, limits.DESIGN_ENTRIES, SMALLER)
    if kind in ("binary", "multinomial"):
        return np.eye(cuts * width).reshape(cuts, width, -1)
    t = np.zeros((cuts, width, cuts + width - 1))
    for j in range(cuts):
        if kind == "proportional_odds":  # α_j - xβ
            t[j, 0, j], t[j, 1:, cuts:] = 1, -np.eye(width - 1)
        else:  # the sum of α + xβ over the steps from the first outcome
            t[j, 0, : j + 1], t[j, 1:, cuts:] = 1, (j + 1) * np.eye(width - 1)
    return t


@dataclass(frozen=True)
class Likelihood:
    """The data and the form of a logit."""

    link: Link
    x: np.ndarray
    t: np.ndarray
    counts: np.ndarray
    limit: np.ndarray

    def eta(self, theta: np.ndarray) -> np.ndarray:
        """The linear predictors."""
        return self.x @ (self.t @ theta).T

    def probabilities(self, theta: np.ndarray) -> np.ndarray:
        """Each group's probability of each outcome."""
        return self.link.probabilities(self.eta(theta), self.limit)

    def derivatives(self, theta: np.ndarray, p: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The score and the information."""
        eta = self.eta(theta)
        p = self.link.probabilities(eta, self.limit) if p is None else p
        scores, weights = self.link.derivatives(
            eta, self.limit, p, self.counts, self.counts @ np.ones(p.shape[1])
        )
        return np.einsum("jpq,jp->q", self.t, scores.T @ self.x), self.cross_products(weights)

    def cross_products(self, weights: dict[tuple[int, int], np.ndarray]) -> np.ndarray:
        """Σ T_j' X'W X T_k over the pairs j ≤ k given, and their mirror images."""
        cuts, width, _ = self.t.shape
        blocks = np.zeros((cuts, width, cuts, width))
        for (j, k), w in weights.items():
            blocks[j, :, k] = blocks[k, :, j] = Dense(self.x).gram(w)
        t = self.t.reshape(cuts * width, -1)
        return t.T @ blocks.reshape(len(t), -1) @ t

    def neutral(self) -> np.ndarray:
        """Parameters that make no outcome rare, so that one with no probability has been ruled out."""
        theta = np.zeros(self.t.shape[2])
        if self.link is Cumulative:
            theta[: len(self.t)] = np.linspace(-1, 1, len(self.t))
        return theta

    def span(self) -> Span:
        """The parameters that the outcomes seen can determine."""
        # Equal weights, so that huge and tiny counts cannot hide a column.
        plain = replace(self, x=tamed(self.x), counts=(self.counts > 0) * 1.0)
        return span(plain.derivatives(self.neutral())[1])

    def slopes(self, p: np.ndarray) -> np.ndarray:
        """The change in log probability for each parameter, by group and outcome."""
        limits.check("design entries", p.size * self.t.shape[2], limits.DESIGN_ENTRIES, SMALLER)
        return self.link.slopes(p) @ np.stack([self.x @ t for t in self.t], axis=1)

    def limit_along(self, direction: np.ndarray, possible: np.ndarray) -> np.ndarray:
        """The offsets that θ leaves behind as it runs off in this direction."""
        return self.link.limit(replace(self, x=tamed(self.x)).eta(direction), possible)

    def climb(self, start: np.ndarray, columns: np.ndarray, penalty: np.ndarray) -> Optimum:
        """Maximise over these columns of θ, less ½ θ'Pθ."""
        best = xlogy(self.counts, self.counts / self.counts.sum(1, keepdims=True)).sum()

        def whole(free: np.ndarray) -> np.ndarray:
            theta = start.copy()
            theta[columns] = free
            return theta

        def objective(free: np.ndarray) -> tuple[float, Derivatives]:
            theta = whole(free)
            p = self.probabilities(theta)

            def derivatives() -> tuple[np.ndarray, np.ndarray]:
                score, information = self.derivatives(theta, p)
                return (score - penalty @ theta)[columns], (information + penalty)[np.ix_(columns, columns)]

            return best - xlogy(self.counts, p).sum() + theta @ penalty @ theta / 2, derivatives

        reach = max(self.x.max(), -self.x.min())
        optimum = maximise(objective, start[columns], reach=reach if reach > FAR_OUT else 1.0)
        return optimum._replace(beta=whole(optimum.beta))


class Solution(NamedTuple):
    """The estimate is the limit of θ + t · direction as t grows; without separation the direction is zero."""

    likelihood: Likelihood
    theta: np.ndarray
    direction: np.ndarray
    identified: Span  # by the design
    finite: Span  # by the groups that separation leaves undecided


def solve_logit(
    kind: str, x: np.ndarray, counts: np.ndarray, possible: np.ndarray, penalty: np.ndarray | None = None
) -> Solution:
    """Fit a logit, taking the limit where the outcomes are separated."""
    link: Link = Cumulative if kind == "proportional_odds" else Baseline
    t = sharing(kind, x.shape[1], counts.shape[1])
    counts = np.asfortranarray(counts)
    start = np.zeros(t.shape[2])
    direction = start.copy()
    likelihood = Likelihood(link, x, t, counts, link.limit(np.zeros((len(x), len(t))), possible))
    if link is Cumulative:
        below = counts.sum(0).cumsum()
        start[: len(t)] = np.log(below[:-1] / (below[-1] - below[:-1]))

    identified = likelihood.span()
    if penalty is not None:
        theta = likelihood.climb(start, np.arange(len(start)), penalty).checked()
        return Solution(likelihood, theta, direction, identified, span(np.eye(len(start))))
    none = np.zeros((len(start), len(start)))
    optimum, finite = likelihood.climb(start, identified.columns, none), identified
    direction = _separation(likelihood, optimum, possible)
    if direction.any():
        likelihood = replace(likelihood, limit=likelihood.limit_along(direction, possible))
        finite = likelihood.span()
        optimum = likelihood.climb(start, finite.columns, none)
    return Solution(likelihood, optimum.checked(), direction, identified, finite)


def _separation(likelihood: Likelihood, optimum: Optimum, possible: np.ndarray) -> np.ndarray:
    """A direction in which the likelihood rises for ever, or zeros if there is none."""
    x, t = tamed(likelihood.x), likelihood.t
    nowhere = np.zeros(t.shape[2])
    if likelihood.counts.all():
        return nowhere
    pulls = likelihood.link.pulls(likelihood.probabilities(optimum.beta), likelihood.counts, possible)
    # After a long climb, only pulls that have nearly nothing left to gain can be running away.
    loose = pulls.slack < (1e-4 + 1e-10 * abs(optimum.loss) if optimum.converged else np.inf)
    if not loose.any():
        return nowhere
    group, w = pulls.group[~loose], pulls.weights[~loose]
    pairs = [(j, k) for k in range(len(t)) for j in range(k + 1)]
    held = {(j, k): np.bincount(group, w[:, j] * w[:, k], len(x)) for j, k in pairs}
    null = span(replace(likelihood, x=x).cross_products(held)).null
    if not null.size:
        return nowhere
    effects = sum(
        pulls.weights[loose, j, None] * (x[pulls.group[loose]] @ (t[j] @ null)) for j in range(len(t))
    )
    escaped, direction = escape(np.asarray(effects))
    return null @ direction if escaped.any() else nowhere


def ridge_penalty(
    kind: str, ridge: float, x: np.ndarray, counts: np.ndarray, every_level: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """P for the penalty ridge × Σ (standardised coefficient)², and the map from slopes to those coefficients.

    The sum runs over an indicator for every level, as in Weka, so no choice of reference level matters.
    """
    a, size = every_level[1:, 1:], counts.sum(1)
    spread = np.atleast_2d(np.cov(x[:, 1:], rowvar=False, aweights=size, ddof=0)) if a.size else a
    variances = np.einsum("pi,pq,qi->i", a, spread, a) * size.sum() / max(size.sum() - 1, 1)
    scaled = a / np.where(variances > 1e-12, variances, 1)
    slopes = np.linalg.inv(scaled @ a.T)
    cuts = counts.shape[1] - 1
    if kind in ("binary", "multinomial"):
        # Centring across outcomes frees the penalty from the choice of baseline too.
        penalty = np.kron(2 * (np.eye(cuts) - 1 / (cuts + 1)), np.pad(slopes, (1, 0)))
    else:
        penalty = np.pad(slopes, (cuts, 0))
    return 2 * ridge * penalty, scaled.T @ slopes

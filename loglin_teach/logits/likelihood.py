"""The likelihood of every logit. The K - 1 linear predictors are η_j = X T_j θ.

The matrices T_j say which parameters the outcomes share, and they are all that tells a multinomial logit
from an adjacent-category one.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from .. import limits
from ..fitting.linear_algebra import Span, span
from ..fitting.newton import Derivatives, Optimum, maximise
from ..models.design import SMALLER, Dense
from .conditioning import FAR_OUT, tamed
from .links import Cumulative, Link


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
        plain = replace(self, x=tamed(self.x), counts=(self.counts > 0).astype(float))
        return span(plain.derivatives(self.neutral())[1])

    def slopes(self, p: np.ndarray) -> np.ndarray:
        """The change in log probability for each parameter, by group and outcome."""
        limits.check("design entries", p.size * self.t.shape[2], limits.DESIGN_ENTRIES, SMALLER)
        return self.link.slopes(p) @ np.stack([self.x @ t for t in self.t], axis=1)

    def limit_along(self, direction: np.ndarray, possible: np.ndarray) -> np.ndarray:
        """The offsets that θ leaves behind as it runs off in this direction."""
        return self.link.limit(replace(self, x=tamed(self.x)).eta(direction), possible)

    @cached_property
    def _best(self) -> float:
        return xlogy(self.counts, self.counts / self.counts.sum(1, keepdims=True)).sum()

    def objective(self, theta: np.ndarray) -> tuple[float, Derivatives]:
        """Half the deviance, and its derivatives."""
        p = self.probabilities(theta)
        return self._best - xlogy(self.counts, p).sum(), lambda: self.derivatives(theta, p)

    def climb(self, start: np.ndarray, columns: np.ndarray, penalty: np.ndarray) -> Optimum:
        """Maximise over these columns of θ, less ½ θ'Pθ."""

        def whole(free: np.ndarray) -> np.ndarray:
            theta = start.copy()
            theta[columns] = free
            return theta

        def objective(free: np.ndarray) -> tuple[float, Derivatives]:
            theta = whole(free)
            loss, unpenalised = self.objective(theta)

            def derivatives() -> tuple[np.ndarray, np.ndarray]:
                score, information = unpenalised()
                return (score - penalty @ theta)[columns], (information + penalty)[np.ix_(columns, columns)]

            return loss + theta @ penalty @ theta / 2, derivatives

        reach = max(self.x.max(), -self.x.min())
        optimum = maximise(objective, start[columns], reach=reach if reach > FAR_OUT else 1.0)
        return optimum._replace(beta=whole(optimum.beta))

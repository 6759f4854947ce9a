"""How K outcomes' probabilities follow from K - 1 linear predictors η, one row a group.

Each link also lists its *pulls*: for each group, the combinations of η that the likelihood would like to
raise without limit, and those that it holds in place. Separation is a direction that satisfies them all.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

FAR = 1e-6  # a direction of escape moves each η by 1 or more, or not at all


class Pulls(NamedTuple):
    """Row r is ``weights[r] @ eta[group[r]]``; ``slack`` is the expected count still to lose."""

    group: np.ndarray
    weights: np.ndarray
    slack: np.ndarray


class Baseline:
    """η_j = log(P_j / P_0), for binary, multinomial and adjacent-category logits."""

    @staticmethod
    def limit(drift: np.ndarray, possible: np.ndarray) -> np.ndarray:
        """Offsets that take away the outcomes that fall behind when η runs off along ``drift``."""
        drift = np.where(possible, _with_baseline(drift), -np.inf)
        return np.where(drift < drift.max(axis=1, keepdims=True) - FAR, -np.inf, 0)

    @staticmethod
    def leaving(open_: np.ndarray) -> np.ndarray:
        """Offsets that leave each group only its ``open_`` outcomes."""
        return np.where(open_, 0, -np.inf)

    @staticmethod
    def slopes(p: np.ndarray) -> np.ndarray:
        """The change in each outcome's log probability for each η, by group."""
        return np.eye(p.shape[1])[:, 1:] - p[:, None, 1:]

    @staticmethod
    def probabilities(eta: np.ndarray, limit: np.ndarray) -> np.ndarray:
        """The probability of each outcome."""
        return softmax(np.asfortranarray(_with_baseline(eta) + limit), axis=1)

    @staticmethod
    def derivatives(
        eta: np.ndarray, limit: np.ndarray, p: np.ndarray, counts: np.ndarray, size: np.ndarray
    ) -> tuple[np.ndarray, dict[tuple[int, int], np.ndarray]]:
        """The score in each η, and the information in each pair of them."""
        expected = size[:, None] * p
        pairs = {(j - 1, k - 1): -expected[:, j] * p[:, k] for k in range(p.shape[1]) for j in range(1, k)}
        # Summing the other outcomes keeps 1 - p accurate where p is nearly 1.
        own = {
            (j - 1, j - 1): expected[:, j] * (p[:, :j].sum(1) + p[:, j + 1 :].sum(1))
            for j in range(1, p.shape[1])
        }
        return (counts - expected)[:, 1:], pairs | own

    @staticmethod
    def pulls(p: np.ndarray, counts: np.ndarray, possible: np.ndarray) -> Pulls:
        """Each group's commonest outcome pulls away from every other, which resists only if it was seen."""
        top = counts.argmax(axis=1)
        group, outcome = np.nonzero(possible & (np.arange(p.shape[1]) != top[:, None]))
        unit = np.eye(p.shape[1])[:, 1:]
        slack = np.where(counts > 0, np.inf, counts.sum(1, keepdims=True) * p)
        return Pulls(group, unit[top[group]] - unit[outcome], slack[group, outcome])


class Cumulative:
    """η_j = logit P(Y ≤ j), for proportional odds."""

    @staticmethod
    def limit(drift: np.ndarray, possible: np.ndarray) -> np.ndarray:
        """Offsets that send each cut to infinity if ``drift`` moves it."""
        return np.select([drift > FAR, drift < -FAR], [np.inf, -np.inf], 0)

    @staticmethod
    def leaving(open_: np.ndarray) -> np.ndarray:
        """Offsets that send a cut to infinity if all of a group's ``open_`` outcomes lie on one side."""
        below = open_.cumsum(axis=1)
        return np.select([below[:, :-1] == below[:, -1:], below[:, :-1] == 0], [np.inf, -np.inf], 0)

    @staticmethod
    def slopes(p: np.ndarray) -> np.ndarray:
        """The change in each outcome's log probability for each η, by group."""
        outcomes = p.shape[1]
        below = p.cumsum(axis=1)[:, :-1]
        # Raising a cut moves probability from the outcome above it to the one below.
        moves = np.eye(outcomes, outcomes - 1) - np.eye(outcomes, outcomes - 1, -1)
        return moves * (below * (1 - below))[:, None, :] / np.where(p > 0, p, np.inf)[:, :, None]

    @staticmethod
    def probabilities(eta: np.ndarray, limit: np.ndarray) -> np.ndarray:
        """The probability of each outcome, taken from whichever tail keeps it accurate."""
        cuts = np.pad(eta + limit, ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
        below, above = expit(cuts), expit(-cuts)
        return np.where(cuts[:, :-1] > 0, -np.diff(above), np.diff(below))

    @staticmethod
    def derivatives(
        eta: np.ndarray, limit: np.ndarray, p: np.ndarray, counts: np.ndarray, size: np.ndarray
    ) -> tuple[np.ndarray, dict[tuple[int, int], np.ndarray]]:
        """The score in each η, and the observed information in each pair of them."""
        below, above = expit(eta + limit), expit(-eta - limit)
        density, safe = below * above, np.where(counts > 0, p, 1)
        once = counts / safe
        twice = once / safe
        score = density * (once[:, :-1] - once[:, 1:])
        own = density**2 * (twice[:, :-1] + twice[:, 1:]) - score * (above - below)
        cuts = range(eta.shape[1])
        pairs = {(j - 1, j): -density[:, j - 1] * density[:, j] * twice[:, j] for j in cuts[1:]}
        return score, pairs | {(j, j): own[:, j] for j in cuts}

    @staticmethod
    def pulls(p: np.ndarray, counts: np.ndarray, possible: np.ndarray) -> Pulls:
        """Each outcome seen pulls the cut above it up, and the cut below it down."""
        unit, size = np.eye(p.shape[1] - 1), counts.sum(1, keepdims=True)
        up, down = np.nonzero(counts[:, :-1]), np.nonzero(counts[:, 1:])
        below, above = (size * p.cumsum(1))[:, :-1], (size * p[:, ::-1].cumsum(1))[:, -2::-1]
        return Pulls(
            np.r_[up[0], down[0]], np.vstack([unit[up[1]], -unit[down[1]]]), np.r_[above[up], below[down]]
        )


def _with_baseline(eta: np.ndarray) -> np.ndarray:
    return np.column_stack([np.zeros(len(eta)), eta])


Link = type[Baseline] | type[Cumulative]

"""Goodman's RC models and unidiff: log μ = Xβ + (Ua)(Vb), a product of two sets of unknown scores.

RC(2) adds a second such product, and homogeneous RC has a = b.

The likelihood can have several peaks, so it is climbed from many fixed starts and the highest is kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert

from .. import limits
from ..errors import FitError, ModelError
from ..models.design import Dense
from ..models.patterns import CellTerm
from ..tables.labelled import Levels
from .linear_algebra import span
from .newton import Derivatives, Objective, Optimum, maximise
from .poisson import NUDGE, first_guess, poisson, poisson_loss

LEADING_STARTS, RANDOM_STARTS = 4, 12
STEPS = 150  # a climb that needs more is running away
DAMPING = 1e-10  # doubling a and halving b changes nothing, so the information is always singular
EXACT_FIT = 1e-10  # a loss below this is 0
SAME_PEAK = 1e-7  # the relative gap in loss between climbs that ended in one place
VANISHING = 1e-9  # an empty cell fitted at this share of its count without the product is on its way to 0


class RunawayError(FitError):
    """The scores grow without limit. ``g2`` is the deviance that the fit approaches as they do."""

    def __init__(self, message: str, g2: float = float("nan")) -> None:
        super().__init__(message)
        self.g2 = g2


class Bilinear(NamedTuple):
    """U and V, and where each product's a and b stand in one vector of scores."""

    u: np.ndarray
    v: np.ndarray
    dimensions: list[tuple[slice, slice]]
    sign: int = 1  # a product of equal scores cannot choose its own

    @property
    def size(self) -> int:
        """The number of raw scores."""
        return self.dimensions[-1][1].stop

    def values(self, scores: np.ndarray) -> np.ndarray:
        """The term's part of each log expected count."""
        return self.sign * np.sum(
            [(self.u @ scores[a]) * (self.v @ scores[b]) for a, b in self.dimensions], axis=0
        )

    def slopes(self, scores: np.ndarray) -> np.ndarray:
        """The change in those for each score."""
        slopes = np.zeros((len(self.u), self.size))
        for a, b in self.dimensions:
            slopes[:, a] += self.u * (self.sign * self.v @ scores[b])[:, None]
            slopes[:, b] += self.v * (self.sign * self.u @ scores[a])[:, None]
        return slopes

    def objective(self, x: np.ndarray, counts: np.ndarray, offset: np.ndarray) -> Objective:
        """The loss for θ, which is β and then the scores."""
        loss, p = poisson_loss(counts, offset), x.shape[1]

        def at(theta: np.ndarray) -> tuple[float, Derivatives]:
            value, expected = loss(x @ theta[:p] + self.values(theta[p:]))

            def derivatives() -> tuple[np.ndarray, np.ndarray]:
                slopes, residuals = Dense(np.hstack([x, self.slopes(theta[p:])])), counts - expected
                information, curvature = slopes.gram(expected), self.sign * (self.u.T * residuals) @ self.v
                for a, b in self.dimensions:
                    information[p:, p:][a, b] -= curvature
                    information[p:, p:][b, a] -= curvature.T
                return slopes.totals(residuals), information

            return value, derivatives

        return at


@dataclass(frozen=True)
class Product:
    """A fitted multiplicative term. ``jacobian`` plays the part of the design matrix at the estimate."""

    term: CellTerm
    form: Bilinear
    scores: np.ndarray
    expected: np.ndarray
    jacobian: np.ndarray
    rank: int


def factors(term: CellTerm, levels: Levels) -> Bilinear:
    """The form of a term. Contrasts that sum to zero keep the product clear of the main effects."""
    shape = [len(labels) for labels in levels.values()]
    position = dict(zip(levels, np.indices(shape).reshape(len(shape), -1), strict=True))
    fewest = 3 if term.kind == "rc2" else 2
    if short := [name for name in term.variables if len(levels[name]) < fewest]:
        raise ModelError(f"{term.kind} needs {fewest} or more levels of {short[0]!r}. Use another model.")
    row, column = term.variables[:2]
    if term.kind == "rc_homogeneous":  # a level has one score, wherever it stands among the columns
        position[column] = np.array([levels[row].index(label) for label in levels[column]])[position[column]]
    u, v = (helmert(len(levels[name])).T[position[name]] for name in (row, column))
    if term.kind == "unidiff":
        layer = term.variables[2]
        u, v = np.eye(len(levels[layer]))[position[layer]], np.einsum("ni,nj->nij", u, v).reshape(len(u), -1)
    m, both = u.shape[1], u.shape[1] + v.shape[1]
    if term.kind == "rc_homogeneous":
        return Bilinear(u, v, [(slice(0, m), slice(0, m))])
    starts = (0, both) if term.kind == "rc2" else (0,)
    return Bilinear(u, v, [(slice(at, at + m), slice(at + m, at + both)) for at in starts])


def typical_slopes(design: Dense, term: CellTerm, levels: Levels) -> Dense:
    """The slopes at scores with nothing special about them. An estimate may be degenerate, and lose rank."""
    form = factors(term, levels)
    return Dense(np.hstack([design.matrix, form.slopes(np.random.default_rng(0).normal(size=form.size))]))


def _start(
    form: Bilinear, x: np.ndarray, counts: np.ndarray, offset: np.ndarray, held: tuple[np.ndarray, ...]
) -> np.ndarray:
    """With each a ``held``, the model is log-linear in all the rest."""
    linear = Dense(np.hstack([x, *(form.v * (form.u @ a)[:, None] for a in held)]))
    columns, rest = span(linear.gram(offset > -np.inf)).columns, np.zeros(linear.width)
    rest[columns] = first_guess(linear.select(columns), counts, offset)
    beta, others = rest[: x.shape[1]], np.split(rest[x.shape[1] :], len(held))
    if form.size == form.u.shape[1]:  # homogeneous
        scores = held[0] * np.sqrt(abs(held[0] @ others[0]) + NUDGE)
        return np.r_[first_guess(Dense(x), counts, offset + form.values(scores)), scores]
    return np.concatenate([beta, *chain.from_iterable(zip(held, others, strict=True))])


def fit_product(
    design: Dense, counts: np.ndarray, offset: np.ndarray, term: CellTerm, levels: Levels
) -> Product:
    """The best fit over all starts."""
    form, x, inside = factors(term, levels), design.matrix, offset > -np.inf
    limits.check(
        "steps of arithmetic",
        len(x) * (design.width + form.size) ** 2,
        limits.PRODUCT_WORK,
        "Merge some levels.",
    )
    base = poisson(design, counts, offset)
    directions = list(_starts((form.u.T * np.log((counts + NUDGE) / (base + NUDGE))) @ form.v))
    starts = list(zip(*(directions[k:] for k in range(len(form.dimensions))), strict=False))
    results = []
    for each in [form, form._replace(sign=-1)] if term.kind == "rc_homogeneous" else [form]:
        objective = each.objective(x, counts, offset)
        climbs = [
            maximise(objective, _start(each, x, counts, offset, held), DAMPING, STEPS) for held in starts
        ]
        results.append((*_highest(climbs), each))
    best, settled, form = min(results, key=lambda result: round(result[0].loss, 6))
    beta, scores = np.split(best.beta, [design.width])
    expected, empty = np.exp(x @ beta + form.values(scores) + offset), inside & (counts == 0)
    if (not settled and empty.any()) or (expected < VANISHING * base)[empty].any():
        raise RunawayError(
            f"No finite estimate of {term.kind} exists: empty cells let the scores grow without limit. "
            "Merge sparse levels, or fix the scores with linear_by_linear.",
            2 * best.loss,
        )
    if not settled:
        raise RunawayError(f"The fit of {term.kind} did not converge. Use a simpler model.", 2 * best.loss)
    rank = len(span(typical_slopes(design, term, levels).gram(inside)).columns)
    return Product(term, form, scores, expected, np.hstack([x, form.slopes(scores)]), rank)


def _highest(climbs: list[Optimum]) -> tuple[Optimum, bool]:
    """The best climb, and whether it reached a peak."""
    best = min(climbs, key=lambda climb: climb.loss)
    for climb in climbs:
        # An exact fit needs no further proof, and may leave the scores free to wander.
        settled = climb.converged or climb.loss < EXACT_FIT
        if settled and climb.loss <= best.loss + SAME_PEAK * (1 + abs(best.loss)):
            return climb, True
    return best, False


def _starts(pattern: np.ndarray) -> Iterator[np.ndarray]:
    """The main directions of the residual association, then seeded mixtures of them."""
    directions = np.linalg.svd(pattern)[0].T
    yield from directions[:LEADING_STARTS]
    for weights in np.random.default_rng(0).normal(size=(RANDOM_STARTS, len(directions))):
        yield weights @ directions / np.linalg.norm(weights)

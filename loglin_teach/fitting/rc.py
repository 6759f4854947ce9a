"""Goodman's RC(1) and unidiff: log μ = Xβ + (Ua)(Vb), a product of two sets of unknown scores.

The likelihood can have several peaks, so it is climbed from many fixed starts and the highest is kept.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import helmert

from .. import limits
from ..errors import FitError, ModelError, check_choice
from ..models.design import Dense, Parameter
from ..models.patterns import CellTerm
from ..tables.labelled import Levels
from . import survey
from .linear_algebra import inverse, span
from .newton import Derivatives, Optimum, maximise
from .poisson import NUDGE, first_guess, poisson, poisson_loss

if TYPE_CHECKING:
    from ..tables.table import Table

LEADING_STARTS, RANDOM_STARTS = 4, 12
STEPS = 150  # a climb that needs more is running away
DAMPING = 1e-10  # doubling a and halving b changes nothing, so the information is always singular
EXACT_FIT = 1e-10  # a loss below this is 0
SAME_PEAK = 1e-7  # the relative gap in loss between climbs that ended in one place
VANISHING = 1e-9  # an empty cell fitted at this share of its count without the product is on its way to 0
NO_PRODUCT = 1e-6  # scores smaller than this multiply to nothing
SLOPE_ERROR = 1e-4  # in derivatives found by finite differences


class RunawayError(FitError):
    """The scores grow without limit. ``g2`` is the deviance that the fit approaches as they do."""

    def __init__(self, message: str, g2: float = float("nan")) -> None:
        super().__init__(message)
        self.g2 = g2


@dataclass(frozen=True)
class Product:
    """A fitted multiplicative term. ``jacobian`` plays the part of the design matrix at the estimate."""

    term: CellTerm
    a: np.ndarray
    b: np.ndarray
    expected: np.ndarray
    jacobian: np.ndarray
    rank: int

    def scores(self, table: "Table", weights: str) -> tuple[list[Parameter], np.ndarray, np.ndarray]:
        """The scores in their standard scaling, with standard errors by the delta method."""
        from scipy.optimize import approx_fprime

        check_choice("scaling", weights, ["unweighted", "marginal"])
        names = self.term.variables
        scale = _layer_scores if self.term.kind == "unidiff" else _rc_scaling(table, names, weights)
        labels = [Parameter((v,), (level,)) for v in names[2:] or names for level in table.levels[v]]
        if self.term.kind == "rc1":
            labels.insert(0, Parameter(("φ",), ()))
        theta = np.concatenate([self.a, self.b])
        with np.errstate(all="ignore"):
            slopes = np.atleast_2d(approx_fprime(theta, lambda t: scale(t[: len(self.a)], t[len(self.a) :])))
        design = Dense(self.jacobian)
        columns, null = span(design.gram(self.expected > 0))
        slopes = np.pad(slopes, ((0, 0), (design.width - len(theta), 0)))
        # A score is determined if it ignores every change of parameters that leaves the fit alone.
        absent = np.linalg.norm(self.a) * np.linalg.norm(self.b) < NO_PRODUCT
        if absent or not (abs(slopes @ null) <= SLOPE_ERROR * (1 + abs(slopes).max())).all():
            raise FitError(
                "The data do not determine these scores: a level is empty, or the term adds nothing to the "
                "model. Remove empty levels with table.slice(), or drop a term."
            )
        covariance = inverse(design.select(columns).gram(self.expected))
        if table.design is not None:
            covariance = survey.sandwich(table.design, self.jacobian[:, columns], covariance)
        variances = Dense(slopes[:, columns]).variances(covariance)
        return labels, scale(self.a, self.b), np.sqrt(variances.clip(0))


def _layer_scores(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / a[0]


def _rc_scaling(table: "Table", names: tuple[str, ...], weights: str) -> Callable[..., np.ndarray]:
    shares = [table.margin(name).counts / table.n for name in names]
    if weights == "unweighted":
        shares = [np.ones_like(share) for share in shares]

    def scale(*contrasts: np.ndarray) -> np.ndarray:
        raw = [c @ helmert(len(c) + 1) for c in contrasts]
        centred = [s - np.average(s, weights=w) for s, w in zip(raw, shares, strict=True)]
        sizes = [np.sqrt(w @ s**2) for s, w in zip(centred, shares, strict=True)]
        sign = 1 if centred[0][-1] >= centred[0][0] else -1
        return np.concatenate(
            [[sizes[0] * sizes[1]], *(sign * s / z for s, z in zip(centred, sizes, strict=True))]
        )

    return scale


def factors(term: CellTerm, levels: Levels) -> tuple[np.ndarray, np.ndarray]:
    """U and V. Contrasts that sum to zero keep the product clear of the main effects."""
    shape = [len(labels) for labels in levels.values()]
    position = dict(zip(levels, np.indices(shape).reshape(len(shape), -1), strict=True))
    if single := [name for name in term.variables if len(levels[name]) < 2]:
        raise ModelError(f"{term.kind} needs two or more levels of {single[0]!r}. Use another model.")
    row, column = (helmert(len(levels[name])).T[position[name]] for name in term.variables[:2])
    if term.kind == "rc1":
        return row, column
    layer = term.variables[2]
    return np.eye(len(levels[layer]))[position[layer]], np.einsum("ni,nj->nij", row, column).reshape(
        len(row), -1
    )


def _slopes(x: np.ndarray, u: np.ndarray, v: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The change in each log expected count for each of β, a and b."""
    return np.hstack([x, u * (v @ b)[:, None], v * (u @ a)[:, None]])


def typical_slopes(design: Dense, term: CellTerm, levels: Levels) -> Dense:
    """The slopes at scores with nothing special about them. An estimate may be degenerate, and lose rank."""
    u, v = factors(term, levels)
    random = np.random.default_rng(0)
    a, b = random.normal(size=u.shape[1:]), random.normal(size=v.shape[1:])
    return Dense(_slopes(design.matrix, u, v, np.asarray(a), np.asarray(b)))


def fit_product(
    design: Dense, counts: np.ndarray, offset: np.ndarray, term: CellTerm, levels: Levels
) -> Product:
    """The best fit over all starts."""
    u, v = factors(term, levels)
    x, loss, inside = design.matrix, poisson_loss(counts, offset), offset > -np.inf
    p, q = design.width, design.width + u.shape[1]
    limits.check(
        "steps of arithmetic", len(x) * (q + v.shape[1]) ** 2, limits.PRODUCT_WORK, "Merge some levels."
    )

    def jacobian(theta: np.ndarray) -> np.ndarray:
        return _slopes(x, u, v, theta[p:q], theta[q:])

    def predictor(theta: np.ndarray) -> np.ndarray:
        return x @ theta[:p] + (u @ theta[p:q]) * (v @ theta[q:])

    def objective(theta: np.ndarray) -> tuple[float, Derivatives]:
        value, expected = loss(predictor(theta))

        def derivatives() -> tuple[np.ndarray, np.ndarray]:
            slopes, residuals = Dense(jacobian(theta)), counts - expected
            information, curvature = slopes.gram(expected), (u.T * residuals) @ v
            information[p:q, q:] -= curvature
            information[q:, p:q] -= curvature.T
            return slopes.totals(residuals), information

        return value, derivatives

    def start(a: np.ndarray) -> np.ndarray:
        """With one set of scores held at ``a``, the model is log-linear in all the rest."""
        linear = Dense(np.hstack([x, v * (u @ a)[:, None]]))
        columns, rest = span(linear.gram(inside)).columns, np.zeros(linear.width)
        rest[columns] = first_guess(linear.select(columns), counts, offset)
        return np.concatenate([rest[:p], a, rest[p:]])

    base = poisson(design, counts, offset)
    pattern = (u.T * np.log((counts + NUDGE) / (base + NUDGE))) @ v
    best, settled = _highest([maximise(objective, start(a), DAMPING, STEPS) for a in _starts(pattern)])
    expected, empty = loss(predictor(best.beta))[1], inside & (counts == 0)
    if (not settled and empty.any()) or (expected < VANISHING * base)[empty].any():
        raise RunawayError(
            f"No finite estimate of {term.kind} exists: empty cells let the scores grow without limit. "
            "Merge sparse levels, or fix the scores with linear_by_linear.",
            2 * best.loss,
        )
    if not settled:
        raise RunawayError(f"The fit of {term.kind} did not converge. Use a simpler model.", 2 * best.loss)
    rank = len(span(typical_slopes(design, term, levels).gram(inside)).columns)
    return Product(term, best.beta[p:q], best.beta[q:], expected, jacobian(best.beta), rank)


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

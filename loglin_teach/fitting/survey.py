"""Standard errors and design effects for a model fitted to a survey.

Near its estimate, a model is linear: a small change of the parameters moves the log expected counts along
the columns of its *slopes*, which for a log-linear model are the design matrix. So every estimate and test
statistic depends, to first order, on weighted totals of those columns, whose variance the design knows.
"""

from typing import TYPE_CHECKING

import numpy as np

from .chi_square import RaoScott
from .linear_algebra import ZERO

if TYPE_CHECKING:
    from ..tables.survey_design import SurveyDesign


def sandwich(design: "SurveyDesign", slopes: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The linearised covariance of the estimates, given their ``covariance`` in a random sample."""
    return covariance @ design.covariance(slopes) @ covariance


def summed_effects(design: "SurveyDesign", slopes: np.ndarray, expected: np.ndarray) -> float:
    """The design effects of a model's parameters, added up. It is what a survey's AIC charges for."""
    root = np.sqrt(expected)[:, None]
    return float(design.covariance(_unweighted(_basis(root * slopes), root)).trace())


def rao_scott(
    design: "SurveyDesign", smaller: np.ndarray, larger: np.ndarray | None, expected: np.ndarray
) -> RaoScott:
    """The correction for a test between models with these slopes, at the larger one's ``expected`` counts.

    A ``larger`` of None is the saturated model.
    """
    root = np.sqrt(expected)[:, None]
    shared = _basis(root * smaller)
    whole = np.eye(len(root))[:, expected > 0] if larger is None else _basis(root * larger)
    tested = _unweighted(_basis(whole - shared @ (shared.T @ whole), rescale=False), root)

    # Each design effect is a direction's variance under the design, over its variance in a random sample.
    centred = tested - design.counts @ tested / design.n
    variances, directions = np.linalg.eigh((centred.T * design.counts) @ centred)
    varying = variances > ZERO
    standard = tested @ (directions[:, varying] / np.sqrt(variances[varying]))
    effects = design.covariance(standard)
    if effects.trace() <= ZERO:  # zeros leave nothing to estimate them from
        return RaoScott(design.effect, 1.0, design.df)
    mean = float(effects.trace()) / len(effects)
    return RaoScott(mean, float((effects**2).sum()) / len(effects) / mean**2, design.df)


def _basis(columns: np.ndarray, rescale: bool = True) -> np.ndarray:
    """Orthonormal columns with the same span."""
    if rescale:
        lengths = np.linalg.norm(columns, axis=0)
        columns = columns / np.where(lengths > ZERO, lengths, np.inf)
    basis, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return basis[:, sizes > ZERO]


def _unweighted(columns: np.ndarray, root: np.ndarray) -> np.ndarray:
    return columns / np.where(root > 0, root, np.inf)

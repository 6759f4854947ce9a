"""Choosing units for numeric predictors, so that rounding error cannot change a logit.

The model does not depend on a predictor's origin or unit, but the arithmetic does. Two things go wrong in
careless units: one wild value squeezes all the others together, and powers of a year are almost, though
not quite, the same column.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .predictors import Predictors, Scale

FAR_OUT = 100  # a row with an entry beyond this, in standard units, could swamp the rest
NEARLY_REPEATED = 1e-2  # the share of a column's length that earlier columns leave unexplained
REPEATED = 1e-11  # below this the remainder is rounding error; R's glm draws the line at the same place
ROUNDING = 30 * np.finfo(float).eps  # what a few steps of arithmetic leave in the data's own last digits


def mean_and_deviation(values: np.ndarray, cases: np.ndarray) -> Scale:
    """The usual standard units, in which a ridge's penalty is defined."""
    if not np.ptp(values):
        return Scale(float(values[0]), 1.0)
    mean = float(np.average(values, weights=cases))
    return Scale(mean, float(np.average((values - mean) ** 2, weights=cases)) ** 0.5)


def median_and_deviation(values: np.ndarray) -> Scale:
    """Units that suit the bulk of the values, however wild a few may be."""
    different = np.unique(values)
    centre = float(np.median(different))
    return Scale(centre, float(np.median(abs(different - centre))) or 1.0)


def tamed(x: np.ndarray) -> np.ndarray:
    """The design with its far-out rows shrunk. That changes neither its rank nor what it can separate."""
    return x / wildness(x)[:, None] if max(x.max(), -x.min()) > FAR_OUT else x


def wildness(x: np.ndarray) -> np.ndarray:
    """What ``tamed`` divides each row by."""
    return np.maximum(abs(x).max(axis=1) / FAR_OUT, 1)


def well_conditioned(predictors: Predictors, values: Mapping[str, np.ndarray], rows: int) -> Predictors:
    """Replace each column that nearly repeats earlier ones by the part of it that is new."""
    x = tamed(predictors.design(values, rows))
    lengths = np.linalg.norm(x, axis=0)
    unit = np.where(lengths > 0, lengths, 1)
    if np.linalg.eigvalsh(x.T @ x / unit / unit[:, None]).min() > NEARLY_REPEATED**2:
        return predictors

    offsets = [abs(scale.centre) / scale.spread for scale in predictors.scales.values()]
    noise = max(REPEATED, ROUNDING * max(offsets))
    # R has the same lengths and angles as the design, in far fewer rows. X'X would lose half the digits.
    r = np.asarray(np.linalg.qr(x / unit, mode="r"))
    basis, independent = np.eye(len(unit)), [0]
    for column in range(1, len(unit)):
        earlier = r @ basis[:, independent]
        explained = np.linalg.lstsq(earlier, r[:, column])[0]
        new = np.linalg.norm(r[:, column] - earlier @ explained)
        if new > noise:
            if new < NEARLY_REPEATED:
                basis[:, column] = (basis[:, column] - basis[:, independent] @ explained) / new
            independent.append(column)
    return replace(predictors, basis=basis * unit / unit[:, None])

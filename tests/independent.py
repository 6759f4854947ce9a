"""A second way to the same answers, sharing no code with the package: a linear program and a GLM.

Run as a script, it checks as many random sparse tables as asked: ``python tests/independent.py 10000``.
"""

import sys
import warnings
from functools import reduce
from itertools import combinations

import numpy as np
import statsmodels.api as sm
from reference.boundary import facial_set
from scipy.linalg import orth
from scipy.special import xlogy

import loglin_teach as ll


def indicators(shape, margins):
    """A column for every cell of every margin: far more than needed, and free of any coding."""
    blocks = [
        reduce(np.kron, [np.eye(k) if axis in margin else np.ones((k, 1)) for axis, k in enumerate(shape)])
        for margin in [(), *margins]
    ]
    return np.hstack(blocks)


def glm_fit(x, y, possible, exposure):
    """The expected counts, G² and df of the fit extended to the boundary."""
    face = possible.copy()
    face[possible] = facial_set(x[possible], y[possible])
    basis = orth(x[face])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a saturated fit is reported as separation
        glm = sm.GLM(y[face], basis, sm.families.Poisson(), exposure=exposure[face])
        fitted = y[face] if len(basis) == basis.shape[1] else glm.fit(tol=1e-11, maxiter=300).fittedvalues
    expected = np.zeros(len(y))
    expected[face] = fitted
    return expected, 2 * xlogy(y[face], y[face] / fitted).sum(), len(basis) - basis.shape[1]


def table_from(counts):
    return ll.Table(counts, {chr(ord("a") + axis): range(k) for axis, k in enumerate(np.shape(counts))})


def random_case(seed):
    """A sparse table, perhaps with structural zeros or exposure, and a model with its design."""
    random = np.random.default_rng(seed)
    k = random.integers(2, 6)
    shape = random.integers(1 + (random.random() < 0.9), [7, 5, 4, 3][k - 2], k).tolist()
    square = random.random() < 0.25
    if square:
        shape[1] = shape[0]
    counts = random.poisson(
        random.choice([0.4, 1, 3, 50]) * random.lognormal(0, random.choice([0.3, 1.5]), shape)
    )
    counts *= random.random(shape) > random.choice([0, 0.15, 0.4])
    counts.flat[random.integers(counts.size)] += 1
    possible = (counts > 0) | (random.random(shape) > random.choice([0, 0, 0.3]))
    exposure = random.lognormal(0, 1, shape) if random.random() < 0.15 else np.ones(shape)
    table = table_from(counts)
    if (exposure != 1).any() or not possible.all():
        table = table.with_exposure(exposure * possible)

    order = random.integers(1, k + 1) if random.random() < 0.3 else min(k - 1, random.integers(2, 4))
    share = random.choice([0.5, 1])
    margins = [m for m in combinations(range(k), order) if random.random() < share]
    margins += [(axis,) for axis in range(k) if square or random.random() < 0.9]
    formula = " + ".join("*".join(table.variables[axis] for axis in m) for m in margins) or "1"
    x = indicators(shape, margins)
    if square:
        i, j = np.indices(shape).reshape(k, -1)[:2]
        levels = range(shape[0])
        extras = {
            "diagonal": [(i == v) & (j == v) for v in levels],
            "uniform_association": [i * j],
            "row_effects": [(i == v) * j for v in levels],
            "crossings": [(np.minimum(i, j) <= v) & (v < np.maximum(i, j)) for v in levels],
            "quasi_symmetry": [
                (np.minimum(i, j) == u) & (np.maximum(i, j) == v) for u in levels for v in levels
            ],
        }
        for name in random.choice(list(extras), random.integers(1, 3), replace=False):
            formula += f" + {name}(a, b)"
            x = np.column_stack([x, *extras[name]])
    return table, formula, x, possible.ravel(), exposure.ravel()


def check(seed):
    """Compare one random case, and say whether it was on the boundary."""
    table, formula, x, possible, exposure = random_case(seed)
    fit = ll.fit(table, formula)
    expected, g2, df = glm_fit(x, table.counts.ravel().astype(float), possible, exposure)
    assert fit.df == df
    assert fit.df_nominal == possible.sum() - np.linalg.matrix_rank(x[possible])
    assert fit.facial_set.ravel().tolist() == (expected > 0).tolist()
    np.testing.assert_allclose([fit.g2, *np.ravel(fit.expected)], [g2, *expected], rtol=1e-6, atol=1e-6)
    assert np.isfinite([fit.x2, fit.aic, fit.bic, fit.dissimilarity]).all()
    return not fit.exists


if __name__ == "__main__":
    total = int(sys.argv[1])
    print(f"{total} agree, {sum(map(check, range(total)))} of them on the boundary")

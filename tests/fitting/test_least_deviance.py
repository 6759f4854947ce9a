"""The floor under G², with which a search rules models out. G² itself is checked in test_zeros.py."""

from itertools import combinations

import numpy as np
import pytest

import loglin_teach as ll
from loglin_teach.fitting.speed.least_deviance import least_deviance


def sparse_fit(seed, kind):
    random = np.random.default_rng(seed)
    shape = random.integers(2, 5, random.integers(3, 6))
    counts = random.poisson(random.lognormal(random.uniform(-2, 1), 1, shape))
    counts.flat[0] += 1
    exposure = random.lognormal(0, 2, shape) * ((counts > 0) | (random.random(shape) < 0.8))
    table = ll.Table(counts, {name: range(size) for name, size in zip("abcde", shape, strict=False)})
    if kind == "rates":  # an exposure of 0 makes a structural zero
        table = table.with_exposure(exposure)
    elif kind == "huge":
        table = table.with_counts(counts * 10 ** random.integers(0, 7, shape))
    terms = [term for size in (2, 3) for term in combinations(table.variables, size)]
    return ll.fit(
        table, [*(term for term in terms if random.random() < 0.5), *([v] for v in table.variables)]
    )


@pytest.mark.parametrize("kind", ["counts", "rates", "huge"])
def test_the_floor_is_never_above_g2_and_is_usually_close(kind):
    fits = [sparse_fit(seed, kind) for seed in range(60)]
    floors = [(fit, least_deviance(fit.table, fit.model)) for fit in fits]
    gaps = [(fit.g2 - floor) / (1 + fit.g2) for fit, floor in floors if floor is not None]
    assert sum(not fit.exists for fit in fits) > 20
    assert len(gaps) > 30
    assert min(gaps) > 0
    assert np.median(gaps) < 0.01

"""The book's methods, and the quick forms of them, reach the same expected counts."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_cases import agree, cases, table_of

from loglin_teach.fitting.closed_form import closed_form, decomposition
from loglin_teach.fitting.ipf import proportional_fit, starting_table
from loglin_teach.fitting.margins import margin
from loglin_teach.fitting.speed.blocked_ipf import BlockedScaler

quick = settings(derandomize=True, deadline=None, max_examples=60)


@cases("hierarchical")
def test_plain_proportional_fitting_gives_rs_answer(case):
    table = table_of(case)
    margins = [tuple(sorted(map(table.axis, names))) for names in case["margins"]] or [()]
    agree(proportional_fit(table.counts, margins, starting_table(table)), case["expected"]["fitted"])


@quick
@given(st.integers(0, 10**6))
def test_the_blocked_form_and_the_closed_form_agree_with_the_plain_one(seed):
    random = np.random.default_rng(seed)
    counts = 1.0 + random.poisson(8, random.integers(2, 5, random.integers(3, 7)))
    terms = [term for size in (1, 2, 3) for term in combinations(range(counts.ndim), size)]
    chosen = [terms[i] for i in random.choice(len(terms), 4, replace=False)]
    margins = [a for a in chosen if not any(set(a) < set(b) for b in chosen)]
    plain = proportional_fit(counts, margins, np.ones(counts.shape))
    blocked = BlockedScaler(counts, margins).run(np.ones(counts.size), sweeps=500)
    assert blocked.converged
    np.testing.assert_allclose(blocked.expected, plain.ravel(), rtol=1e-8)
    if (factors := decomposition(margins)) is not None:
        np.testing.assert_allclose(closed_form(counts, factors)[0], plain, rtol=1e-8)


@pytest.mark.parametrize("axes", [(), (0,), (4,), (1, 3), (0, 1, 2, 3, 4)])
def test_a_large_tables_margin_is_its_sum(axes):
    cells = np.random.default_rng(0).random((5, 6, 7, 4, 3))
    others = tuple(set(range(5)) - set(axes))
    np.testing.assert_allclose(margin(cells, axes), cells.sum(others, keepdims=True))

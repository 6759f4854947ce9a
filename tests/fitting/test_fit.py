from concurrent.futures import ThreadPoolExecutor

import independent
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from independent import glm_fit, indicators, random_case, table_from
from scipy.optimize import minimize
from scipy.stats import poisson
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

import loglin_teach as ll

seeds = given(st.integers(0, 10**6))
quick = settings(derandomize=True, deadline=None, max_examples=40)


@pytest.mark.parametrize("dense_work", [2e7, 0], ids=["small", "large"])
def test_sparse_tables_agree_with_a_linear_program_and_a_glm(dense_work, monkeypatch):
    monkeypatch.setattr("loglin_teach.models.design.DENSE_WORK", dense_work)
    assert 30 < sum(map(independent.check, range(120))) < 110


@quick
@seeds
def test_sufficient_statistics_are_reproduced(seed):
    table, formula, x, *_ = random_case(seed)
    assert np.ravel(ll.fit(table, formula).expected) @ x == pytest.approx(table.counts.ravel() @ x, abs=1e-6)


@quick
@seeds
def test_renaming_and_permuting_levels_changes_nothing(seed):
    table, formula, *_ = random_case(seed)
    fit = ll.fit(table, ll.fit(table, formula).model.margins)
    moved, random = table, np.random.default_rng(seed)
    for name, levels in table.levels.items():
        moved = moved.reorder(name, random.permutation(levels)).merge(name, {f"new {v}": v for v in levels})
    again = ll.fit(moved.margin(*random.permutation(table.variables)), fit.model)
    assert (again.g2, again.df) == (pytest.approx(fit.g2, abs=1e-7), fit.df)


@quick
@seeds
def test_deviance_and_df_never_rise_along_nested_models(seed):
    table, formula, *_ = random_case(seed)
    fit, random = ll.fit(table, formula), np.random.default_rng(seed)
    for _ in range(4):
        term = random.choice(table.variables, random.integers(1, len(table.variables) + 1), replace=False)
        larger = ll.fit(table, fit.model.adding(tuple(term.tolist())))
        assert larger.g2 <= fit.g2 + 1e-7
        assert larger.df <= fit.df
        added = ll.lrt(larger, fit).df
        assert added == fit.df - larger.df if larger.exists else added <= fit.df - larger.df
        fit = larger


@pytest.mark.parametrize("factor", [1e-4, 1e9])
@pytest.mark.parametrize(
    ("name", "model"), [("titanic", ".^2"), ("zeros_3x3x3", ".^2"), ("glass_mobility", "rc1")]
)
def test_scaling_the_counts_scales_the_deviance(name, model, factor):
    table = ll.load(name)
    fit, scaled = ll.fit(table, model), ll.fit(table.with_counts(table.counts * factor), model)
    assert (scaled.g2 / factor, scaled.df) == (pytest.approx(fit.g2), fit.df)


def test_counts_of_a_million_million_beside_ones():
    for seed in range(60):
        random = np.random.default_rng(seed)
        counts = np.where(
            random.random((3, 2, 3)) < 0.4,
            random.integers(1, 10**12, (3, 2, 3)),
            random.poisson(2, (3, 2, 3)),
        )
        expected = np.asarray(ll.fit(table_from(counts), ".^2").expected)
        for axis in range(3):
            np.testing.assert_allclose(expected.sum(axis), counts.sum(axis), rtol=1e-6, atol=1e-3)


def test_exact_independence_at_huge_counts_has_no_deviance():
    table = table_from(np.einsum("i,j,k->ijk", [1, 3], [2, 5, 7], [10**10, 3 * 10**10]))
    assert ll.fit(table).g2 < 1e-6
    assert ll.fit(table, ".^2").g2 < 1e-6


@pytest.mark.parametrize("shape", [(1,), (3,), (1, 1), (1, 4), (3, 1, 2), (1, 1, 1)])
def test_one_level_and_one_variable(shape):
    counts = np.arange(1, 1 + np.prod(shape)).reshape(shape)
    fit = ll.fit(table_from(counts), ".^2")
    assert (fit.g2, fit.df) == (0, 0)
    assert len(fit.coefficients()) == counts.size
    assert "nan" not in repr(fit) + repr(fit.residuals("adjusted")) + repr(fit.coefficients("sum"))


def test_a_large_table_agrees_with_a_glm():
    shape, margins = (6, 5, 4, 6, 5), [(a, b) for b in range(5) for a in range(b)]
    counts = np.random.default_rng(1).poisson(1.5, shape)
    fit = ll.fit(table_from(counts), ".^2")
    x = indicators(shape, margins)
    glm = sm.GLM(counts.ravel(), independent.orth(x), sm.families.Poisson()).fit(tol=1e-12)
    assert (fit.g2, fit.df) == (pytest.approx(glm.deviance), glm.df_resid)
    adjusted = glm.resid_pearson / np.sqrt(1 - glm.get_influence().hat_matrix_diag)
    assert np.ravel(fit.residuals("adjusted")) == pytest.approx(adjusted, abs=1e-5)


def test_estimates_that_do_not_exist_are_named_and_the_rest_are_kept():
    fit = ll.fit(ll.load("zeros_unused_level"))
    coefficients = fit.coefficients()
    assert coefficients["note"][coefficients["estimate"].isna()].to_dict() == {"a[a2]": "does not exist"}
    assert coefficients.loc["a[a3]", "estimate"] == pytest.approx(np.log(26 / 24))
    assert "No finite estimate exists" in repr(fit)
    titanic = ll.load("titanic").with_structural_zeros({"class": "crew", "age": "child"})
    assert (
        ll.fit(titanic, "class*age + sex").coefficients().loc["class × age[crew, adult]", "note"]
        == "not identified"
    )
    assert "repeats other terms" in set(
        ll.fit(ll.load("mental_health"), "row_column_effects").coefficients()["note"]
    )


def test_scores_layers_and_groups_agree_with_a_glm():
    table = ll.load("yamaguchi_mobility")
    i, j, k = np.indices(table.shape).reshape(3, -1)
    u, grid = (
        np.array([1990, 2000, 2001, 2010, 2030]),
        [[min(abs(a - b), 2) % 2 for b in range(5)] for a in range(5)],
    )
    fit = ll.fit(table, "linear_by_linear(father, son)*country", scores={"father": u}, groups=grid)
    extra = [abs(i - j) == 1, *((u[i] - 2000) * j * (k == layer) for layer in range(3))]
    x = np.column_stack([indicators(table.shape, [(0, 2), (1, 2)]), *extra])
    expected, g2, df = glm_fit(x, table.counts.ravel() * 1.0, np.ones(75, dtype=bool), np.ones(75))
    assert (fit.g2, fit.df) == (pytest.approx(g2), df)
    m = np.log(expected).reshape(table.shape)[:, :, 0]
    slope = (m[0, 3] + m[1, 4] - m[0, 4] - m[1, 3]) / 10
    assert fit.coefficients().loc["uniform_association", "estimate"] == pytest.approx(slope)


def test_unidiff_scores_survive_a_diagonal_term():
    fit = ll.fit(ll.load("yamaguchi_mobility"), "unidiff + diagonal*country")
    m = np.log(fit.expected)
    off_diagonal = m[0, 3] + m[1, 4] - m[0, 4] - m[1, 3]
    assert fit.scores()["estimate"].tolist() == pytest.approx(off_diagonal / off_diagonal[0])
    assert fit.df == 75 - 27 - 15 - 11 - 2


@pytest.mark.parametrize("seed", range(4))
def test_rc_reaches_the_best_of_many_independent_climbs(seed):
    random = np.random.default_rng(seed)
    counts = random.poisson(30 * random.lognormal(0, 0.8, (4, 4))) + 1

    def loss(theta):
        a, b, u, v = theta.reshape(4, 4)
        gap = np.exp((a[:, None] + b + np.outer(u, v)).clip(-30, 30))
        slope = gap - counts
        return -poisson.logpmf(counts, gap).sum(), np.r_[slope.sum(1), slope.sum(0), slope @ v, u @ slope]

    best = min(minimize(loss, random.normal(size=16), jac=True, method="L-BFGS-B").fun for _ in range(8))
    fit = ll.fit(table_from(counts), "rc1")
    assert -poisson.logpmf(counts, np.asarray(fit.expected)).sum() <= best + 1e-6
    assert ll.fit(table_from(counts), "rc1").g2 == fit.g2


def test_rc_without_a_finite_estimate_says_so():
    with pytest.raises(ll.LoglinError, match="No finite estimate"):
        ll.fit(table_from([[0, 10, 10], [10, 10, 10], [10, 10, 10]]), "rc1")


def test_rc_on_exact_independence_fits_but_has_no_scores():
    fit = ll.fit(table_from(np.outer([1, 2, 3], [5, 5, 10])), "rc1")
    assert (round(fit.g2, 8), fit.df) == (0, 1)
    with pytest.raises(ll.LoglinError, match="do not determine"):
        fit.scores()


def test_too_many_parameters_are_refused_before_any_work():
    table = table_from(np.ones((100, 100, 2)))
    with pytest.raises(ll.LoglinError, match="parameters, and the limit"):
        ll.fit(table, "saturated").coefficients()
    with pytest.raises(ll.LoglinError, match="design entries or more"):
        ll.fit(table_from(np.ones((1000, 1000))), "symmetry")


def test_fits_in_threads_leave_blas_as_it_was():
    table = table_from(np.random.default_rng(0).poisson(9, (6, 6, 6)) + 1)
    with threadpool_limits(2, "blas"):
        before = [pool["num_threads"] for pool in threadpool_info()]
        with ThreadPoolExecutor(8) as pool:
            assert len({round(g2, 6) for g2 in pool.map(lambda _: ll.fit(table, ".^2").g2, range(200))}) == 1
        assert [pool["num_threads"] for pool in threadpool_info()] == before


@pytest.mark.parametrize(
    "work",
    [
        lambda fit: fit.intervals(),
        lambda fit: ll.simulate(fit, draws=30),
        lambda fit: ll.search(fit.table, method="exhaustive"),
    ],
    ids=["intervals", "simulate", "search"],
)
def test_many_small_fits_keep_to_one_thread(work, monkeypatch):
    """On a busy machine, threads that wait for each other make them many times slower."""
    fit = ll.fit(ll.load("ucb_admissions"), "[AD][GD][AG]")
    blas, seen = ThreadpoolController().select(user_api="blas"), set()

    def look(*arguments, **options):
        seen.update(pool["num_threads"] for pool in blas.info())

    monkeypatch.setattr("loglin_teach.fitting.linear_algebra.tick", look)
    monkeypatch.setattr("loglin_teach.fitting.speed.many_tables.tick", look)
    with threadpool_limits(2, "blas"):
        work(fit)
        assert {pool["num_threads"] for pool in blas.info()} == {2}
    assert seen == {1}


def test_a_labelled_grid_of_groups_or_scores_is_read_by_its_labels():
    table = ll.load("hauser_mobility")
    levels, grid = list(table.levels["father"]), np.diag([1, 1, 1, 0, 2])
    frame = pd.DataFrame(grid, levels, levels).astype("Int64").replace(0, pd.NA)
    assert ll.fit(table, groups=frame.iloc[::-1]).g2 == pytest.approx(ll.fit(table, groups=grid).g2)
    mistyped = pd.Series([9, 4, 3, 2, 1], ["frm", *levels[-2::-1]])
    with pytest.raises(ll.LoglinError, match="one number for each of its levels"):
        ll.fit(table, "linear_by_linear", scores={"son": mistyped})


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda t: t.proportions("father").margin("son"), "different wholes"),
        (lambda t: ll.fit(t).model.dropping("father:sn"), "no variable 'sn'"),
        (lambda t: ll.fit(t, "marginal_homogeneity", scores={"son": range(5)}), "takes no scores"),
    ],
)
def test_what_would_be_ignored_or_meaningless_is_refused(mistake, words):
    with pytest.raises(ll.LoglinError, match=words):
        mistake(ll.load("hauser_mobility"))


def test_a_contrast_is_named_by_all_its_weights():
    fit = ll.fit(ll.load("ucb_admissions"))
    contrast = fit.contrast({"department[C]": 1, "department[D]": -1})
    assert contrast.name == "1 × department[C] − 1 × department[D]"

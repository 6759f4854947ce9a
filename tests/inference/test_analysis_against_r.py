"""Intervals, classical results, association models and logits on published data, against R."""

import json

import numpy as np
import pandas as pd
import pytest
from paths import REFERENCE

import loglin_teach as ll

R = json.loads((REFERENCE / "analysis.json").read_text(encoding="utf-8"))


def cases(kind):
    tables = {name: ll.Table(R["tables"][name]["counts"], R["tables"][name]["levels"]) for name in R[kind]}
    return pytest.mark.parametrize(
        ("table", "r"), [(tables[n], R[kind][n]) for n in tables], ids=list(tables)
    )


def close(ours, theirs, tolerance=1e-6):
    np.testing.assert_allclose(np.asarray(ours, dtype=float), theirs, rtol=tolerance, atol=tolerance)


@cases("fits")
def test_estimates(table, r):
    a, b, c = table.variables
    fit = ll.fit(table, [[a, b], [b, c]])
    order = [abs(fit.coefficients()["estimate"].to_numpy() - value).argmin() for value in r["estimate"]]
    close(fit.covariance().iloc[order, order], r["covariance"])
    close(
        fit.intervals().iloc[order][["lower", "upper"]], r["profile"], 1e-4
    )  # R's is a spline through a grid
    close(fit.log_likelihood, r["log_likelihood"])
    first, last = fit.coefficients().index[[order[1], order[-1]]]
    v, contrast = np.array(r["covariance"]), fit.contrast({first: 1, last: -2})
    close(
        [contrast.estimate, contrast.se**2],
        [r["estimate"][1] - 2 * r["estimate"][-1], v[1, 1] + 4 * v[-1, -1] - 4 * v[1, -1]],
    )

    quasi, smaller = (ll.fit(table, model, dispersion="quasi") for model in ([[a, b], [b, c]], [[a], [b, c]]))
    close(quasi.dispersion, r["dispersion"])
    close(quasi.coefficients().iloc[order][["estimate", "se", "z", "p_value"]], r["quasi"])
    close([ll.lrt(smaller, quasi).statistic, ll.lrt(smaller, quasi).p_value], r["f"])


@cases("ordered")
def test_gamma_and_trend(table, r):
    result = ll.two_way(table)
    close([result.gamma, result.gamma_se, result.trend.statistic], [*r["gamma"], r["trend"]])


@cases("fisher")
def test_fisher(table, r):
    result = ll.two_way(table)
    assert result.fisher_p == pytest.approx(r, rel=1e-6, abs=4 * result.fisher_se)
    assert result.fisher_se == 0 or table.n == 91  # the couples' margins allow too many tables to list


@cases("risks")
def test_risks(table, r):
    result = ll.two_way(table, *table.variables[:2])
    close([result.relative_risk, *result.relative_risk_ci], r["ratio"])
    close([result.risk_difference, *result.risk_difference_ci], [np.mean(r["difference"]), *r["difference"]])


@cases("cmh")
def test_general_association(table, r):
    test = ll.stratified(table, *table.variables).cmh
    close([test.statistic, test.df], r)


@cases("exact")
def test_exact_conditional(table, r):
    exact = ll.stratified(table, *table.variables).exact
    assert exact.p_value == pytest.approx(r[0], rel=1e-6)
    close([exact.odds_ratio, *exact.odds_ratio_ci], r[1:], 2e-3)  # R stops its search for a root early


@cases("agreement")
def test_agreement(table, r):
    result = ll.agreement(table)
    close([result.kappa, result.kappa_se, result.weighted_kappa, result.weighted_kappa_se], r["kappa"])
    close([result.symmetry.statistic, result.marginal_homogeneity.statistic], [r["bowker"], r["stuart"]])
    column = table.variables[1]
    close(ll.agreement(table.reorder(column, table.levels[column][::-1])).weighted_kappa, r["kappa"][2])


@cases("bradley_terry")
def test_bradley_terry(table, r):
    result = ll.bradley_terry(table)
    close([result.g2, result.df], [r["g2"], r["df"]])
    close(result.coefficients()[["estimate", "se"]], r["abilities"], 1e-5)


@cases("rc")
def test_association_models(table, r):
    two, same = ll.fit(table, "rc2"), ll.fit(table, "rc_homogeneous + diagonal")
    close([two.g2, two.df, same.g2, same.df], [*r["rc2"], *r["homogeneous"]])
    close(same.coefficients().filter(like="diagonal", axis=0)[["estimate", "se"]], r["diagonal"], 1e-4)
    assert np.isnan(ll.lrt(ll.fit(table, "rc1"), two).p_value)


@cases("correspondence")
def test_correspondence_map(table, r):
    close(abs(ll.plot.correspondence(table).collections[0].get_offsets()), np.abs(r))


@cases("rake")
def test_raking(table, r):
    even = table.with_counts(np.outer(*(np.arange(1, size + 1) for size in table.shape)))
    margins = {v: dict(zip(levels, even.margin(v).counts, strict=True)) for v, levels in table.levels.items()}
    close(ll.rake(table, margins).counts.ravel(), r)


@cases("power")
def test_power(table, r):
    close(ll.power(table, "independence", n=60), r)
    n = ll.sample_size(table, "independence")
    assert ll.power(table, "independence", n=n - 1) < 0.8 <= ll.power(table, "independence", n=n)


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("menarche", "Menarche/Total ~ log(Age)"),
        ("snails", "cbind(Deaths, N - Deaths) ~ factor(Temp) + Exposure + I(Exposure^2)"),
    ],
)
def test_logits(name, formula):
    r = R["logits"][name]
    frame = pd.DataFrame(r["data"])
    logit = ll.logit(frame, formula)
    order = [abs(logit.coefficients()["estimate"].to_numpy() - value).argmin() for value in r["estimate"]]
    close(
        logit.intervals().iloc[order][["estimate", "lower", "upper"]],
        np.c_[r["estimate"], r["profile"]],
        1e-4,
    )
    close([logit.g2, logit.df, logit.evaluate(frame).auc], [*r["fit"], r["auc"]])
    close(logit.residuals()[["pearson", "deviance", "adjusted", "leverage"]], r["residuals"])
    close(logit.predict(frame, level=0.95), r["predictions"])
    close(ll.logit(frame, logit.formula).g2, logit.g2)
    groups = logit.evaluate(frame).calibration
    close(
        groups["cases"] @ groups["predicted"], groups["cases"] @ groups["share"]
    )  # the intercept's equation


def test_an_ordinal_logits_profile():
    intervals = ll.ordinal_logit(ll.load("housing"), "satisfaction ~ influence + contact").intervals()
    close(intervals.iloc[2:][["lower", "upper"]], R["ordinal"], 1e-3)
    assert (intervals["lower"] < intervals["estimate"]).all()

"""Every answer computed in R."""

import numpy as np
import pytest
from reference_cases import agree, agree_coefficients, cases, margin_set, table_of

import loglin_teach as ll


def fit_of(table, spec):
    return ll.fit(table, spec["model"] if "model" in spec else spec["margins"])


@cases("hierarchical", "boundary", "square", "ordinal")
def test_loglinear(case):
    fit, want = fit_of(table_of(case), case), case["expected"]
    assert fit.df == want["df"]
    for name in {"n", "g2", "x2", "p_value", "aic", "bic", "dissimilarity"} & set(want):
        agree(getattr(fit, name), want[name])
    if "fitted" in want:
        agree(fit.expected, want["fitted"])
        assert (np.ravel(fit.expected) == 0).tolist() == [m == 0 for m in want["fitted"]]
    for kind, values in want.get("residuals", {}).items():
        agree(fit.residuals(kind), values)
    for coding, values in want.get("coefficients", {}).items():
        agree_coefficients(fit.coefficients(coding), values)
    if "facial_set" in want:
        assert fit.facial_set.ravel().tolist() == want["facial_set"]
        assert (fit.exists, fit.df_nominal, fit.rank) == (
            want["mle_exists"],
            want["df_nominal"],
            want["rank"],
        )
    if "beta" in want:
        agree(
            fit.coefficients().loc["uniform_association", ["estimate", "se"]], [want["beta"], want["beta_se"]]
        )
    for weights, key in [("unweighted", "unweighted"), ("marginal", "marginal_weighted")]:
        if scores := want.get(key):
            agree(
                fit.scores(weights)["estimate"],
                [scores["phi"], *scores["row_scores"], *scores["column_scores"]],
            )
    if "layer_scores" in want:
        agree(fit.scores()["estimate"], want["layer_scores"])


@cases("hierarchical", "boundary")
def test_loglinear_by_the_method_for_large_tables(case, monkeypatch):
    monkeypatch.setattr("loglin_teach.models.design.DENSE_WORK", 0)
    for module in ("estimate", "residuals"):
        monkeypatch.setattr(f"loglin_teach.fitting.{module}.closed_form_steps", lambda *_: None)
    test_loglinear(case)


@cases("lrt")
def test_lrt(case):
    table, want = table_of(case), case["expected"]
    smaller, larger = fit_of(table, case["reduced"]), fit_of(table, case["full"])
    for test in (ll.lrt(smaller, larger), ll.lrt(larger, smaller)):
        assert test.df == want["delta_df"]
        agree([test.g2, test.p_value], [want["delta_g2"], want["p_value"]])


@pytest.mark.parametrize("form", ["table", "cells", "cases"])
@cases("logit", "multinomial", "ordinal_logit")
def test_logits(case, form):
    want, response = case["expected"], case["response"]
    if case["table"] == "weather_numeric":
        data = rows = ll.load_rows("weather_numeric")
    else:
        table = table_of(case)
        rows = table.to_frame()
        data = {"table": table, "cells": rows, "cases": table.to_cases()}[form]
    formula = f"{response} ~ {' + '.join('*'.join(term) for term in case['terms']) or 1}"
    if case["kind"] == "logit":
        fit = ll.logit(data, formula, event=case["event"])
    elif case["kind"] == "multinomial":
        fit = ll.multinomial_logit(data, formula)
    else:
        fit = ll.ordinal_logit(data, formula, kind=case["model"])

    agree(fit.g2, want["deviance"])
    assert fit.separated == want.get("separated", False)
    others = [name for name in rows if name not in (response, "count")]
    groups = rows.groupby(others, sort=False, observed=True)["count"].sum().reset_index().query("count > 0")
    agree(fit.predict(groups), want["fitted_probability"])
    if fit.separated:
        assert fit.separating
        assert "does not exist" in set(fit.coefficients()["note"])
        return
    assert fit.df == want["df"]
    cuts = len(want.get("intercepts", []))
    agree_coefficients(fit.coefficients().iloc[cuts:], want["coefficients"])
    if cuts:
        agree(
            fit.coefficients().iloc[:cuts][["estimate", "se"]].T, [want["intercepts"], want["intercepts_se"]]
        )
    if "log_likelihood" in want:
        agree(fit.log_likelihood, want["log_likelihood"])
    margins = want.get("equivalent_margins") or want.get("equivalent_loglinear", {}).get("margins")
    if margins and form == "table":
        twin = fit.loglinear()
        assert (margin_set(twin.model.margins), twin.df) == (margin_set(margins), want["df"])
        agree(twin.g2, want["deviance"])
        if cuts:
            slopes = want["coefficients"]
            agree(twin.coefficients()["estimate"].iloc[-len(slopes) :], [b["estimate"] for b in slopes])


@cases("two_way")
def test_two_way(case):
    table, want = table_of(case), dict(case["expected"])
    if "log_odds_ratio_se" in want:
        got = ll.odds_ratios(table, case["row"], case["column"])[["odds_ratio", "lower", "upper", "se_log"]]
        agree(got, [want["odds_ratio"], *want["odds_ratio_ci"], want.pop("log_odds_ratio_se")])
    result = ll.two_way(table, case["row"], case["column"])
    for name, value in want.items():
        agree(getattr(result, name), value)


@cases("stratified")
def test_stratified(case):
    arguments, want = (table_of(case), case["row"], case["column"], case["strata"]), case["expected"]
    result = ll.stratified(*arguments)
    agree(result.common_odds_ratio, want["common_odds_ratio"])
    agree(result.common_odds_ratio_ci, want["common_odds_ratio_ci"])
    for name in {"cmh", "breslow_day", "breslow_day_tarone", "woolf"} & set(want):
        test = getattr(result, name)
        assert test.df == want[name]["df"]
        agree([test.statistic, test.p_value], [want[name]["statistic"], want[name]["p_value"]])
    if "stratum_odds_ratios" in want:
        agree(ll.odds_ratios(*arguments)["odds_ratio"], want["stratum_odds_ratios"])

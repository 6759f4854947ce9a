"""Weights, strata and clusters: against R's survey package, and in seeded simulations."""

import copy
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from paths import REFERENCE

import loglin_teach as ll
from loglin_teach.cli import main

ANSWERS = json.loads((REFERENCE / "survey.json").read_text(encoding="utf-8"))
designs = pytest.mark.parametrize("case", ANSWERS.values(), ids=ANSWERS)


def rows(case):
    return pd.read_csv(REFERENCE / f"survey_{case['file']}.csv")


def table_of(case, *variables):
    return ll.tabulate(rows(case), [case["y"], *variables], **case["design"])


def sorted_rows(case):
    """With levels in R's order."""
    frame = rows(case)
    words = [name for name in frame if not pd.api.types.is_numeric_dtype(frame[name])]
    return frame.assign(**{name: pd.Categorical(frame[name], ordered=True) for name in words})


@designs
def test_two_way_tests_are_those_of_svychisq(case):
    table = table_of(case, case["a"], case["b"])
    assert (table.n, table.design.df) == (case["n"], case["design_df"])
    assert table.counts.sum() == pytest.approx(case["n"])
    for want in case["two_way"]:
        assert ll.two_way(table, want["row"], want["column"]).p_value == pytest.approx(
            want["p_value"], rel=1e-6
        )
    part = table.slice({case["b"]: case["domain"]["level"]})
    assert part.n == (rows(case).dropna()[case["b"]] == case["domain"]["level"]).sum()
    assert ll.two_way(part).p_value == pytest.approx(case["domain"]["p_value"], rel=1e-6)


@designs
def test_tests_and_errors_are_those_of_svyloglin(case):
    y, a, b = case["y"], case["a"], case["b"]
    table = table_of(case, a, b)
    larger = ll.fit(table, ".^2")
    test, want = ll.lrt(ll.fit(table, f"{a}*{b} + {y}*{b}"), larger), case["lrt"]
    assert (test.g2, test.correction.mean, test.p_value) == pytest.approx(
        (want["g2"], want["effect"], want["p_value"]), rel=1e-4
    )
    lambdas = larger.coefficients("sum")
    row = lambdas[[term == (y, a) for term in lambdas["term"]]].iloc[0]
    assert (abs(row["estimate"]), row["se"]) == pytest.approx(tuple(case["lambda"].values()), rel=1e-4)


@designs
def test_odds_ratios_have_linearised_errors(case):
    got, want = ll.odds_ratios(table_of(case, case["a"])).iloc[0], case["log_odds_ratio"]
    assert (abs(np.log(got["odds_ratio"])), got["se_log"]) == pytest.approx(
        (abs(want["estimate"]), want["se"])
    )


@designs
def test_logits_are_those_of_svyglm(case):
    want, frame = case["logit"], sorted_rows(case)
    logit = ll.logit(frame, want["formula"], **case["design"])
    got = logit.coefficients()
    order = np.argsort(got["estimate"].to_numpy())[np.argsort(np.argsort(want["estimate"]))]
    for column in ("estimate", "se", "p_value"):
        np.testing.assert_allclose(got[column].iloc[order], want[column], rtol=1e-5)
    fewer = ll.logit(frame, want["formula"].replace(f"{case['a']} + ", ""), **case["design"])
    # R leaves the intercept's design effect out of its AIC, which moves a difference a little.
    assert fewer.aic - logit.aic == pytest.approx(want["aic_gain"], abs=0.5)


@designs
def test_ordinal_logits_are_those_of_svyolr(case):
    want, frame = case["ordinal"], sorted_rows(case)
    if case["file"] == "nhanes":
        frame = frame.assign(age=frame["age"].where(frame["high"].notna()))
    got = ll.ordinal_logit(frame, want["formula"], **case["design"]).coefficients()
    order = np.argsort(got["estimate"].to_numpy())[np.argsort(np.argsort(want["estimate"]))]
    np.testing.assert_allclose(got["estimate"].iloc[order], want["estimate"], atol=1e-4)
    np.testing.assert_allclose(got["se"].iloc[order], want["se"], rtol=2e-3)


@designs
@pytest.mark.parametrize("event", ["Yes", "No"])
def test_a_survey_logit_agrees_with_its_twin(case, event):
    y, a, b = case["y"], case["a"], case["b"]
    table = table_of(case, a, b)
    logits = [ll.logit(table, f"{y} ~ 1"), ll.logit(table, f"{y} ~ {a} + {b}", event)]
    twins = [logit.loglinear() for logit in logits]
    assert ll.lrt(*logits).p_value == pytest.approx(ll.lrt(*twins).p_value)
    for logit, twin in zip(logits, twins, strict=True):
        assert (logit.p_value, logit.aic, logit.bic) == pytest.approx((twin.p_value, twin.aic, twin.bic))


def sample(random, kind):
    """Three unrelated answers. In a clustered sample, each village leans its own way on each."""
    n, villages = 1200, 60
    village = np.repeat(np.arange(villages), n // villages)
    lean = random.normal(0, 0.8 if "cluster" in kind else 0, (3, villages))[:, village]
    latent = lean + random.normal(size=(3, n))
    frame = pd.DataFrame(
        {
            "a": np.digitize(latent[0], [0]),
            "b": np.digitize(latent[1], [-0.5, 0.5]),
            "c": np.digitize(latent[2], [0.2]),
        }
    ).astype(str)
    spread = 0.1 if kind == "gross" else 0.7
    return frame.assign(
        wt=(1500 * random.lognormal(0, spread, n)).round(), village=village, region=village // 15
    )


SAMPLES = {
    "gross": {"weights": "wt"},
    "unequal": {"weights": "wt"},
    "clusters": {"cluster": "village"},
    "stratified clusters": {"weights": "wt", "strata": "region", "cluster": "village"},
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_true_model_is_rejected_about_one_time_in_twenty(kind):
    random, found = np.random.default_rng(0), []
    for _ in range(1000):  # enough for 3% and 8% to be three standard errors from 5%
        table = ll.tabulate(sample(random, kind), ["a", "b", "c"], **SAMPLES[kind])
        fit, logit = ll.fit(table), ll.logit(table, "a ~ b + c")
        found.append(
            {
                "fit": fit.p_value,
                "term": ll.lrt(fit, ll.fit(table, "a*b + c")).p_value,
                "two-way": ll.two_way(table, "b", "c").p_value,
                "logit": ll.lrt(ll.logit(table, "a ~ c"), logit).p_value,
                "coefficient": logit.coefficients()["p_value"].iloc[-1],
                "Mantel-Haenszel": ll.stratified(table, "a", "c").cmh.p_value,
            }
        )
    sizes = (pd.DataFrame(found) < 0.05).mean()
    assert sizes.between(0.03, 0.08).all(), sizes


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_search_finds_no_association_in_a_survey_of_noise(kind):
    random = np.random.default_rng(0)
    tables = [ll.tabulate(sample(random, kind), ["a", "b", "c"], **SAMPLES[kind]) for _ in range(30)]
    assert np.mean([not ll.search(table).best.model.edges() for table in tables]) >= 0.9


def test_a_search_finds_a_real_association_in_a_survey():
    table = table_of(ANSWERS["nhanes"], "age", "sex")
    assert ("high", "age") in ll.search(table).best.model


def test_equal_weights_give_nearly_the_ordinary_results():
    plain = ll.load("housing")
    table = ll.tabulate(plain.to_cases().assign(w=7.0), weights="w")
    fit, same = ll.fit(table, ".^2"), ll.fit(plain, ".^2")
    assert (fit.n, fit.g2) == pytest.approx((same.n, same.g2))
    assert (fit.p_value, fit.bic) == pytest.approx((same.p_value, same.bic), rel=0.02)
    np.testing.assert_allclose(fit.coefficients()["se"][1:], same.coefficients()["se"][1:], rtol=0.1)
    gaps = np.asarray(fit.residuals("adjusted")) - np.asarray(same.residuals("adjusted"))
    assert np.median(abs(gaps)) < 0.1
    ordinal = [
        ll.ordinal_logit(t, "satisfaction ~ influence").test_proportional_odds() for t in (table, plain)
    ]
    assert ordinal[0].p_value == pytest.approx(ordinal[1].p_value, abs=0.02)
    common = [
        ll.stratified(t.merge("influence", {"some": ["medium", "high"]}), "influence", "contact")
        for t in (table, plain)
    ]
    assert common[0].common_odds_ratio_ci == pytest.approx(common[1].common_odds_ratio_ci, rel=0.01)
    scores = [ll.fit(t.margin("influence", "satisfaction"), "rc1").scores()["se"] for t in (table, plain)]
    np.testing.assert_allclose(*scores, rtol=0.05)


def test_the_design_follows_the_table_through_every_change():
    case = ANSWERS["nhanes"]
    frame = rows(case).dropna()
    table = ll.tabulate(frame, ["high", "age", "race"], **case["design"])
    changed = table.merge("age", {"old": ["a3", "a4"]}).reorder("race", ["r4", "r3", "r2", "r1"])
    changed = copy.deepcopy(changed.rename({"race": "group"}).margin("group", "age"))
    direct = ll.tabulate(
        frame.replace({"age": {"a3": "old", "a4": "old"}}), ["race", "age"], **case["design"]
    )
    assert ll.fit(changed).p_value == pytest.approx(ll.fit(direct).p_value)
    with pytest.raises(ll.LoglinError, match="different data"):
        ll.lrt(ll.fit(table), ll.fit(table.with_counts(table.counts), ".^2"))


@pytest.fixture
def survey():
    return sample(np.random.default_rng(3), "stratified clusters")


def test_files_engines_widgets_and_the_report_take_a_design(survey, tmp_path):
    design = SAMPLES["stratified clusters"]
    table = ll.tabulate(survey, **design)
    assert table.variables == ("a", "b", "c")
    p = ll.fit(table).p_value
    survey.to_csv(tmp_path / "s.csv", index=False)
    assert ll.fit(ll.read_table(tmp_path / "s.csv", **design)).p_value == pytest.approx(p)
    assert ll.fit(
        ll.tabulate(pl.DataFrame(survey.to_dict("list")).lazy(), **design)
    ).p_value == pytest.approx(p)
    explorer = ll.explore(table)
    assert f"p = {p:.3f}" in repr(explorer) and "Rao-Scott" in repr(explorer)
    explorer.toggle("a:b")
    assert f"p = {ll.lrt(ll.fit(table), explorer.fit).p_value:.3f}:" in repr(explorer)
    options = [word for name, column in design.items() for word in (f"--{name}", column)]
    assert main(["report", str(tmp_path / "s.csv"), *options]) == 0
    page = (tmp_path / "s-report.html").read_text(encoding="utf-8")
    assert "Rao-Scott" in page and "n = 1200" in page and f"{p:.3f}" in page


@pytest.mark.parametrize(
    "read",
    [
        lambda frame, name, **more: ll.tabulate(frame, ["a", "b"], name, **more),
        lambda frame, name, **more: ll.tabulate(
            pl.DataFrame(frame.to_dict("list")), ["a", "b"], name, **more
        ),
        lambda frame, name, **more: ll.read_table(frame.to_csv(index=False), ["a", "b"], name, **more),
        lambda frame, name, **more: ll.logit(frame, "a ~ b", count=name, **more),
    ],
    ids=["tabulate", "polars", "read_table", "logit"],
)
@pytest.mark.parametrize(("name", "scale"), [("wt", 1), ("PERWT", 1), ("v17", 1), ("count", 0.0007)])
def test_weights_are_not_read_as_frequencies_without_asking(survey, read, name, scale):
    frame = survey.drop(columns="wt").assign(**{name: survey["wt"] * scale})
    with pytest.raises(ll.LoglinError, match=f"weights='{name}'"):
        read(frame, name)
    assert read(frame, name, weights=False).n == pytest.approx(frame[name].sum())


def test_an_unused_weight_is_pointed_out_and_fractions_get_no_verdict(survey):
    assert "pass weights='wt'" in repr(ll.tabulate(survey, ["a", "b"]))
    assert ll.fit(ll.Table([[10.5, 80], [90, 20]], {"a": [0, 1], "b": [0, 1]})).rejected is None


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda t, f: ll.two_way(t, "a", "c").fisher_p, "cannot be corrected for a survey"),
        (lambda t, f: ll.two_way(t, "a", "c", yates=True), "survey's design"),
        (lambda t, f: ll.simulate(ll.fit(t)), "survey's design"),
        (lambda t, f: ll.group_variables(t), "survey's design"),
        (lambda t, f: ll.group_variables(f, count="wt"), "sampling weights"),
        (lambda t, f: ll.widgets.sample_size_dial(t), "survey's design"),
        (lambda t, f: t.to_cases(), "survey"),
        (lambda t, f: ll.logit(t, "a ~ b", weights="wt"), "holds its own"),
        (lambda t, f: ll.tabulate(f, ["a"], "wt", weights="wt"), "one row a respondent"),
        (lambda t, f: ll.tabulate(f, ["a"], weights="wgt"), "Did you mean 'wt'"),
        (lambda t, f: ll.tabulate(f, ["a"], weights=f["wt"]), "name of one column"),
        (lambda t, f: ll.tabulate(f, ["a"], strata="village", cluster="village"), "only one cluster"),
        (lambda t, f: ll.tabulate(f.assign(wt=f["wt"].shift()), ["a"], weights="wt"), "missing in 1 of"),
        (lambda t, f: ll.tabulate(f.assign(wt=-f["wt"]), ["a"], weights="wt"), "negative"),
        (lambda t, f: ll.tabulate(ll.load("titanic").to_frame(), weights="count"), "count='count'"),
    ],
)
def test_refusals(survey, attempt, words):
    with pytest.raises(ll.LoglinError, match=words):
        attempt(ll.tabulate(survey, **SAMPLES["stratified clusters"]), survey)

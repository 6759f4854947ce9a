import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from independent import table_from
from scipy.optimize import minimize
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

import loglin_teach as ll

WEATHER = ll.load_rows("weather_numeric")


def people(outcomes, rows=300, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"town": np.resize(["a", "b", "c"], rows), "year": random.normal(2000, 5, rows)})
    latent = 0.2 * (frame["year"] - 2000) + (frame["town"] == "b") + random.logistic(size=rows)
    return frame.assign(y=np.digitize(latent, np.linspace(-1, 1, outcomes - 1)))


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["1", "a", "a + b", "a*b + c", "a + b + c"]),
    st.integers(2, 4),
    st.booleans(),
)
def test_a_logit_and_its_twin_agree_even_when_separated(seed, terms, outcomes, adjacent):
    random = np.random.default_rng(seed)
    counts = random.poisson(random.choice([0.3, 1, 5]), (3, 2, 2, outcomes))
    counts[0, 0, 0] += adjacent or counts.sum() == 0
    table, formula = table_from(counts), f"d ~ {terms}"
    logit = (
        ll.ordinal_logit(table, formula, "adjacent_category")
        if adjacent
        else ll.multinomial_logit(table, formula)
    )
    twin = logit.loglinear()
    assert (logit.g2, logit.df) == (pytest.approx(twin.g2, abs=1e-6), twin.df)
    assert logit.separated == (~twin.facial_set[counts.any(-1)]).any()
    assert bool(logit.separating) == logit.separated
    assert "nan" not in repr(logit)


def test_numeric_predictors_agree_with_statsmodels():
    frame, new = people(2), people(2, 5, seed=1)
    ours, theirs = ll.logit(frame, "y ~ town*year"), smf.logit("y ~ town*year", frame).fit(disp=False)
    assert ours.coefficients()["estimate"].tolist() == pytest.approx(theirs.params.tolist(), rel=1e-5)
    assert ours.coefficients()["se"].tolist() == pytest.approx(theirs.bse.tolist(), rel=1e-5)
    assert ours.coefficients()["upper"].iloc[3] == pytest.approx(np.exp(theirs.conf_int().iloc[3, 1]))
    assert ours.predict(new).tolist() == pytest.approx(theirs.predict(new).tolist())

    frame = people(4)
    ours, theirs = (
        ll.multinomial_logit(frame, "y ~ town + year"),
        smf.mnlogit("y ~ town + year", frame).fit(disp=False),
    )
    assert ours.coefficients()["estimate"].tolist() == pytest.approx(
        theirs.params.T.to_numpy().ravel(), rel=1e-5
    )

    frame["year"] -= 1995
    model = OrderedModel.from_formula("y ~ town + year", frame, distr="logit")
    theirs = model.fit(method="newton", disp=False).params.to_numpy()
    expected = [*model.transform_threshold_params(theirs)[1:-1], *theirs[:3]]
    assert ll.ordinal_logit(frame, "y ~ town + year").coefficients()["estimate"].tolist() == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize(
    ("labels", "event"),
    [
        (["yes", "no"], "yes"),
        ([True, False], "True"),
        ([1, 0], "1"),
        ([1, 2], "1"),
        (["won", "lost"], "lost"),
    ],
)
def test_the_default_event_is_shown(labels, event):
    logit = ll.logit(pd.DataFrame({"y": labels, "count": [3, 4]}), "y ~ 1")
    assert logit.event == event
    assert f"y is {event}," in repr(logit)
    assert f"y is {event}," in repr(logit.coefficients())


def test_ungrouped_cases_have_a_test_of_terms_but_not_of_fit():
    frame = people(2)
    smaller, larger = ll.logit(frame, "y ~ 1"), ll.logit(frame, "y ~ year")
    assert np.isnan(larger.p_value)
    assert ll.lrt(smaller, larger).p_value == pytest.approx(
        smf.logit("y ~ year", frame).fit(disp=False).llr_pvalue
    )


def test_unused_columns_do_not_sway_a_test_under_separation():
    frame = people(2).assign(y=lambda d: d["y"] * (d["town"] != "c"))
    (a, b), (c, d) = ([ll.logit(f, m) for m in ("y ~ 1", "y ~ town")] for f in (frame, frame[["y", "town"]]))
    assert ll.lrt(a, b).df == ll.lrt(c, d).df == 2
    assert a.bic - b.bic == pytest.approx(c.bic - d.bic)


def test_a_named_count_column_is_shown_and_remembered():
    cells = ll.load("diamond_sales_400").to_frame().rename(columns={"count": "w"})
    logit = ll.logit(cells, "outcome ~ shape", count="w")
    assert "the sum of 'w'" in repr(logit)
    assert logit.evaluate(cells).right == 120 + 140
    assert np.isnan(ll.logit(people(2).assign(w=2), "y ~ year", count="w").p_value)


def test_evaluation():
    train, test = people(3), people(3, 80, seed=2)
    p = smf.mnlogit("y ~ town + year", train).fit(disp=False).predict(test).to_numpy()
    result = ll.multinomial_logit(train, "y ~ town + year").evaluate(test)
    assert (result.right, result.wrong) == (
        (p.argmax(1) == test["y"]).sum(),
        (p.argmax(1) != test["y"]).sum(),
    )
    assert result.log_loss == pytest.approx(-np.log(p[np.arange(80), test["y"]]).mean())
    assert result.confusion.margin("actual").counts.tolist() == np.bincount(test["y"]).tolist()


def test_missing_values_are_counted_only_in_columns_that_are_used():
    frame = people(2).assign(unused=np.nan)
    frame.loc[:4, "year"] = np.nan
    assert "5 rows left out" in repr(ll.logit(frame, "y ~ year"))
    assert ll.logit(frame, "y ~ town").n == 300


def test_separation_names_its_cause():
    assert ll.logit(WEATHER, "play ~ .").separating == ("outlook = overcast",)
    titanic = ll.logit(ll.load("titanic"), "survived ~ class*age + sex")
    assert titanic.separating == ("class = first and age = child", "class = second and age = child")
    line = pd.DataFrame({"x": [1, 2, 3, 3.001, 5, 6], "y": [0, 0, 0, 1, 1, 1]})
    assert ll.logit(line, "y ~ x").separating == ("a combination of x",)
    assert ll.logit(line, "y ~ x").predict(pd.DataFrame({"x": [0, 9]})).tolist() == [0, 1]


def test_an_extreme_but_overlapping_predictor_is_not_separation():
    frame = pd.DataFrame({"x": [-500, -1, 0, 1, 2, 500], "y": [0, 0, 1, 0, 1, 1]})
    logit = ll.logit(frame, "y ~ x")
    assert (logit.separated, logit.df) == (False, 4)


def test_separated_proportional_odds_is_the_fit_to_the_other_groups():
    table = table_from([[5, 3, 2], [2, 4, 6], [0, 0, 7]])
    whole, rest = (ll.ordinal_logit(t, "b ~ a") for t in (table, table.slice(a=[0, 1])))
    assert whole.separating == ("a = 2",)
    assert (whole.g2, whole.df) == (pytest.approx(rest.g2), rest.df)
    assert whole.coefficients()["se"].iloc[:3].tolist() == pytest.approx(rest.coefficients()["se"].tolist())


def test_the_ridge_is_wekas():
    x = pd.get_dummies(WEATHER[["outlook", "temperature", "humidity"]], dtype=float).assign(
        windy=WEATHER["windy"] == "yes"
    )
    z, y = ((x - x.mean()) / x.std()).to_numpy(dtype=float), WEATHER["play"] == "yes"
    best = minimize(
        lambda b: np.logaddexp(0, np.where(y, -1, 1) * (b[0] + z @ b[1:])).sum() + b[1:] @ b[1:],
        np.zeros(7),
        tol=1e-9,
    ).x
    logit = ll.logit(WEATHER, "play ~ .", ridge=1)
    assert logit.predict(WEATHER).tolist() == pytest.approx(expit(best[0] + z @ best[1:]), abs=1e-6)
    assert logit.coefficients("every_level").loc["outlook[sunny]", "estimate"] == pytest.approx(
        -0.80, abs=0.005
    )
    assert not logit.separated


@pytest.mark.parametrize("fit", [ll.multinomial_logit, ll.ordinal_logit])
def test_the_ridge_ignores_the_order_of_levels(fit):
    table = ll.load("housing")
    turned = table.reorder("type", table.levels["type"][::-1]).reorder(
        "satisfaction", ["high", "medium", "low"]
    )
    a, b = (fit(t, "satisfaction ~ type*contact", ridge=20).predict(table) for t in (table, turned))
    assert a.to_numpy() == pytest.approx(b[a.columns].to_numpy())


def test_the_score_test_of_proportional_odds_is_the_derivatives_of_the_likelihood():
    from statsmodels.tools.numdiff import approx_fprime, approx_hess

    table = ll.load("arthritis")
    logit, counts = ll.ordinal_logit(table, "improvement ~ treatment + sex"), table.counts.reshape(4, 3)
    x = np.array([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]])

    def log_likelihood(theta):
        return (counts * np.log(np.diff(expit(x @ theta.reshape(2, 3).T), prepend=0, append=1))).sum()

    a1, a2, *slopes = logit.coefficients()["estimate"]
    at = np.r_[a1, -np.array(slopes), a2, -np.array(slopes)]
    score = approx_fprime(at, log_likelihood, centered=True)
    expected = score @ np.linalg.solve(-approx_hess(at, log_likelihood), score)
    assert logit.test_proportional_odds().statistic == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda: ll.logit(WEATHER, "play ~ outlook").predict(WEATHER.assign(outlook="foggy")),
            "'foggy'.* not seen",
        ),
        (
            lambda: ll.logit(WEATHER, "play ~ outlook").evaluate(WEATHER.assign(play="maybe")),
            "'maybe'.* not seen",
        ),
        (lambda: ll.logit(WEATHER, "play ~ humidity").predict(WEATHER[["windy"]]), "no column 'humidity'"),
        (
            lambda: ll.logit(ll.load("titanic"), "survived ~ class*age").predict(ll.load("titanic")),
            "combination",
        ),
        (lambda: ll.logit(WEATHER, "play ~ play"), "cannot be a predictor"),
        (lambda: ll.logit(WEATHER, "play ~ windy", event="Yes"), "Did you mean 'yes'"),
        (lambda: ll.logit(WEATHER, "outlook ~ windy"), "multinomial_logit"),
        (lambda: ll.logit(WEATHER, "play"), "response ~"),
        (lambda: ll.logit(pd.DataFrame({"y": [0, 1], "count": [31.5, 68.5]}), "y ~ 1"), "Percentages"),
        (lambda: ll.ordinal_logit(WEATHER, "outlook ~ windy"), "pd.Categorical"),
        (lambda: ll.logit(WEATHER, "play ~ windy", ridge=-1), "ridge"),
        (
            lambda: ll.ordinal_logit(ll.load("housing"), "satisfaction ~ type").loglinear(),
            "adjacent_category",
        ),
    ],
)
def test_refusals(action, message):
    with pytest.raises(ll.LoglinError, match=message):
        action()

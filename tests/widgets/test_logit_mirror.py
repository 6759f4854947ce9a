"""The logit mirror, against statsmodels and closed forms."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import loglin_teach as ll

UCB = ll.load("ucb_admissions")
CELLS = UCB.to_frame().assign(yes=lambda frame: (frame["admit"] == "admitted") * 1)


def poisson(formula):
    return smf.glm(f"count ~ {formula}", CELLS, family=sm.families.Poisson()).fit()


def check(mirror, formula):
    """The log-linear side is this Poisson model. Returns its coefficients that involve the response."""
    expected = poisson(formula)
    slopes = expected.params.filter(like="yes").to_numpy()
    assert mirror.fits.loglinear.df == expected.df_resid
    assert f">{expected.deviance:.2f}<" in mirror.view
    assert [pair.lam for pair in mirror.fits.pairs] == pytest.approx(slopes, abs=1e-6)
    return slopes


@pytest.fixture
def mirror():
    return ll.widgets.logit_mirror(UCB, "admit", event="admitted")


@pytest.mark.parametrize(
    ("off", "formula"),
    [
        ([], "yes*gender + yes*department"),
        (["gender"], "yes*department"),
        (["department"], "yes*gender"),
        (["gender", "department"], "yes"),
    ],
)
def test_term_switches_keep_the_match(mirror, off, formula):
    for name in off:
        mirror.buttons[name,].value = False
    slopes = check(mirror, f"{formula} + gender*department")
    assert [pair.beta for pair in mirror.fits.pairs] == pytest.approx(slopes, abs=1e-6)
    assert mirror.fits.logit.g2 == pytest.approx(mirror.fits.loglinear.g2)
    assert "They match" in mirror.view
    assert "≠" not in mirror.view


def test_dropping_the_margin_gives_the_marginal_odds_ratio(mirror):
    mirror.margin_button.value = False
    check(mirror, "yes*gender + yes*department")
    gender = mirror.fits.pairs[1]
    assert gender.lam == pytest.approx(np.log(557 * 1493 / (1278 * 1198)))
    assert gender.beta == pytest.approx(0.09987, abs=1e-5)  # R's glm
    assert "differ in 7 of 7 coefficients" in mirror.view


def test_one_predictor_keeps_its_coefficients_but_not_its_deviance(mirror):
    mirror.margin_button.value = False
    mirror.buttons["gender",].value = False
    check(mirror, "yes*department + gender")
    assert "different models" in mirror.view
    assert "still agree" in mirror.view


def test_the_interaction_brings_the_margin_and_lower_terms(mirror):
    mirror.margin_button.value = False
    mirror.buttons["gender",].value = False
    mirror.buttons["gender", "department"].value = True
    assert all(button.value for button in mirror.buttons.values())
    assert "still fitted" in mirror.view
    assert mirror.fits.pairs[1].lam == pytest.approx(np.log(89 * 313 / (19 * 512)))
    mirror.buttons["department",].value = False
    assert not mirror.buttons["gender", "department"].value


@pytest.mark.parametrize(
    ("name", "response"),
    [("titanic", "survived"), ("substance_use", "cigarette"), ("dayton_survey", "marijuana")],
)
def test_every_switch_on_other_tables(name, response):
    mirror = ll.widgets.logit_mirror(ll.load(name), response)
    for button in mirror.buttons.values():
        button.value = not button.value
        logit, loglinear, pairs = mirror.fits
        assert (logit.g2, logit.df) == (pytest.approx(loglinear.g2, abs=1e-6), loglinear.df)
        assert all(pair.same for pair in pairs)
        mirror.margin_button.value = False
        assert not re.search(r"\b(nan|inf)\b|ll-caution", mirror.view)
        mirror.margin_button.value = True


def test_an_unused_first_level_and_awkward_names():
    levels = {"<i>": ["none", "p", "q"], "my b": ["u", "v"], "y": ["yes", "no"]}
    table = ll.Table([0, 0, 0, 0, 10, 20, 30, 15, 12, 9, 7, 25], levels)
    mirror = ll.widgets.logit_mirror(table, "y")
    assert [pair.same for pair in mirror.fits.pairs] == [True] * 3
    assert "<i>" not in mirror.view


@pytest.mark.parametrize(
    ("name", "response", "message"),
    [
        ("ucb_admissions", "department", "two levels"),
        ("ucb_admissions", "admitt", "Did you mean 'admit'"),
        ("diamond_sales_400", "outcome", "2 to 4 predictors"),
    ],
)
def test_refusals(name, response, message):
    with pytest.raises(ll.LoglinError, match=message):
        ll.widgets.logit_mirror(ll.load(name), response)

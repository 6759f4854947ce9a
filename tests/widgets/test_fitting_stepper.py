"""The fitting stepper, against plain numpy and published fits."""

import numpy as np
import pytest

import loglin_teach as ll

SENIORS = ll.load("substance_use")


def test_each_click_matches_the_next_margin():
    stepper, observed = ll.widgets.fitting_stepper(SENIORS, "[AC][AM][CM]"), SENIORS.counts
    working = np.full((2, 2, 2), 2276 / 8)
    for other in (2, 1, 0, 2):
        before = working
        factors = observed.sum(other, keepdims=True) / working.sum(other, keepdims=True)
        working = working * factors
        stepper.next_button.click()
        np.testing.assert_allclose(stepper.cells, working)
        assert f">{2 * np.sum(observed * np.log(observed / working)):.2f}</b>" in stepper.view
        assert all(f"× {factor:.3f}" in stepper.view for factor in factors.flat)
    assert "spoilt the match of cigarette × marijuana" in stepper.view
    stepper.back_button.click()
    np.testing.assert_allclose(stepper.cells, before)
    stepper.reset_button.click()
    stepper.back_button.click()
    np.testing.assert_allclose(stepper.cells, 2276 / 8)


def test_running_on_reaches_the_published_fit():
    stepper = ll.widgets.fitting_stepper(SENIORS, ll.fit(SENIORS, ".^2"))
    stepper.finish_button.click()
    agresti = [910.4, 538.6, 44.6, 455.4, 3.6, 42.4, 1.4, 279.6]  # Categorical Data Analysis, 2002, chapter 8
    assert stepper.cells.ravel().round(1).tolist() == agresti
    finished = stepper.view
    stepper.next_button.click()
    assert stepper.view == finished
    assert "every margin matches" in finished


@pytest.mark.parametrize("model", ["[A][C][M]", "[AC][M]", "[AC][CM]", "[ACM]"])
def test_a_closed_form_takes_one_cycle(model):
    stepper = ll.widgets.fitting_stepper(SENIORS, model)
    stepper.finish_button.click()
    assert "After 1 cycle every margin matches" in stepper.view


def test_exposure_and_structural_zeros():
    table = ll.Table([[6, 0], [2, 10]], {"a": ["x", "y"], "b": ["u", "v"]})
    stepper = ll.widgets.fitting_stepper(table.with_exposure([[5, 0], [1, 2]]), "a")
    stepper.finish_button.click()
    np.testing.assert_allclose(stepper.cells, [[6, 0], [4, 8]])


def test_it_does_not_claim_to_reach_an_estimate_that_does_not_exist():
    stepper = ll.widgets.fitting_stepper(ll.load("zeros_opposite_corners"), ".^2")
    stepper.finish_button.click()
    assert "No finite estimate exists" in stepper.view
    assert "every margin matches" not in stepper.view


def test_an_empty_margin_gives_zeros():
    table = SENIORS.with_counts([0, 0, 3, 4, 5, 6, 7, 8])
    stepper = ll.widgets.fitting_stepper(table, ".^2")
    stepper.finish_button.click()
    assert stepper.cells[0, 0].tolist() == [0, 0]
    assert "every margin matches" in stepper.view
    assert "nan" not in stepper.view


def test_refusals():
    for model in ("diagonal", []):
        with pytest.raises(ll.LoglinError, match="margins alone"):
            ll.widgets.fitting_stepper(ll.load("hauser_mobility"), model)
    with pytest.raises(ll.LoglinError, match="too large to show"):
        ll.widgets.fitting_stepper(ll.Table(np.ones((60, 2)), {"a": range(60), "b": range(2)}))

"""The mystery table: its data follow the hidden model, and its clues and answers are true."""

from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import chi2

import loglin_teach as ll


def glm(table, formula):
    return smf.glm(f"count ~ {formula}", table.to_frame(), family=sm.families.Poisson()).fit()


def solve(mystery):
    for margin in mystery.hidden.margins:
        mystery.buttons[margin].value = True


@pytest.mark.parametrize("seed", range(6))
def test_a_huge_sample_fits_the_hidden_model_and_needs_all_of_it(seed):
    mystery = ll.widgets.mystery_table(seed, n=10**6)
    true = glm(mystery.table, mystery.hidden.formula())
    assert chi2.sf(true.deviance, true.df_resid) > 0.001
    for margin in mystery.hidden.margins:
        assert glm(mystery.table, mystery.hidden.dropping(margin).formula()).deviance > true.deviance + 1000


def test_the_seed_alone_fixes_the_model():
    first, again, small = (ll.widgets.mystery_table(5, n) for n in (1000, 1000, 50))
    assert first.table == again.table
    assert first.hidden == small.hidden
    assert len({ll.widgets.mystery_table(seed).hidden for seed in range(6)}) > 3


def test_clues_count_the_wrong_terms_and_go_stale():
    mystery = ll.widgets.mystery_table(0)
    interactions = [term for term in mystery.hidden.terms if len(term) > 1]
    assert mystery.hidden.brackets() not in mystery.view
    mystery.check_button.click()
    assert f"lacks {len(interactions)} hidden terms." in mystery.view
    solve(mystery)
    assert "lacks" not in mystery.view
    mystery.check_button.click()
    assert "That is the hidden model" in mystery.view
    spare = next(pair for pair in combinations(mystery.table.variables, 2) if pair not in interactions)
    mystery.buttons[spare].value = True
    mystery.check_button.click()
    assert "has 1 term too many." in mystery.view
    mystery.undo_button.click()
    assert mystery.fit.model == mystery.hidden
    mystery.reset_button.click()
    assert mystery.fit.g2 == pytest.approx(glm(mystery.table, "age + basket + card + day").deviance)


def test_the_answer_scores_every_model_and_names_its_faults():
    mystery = ll.widgets.mystery_table(3)
    solve(mystery)
    mystery.reveal_button.value = True
    rows = {row[0].text: [cell.text for cell in row[1:]] for row in mystery.blocks()[3].blocks[0].body}
    for brackets, *_, bic in rows.values():
        fit = glm(mystery.table, ll.fit(mystery.table, brackets).model.formula())
        assert bic.replace("−", "-") == f"{fit.deviance - fit.df_resid * np.log(1000):.2f}"
    assert rows["yours"][:3] == ["[ABC][D]", "none", "none"]
    assert rows["forward, BIC"][:3] == ["[AB][AC][D]", "basket × card, age × basket × card", "none"]
    assert "3 of the 4 searches found it" in mystery.view
    mystery.reveal_button.value = False
    assert "searches" not in mystery.view


def test_a_tiny_sample_is_revealed_too():
    mystery = ll.widgets.mystery_table(1, n=20)
    mystery.reveal_button.value = True
    assert "the best score is not the truth" in mystery.view
    assert "nan" not in mystery.view.lower()


@pytest.mark.parametrize("arguments", [{"seed": -1}, {"seed": "a"}, {"n": 3}, {"n": 99.5}, {"n": 10**12}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ll.LoglinError, match=r"seed|number of cases"):
        ll.widgets.mystery_table(**arguments)

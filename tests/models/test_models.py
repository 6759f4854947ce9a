import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import loglin_teach as ll
from loglin_teach.models.patterns import NAMES
from loglin_teach.models.specify import specify

UCB, HAUSER = ll.load("ucb_admissions"), ll.load("hauser_mobility")


@pytest.mark.parametrize(
    "spelling",
    [
        "[AD][GD]",
        "[da] [dg]",
        "(AD, GD)",
        "[admit department][gender, department]",
        "admit:department + gender:department",
        "count ~ (admit + gender) * department",
        "admit × department + gender × department",
        ".^2 - admit:gender",
        "(admit + gender + department)**2 - gender:admit",
        "saturated - admit:gender:department - admit:gender",
        [("department", "admit"), ["gender", "department"], ["gender"]],
    ],
)
def test_every_notation_gives_one_model(spelling):
    assert specify(UCB, spelling).margins == (("admit", "department"), ("gender", "department"))


@pytest.mark.parametrize("spelling", [[], "[]", "1", [[]]])
def test_equal_counts(spelling):
    assert np.ravel(ll.fit(UCB, spelling).expected) == pytest.approx(4526 / 24)


@pytest.mark.parametrize(
    ("spelling", "message"),
    [
        ("admit*departmnt", r"Did you mean 'department'\?\n    admit\*departmnt\n          \^{9}"),
        ("independance", "Did you mean 'independence'"),
        ("[AD][GD", r"closing \]"),
        ("[AX]", "no variable 'AX'"),
        ("admit gender", r"Expected \+ or \*"),
        ("admit +", "Expected a variable"),
        ("", "Expected a variable"),
        ("admit ~ gender", "ll.logit"),
        ("saturated - admit:gender", "Remove that first"),
        ("__import__('os')", "no variable"),
        (["admit", "gender"], "each margin as a list"),
        (7, "as text"),
        ("diagonal(admit, gender)", "square table"),
        ("uniform_association", "Say which variables"),
    ],
)
def test_malformed_models_name_the_mend(spelling, message):
    with pytest.raises(ll.LoglinError, match=message):
        ll.fit(UCB, spelling)


def test_names_may_be_typed_as_the_buttons_show_them():
    assert specify(HAUSER, "quasi-independence + uniform association") == specify(
        HAUSER, "quasi_uniform_association"
    )


def test_an_ambiguous_initial_is_refused():
    with pytest.raises(ll.LoglinError, match="'S' is ambiguous"):
        ll.fit(ll.load("titanic"), "[CS][A]")


def test_awkward_names_need_no_quoting():
    names = ["age group", "follow-up", "class", "C", "Région"]
    table = ll.Table(np.arange(1, 33), dict.fromkeys(names, (0, 1)))
    model = specify(table, "age group*follow-up + class:C + Région")
    assert model.margins == (("age group", "follow-up"), ("class", "C"), ("Région",))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.text("aAB1 `+*[].~", min_size=1, max_size=3) | st.sampled_from([*NAMES, "independence"]),
        min_size=3,
        max_size=3,
        unique=True,
    )
)
def test_a_model_reads_back_whatever_its_variables_are_called(names):
    table = ll.Table(np.arange(1, 9), dict.fromkeys(names, (0, 1)))
    for margins in ([names[:2], names[2:]], []):
        model = specify(table, margins)
        assert specify(table, model.formula()) == specify(table, model.brackets()) == model
    assert ll.fit(table).df == 4


TOKENS = [*"+-*:^()[],.~`12 ", "**", "father", "son", "country", "F", "SC", "saturated", "é", *NAMES]


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(st.lists(st.sampled_from(TOKENS), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_gives_a_model_or_our_own_error(text):
    table = ll.load("yamaguchi_mobility")
    with contextlib.suppress(ll.LoglinError):
        model = specify(table, text)
        assert model.words()
        assert set().union(*model.margins) <= set(table.variables)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("[A][G][D]", "admit, gender and department are mutually independent."),
        ("[AG][D]", "department is independent of admit and gender."),
        ("[AD][GD]", "admit and gender are independent within each level of department."),
        (
            "[A][G]",
            "admit and gender are independent; "
            "the levels of department are equally likely, whatever the rest.",
        ),
    ],
)
def test_plain_words(model, words):
    assert specify(UCB, model).words() == words


def test_words_allow_for_the_other_terms():
    assert "margins may differ" in ll.fit(HAUSER, "symmetry + diagonal").words()
    assert "apart from the other terms" in ll.fit(HAUSER, "quasi_uniform_association").words()
    assert "slope" not in ll.fit(HAUSER, "saturated + uniform_association").words()
    titanic = ll.load("titanic").with_structural_zeros({"class": "crew", "age": "child"})
    assert ll.fit(titanic, []).words() == "among the possible cells, every cell has the same expected count."


def test_a_pattern_by_layer_contains_the_plain_pattern():
    table = ll.load("yamaguchi_mobility")
    (plain,), layered = specify(table, "diagonal").cell_terms, specify(table, "corners*country")
    assert plain in layered
    assert layered.dropping(plain) == specify(table, "father*country + son*country")
    assert "father:country" in layered


def test_words_single_out_the_variables_that_stand_alone():
    words = ll.fit(ll.load("detergent"), "[T][UP][W]").words()
    assert words == "temperature and water are each independent of everything else."


def test_words_give_the_separating_variables_of_a_cycle():
    words = ll.fit(ll.load("detergent"), "[TU][UP][PW][TW]").model.words()
    assert (
        "temperature and preference are independent within each combination of used_brand_m and water"
        in words
    )
    assert (
        "used_brand_m and water are independent within each combination of temperature and preference"
        in words
    )


@pytest.mark.parametrize("model", ["diagonal", "corners", "crossings", "symmetry", "quasi_symmetry"])
def test_square_models_match_levels_by_label(model):
    shuffled = HAUSER.reorder("son", [HAUSER.levels["son"][i] for i in (3, 0, 4, 2, 1)])
    assert ll.fit(shuffled, model).g2 == pytest.approx(ll.fit(HAUSER, model).g2)


@pytest.mark.parametrize(
    "model", ["uniform_association", "row_effects", "column_effects", "corners", "crossings"]
)
def test_ordered_models_need_a_declared_order(model):
    unordered = ll.Table(HAUSER.counts, HAUSER.levels, ordered=[])
    with pytest.raises(ll.LoglinError, match=r"table\.reorder\('(father|son)', \['upper nonmanual'"):
        ll.fit(unordered, model)
    declared = unordered.reorder("father", HAUSER.levels["father"]).reorder("son", HAUSER.levels["son"])
    assert ll.fit(declared, model).g2 == ll.fit(HAUSER, model).g2


def test_the_line_of_code_refits_the_model():
    grid = np.array([[abs(i - j) == 1 for j in range(5)] for i in range(5)])
    for fit in (
        ll.fit(HAUSER, "linear_by_linear + corners", scores={"son": [1, 2, 4, 8, 9]}),
        ll.fit(HAUSER, "diagonal", groups=grid),
        ll.fit(HAUSER, "symmetry"),
    ):
        assert eval(fit.code(), {"ll": ll, "table": HAUSER}).model == fit.model

"""Model search, against R and against fitting every model."""

from itertools import combinations
from math import log

import numpy as np
import pytest
from drawn import words_in
from reference_cases import agree, cases, margin_set, table_of
from scipy.stats import chi2

import loglin_teach as ll


def invented(shape, n, seed, terms=((0, 1), (1, 2))):
    random = np.random.default_rng(seed)
    effects = [random.normal(0, 0.7, [s if i in t else 1 for i, s in enumerate(shape)]) for t in terms]
    means = np.exp(sum(effects, np.zeros(shape)))
    levels = {name: range(size) for name, size in zip("abcdefghijklm", shape, strict=False)}
    return ll.Table(random.poisson(n * means / means.sum()), levels)


def with_many_impossible_cells(n, seed):
    table, random = invented((3, 3, 3, 2), n, seed), np.random.default_rng(seed)
    possible = (table.counts > 0) | (random.random(table.shape) < 0.4)
    return table.with_exposure(possible * random.lognormal(0, 1, table.shape))


def awkward_tables():
    yield from (invented((2, 3, 2, 2), n, seed) for seed, n in enumerate([15, 30, 60, 2000]))
    yield ll.load("titanic").with_structural_zeros({"class": "crew", "age": "child"})
    yield ll.load("ship_damage")
    yield ll.load("zeros_3x3x3")
    yield from (with_many_impossible_cells(n, seed) for seed, n in enumerate([40, 70, 100]))


AWKWARD = pytest.mark.parametrize("table", list(awkward_tables()), ids=lambda t: f"n={t.n}")


def interactions(names):
    return [t for size in range(2, len(names) + 1) for t in combinations(names, size)]


def every_fit(table):
    terms = interactions(table.variables)
    for size in range(len(terms) + 1):
        for margins in combinations(terms, size):
            if not any(set(a) < set(b) for a in margins for b in margins):
                yield ll.fit(table, [*margins, *([v] for v in table.variables)])


def agree_model(got, margins, expected):
    assert margin_set(margins) == margin_set(expected["margins"])
    assert got.df == expected["df"]
    agree([got.g2, got.aic, got.bic], [expected[name] for name in ("g2", "aic", "bic")])


@cases("search")
def test_reference_searches(case):
    result = ll.search(table_of(case), case["criterion"], case["method"], case.get("start"))
    expected = case["expected"]
    agree_model(result.best, result.best.model.margins, expected)
    if case["method"] == "backward":
        assert [list(term) for term in result.dropped] == expected["dropped"]
    else:
        assert result.n_models == expected["n_models"]
        for row, want in zip(result.ranking.iloc[:5].itertuples(), expected["ranking"], strict=True):
            agree_model(row, row.fitted.margins, want)


@AWKWARD
@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_exhaustive_search_matches_fitting_everything(table, criterion):
    fits = list(every_fit(table))
    lean = [
        f
        for f in fits
        if not any(g.df_spare == f.df_spare and set(g.model.terms) < set(f.model.terms) for g in fits)
    ]
    result = ll.search(table, criterion, "exhaustive", top=4)
    assert result.n_models == len(fits)
    agree(result.ranking[criterion], sorted(getattr(f, criterion) for f in lean)[:4])
    assert result.best.model in [f.model for f in lean]


@AWKWARD
@pytest.mark.parametrize("criterion", ["aic", "bic", "lrt"])
def test_each_backward_step_is_the_best_one_and_the_last_leaves_none(table, criterion):
    def gains(model):
        now, found = ll.fit(table, model), {}
        for term in (m for m in model.margins if len(m) > 1):
            after = ll.fit(table, model.dropping(term))
            test = ll.lrt(after, now)
            if criterion == "lrt":
                found[term] = chi2.sf(test.g2, test.df) - 0.05 if test.df else 0
            else:
                found[term] = getattr(now, criterion) - getattr(after, criterion)
        return found

    result = ll.search(table, criterion, "backward", "saturated")
    for model, term in zip(result.path["fitted"], result.dropped, strict=False):
        options = gains(model)
        assert options[term] >= max(0, *options.values()) - 1e-6
    assert all(gain < 0 for gain in gains(result.best.model).values())


def test_forward_search_adds_the_strongest_term_first():
    table = ll.load("substance_use")
    strengths = {pair: ll.two_way(table.margin(*pair)).g2 for pair in combinations(table.variables, 2)}
    for criterion in ("bic", "lrt"):
        result = ll.search(table, criterion, "forward")
        assert result.added[0] == max(strengths, key=strengths.get)
        assert result.best.model.brackets() == "[AC][AM][CM]"
        agree(result.path["bic"], result.path["g2"] - result.path["df"] * log(2276))


def test_alpha_sets_the_level_of_the_tests():
    table = ll.load("bartlett")  # the three-way term has p = 0.13
    assert ll.search(table, "lrt", alpha=0.1).dropped
    assert not ll.search(table, "lrt", alpha=0.2).dropped


@pytest.mark.parametrize("method", ["backward", "forward", "exhaustive"])
@pytest.mark.parametrize("keep", ["admit:gender", "[AG]", [["admit", "gender"]], ["admit:gender"]])
def test_forced_terms_stay(method, keep):
    result = ll.search(ll.load("ucb_admissions"), method=method, keep=keep)
    assert result.best.model.brackets() == "[AG][AD][GD]"
    assert all(("admit", "gender") in model for model in result.ranking["fitted"])
    assert "Forced in: admit × gender" in repr(result)


def test_cell_terms_stay():
    table = ll.load("yamaguchi_mobility")
    result = ll.search(table, method="forward", keep="diagonal(father, son)")
    assert all(model.cell_terms for model in result.path["fitted"])


def test_five_variables_have_6894_models():
    result = ll.search(ll.load("dayton_survey"), method="exhaustive")
    assert result.n_models == 6894
    assert result.best.bic <= ll.search(ll.load("dayton_survey")).best.bic + 1e-9


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_no_model_of_five_sparse_variables_is_wrongly_ruled_out(criterion):
    table, kept = invented((2, 2, 3, 2, 2), 40, seed=5), [("a", "b", "c", "d")]
    # Every model with that margin adds e to the terms of some model of the other four.
    others = [term for size in range(1, 5) for term in combinations("abcd", size)]
    fits = [
        ll.fit(table, [*kept, ("e",), *((*term, "e") for term in margins)])
        for size in range(7)
        for margins in combinations(others, size)
        if not any(set(a) < set(b) for a in margins for b in margins)
    ]
    result = ll.search(table, criterion, "exhaustive", keep="a*b*c*d", top=1)
    assert result.n_models == len(fits) == 167  # Dedekind's 168, less the model without e
    agree(getattr(result.best, criterion), min(getattr(fit, criterion) for fit in fits))


def test_a_variable_with_one_level_in_use_changes_no_score():
    four = invented((2, 2, 3, 2), 30, seed=2)
    five = ll.Table(np.stack([four.counts, 0 * four.counts], axis=-1), {**four.levels, "e": ["x", "y"]})
    agree(*(ll.search(table, method="exhaustive").ranking["bic"].tolist() for table in (five, four)))
    assert ll.search(five).complete


def test_the_default_search_can_try_every_model_of_a_sparse_table():
    assert ll.search(invented((3, 3, 3, 3, 3), 70, seed=1)).complete


def test_backward_search_crosses_steps_with_no_df():
    result = ll.search(ll.load("weather_nominal"), "lrt", "backward", "saturated")
    assert result.path["delta_df"].iloc[1] == 0
    assert result.best.df > 0 and result.best.bic < 0


def test_a_large_sparse_table_starts_lower_and_says_so():
    result = ll.search(invented((3, 3, 3, 2, 2), 60, 0), method="backward")
    assert len(result.path["fitted"].iloc[0].margins[0]) < 5
    assert "Pass start=" in repr(result)


def test_the_default_is_not_stopped_by_one_unlucky_term():
    # Only a five-way term, just strong enough to survive its own step.
    signs = np.indices((2,) * 5).sum(0) % 2
    table = ll.Table(25 + 6 * signs, dict.fromkeys("abcde", range(2)))
    assert ll.search(table, method="backward").best.df == 0
    assert ll.search(table).best.model.brackets() == "[A][B][C][D][E]"


@pytest.mark.parametrize("criterion", ["aic", "bic"])
@pytest.mark.parametrize("name", ["titanic", "detergent", "housing", "hair_eye_color", "ship_damage"])
def test_the_default_finds_the_best_of_all_models(name, criterion):
    table = ll.load(name)
    result = ll.search(table, criterion)
    agree(getattr(result.best, criterion), min(getattr(fit, criterion) for fit in every_fit(table)))
    assert result.complete
    assert result.path["fitted"].iloc[-1] == result.best.model


@pytest.mark.parametrize("seed", range(6))
def test_the_default_is_never_behind_a_named_method(seed):
    terms = [(0, 1, 2), (2, 3), (3, 4, 5), (0, 5)]
    table = invented((2, 2, 3, 2, 2, 2), [150, 600, 5000][seed % 3], seed, terms)
    named = [ll.search(table, method=method).best.bic for method in ("backward", "forward")]
    assert ll.search(table).best.bic <= min(named) + 1e-6


def test_a_start_is_the_largest_model_that_the_default_tries():
    table = ll.load("ucb_admissions")
    assert ll.search(table, "aic").best.df == 0
    assert ll.search(table, "aic", start=".^2").best.model.brackets() == "[AD][GD]"


@pytest.mark.parametrize(
    ("shape", "n", "criterion", "tables"),
    [
        ((10,) * 4, 1000, "bic", 3),
        ((3,) * 4, 60, "bic", 20),
        ((2, 2, 3, 6, 6), 300, "bic", 10),
        ((4, 3, 5), 40, "bic", 20),
        ((5,) * 4, 300, "lrt", 30),
    ],
)
def test_noise_is_found_to_be_independent(shape, n, criterion, tables):
    found = [ll.search(invented(shape, n, seed, terms=()), criterion).best.model for seed in range(tables)]
    assert np.mean([not model.edges() for model in found]) >= 0.9


def test_among_many_binary_variables_bic_links_some_pairs_by_chance():
    # A pair's one parameter costs log 50 = 3.9, which chance pays 4.8% of the time, and there are 15 pairs.
    found = [ll.search(invented((2,) * 6, 50, seed, terms=())).best.model for seed in range(40)]
    assert np.mean([len(model.edges()) for model in found]) / 15 == pytest.approx(
        chi2.sf(log(50), 1), abs=0.03
    )


def test_a_large_sparse_table_inside_the_limits_gets_a_result():
    table = invented((17,) * 4, 60_000, 0, terms=[(0, 1)])
    assert ll.search(table, progress=False).best.model.brackets() == "[AB][C][D]"


@pytest.mark.parametrize("method", ["backward", "forward", "exhaustive"])
def test_one_variable_and_one_level(method):
    assert ll.search(ll.load("diamond_shapes"), method=method).best.df == 0
    table = ll.Table([[[50], [5]], [[5], [50]]], {"a": [0, 1], "b": [0, 1], "c": ["only"]})
    result = ll.search(table, method=method)
    assert result.best.model.brackets() == "[AB][C]"
    (star,) = [line for line in ll.plot.search(result).lines if line.get_label() == "chosen"]
    assert list(star.get_xydata()[0]) == pytest.approx([0, len(result.path) - 1])


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [
        ((2,) * 6, {"method": "exhaustive"}, "backward"),
        ((2,) * 13, {}, "group_variables"),
        ((2,) * 9, {"start": "saturated"}, "start="),
        ((2,) * 3, {"method": "exhaustive", "criterion": "lrt"}, "nested"),
        ((2,) * 3, {"method": "exhaustive", "start": ".^2"}, "keep="),
        ((2,) * 3, {"method": "backwards"}, "Did you mean 'backward'"),
        ((2,) * 3, {"alpha": 5}, "between 0 and 1"),
        ((2,) * 3, {"top": 0}, "whole number"),
        ((2,) * 3, {"keep": "a:z"}, "'z'"),
    ],
)
def test_refusals(shape, options, words):
    with pytest.raises(ll.LoglinError, match=words):
        ll.search(invented(shape, 500, 0), **options)


def test_progress_is_shown_only_when_long(capsys, monkeypatch):
    table = ll.load("housing")
    ll.search(table)
    monkeypatch.setattr("loglin_teach.waiting.QUIET_SECONDS", -1)
    monkeypatch.setattr("loglin_teach.waiting.SECONDS_BETWEEN_REPORTS", -1)
    ll.search(table, progress=False)
    assert capsys.readouterr() == ("", "")
    ll.search(table)
    assert "models fitted" in capsys.readouterr().err


def test_labels_stay_text():
    table = ll.load("ucb_admissions").rename({"admit": "<b>x</b>", "gender": "$10_$20^^"})
    result = ll.search(table)
    assert "<b>x" not in result._repr_html_() and "&lt;b&gt;x" in result._repr_html_()
    assert "drop <b>x</b> × $10_$20^^" in words_in(ll.plot.search(result))


@pytest.mark.parametrize("method", ["auto", "backward", "forward"])
def test_a_term_is_not_charged_for_the_cells_that_it_empties(method):
    # a always equals b, so the term gains about 2n log 2 = 220 for one parameter, and empties 64 cells.
    table = invented((2,) * 7, 320, 0, terms=())
    table = table.with_counts(table.counts * np.eye(2).reshape(2, 2, 1, 1, 1, 1, 1))
    assert ("a", "b") in ll.search(table, method=method).best.model

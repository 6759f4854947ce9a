"""Each claim that a model makes in words holds in its fitted table."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import loglin_teach as ll

NAMES = "pqrs"
LIST = r"[pqrs](?:(?:, | and )[pqrs])*"
WITHIN = rf"(?: within each (?:level|combination) of ({LIST}))?"
ORDINARY = ["*".join(term) for size in (1, 2, 3, 4) for term in combinations(NAMES, size)]
PATTERNS = [
    "linear(p)", "linear(p)*q", "linear(p)*r", "linear(p)*q*r", "linear(p)*q*r*s", "linear(q)*p",
    "symmetry(p, q)", "symmetry(p, q)*r", "quasi_symmetry(p, q)", "uniform_association(p, q)",
    "uniform_association(p, q)*r", "row_effects(p, q)", "column_effects(p, q)", "diagonal(p, q)",
    "crossings(p, q)", "uniform_association(p, r)", ".^2",
]  # fmt: skip


def axes(text):
    return [NAMES.index(name) for name in re.findall(r"\b[pqrs]\b", text or "")]


def differences(logs, *along):
    for axis in along:
        logs = np.diff(logs, axis=axis)
    return logs


def vanishes(values):
    return abs(values).max() < 1e-6


def independent(m, parts, given):
    def kept(keep):
        return m.sum(tuple(set(range(4)) - {*keep, *given}), keepdims=True)

    joint = np.log(kept([axis for part in parts for axis in part])) + (len(parts) - 1) * np.log(kept([]))
    return vanishes(joint - sum(np.log(kept(part)) for part in parts))


def holds(clause, m):
    """Read one clause as a student would. The test fails on any that it cannot read."""
    logs = np.log(m)
    if clause.endswith("apart from the other terms") or re.search(
        "and so on|own share|in any way|parameter of its own|may differ by [^,]*$|its own factor", clause
    ):
        return True  # these allow something, or describe one term; they rule nothing out
    if clause == "every cell has the same expected count":
        return vanishes(logs - logs.mean())
    if found := re.fullmatch(rf"the levels of ({LIST}) are equally likely(, whatever the rest)?", clause):
        return all(vanishes(differences(logs, axis)) for axis in axes(found[1]))
    if found := re.fullmatch(rf"({LIST}) (?:is|are each) independent of everything else", clause):
        return all(independent(m, [[a], list({0, 1, 2, 3} - {a})], []) for a in axes(found[1]))
    if found := re.fullmatch(rf"({LIST}) (?:is|are) independent of ({LIST}){WITHIN}", clause):
        return independent(m, [axes(found[1]), axes(found[2])], axes(found[3]))
    if found := re.fullmatch(rf"(.+) are (?:mutually )?independent{WITHIN}", clause):
        return independent(
            m, [axes(part) for part in re.findall(r"\(.*?\)|\b[pqrs]\b", found[1])], axes(found[2])
        )
    if found := re.fullmatch(rf"({LIST}) have the same odds ratios at every level of ({LIST})", clause) or (
        re.fullmatch(rf"the association of (.+), in the same way at every level of ({LIST})", clause)
    ):
        return all(vanishes(differences(logs, *axes(found[1]), other)) for other in axes(found[2]))
    if found := re.match(r"any (two|three) of", clause):
        return all(
            vanishes(differences(logs, *term)) for term in combinations(range(4), 3 + (found[1] == "three"))
        )
    return pattern_holds(re.sub(", separately within.*", "", clause), logs, "separately" in clause)


def pattern_holds(clause, logs, separately):
    if found := re.fullmatch(r"the log count moves in a straight line along (\w)", clause):
        return vanishes(differences(logs, *axes(found[1]) * 2))
    if found := re.fullmatch(rf"({LIST}) may shift the log odds of every step up (\w) alike", clause):
        return all(vanishes(differences(logs, by, *axes(found[2]) * 2)) for by in axes(found[1]))
    if found := re.fullmatch(
        rf"the (?:log odds|log odds ratio|interaction) of ({LIST}) changes? linearly with (\w)", clause
    ):
        return vanishes(differences(logs, *axes(found[1]), *axes(found[2]) * 2))
    if found := re.match(r"swapping the levels of (\w and \w)", clause):
        return vanishes(logs - logs.swapaxes(*axes(found[1])))
    if found := re.match(r"the association of (\w and \w) is the same in both directions", clause):
        ratios = differences(logs, *axes(found[1]))
        return vanishes(ratios - ratios.swapaxes(*axes(found[1])))
    if found := re.match(r"one slope links the scores of (\w and \w)", clause):
        ratios = differences(logs, *axes(found[1]))
        steady = range(4) if not separately else axes(found[1])
        return all(vanishes(differences(ratios, axis)) for axis in steady)
    if found := re.fullmatch(r"each level of (\w) has its own slope along (\w)", clause):
        return vanishes(differences(logs, *axes(found[1]), *axes(found[2]) * 2))
    raise AssertionError(f"Unread claim: {clause}")


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(ORDINARY), max_size=4), st.lists(st.sampled_from(PATTERNS), max_size=3))
def test_each_claim_holds_in_the_fitted_table(terms, patterns):
    counts = np.random.default_rng(0).integers(20, 400, (4, 4, 3, 3))
    table = ll.Table(counts, {name: range(size) for name, size in zip(NAMES, counts.shape, strict=True)})
    fit = ll.fit(table, " + ".join(terms + patterns) or "1")
    assert fit.words() == fit.model.words()
    for clause in fit.words().rstrip(".").split("; "):
        assert holds(clause, np.asarray(fit.expected)), (fit.model.formula(), clause)


def test_an_odds_ratio_that_is_linear_in_a_third_variable():
    table = ll.Table(np.arange(5, 21), {"a": [0, 1], "b": [0, 1], "age": range(4)})
    words = ll.fit(table, ".^2 + a*b*linear(age)").words()
    assert "the log odds ratio of a and b changes linearly with age" in words and "alike" not in words


def test_the_model_of_a_rate_fit_speaks_of_rates():
    table = ll.load("ship_damage")
    for model in (
        ll.fit(table).model,
        ll.fit(table).model.dropping("type"),
        ll.search(table).ranking["fitted"].iloc[0],
    ):
        assert model.words().startswith("the rate") and "independent" not in repr(model)
    plain = ll.Table(table.counts, table.levels)
    assert "independent" in ll.fit(plain, ll.fit(table).model).words()


@pytest.mark.parametrize(
    ("name", "model", "given"),
    [("substance_use", "[AM][CM]", "marijuana"), ("bartlett", "[SP][PL]", "planted")],
)
def test_conditions_are_english(name, model, given):
    assert ll.fit(ll.load(name), model).model.words().endswith(f"within each level of {given}.")


def test_the_saturated_model_is_described_once():
    assert repr(ll.fit(ll.load("bartlett"), "saturated")).count("reproduce") == 1

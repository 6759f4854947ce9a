"""Grouping, against planted structure and against fits of the full table."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from drawn import words_in
from reference_cases import agree, margin_set
from scipy.stats.contingency import association

import loglin_teach as ll


def echo(random, source, share=0.6, levels=3):
    return np.where(random.random(len(source)) < share, source, random.integers(levels, size=len(source)))


@pytest.fixture(scope="module")
def planted():
    """A chain of six, a clique of four, a star of five and 45 columns of noise, in shuffled order."""
    random, n = np.random.default_rng(1), 20_000
    columns = {f"noise{i}": random.integers(2 + i % 5, size=n) for i in range(45)}
    chain, clique = [f"chain{i}" for i in range(6)], [f"clique{i}" for i in range(4)]
    columns["chain0"], columns["hub"], hidden = random.integers(3, size=(3, n))
    for a, b in pairwise(chain):
        columns[b] = echo(random, columns[a])
    columns |= {name: echo(random, hidden) for name in clique}
    columns |= {f"ray{i}": echo(random, columns["hub"], 0.3) for i in range(4)}
    edges = [*pairwise(chain), *combinations(clique, 2), *(("hub", f"ray{i}") for i in range(4))]
    return pd.DataFrame(columns).sample(frac=1, axis=1, random_state=0), edges


@pytest.fixture
def pets():
    rows = [("cat", "flat")] * 40 + [("cat", "house")] * 10 + [("dog", "flat")] * 10 + [("dog", "house")] * 40
    return pd.DataFrame(rows, columns=["pet", "home"])


def test_planted_structure_is_recovered(planted):
    frame, edges = planted
    result = ll.group_variables(frame)
    assert margin_set(result.edges) == margin_set(edges)
    assert [len(group) for group in result.groups] == [6, 5, 4]
    assert set(result.alone) == {name for name in frame if name.startswith("noise")}
    assert result.graph.number_of_nodes() == 60
    assert len(repr(result).splitlines()) < 50
    ax = ll.plot.groups(result)
    assert len(ax.lines) == len(edges)
    assert {text.get_text() for text in ax.texts} == {name for edge in edges for name in edge}


@pytest.mark.parametrize("seed", range(8))
def test_no_decomposable_neighbour_has_a_lower_bic(seed):
    random, names = np.random.default_rng(seed), "abcdef"
    shape = (2, 3, 2, 2, 3, 2)
    terms = [random.choice(6, 2 + i % 2, replace=False) for i in range(5)]
    logs = sum(random.normal(0, 0.25, [s if i in t else 1 for i, s in enumerate(shape)]) for t in terms)
    counts = 1 + random.poisson(40 * np.exp(logs), shape)
    table = ll.Table(counts, dict(zip(names, map(range, shape), strict=True)))
    result = ll.group_variables(table)
    assert nx.is_chordal(result.graph)
    bic = ll.fit(table, result.model).bic
    for pair in combinations(names, 2):
        graph = result.graph
        (graph.remove_edge if graph.has_edge(*pair) else graph.add_edge)(*pair)
        if nx.is_chordal(graph):
            assert ll.fit(table, list(nx.find_cliques(graph))).bic >= bic - 1e-6


def test_a_link_made_needless_by_later_ones_is_removed():
    # a and b both add up x and y, so they look alike until both are known.
    random = np.random.default_rng(0)
    x, y = random.integers(2, size=(2, 20_000))
    frame = pd.DataFrame({"x": x, "y": y, "a": echo(random, x + y, 0.9), "b": echo(random, x + y, 0.9)})
    assert margin_set(ll.group_variables(frame).model.margins) == margin_set(["xya", "xyb"])


def test_links_agree_with_scipy_and_with_the_full_table():
    table = ll.load("dayton_survey")
    result = ll.group_variables(table)
    links, test = result.links, ll.lrt(ll.fit(table), ll.fit(table, result.model))
    agree(links["strength"], [association(table.margin(*pair).counts) for pair in result.edges])
    agree([links["delta_g2"].sum(), links["delta_df"].sum()], [test.g2, test.df])


def test_combinations_by_hand(pets):
    result = ll.group_variables(pets)
    assert set(result.over.index) == {"pet = cat, home = flat", "pet = dog, home = house"}
    agree(result.over.iloc[0], [40, 25, 1.6, 3])
    agree(result.under.iloc[0], [10, 25, 0.4, -3])


def test_every_form_gives_one_answer():
    table = ll.load("housing")
    counted = table.to_frame().rename(columns={"count": "people"})
    forms = [table.to_cases(), table.to_frame(), table]
    for result in [*map(ll.group_variables, forms), ll.group_variables(counted, count="people")]:
        assert result.edges == ll.group_variables(table).edges
        assert result.table(*table.variables) == table


def test_baskets():
    kinds = {("tea", "milk"): 40, ("tea",): 10, ("milk",): 10, (): 40}
    baskets = [[*kind, "bag", *["salt"] * (i % 2)] for kind, n in kinds.items() for i in range(n)]
    rows = [(i, item) for i, basket in enumerate(baskets) for item in basket]
    frame = pd.DataFrame([*rows, (0, "tea"), (1, None)], columns=["receipt", "product"])
    result = ll.group_variables(frame, basket="receipt", item="product")
    assert (result.n, result.edges, result.alone) == (100, [("tea", "milk")], ["salt"])
    assert result.left_out == {"bag": "in every basket"}
    assert list(result.combinations.index) == ["tea + milk"]
    agree(result.over.iloc[0], [40, 25, 1.6, 3])
    assert "missing: 1" in repr(result)
    assert not ll.group_variables(frame, ["tea", "salt"], basket="receipt", item="product").edges
    with pytest.raises(ll.LoglinError, match="Did you mean 'milk'"):
        ll.group_variables(frame, ["tea", "milks"], basket="receipt", item="product")


def test_columns_that_are_not_categories_are_left_out_by_name(pets):
    frame = pets.assign(id=range(100), weight=np.linspace(1, 9, 100), planet="Earth", blank=None)
    result = ll.group_variables(frame)
    assert result.variables == ("pet", "home")
    assert set(result.left_out) == {"id", "weight", "planet", "blank"}
    assert "bin_numbers" in result.left_out["weight"]
    assert all(f"Left out: {name}" in repr(result) for name in result.left_out)
    assert ll.group_variables(frame, ["pet", "id"]).variables == ("pet", "id")


def test_missing_values(pets):
    pets.loc[:4, "home"] = None
    kept, dropped = ll.group_variables(pets), ll.group_variables(pets, missing="drop")
    assert (kept.n, dropped.n) == (100, 95)
    assert kept.table("home")["(missing)"] == 5
    assert 'missing="drop"' in repr(kept) and "missing: 5" in repr(dropped)


def test_independent_columns():
    result = ll.group_variables(ll.Table([[10, 20], [30, 60]], {"a": [0, 1], "b": [0, 1]}))
    assert result.edges == result.groups == []
    assert len(result.links) == len(result.over) == len(result.under) == 0
    assert "No link between two variables is strong enough" in repr(result)
    ax = ll.plot.groups(result)
    assert not ax.lines and "Linked to nothing: a, b." in words_in(ax)


def test_refusals(pets):
    for frame, options, words in [
        (pets[["pet"]].assign(receipt=range(100)), {}, "basket="),
        (pets, {"basket": "pet"}, "item="),
        (pets, {"variables": ["pet", "hom"]}, "Did you mean 'home'"),
        (pets, {"missing": "skip"}, "'drop'"),
        (pets.assign(count=-1), {}, "negative"),
        (pets.assign(count=0.01), {}, "Percentages"),
        (pets.assign(count=0), {}, "No cases"),
        (ll.load("ship_damage"), {}, "ll.search"),
        (pd.DataFrame(np.eye(201)), {}, "variables="),
        ("file.csv", {}, "data frame"),
    ]:
        with pytest.raises(ll.LoglinError, match=words):
            ll.group_variables(frame, **options)


def test_labels_stay_text(pets):
    result = ll.group_variables(
        pets.set_axis(["<b>x</b>", "$1_$2^^"], axis=1).assign(**{"$a^^$": [0, 1] * 50})
    )
    assert "<b>x" not in result._repr_html_() and "&lt;b&gt;x" in result._repr_html_()
    assert {"<b>x</b>", "$1_$2^^"} <= words_in(ll.plot.groups(result))


@pytest.mark.parametrize("typos", [0, 20])
def test_a_code_and_its_name_are_linked_however_many_levels_they_have(typos):
    random = np.random.default_rng(0)
    code, other = random.integers(50, size=(2, 2000))
    name = np.r_[random.integers(50, size=typos), code[typos:]]
    frame = pd.DataFrame({"code": code, "name": name, "other": other}).map(lambda value: f"v{value}")
    assert ll.group_variables(frame).edges == [("code", "name")]


@pytest.mark.parametrize(("levels", "n"), [(90, 200), (40, 100), (12, 30)])
def test_sparse_noise_is_not_taken_for_copies(levels, n):
    frame = pd.DataFrame(np.random.default_rng(0).integers(levels, size=(n, 12))).map(
        lambda value: f"v{value}"
    )
    assert ll.group_variables(frame, list(frame)).edges == []

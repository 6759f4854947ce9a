import re
import sys
from html import unescape

import numpy as np
import pytest
from independent import table_from
from reference_cases import CASES, margin_set
from scipy.stats import chi2_contingency

import loglin_teach as ll

UCB = ll.load("ucb_admissions")


def controls(explorer):
    tools = [explorer.undo_button, explorer.reset_button, explorer.margins_button]
    return {each.description: each for each in [*explorer.buttons.values(), *tools]}


def click(explorer, label):
    button = controls(explorer)[label]
    assert f'data-press="{button.id}"' in explorer.controls_html
    explorer.receive({"to": button.id})
    explorer.receive({"to": "later"})


def shown(explorer):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", explorer.view)).split())


def lit(explorer):
    return {label for label, button in controls(explorer).items() if getattr(button, "value", None) is True}


def test_clicks_reach_every_model_with_rs_numbers(monkeypatch):
    monkeypatch.setattr("__main__.UCB", UCB, raising=False)
    explorer = ll.explore(UCB)
    for case in (c for c in CASES if c["id"].startswith("ucb_admissions.hierarchical")):
        click(explorer, "Reset")
        for margin in (m for m in case["margins"] if len(m) > 1):
            click(explorer, " × ".join(margin))
        want = case["expected"]
        assert margin_set(explorer.fit.model.margins) == margin_set(case["margins"])
        assert f"G² {want['g2']:.2f} X² {want['x2']:.2f} df {want['df']}" in shown(explorer)
        assert f"{want['fitted'][0]:.1f}" in shown(explorer)
        assert eval(re.search(r"ll\.fit\(.*\)", shown(explorer))[0]).g2 == explorer.fit.g2


def test_the_hierarchy_is_kept_and_explained():
    explorer = ll.explore(UCB)
    click(explorer, "admit × gender × department")
    assert len(lit(explorer)) == 7
    assert "and with it admit × gender, admit × department and gender × department, because" in shown(
        explorer
    )
    click(explorer, "admit × gender")
    assert "Removed admit × gender, and with it admit × gender × department, because" in shown(explorer)
    assert "ΔG² = 21.74 on Δdf = 6, p = 0.0014" in shown(explorer)
    click(explorer, "department")
    assert lit(explorer) == {"admit", "gender"}
    click(explorer, "Undo")
    assert explorer.fit.model.brackets() == "[AD][GD]"
    assert len(lit(explorer)) == 5
    click(explorer, "Reset")
    assert lit(explorer) == {"admit", "gender", "department"}
    click(explorer, "Undo")
    assert explorer.fit.model.brackets() == "[AD][GD]"


def test_the_margins_view():
    explorer = ll.explore(UCB, "[AD][G]")
    click(explorer, "Show margins")
    assert "admit × department ✓ yes" in shown(explorer)
    assert f"admit × gender ✗ no admitted, male 1198 {1755 * 2691 / 4526:.1f}" in shown(explorer)


def test_square_tables_have_pattern_buttons():
    explorer, g2 = (
        ll.explore(ll.load("hauser_mobility")),
        {c.get("model"): c["expected"].get("g2") for c in CASES if c["table"] == "hauser_mobility"},
    )
    for label, model in [
        ("corners", "corners"),
        ("diagonal", "independence"),
        ("uniform association", "uniform_association"),
        ("diagonal", "quasi_uniform_association"),
    ]:
        click(explorer, label)
        assert f"G² {g2[model]:.2f}" in shown(explorer)
    click(explorer, "son")
    assert lit(explorer) == {"father"}


def test_other_patterns_are_offered_on_request():
    table = ll.load("mental_health")
    assert "uniform association" not in controls(ll.explore(table))
    explorer = ll.explore(table, offer=["row_effects"])
    click(explorer, "row effects")
    assert explorer.fit.df == (6 - 1) * (4 - 2)


def test_a_refusal_shows_in_the_panel_and_the_button_springs_back():
    table = ll.load("glass_mobility")
    explorer = ll.explore(ll.Table(table.counts, table.levels, ordered=[]))
    click(explorer, "uniform association")
    assert "table.reorder(" in shown(explorer)
    assert lit(explorer) == {"father", "son"}


def test_a_large_table_is_shown_by_slices():
    counts = np.random.default_rng(0).integers(1000, 9999, (20, 5, 6, 4, 3, 2))
    explorer = ll.explore(table_from(counts))
    menus = explorer.menus
    assert list(menus) == list("acdef")
    for menu in menus.values():
        menu.receive({"value": "1"})
    click(explorer, "a × b × c")
    assert " ".join(map(str, counts[19, :, 1, 1, 1, 1])) in re.sub("[▴▾]+ ", "", shown(explorer))
    assert len(explorer.view) < 40_000
    assert explorer.fit.df == counts.size - 600 - 6


def test_two_explorers_share_nothing():
    first, second = ll.explore(UCB), ll.explore(UCB)
    first.toggle("admit × gender")
    assert (first.fit.df, second.fit.df, len(lit(first)), len(lit(second))) == (15, 16, 4, 3)


def test_without_a_kernel_there_is_a_real_table():
    bundle = ll.explore(UCB, "[AD][GD]")._repr_mimebundle_()
    assert all(text in bundle[kind] for text in ("21.74", "531.4") for kind in ("text/plain", "text/html"))
    assert "<table" in bundle["text/html"]
    assert not re.search(r"<svg|<style|var\(", bundle["text/html"])


def test_labels_stay_text():
    explorer = ll.explore(ll.Table([[9, 1], [2, 8]], {"<i>a": ["<b>x</b>", '"><img>'], "b": ["&lt;", "$"]}))
    click(explorer, "<i>a × b")
    assert not re.search(r"<i>|<b>x|<img", explorer.view)


@pytest.mark.parametrize(
    "counts", [np.eye(3), [[0, 0], [0, 5]], [[4, 6]], np.full((2, 2, 2), 10**12), np.eye(14)[:, :9]]
)
def test_extreme_tables_never_show_nan(counts):
    explorer = ll.explore(table_from(counts))
    for label in reversed(controls(explorer)):
        if label not in ("Undo", "Reset"):
            click(explorer, label)
            assert not re.search(r"nan|\binf\b|Error", explorer.view)


@pytest.mark.parametrize("variables", [1, 7])
def test_unsuitable_tables_are_refused(variables):
    with pytest.raises(ll.LoglinError, match="2 to 6 variables"):
        ll.explore(table_from(np.ones((2,) * variables)))


def test_the_symmetry_button_fits_symmetry():
    table = ll.load("visual_acuity_women")
    explorer = ll.explore(table, offer=["symmetry"])
    buttons = {button.description: button for button in explorer.buttons.values()}
    buttons["symmetry"].value = True
    assert (round(explorer.fit.g2, 2), explorer.fit.df) == (19.25, 6)
    assert "in place of" in repr(explorer) and "there is no test" in repr(explorer)
    buttons[table.variables[0]].value = True
    assert (round(explorer.fit.g2, 2), explorer.fit.df) == (7.27, 3)
    assert buttons["quasi symmetry"].value and not buttons["symmetry"].value
    assert "ΔG² = 11.98 on Δdf = 3" in repr(explorer)
    buttons["symmetry"].value = True
    assert round(explorer.fit.g2, 2) == 19.25
    buttons["symmetry"].value = False
    assert explorer.fit.model == ll.fit(table).model


def code_of(explorer):
    return repr(explorer).splitlines()[-1]


def test_an_edit_is_marked_can_be_undone_and_is_in_the_code():
    explorer = ll.explore(ll.load("diamond_sales_400"))
    explorer.receive({"to": explorer.window.editor, "value": ["0", "1,200"]})
    counts = np.array([[1200, 80], [60, 140]])
    g2 = chi2_contingency(counts, correction=False, lambda_=0).statistic
    assert explorer.fit.g2 == pytest.approx(g2) == eval(code_of(explorer)).g2
    assert explorer.view.count("data-changed") == 1
    for typed, words in ("-3", "negative"), ("many", "not a number"):
        explorer.receive({"to": explorer.window.editor, "value": ["1", typed]})
        assert words in explorer.view and explorer.fit.n == 1480
    explorer.reset_button.click()
    assert explorer.fit.n == 400
    explorer.undo_button.click()
    assert explorer.fit.n == 1480


def test_the_code_is_true_of_a_table_with_no_name(monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "table", ll.load("bartlett"), raising=False)
    for explorer in ll.explore(ll.load("titanic").margin("sex", "age")), ll.widgets.mystery_table(3):
        assert eval(code_of(explorer)).table == explorer.fit.table
    assert "give the table a name" in code_of(ll.explore(ll.load("ship_damage")))


def test_the_bar_shows_what_each_term_bought():
    explorer = ll.explore(ll.load("ucb_admissions"))
    for term in "admit:gender", "admit:department", "gender:department", "admit:gender":
        explorer.toggle(term)
    assert "21.7 of G² left; admit × department + gender × department bought 2075.9" in repr(explorer)


def test_a_chapter_chooses_the_parts():
    shown = repr(ll.explore(ll.load("diamond_sales_400"), show=["tables"]))
    assert shown.startswith("G² = 36.96\n") and "Expected" in shown
    assert not re.search("Picture|BIC|ll.fit|says", shown)
    with pytest.raises(ll.LoglinError, match="Did you mean 'mosaics'"):
        ll.explore(ll.load("diamond_sales_400"), show=["mosaic"])


def test_long_names_stay_apart_and_a_slice_opens_on_cases():
    counts = np.zeros((4, 4, 4, 9))
    counts[..., 2, 5] = 7
    names = [f"How much do you agree with statement {i}?" for i in range(4)]
    explorer = ll.explore(ll.Table(counts, dict(zip(names, map(range, counts.shape), strict=True))))
    labels = [button.description for button in explorer.buttons.values()]
    assert len(set(labels)) == 15 and labels[-1] == "A × B × C × D"
    assert explorer.window.counts.sum() == counts.sum()

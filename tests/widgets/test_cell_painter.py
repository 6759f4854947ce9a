"""The cell painter, against statsmodels fits of the same layouts."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from bs4 import BeautifulSoup

import loglin_teach as ll

HAUSER = ll.load("hauser_mobility")
DIAGONAL = [[(i, i)] for i in range(5)]
CORNERS = [(0, 1), (1, 0), (3, 4), (4, 3)]


def glm(table, groups):
    """G², df and BIC of independence plus one indicator for each list of cells."""
    i, j = np.indices(table.shape).reshape(2, -1)
    columns = [i == k for k in range(table.shape[0])] + [j == k for k in range(1, table.shape[1])]
    columns += [[cell in group for cell in zip(i, j, strict=True)] for group in groups]
    fit = sm.GLM(table.counts.ravel(), np.array(columns, dtype=float).T, sm.families.Poisson()).fit()
    return pytest.approx((fit.deviance, fit.df_resid, fit.deviance - fit.df_resid * np.log(table.n)))


def state(painter):
    return painter.fit.g2, painter.fit.df, painter.fit.bic


def marks(painter):
    cells = BeautifulSoup(painter.view, "html.parser").select("td[data-press]")
    return {
        cell: td["data-paint"]
        for cell, td in zip(painter.cells, cells, strict=True)
        if td.has_attr("data-paint")
    }


def test_every_cell_paints_and_wipes_itself():
    table = ll.load("mental_health")
    painter = ll.widgets.cell_painter(table)
    for cell, button in painter.cells.items():
        button.click()
        assert state(painter) == glm(table, [[cell]])
        assert marks(painter) == {cell: "●"}
        button.click()
        assert not marks(painter)
    assert state(painter) == glm(table, [])


def test_trailing_tying_and_beating_the_corners_model():
    painter = ll.widgets.cell_painter(HAUSER)
    painter.diagonal_button.click()
    assert state(painter) == glm(HAUSER, DIAGONAL)
    assert "spent 5 df, and you trail corners" in painter.view
    for cell in CORNERS:
        painter.cells[cell].click()
    assert "tie with corners" in painter.view
    painter.cells[3, 1].click()
    layout = DIAGONAL + [[cell] for cell in CORNERS]
    gain = glm(HAUSER, layout).expected[2] - glm(HAUSER, [*layout, [(3, 1)]]).expected[2]
    assert f"beat corners (BIC −19.17 on 7 df) by {gain:.2f}" in painter.view


@pytest.mark.parametrize("brush", "ABCDE")
def test_a_group_shares_one_parameter_and_paints_over_others(brush):
    painter = ll.widgets.cell_painter(HAUSER)
    painter.diagonal_button.click()
    painter.brush.value = brush
    for cell in [(0, 0), (0, 1)]:
        painter.cells[cell].click()
    assert state(painter) == glm(HAUSER, [[(0, 0), (0, 1)], *DIAGONAL[1:]])
    assert marks(painter)[0, 0] == marks(painter)[0, 1] == brush
    assert eval(painter.blocks()[-1].text, {"ll": ll, "table": HAUSER}).g2 == pytest.approx(painter.fit.g2)


def test_undo_and_clear():
    painter = ll.widgets.cell_painter(HAUSER)
    painter.undo_button.click()
    painter.diagonal_button.click()
    painter.cells[0, 1].click()
    painter.undo_button.click()
    assert state(painter) == glm(HAUSER, DIAGONAL)
    painter.clear_button.click()
    assert state(painter) == glm(HAUSER, [])
    assert not marks(painter)


def test_the_diagonal_is_found_by_label():
    painter = ll.widgets.cell_painter(HAUSER.reorder("son", HAUSER.levels["son"][::-1]))
    painter.diagonal_button.click()
    assert state(painter) == glm(HAUSER, DIAGONAL)


def test_a_named_rival():
    painter = ll.widgets.cell_painter(HAUSER, "diagonal")
    painter.diagonal_button.click()
    assert "tie with diagonal" in painter.view


def test_painting_everything_with_zeros_and_awkward_labels():
    table = ll.Table([[0, 4, 2], [3, 0, 9]], {"a": ["<b>x</b>", "$1_$2"], "b": ["u", "v", "w"]})
    painter = ll.widgets.cell_painter(table)
    for button in painter.cells.values():
        button.click()
        assert "nan" not in painter.view.lower()
        assert "Error" not in painter.view
    assert painter.fit.df == 0
    headings = " ".join(re.findall("<th.*?</th>", painter.view))
    assert "&lt;b&gt;x" in headings
    assert "$1" not in headings


@pytest.mark.parametrize("shape", [(3,), (2, 2, 2), (9, 3), (1, 3)])
def test_unsuitable_tables_are_refused(shape):
    table = ll.Table(np.ones(shape), {f"v{k}": range(size) for k, size in enumerate(shape)})
    with pytest.raises(ll.LoglinError, match="two variables with 2 to 8 levels"):
        ll.widgets.cell_painter(table)

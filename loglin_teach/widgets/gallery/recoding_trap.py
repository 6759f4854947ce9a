"""The recoding trap: a model that breaks the hierarchy principle depends on its reference levels."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product

import numpy as np

from ... import limits
from ...errors import TableError
from ...fitting.estimate import offset
from ...fitting.facial_set import facial_set
from ...fitting.fit import require_table
from ...fitting.goodness import Goodness
from ...fitting.poisson import poisson
from ...models.design import Axes, Dense, corners, dummies, kronecker
from ...models.model import term_name
from ...tables.table import Table
from ...views import palette, sentences
from ...views.chart import Chart
from ...views.crosstab import crosstab, expected_writer
from ...views.document import Block, Picture, Row, Stats, Text
from ...views.numbers import number, shortened
from ..controls import row
from ..panel import Panel

MOST_NAMED = 6
INDEPENDENCE = ((0,), (1,))


class CodedFit(Goodness):
    """An intercept and just these terms, in reference coding. Nothing brings in the terms below them."""

    def __init__(self, table: Table, terms: Sequence[Axes], reference: Axes) -> None:
        shape, counts = table.shape, table.counts.ravel().astype(float)
        # Counting each variable's levels from its reference makes that level the first.
        cells = (np.indices(shape).reshape(len(shape), -1).T - reference) % shape
        design = Dense(kronecker(map(dummies, shape), cells, corners(shape, [(), *terms])))
        face, columns = facial_set(design, counts > 0, table.possible.ravel(), table.possible.ravel)
        expected = poisson(design.select(columns), counts, offset(table, face)).reshape(shape)
        super().__init__(table.counts, expected, int(face.sum()) - len(columns))

    @property
    def expected(self) -> np.ndarray:
        """The expected counts."""
        return self._expected.copy()


class RecodingTrap(Panel):
    """Menus of reference levels, over two fits. Make one with ``ll.widgets.recoding_trap``."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self._fit = table, cache(partial(CodedFit, table))
        self.codings = list(product(*map(range, table.shape)))
        self.observed = crosstab(table.levels, table.counts, possible=table.possible, caption="Observed")
        a, b = table.variables
        both = term_name(table.variables)
        models = {
            f"{both} alone": ((0, 1),),
            f"{a} + {both}": ((0,), (0, 1)),
            f"{b} + {both}": ((1,), (0, 1)),
        }
        self.references = [self.menu(name, levels) for name, levels in table.levels.items()]
        self.model_menu = self.menu("terms", models)
        self.show(
            row(*self.references, heading="Reference level of"),
            row(self.model_menu, heading="Rule-breaker's"),
        )

    @property
    def _reference(self) -> Axes:
        return tuple(menu.index for menu in self.references)

    @property
    def fits(self) -> list[CodedFit]:
        """Independence and the rule-breaker, both fitted in the chosen coding."""
        return [self._fit(terms, self._reference) for terms in (INDEPENDENCE, self.model_menu.value)]

    def blocks(self) -> list[Block]:
        """Both fits in this coding, and their G² in every other."""
        table, fits = self.table, dict(zip(("Independence", "Rule-breaker"), self.fits, strict=True))
        write = expected_writer(table.counts)
        grids = [
            crosstab(table.levels, f.expected, write, possible=table.possible, caption=name)
            for name, f in fits.items()
        ]
        steady, moving = (
            np.array([self._fit(terms, coding).g2 for coding in self.codings])
            for terms in (INDEPENDENCE, self.model_menu.value)
        )
        low, high = number(moving.min()), number(moving.max())
        if low == high:
            span = f"In this table its G² happens to be {low} whichever you choose."
        else:
            span = (
                f"Its G² runs from {low} to {high} with your choice, while that of independence never moves."
            )
        return [
            Stats({f"{name}: G²": f"{number(fit.g2)} on {fit.df} df" for name, fit in fits.items()}),
            Text(f"In this coding the rule-breaker says that {self._claim()}. {span}", "right"),
            self._picture(steady, moving),
            Row([self.observed, *grids]),
        ]

    def _claim(self) -> str:
        names, size = self.table.variables, "expected count" if self.table.exposure is None else "rate"
        chosen = [f"{name} = {menu.value}" for name, menu in zip(names, self.references, strict=True)]
        # Without one variable's main effect, its levels cannot differ at the other's reference level.
        tied = [chosen[1 - axis] for axis in (1, 0) if (axis,) not in self.model_menu.value]
        return f"every cell with {' or '.join(tied)} has the same {size}"

    def _picture(self, steady: np.ndarray, moving: np.ndarray) -> Picture:
        here, total = self.codings.index(self._reference), len(self.codings)
        labels = [", ".join(pair) for pair in product(*self.table.levels.values())]
        named = range(total) if total <= MOST_NAMED else [here]
        chart = Chart(
            (-0.5 - total / 20, total - 0.5 + total / 20),
            (0, 1.2 * max(steady.max(), moving.max(), 1)),
            x_label=f"reference levels ({sentences.plural(total, 'choice')})",
            y_label="G²",
            x_ticks={float(i): shortened(labels[i], 22 if total <= 4 else 17) for i in named},
            width=720,
            height=200,
        )
        for i, g2 in enumerate(moving):
            style = {"fill_opacity": 0.3} if i != here else {"stroke": "currentColor"}
            chart.bar((i - 0.33, i + 0.33), (0, g2), fill=palette.GOLD, **style)
        chart.line(enumerate(steady), palette.BLUE, stroke_width=2)
        for i, g2 in enumerate(steady):
            chart.dot(i, g2, 5 if i == here else 2.5, fill=palette.BLUE)
        chart.label(here, moving[here], number(moving[here]), dy=-11)
        words = (
            f"G² from {number(moving.min())} to {number(moving.max())}, against a steady {number(steady[0])}"
        )
        return chart.picture(words, "G² in every coding: the rule-breaker (bars) and independence (line)")


def recoding_trap(table: Table) -> RecodingTrap:
    """Change a two-way table's reference levels, and see that only a non-hierarchical fit changes with them.

    Parameters
    ----------
    table : Table
        With two variables.

    Returns
    -------
    RecodingTrap
        ``.fits`` holds independence and the rule-breaker, in the chosen coding.

    Examples
    --------
    >>> trap = ll.widgets.recoding_trap(ll.load("detergent").margin("temperature", "preference"))
    >>> [round(fit.g2, 2) for fit in trap.fits]
    [4.36, 65.43]
    >>> trap.references[0].value = "low"
    >>> [round(fit.g2, 2) for fit in trap.fits]
    [4.36, 61.98]
    """
    shape = require_table(table).shape
    if len(shape) != 2 or min(shape) < 2 or max(shape) > limits.RECODING_LEVELS:
        raise TableError(
            f"The recoding trap takes two variables of 2 to {limits.RECODING_LEVELS} levels each, and "
            "this table is "
            f"{' × '.join(map(str, shape))}. Choose two with table.margin(...), or merge levels."
        )
    return RecodingTrap(table)

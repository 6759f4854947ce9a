"""Two ratings of the same cases: how far they agree, and whether they use the levels alike."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .. import limits
from ..displayable import Displayable
from ..errors import TableError, listing
from ..fitting.chi_square import ChiSquare
from ..tables.table import Table
from .measures import Measure, covariance_of, measure, plain_counts, quadratic_test, with_design
from .odds_ratios import cross


def square(table: Table, row: str | None, column: str | None) -> Table:
    """The margin of two variables that share their labels, with both in the rows' order."""
    table = cross(table, row, column)
    (row, rows), (column, columns) = table.levels.items()
    if odd := set(rows) ^ set(columns):
        raise TableError(
            f"{row!r} and {column!r} must share their labels, but only one has {listing(sorted(odd))}. "
            "Rename levels with table.merge(), or keep the shared ones with table.slice()."
        )
    return table if rows == columns else table.slice({column: rows})


@dataclass(frozen=True, repr=False)
class Agreement(Displayable):
    """Cohen's κ and the tests of symmetry for a square ``table``. Make one with ``ll.agreement``."""

    table: Table

    @np.errstate(invalid="ignore", divide="ignore")
    def _kappa(self, credit: np.ndarray) -> Measure:
        """(agreement − chance) / (1 − chance), where each cell counts as agreement by its ``credit``."""
        shares = self.table.counts / self.table.n
        rows, columns = shares.sum(axis=1), shares.sum(axis=0)
        seen, chance = (credit * shares).sum(), rows @ credit @ columns
        kappa = (seen - chance) / (1 - chance)
        by_chance = np.add.outer(credit @ columns, rows @ credit) - 2 * chance
        return measure(
            self.table, kappa, (credit - seen - (1 - kappa) * by_chance) / (1 - chance) / self.table.n
        )

    @property
    def _plain(self) -> Measure:
        return self._kappa(np.eye(self.table.shape[0]))

    @property
    def _weighted(self) -> Measure:
        plain_counts(self.table.margin(self.table.variables[0]), "Weighted kappa", ordered=True)
        i, j = np.indices(self.table.shape)
        return self._kappa(1 - abs(i - j) / (len(i) - 1))

    @property
    def kappa(self) -> float:
        """The agreement beyond chance, as a share of the most that there could be."""
        return self._plain.value

    @property
    def kappa_se(self) -> float:
        """Its standard error."""
        return self._plain.se

    @property
    def weighted_kappa(self) -> float:
        """The same with linear weights, which give near misses some credit. It needs order."""
        return self._weighted.value

    @property
    def weighted_kappa_se(self) -> float:
        """Its standard error."""
        return self._weighted.se

    def _test(self, name: str, contrasts: list[np.ndarray]) -> ChiSquare:
        slopes = np.column_stack([contrast.ravel() for contrast in contrasts])
        test = quadratic_test(name, self.table.counts.ravel() @ slopes, covariance_of(self.table, slopes))
        return with_design(self.table, test)

    @property
    def symmetry(self) -> ChiSquare:
        """McNemar's test, or Bowker's beyond 2×2, with no continuity correction. An empty pair has no df."""
        i, j = np.indices(self.table.shape)
        cells = [1.0 * ((i == a) & (j == b)) for a, b in combinations(range(len(i)), 2)]
        return self._test("McNemar" if len(i) == 2 else "Bowker", [cell - cell.T for cell in cells])

    @property
    def marginal_homogeneity(self) -> ChiSquare:
        """The Stuart-Maxwell test that the two margins are equal."""
        i, j = np.indices(self.table.shape)
        return self._test("Stuart-Maxwell", [1.0 * (i == k) - (j == k) for k in range(len(i))])


def agreement(table: Table, row: str | None = None, column: str | None = None) -> Agreement:
    """Kappa and the tests of symmetry, for two variables with the same labels. Any others are summed out.

    Parameters
    ----------
    table : Table
    row, column : str, optional
        Needed if the table has more than two variables.

    Returns
    -------
    Agreement
        With ``kappa``, ``weighted_kappa``, each one's ``_se``, ``symmetry`` and ``marginal_homogeneity``.

    Examples
    --------
    >>> eyes = ll.agreement(ll.load("visual_acuity_women"))
    >>> round(eyes.kappa, 3), round(eyes.marginal_homogeneity.statistic, 2)
    (0.595, 11.96)
    """
    table = square(table, row, column)
    limits.check("cells", table.counts.size, limits.SURVEY_CELLS, "Merge some levels.")
    plain_counts(table, "Agreement")
    return Agreement(table)

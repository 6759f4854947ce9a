"""How a survey's sample was drawn, and so how much its totals vary from one sample to the next.

Clusters are taken to be drawn with replacement within each stratum, as R's survey package assumes by
default. The variance of a weighted total is then the spread of the clusters' own totals:

    Σ over strata of  k/(k − 1) × Σ over its k clusters of (cluster's total − their mean)²
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False, repr=False)
class SurveyDesign:
    """Each respondent's cell, sampling weight and cluster, and each cluster's stratum.

    Without clusters, each respondent is one. ``stratum`` lists every cluster that was sampled, even if a
    slice has left it no respondents, because the number in a slice varies by chance too.
    """

    cell: np.ndarray
    weight: np.ndarray
    cluster: np.ndarray
    stratum: np.ndarray
    cells: int
    description: str

    def __repr__(self) -> str:
        return f"<Survey design: {self.description}>"

    @property
    def n(self) -> int:
        """The number of respondents."""
        return len(self.cell)

    @cached_property
    def counts(self) -> np.ndarray:
        """The weighted count in each cell, scaled to add up to the number of respondents."""
        return np.bincount(self.cell, self._scaled, self.cells)

    @cached_property
    def df(self) -> int:
        """The design's degrees of freedom: its clusters less its strata."""
        clusters = np.unique(self.cluster)
        return max(len(clusters) - len(np.unique(self.stratum[clusters])), 1)

    @cached_property
    def effect(self) -> float:
        """A typical design effect: how many respondents are worth one from a simple random sample."""
        # Where most cells hold one respondent they hide the spread of the weights, which Kish's rule sees.
        kish = float(np.mean(self._scaled**2))
        occupied = np.count_nonzero(self.counts)
        if occupied < 2:
            return kish
        of_cells = self.total_effect / (occupied - 1)
        return max(of_cells, kish) if 2 * occupied > self.n else of_cells

    @cached_property
    def total_effect(self) -> float:
        """The design effects of the saturated model's parameters, added up."""
        occupied = self.counts > 0
        shares = self.counts / self.n
        variances = np.zeros(self.cells)
        for sign, totals in zip((1, -1), self._totals, strict=True):
            whole = totals.sum(axis=1)
            own = (totals * totals).sum(axis=0)
            variances += sign * (own - 2 * shares * (whole @ totals) + shares**2 * (whole @ whole))
        return float((variances[occupied] / self.counts[occupied]).sum())

    def covariance(self, values: np.ndarray) -> np.ndarray:
        """The covariance of ``counts @ values``, where ``values`` has a row for each cell."""
        # The counts are scaled to a fixed total, so only departures from the mean can vary.
        centred = values - self.counts @ values / self.n
        of_clusters, of_strata = (totals @ centred for totals in self._totals)
        return of_clusters.T @ of_clusters - of_strata.T @ of_strata

    def moved(self, new_cell: np.ndarray, cells: int) -> "SurveyDesign":
        """The same sample in other cells. ``new_cell`` gives each old cell's place, or -1 to leave it out."""
        cell = new_cell[self.cell]
        kept = cell >= 0
        return replace(
            self, cell=cell[kept], weight=self.weight[kept], cluster=self.cluster[kept], cells=cells
        )

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, SurveyDesign)
            and np.array_equal(self.weight, other.weight)
            and np.array_equal(self.cluster, other.cluster)
            and np.array_equal(self.stratum, other.stratum)
        )

    def __hash__(self) -> int:
        return hash(self.n)

    @cached_property
    def _scaled(self) -> np.ndarray:
        return self.weight / self.weight.mean() if self.n else self.weight

    @cached_property
    def _totals(self) -> tuple[Any, Any]:
        """The clusters' and the strata's counts by cell, scaled so that their squares make the variance."""
        clusters_in = np.bincount(self.stratum)
        stratum = self.stratum[self.cluster]
        k = clusters_in[stratum]
        of_strata = sparse.csr_array(
            (self._scaled / np.sqrt(k - 1), (stratum, self.cell)), (len(clusters_in), self.cells)
        )
        values = self._scaled * np.sqrt(k / (k - 1))
        of_clusters = sparse.csr_array((values, (self.cluster, self.cell)), (len(self.stratum), self.cells))
        if np.diff(of_clusters.indptr).max() <= 1:
            # Each cluster lies in one cell, so one row a cell holds the same squares as one a respondent.
            squares = (of_clusters * of_clusters).sum(axis=0)
            of_clusters = sparse.diags_array(np.sqrt(squares), format="csr")
        return of_clusters, of_strata

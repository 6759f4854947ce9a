"""Tables drawn at random from a known model."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..tables.table import Table
from .model import Model


def invented_table(
    levels: Mapping[str, Sequence[str]],
    model: Model,
    n: int,
    random: np.random.Generator,
    strength: float = 0.3,
) -> Table:
    """Draw ``n`` cases from ``model``. Each term's λs sum to zero and have root mean square ``strength``.

    >>> model = Model.of(["a", "b"], [["a", "b"]])
    >>> invented_table({"a": ["x", "y"], "b": ["u", "v"]}, model, 500, np.random.default_rng(1)).n
    500
    """
    shape = [len(labels) for labels in levels.values()]
    eta = np.zeros(shape)
    for term in model.term_axes[1:]:
        effect = random.normal(size=[size if axis in term else 1 for axis, size in enumerate(shape)])
        for axis in term:
            effect -= effect.mean(axis, keepdims=True)
        eta += strength * effect / (effect.std() or 1)
    shares = np.exp(eta).ravel()
    return Table(random.multinomial(n, shares / shares.sum()), levels)

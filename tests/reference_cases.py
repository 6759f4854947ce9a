"""R's answers, and the tables and models that they are for."""

import json

import numpy as np
import pytest
from paths import REFERENCE

import loglin_teach as ll

CASES = json.loads((REFERENCE / "cases.json").read_text(encoding="utf-8"))


def cases(*kinds):
    return pytest.mark.parametrize("case", [c for c in CASES if c["kind"] in kinds], ids=lambda c: c["id"])


def table_of(case):
    return ll.load(case["table"]).with_structural_zeros(*case.get("structural_zeros", []))


def agree(got, expected):
    """Compare within the stated tolerance. R's null must be our NaN."""
    got, expected = np.ravel(np.asarray(got, dtype=float)), np.ravel(np.array(expected, dtype=float))
    assert got.shape == expected.shape
    np.testing.assert_allclose(got, expected, rtol=1e-6, atol=1e-6)


def agree_coefficients(frame, expected):
    outcomes = frame.get("outcome", [None] * len(frame))
    keys = list(zip(outcomes, frame["term"], frame["levels"], strict=True))
    assert len(keys) == len(expected)
    for want in expected:
        key = (want.get("outcome"), tuple(want["term"]), tuple(filter(None, want["levels"])))
        row = frame.iloc[keys.index(key)]
        for name in {"estimate", "se", "odds_ratio"} & set(want):
            agree(row[name], want[name])


def margin_set(margins):
    return {frozenset(margin) for margin in margins}

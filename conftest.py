"""Lets every docstring example start from ``import loglin_teach as ll``."""

import pytest

import loglin_teach


@pytest.fixture(autouse=True)
def _ll(doctest_namespace):
    doctest_namespace["ll"] = loglin_teach

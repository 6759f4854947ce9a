"""Tests, comparisons and searches."""

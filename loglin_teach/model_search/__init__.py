"""Choosing a model: searches of one table, and the grouping of many columns."""

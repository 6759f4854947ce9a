"""Homework sets. The names here are the ones that their notebooks use, and none needs nbgrader."""

from .drawing import draw
from .marks import answered, mark, one_of

__all__ = ["answered", "draw", "mark", "one_of"]

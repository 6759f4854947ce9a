"""Homework sets. The names here are the ones that their notebooks use."""

from .drawing import draw
from .marks import mark, one_of
from .recording import answered, choice, model_of, numbers

__all__ = ["answered", "choice", "draw", "mark", "model_of", "numbers", "one_of"]

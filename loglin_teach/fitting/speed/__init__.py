"""Ways to do the same arithmetic faster. None of them is needed to understand a fit."""

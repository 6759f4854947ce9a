"""A model as a value: its terms, notations, graph and design matrix."""

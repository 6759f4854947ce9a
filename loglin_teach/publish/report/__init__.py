"""One self-contained page that takes a table to a model. ``page`` puts its sections together."""

"""The term explorer: its state, what it shows, and the panel that joins them."""

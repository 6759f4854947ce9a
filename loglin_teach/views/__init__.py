"""Pure functions from results to sentences, tables and pictures."""

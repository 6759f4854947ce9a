"""From an uploaded file to the explorer, without code."""

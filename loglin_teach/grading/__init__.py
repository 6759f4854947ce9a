"""The instructor's side of homework: releasing sets and marking submissions."""

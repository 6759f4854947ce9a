"""Maximum likelihood fits of log-linear models and logits."""

"""The chapters' checks. Each is built on demand, so a check fits only its own models."""

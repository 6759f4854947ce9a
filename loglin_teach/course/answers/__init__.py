"""The chapters' checks. Each module maps exercise numbers to functions, so a check fits only its own models."""

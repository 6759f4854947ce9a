"""The course as a static site that needs neither Python nor a network."""

"""Where the bundled folders are."""

from pathlib import Path


def folder(name: str) -> Path:
    """Find ``data`` or ``notebooks``: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name

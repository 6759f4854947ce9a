"""Where the tests find their files."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"
REFERENCE = ROOT / "tests" / "reference"
HOMEWORK = ROOT / "homework"

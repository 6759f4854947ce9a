"""``python -m loglin_teach`` is the ``loglin-teach`` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())

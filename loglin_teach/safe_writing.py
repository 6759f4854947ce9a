"""Writing files so that an interruption never leaves half of one."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Write beside ``path``, then move into place in one step. A link and a file's permissions are kept."""
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    replacing = path.exists()
    try:
        # A private file's new content must not be readable by others even for a moment.
        partial.touch(0o600 if replacing else 0o666)
        partial.write_bytes(content)
        if replacing:
            _take_over(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _take_over(old: Path, new: Path) -> None:
    """Give the new file the old one's permissions, and its owner too if root is writing."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        shutil.chown(new, old.stat().st_uid, old.stat().st_gid)
    shutil.copymode(old, new)

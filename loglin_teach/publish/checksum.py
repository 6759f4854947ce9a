"""Telling our own pages from anyone else's. Each ends with a comment that holds its checksum."""

import os
from hashlib import sha256
from pathlib import Path

from ..errors import LoglinError

COMMENTS = {".html": "<!-- {} -->\n", ".htm": "<!-- {} -->\n", ".css": "/* {} */\n", ".js": "/* {} */\n"}


def sealed(name: str, content: bytes) -> bytes:
    """The content and its checksum, or the content alone if that kind of file has no comments."""
    comment = COMMENTS.get(Path(name).suffix, "")
    return content + comment.format(f"Made by loglin-teach. {sha256(content).hexdigest()}").encode()


def require_replaceable(
    path: Path, new: bytes | None = None, way_out: str = "Move it, or choose another folder."
) -> None:
    """Refuse unless the file is absent, already holds ``new``, or is as an earlier run left it."""
    if not os.path.lexists(path):
        return
    if path.is_file() and not path.is_symlink():
        old, length = path.read_bytes(), len(sealed(path.name, b""))
        if old == new or (length and old == sealed(path.name, old[:-length])):
            return
    raise LoglinError(
        f"{path} was not made by this command, or has been edited since, so nothing was written. {way_out}"
    )

"""Receiving a file in pieces, and keeping it beside the notebook."""

import re
from itertools import count
from pathlib import Path
from typing import Any

from .... import limits
from ....errors import TableError
from ....views.html import tag
from ...controls import Control

LONGEST_NAME = 100  # characters


class FileChooser(Control):
    """Passes its action the path of each file that has arrived whole."""

    _received = bytearray()

    def markup(self) -> str:
        """A button that opens the system's dialog."""
        field = tag("input", None, type="file", data_set=self.id, data_most=limits.FILE_BYTES)
        return self._labelled(field, class_="ll-file")

    def receive(self, gesture: dict[str, Any]) -> None:
        """Take one piece. The page sends none of a file that is empty or too large."""
        name, size = gesture["value"]["name"], gesture["value"]["size"]
        if not size:
            raise TableError(f"{name} is empty. Choose another file.")
        limits.check(
            "bytes", size, limits.FILE_BYTES, f"{name} is too large. Keep only the columns that you need."
        )
        if gesture["value"]["start"] == 0:
            self._received = bytearray()
        self._received += gesture["buffers"][0]
        if len(self._received) >= size:
            content, self._received = bytes(self._received), bytearray()
            self.owner.act(self.action, kept(name, content))


def kept(name: str, content: bytes) -> Path:
    """Save a file in the working folder, under a new name if another file has its own."""
    safe = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-LONGEST_NAME:].strip(". ") or "upload")
    for number in count(1):
        path = safe if number == 1 else safe.with_stem(f"{safe.stem} ({number})")
        try:
            with path.open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
                break
        except OSError as error:
            raise TableError(f"{path} cannot be saved beside the notebook: {error.strerror}.") from None
    return path

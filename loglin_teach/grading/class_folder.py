"""The instructor's folder: the secret, the sets' sources, and the record of who was given which tables."""

import json
import os
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from filelock import FileLock

from .. import resources
from ..errors import LoglinError, listing
from ..safe_writing import write_whole


@dataclass
class Record:
    """One set's release. Grading reads the tables from here, so no upgrade of numpy can change them."""

    recipe: str
    tables: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # digests, which tell our files from edited ones


@dataclass(frozen=True)
class Folder:
    """Where ``release`` and ``grade`` keep everything."""

    root: Path

    def locked(self) -> FileLock:
        """A context that one release holds at a time, so that none loses another's students."""
        self.root.mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / ".lock")

    def secret(self) -> str:
        """The secret behind every draw, made on first use."""
        path = self.root / "secret.txt"
        if not path.exists():
            with open(path, "x", encoding="utf-8", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                file.write(secrets.token_hex(32) + "\n")
        if len(secret := path.read_text(encoding="utf-8").strip()) < 16:
            raise LoglinError(f"{path} is too short to be a secret. Restore it, or delete it for a new one.")
        return secret

    def source(self, wanted: str) -> Path:
        """Find a set by its number, name or path. The instructor's own copy comes before the project's."""
        if (given := Path(wanted).expanduser()).suffix == ".ipynb" and given.is_file():
            own = self.root / "source" / given.name
            if own.exists() and own.read_bytes() != given.read_bytes():
                raise LoglinError(f"{own} differs from {given}. Name it as {own.stem}, or replace it first.")
            return given
        start = f"hw{int(wanted)}_" if wanted.isdecimal() else f"{wanted.removesuffix('.ipynb')}.ipynb"
        names: list[str] = []
        for place in (self.root / "source", resources.folder("homework")):
            sets = sorted(place.glob("*.ipynb"))
            names += [path.stem for path in sets]
            if len(matches := [path for path in sets if path.name.startswith(start)]) > 1:
                raise LoglinError(f"Set {wanted} could be {listing(p.stem for p in matches)}. Name one.")
            if matches:
                return matches[0]
        raise LoglinError(
            f"There is no set {wanted!r}. "
            + (f"Choose from {listing(sorted(set(names)), 14)}, or give a path. " if names else "")
            + "The sets hold their solutions, so they are not installed with the package: they are in the "
            "homework folder of the project's repository. From a clone or a download of it, give a path "
            "such as homework/hw1_independence.ipynb."
        )

    def keep(self, source: Path) -> None:
        """Copy a set's source in, unless it is there."""
        (self.root / "source").mkdir(parents=True, exist_ok=True)
        if not (own := self.root / "source" / source.name).exists():
            write_whole(own, source.read_bytes())

    def record_path(self, name: str) -> Path:
        """Where a set's record is kept."""
        return self.root / "records" / f"{name}.json"

    def record(self, name: str) -> Record | None:
        """A set's record, if it has been released."""
        if not (path := self.record_path(name)).exists():
            return None
        try:
            return Record(**json.loads(path.read_text(encoding="utf-8")))
        except (ValueError, TypeError):
            raise LoglinError(f"{path} is damaged. Restore it, or delete it and release again.") from None

    def save(self, name: str, record: Record) -> None:
        """Store a set's record."""
        self.record_path(name).parent.mkdir(exist_ok=True)
        write_whole(self.record_path(name), json.dumps(asdict(record), indent=1).encode())

    def new_run(self, name: str) -> Path:
        """An empty folder for one run of grading, so that marks edited by hand are never overwritten."""
        for number in count(1):
            path = self.root / "grades" / name / f"run-{number}"
            with suppress(FileExistsError):
                path.mkdir(parents=True)
                break
        (path / "feedback").mkdir()
        return path

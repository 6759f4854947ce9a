"""Where a student's code runs: a scratch folder and a clean environment, inside bubblewrap if possible.

The sandbox has the system's programs, this Python and this package, all read-only. It has no network, no
other process and no other file, and what it writes is kept in memory and thrown away.
"""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import resources

PACKAGE = Path(resources.__file__).resolve().parent
SYSTEM = ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts"]
SCRATCH = "/scratch"
PROBE_SECONDS = 60


@dataclass(frozen=True)
class Sandbox:
    """``private`` lists folders to hide even if they lie inside what Python needs, such as the class's."""

    confined: bool
    private: Sequence[Path] = ()

    def command(self, *arguments: str) -> list[str]:
        """The command that runs Python with these arguments."""
        python = [sys.executable, "-X", "utf8", "-B", *arguments]
        if not self.confined:
            return python
        options = [
            "--unshare-all",
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
            "--dev",
            "/dev",
        ]
        options += ["--tmpfs", "/tmp", "--tmpfs", SCRATCH, "--chdir", SCRATCH]
        needed = _needed()
        for path in needed:
            options += ["--ro-bind", str(path), str(path)]
        for folder in self.private:
            # A folder can be reached by two paths, as /lib and /usr/lib often are.
            for path in (path for path in needed if folder.is_relative_to(path.resolve())):
                options += ["--tmpfs", str(path / folder.relative_to(path.resolve()))]
        return [shutil.which("bwrap") or "bwrap", *options, "--", *python]

    def environment(self, scratch: str) -> dict[str, str]:
        """Nothing of the instructor's own environment, but what Windows needs to start Python."""
        home = SCRATCH if self.confined else scratch
        environment = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], home)
        environment |= {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *_user_packages()])),
            "MPLBACKEND": "Agg",
            "OPENBLAS_NUM_THREADS": "1",
        }
        kept = ("SYSTEMROOT", "OPENBLAS_CORETYPE")  # the second corrects BLAS on some processors
        return environment | {name: os.environ[name] for name in kept if name in os.environ}


def _user_packages() -> list[Path]:
    return [Path(site.getusersitepackages())] if site.getusersitepackages() in sys.path else []


def _needed() -> list[Path]:
    """What Python needs. A clone's own folder is not among it, because the sets' solutions are there."""
    paths: list[str | Path] = [
        *SYSTEM,
        sys.base_prefix,
        sys.prefix,
        *_user_packages(),
        PACKAGE,
        resources.folder("data"),
    ]
    paths.append(Path(sys.executable).resolve().parent.parent)  # where a virtual environment's link leads
    return [path for path in dict.fromkeys(map(Path, paths)) if path.exists() and path != path.parent]


def why_not_confined() -> str:
    """Why bubblewrap cannot be used here, or nothing if it can."""
    if not sys.platform.startswith("linux"):
        return "bubblewrap works only on Linux"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed"
    sandbox = Sandbox(confined=True)
    try:
        tried = subprocess.run(
            sandbox.command("-c", "import loglin_teach"),
            env=sandbox.environment(SCRATCH),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PROBE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap did not start ({error})"
    return f"bubblewrap failed ({tried.stderr.decode(errors='replace').strip()})" if tried.returncode else ""

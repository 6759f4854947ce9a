import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import nbformat
import pytest

from loglin_teach.cli import main
from loglin_teach.course.notebooks import chapters

ROOT = Path(__file__).parent.parent


def start(folder):
    return main(["start", str(folder), "--copy-only"])


def test_start_adds_what_is_missing_and_keeps_edits(tmp_path):
    folder = tmp_path / "mon cours é"
    assert start(folder) == 0
    first, second, *_ = copies = sorted(folder.iterdir())
    assert [path.name for path in copies] == [path.name for path in chapters()]
    first.write_bytes(b"my work")
    second.unlink()
    assert start(folder) == 0
    assert (first.read_bytes(), second.read_bytes()) == (b"my work", chapters()[1].read_bytes())


def test_an_interrupted_start_leaves_no_half_notebook(tmp_path, monkeypatch):
    def cut_short(path, content, write=Path.write_bytes):
        write(path, content[:100])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", cut_short)
        assert start(tmp_path) == 130
    assert not list(tmp_path.iterdir())


def test_start_passes_jupyter_nothing_but_the_first_chapter(tmp_path, monkeypatch):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "jupyterlab.labapp.main", lambda arguments: calls.append((Path.cwd().name, arguments))
    )
    assert main(["start"]) == 0
    assert calls == [("loglin-course", ["00_start_here.ipynb"])]


def test_a_file_in_the_way_is_a_message(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert start(tmp_path / "taken") == 1
    assert "taken" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "status"), [("ll.explore(ll.load('bartlett'))", 0), ("ll.load('nothing')", 1)]
)
def test_refresh_stores_a_still_view_or_changes_nothing(tmp_path, source, status):
    path = tmp_path / "mine.ipynb"
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(f"import loglin_teach as ll\n{source}")]),
        path,
    )
    assert main(["refresh", str(tmp_path)]) == status
    outputs = nbformat.read(path, 4).cells[0].outputs
    assert [set(output.data) for output in outputs] == [{"text/html", "text/plain"}] * (not status)


def test_the_wheel_carries_the_course_and_works_without_utf8(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [
            name
            for name in wheel.namelist()
            if "checkpoint" in name or ("homework/" in name and name.endswith("nb"))
        ]
        wheel.extractall(tmp_path / "site")
    script = (
        "import loglin_teach as ll; from loglin_teach.cli import main; print(ll.__file__);"
        "main(['start', '--copy-only']); print(ll.explore(ll.load('ucb_admissions')), ll.datasets())"
    )
    libraries = sysconfig.get_path("purelib")
    if os.name == "posix":  # in an ASCII locale, Python cannot load numpy from a path with accents
        (tmp_path / "libraries").symlink_to(libraries)
        libraries = "libraries"
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(["site", libraries]),
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    # -S leaves out the editable install, so only the wheel's copy can be found.
    done = subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    assert os.fsencode(Path("site", "loglin_teach")) in done.stdout
    assert b"2097.67" in done.stdout
    assert len(list((tmp_path / "loglin-course").iterdir())) == len(chapters())


def test_imports_point_one_way():
    command = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", command], cwd=ROOT, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout.decode()

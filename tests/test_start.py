import os
import socket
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


@pytest.mark.parametrize(("user", "options"), [(1000, []), (0, ["--allow-root"])])
def test_start_passes_jupyter_nothing_but_the_first_chapter(tmp_path, monkeypatch, user, options):
    monkeypatch.setattr("os.geteuid", lambda: user, raising=False)
    monkeypatch.setattr("loglin_teach.course.notebooks.COURSE_FOLDER", "term")  # not the clone's own course
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "jupyterlab.labapp.main", lambda arguments: calls.append((Path.cwd().name, arguments))
    )
    assert main(["start"]) == 0
    assert calls == [("term", ["00_start_here.ipynb", *options])]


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


def notebook_that_runs(path, code):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path)


def test_refresh_keeps_an_edit_that_is_saved_while_it_runs(tmp_path, capsys):
    notebook_that_runs(tmp_path / "a.ipynb", "open('a.ipynb', 'w').write('my edit')")
    assert main(["refresh", str(tmp_path / "a.ipynb")]) == 1
    assert (tmp_path / "a.ipynb").read_text(encoding="utf-8") == "my edit"
    assert "changed while it ran" in capsys.readouterr().err


def test_refresh_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.ipynb", tmp_path / "link.ipynb"
    notebook_that_runs(real, "6 * 7")
    real.chmod(0o400)
    link.symlink_to(real)
    assert main(["refresh", str(link)]) == 0
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o400
    assert nbformat.read(real, 4).cells[0].outputs[0].data["text/plain"] == "42"


def test_start_finds_the_course_nearby_and_names_a_new_one(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("loglin_teach.course.notebooks.COURSE_FOLDER", "term")  # not the clone's own course
    course, elsewhere = tmp_path / "home" / "term", tmp_path / "elsewhere"
    (course / "data").mkdir(parents=True)
    elsewhere.mkdir()
    for place, words in [
        (course.parent, f"Started a new course in {course}\n"),
        (course, f"Your course is in {course}\n"),
        (course / "data", f"Your course is in {course}\n"),
        (elsewhere, f"Started a new course in {elsewhere / 'term'}\n"),
    ]:
        monkeypatch.chdir(place)
        assert main(["start", "--copy-only"]) == 0
        assert words in capsys.readouterr().out
    assert not (course / "term").exists()


def test_start_serves_on_the_port_given_with_a_token_even_as_root(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "loglin_teach",
        "start",
        str(tmp_path),
        "--port",
        str(port),
        "--no-browser",
    ]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / ".run")}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(line for line in server.stderr if "http://" in line)
        finally:
            server.terminate()
            server.communicate()
    assert f"http://localhost:{port}/" in address and "token=" in address

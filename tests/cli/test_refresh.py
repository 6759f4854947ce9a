"""The ``refresh`` command."""

import nbformat
import pytest

from loglin_teach.cli import main


def notebook_that_runs(path, code):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path)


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

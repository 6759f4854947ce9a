"""From a notebook to the body of its page."""

import re
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import nbformat
from bs4 import BeautifulSoup
from jinja2 import pass_context
from nbconvert import HTMLExporter

from ...errors import LoglinError
from ...views.markdown import to_html
from ..notebooks import refresh

# Hundreds of small fits gain nothing from threads, and crawl with them on a busy machine.
PRELUDE = """\
__import__("os").environ.setdefault("OPENBLAS_NUM_THREADS", "1")
__import__("os").chdir({folder!r})
%load_ext {package}.kernel"""


class Chapter(NamedTuple):
    """A converted notebook. ``sections`` maps each anchor to its heading, and all but ``title`` is HTML."""

    link: str
    title: str
    body: str
    sections: dict[str, str]

    @property
    def number(self) -> str:
        """The 3 of "3. Three-way tables", or nothing."""
        found = re.match(r"(\d+|[A-Z])\. ", self.title)
        return found[1] if found else ""

    @property
    def name(self) -> str:
        """The title without its number."""
        return self.title.removeprefix(f"{self.number}. ")


def page_name(notebook: str) -> str:
    """The file that a notebook becomes."""
    return notebook.removesuffix(".ipynb") + ".html"


def read(path: Path) -> Any:
    """A notebook as it is stored."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise LoglinError(f"{path} is not a notebook. Mend it, or move it out of the folder.") from None


def run(path: Path) -> Any:
    """Run a copy of a notebook in the original's folder, with widgets displayed for the site."""
    notebook = read(path)
    prelude = PRELUDE.format(folder=str(path.resolve().parent), package=__package__)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(prelude))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy = Path(scratch, path.name)
        nbformat.write(notebook, copy)
        refresh(copy)
        notebook = read(copy)
    del notebook.cells[0]
    return notebook


def convert(notebook: Any, path: Path, siblings: Collection[str]) -> Chapter:
    """Convert the notebook from ``path``. Its links to the notebooks in ``siblings`` go to their pages."""

    @pass_context
    def markdown(context: Any, source: str) -> str:
        return to_html(source, path.parent, context["cell"].get("attachments"))

    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        if "image/png" in data:
            output.metadata.setdefault("image/png", {}).setdefault(
                "alt", data.get("text/plain", "Figure").strip("<>")
            )
        if "text/latex" in data:  # nbconvert would leave it for MathJax
            data.setdefault("text/markdown", data.pop("text/latex"))
    exporter = HTMLExporter(template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True)
    exporter.register_filter("markdown2html", markdown)
    try:
        page = BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
    except LoglinError as error:
        raise LoglinError(f"In {path.name}: {error}") from None

    for link in page.select("a[href]"):
        target, mark, anchor = str(link["href"]).removeprefix("./").partition("#")
        if unquote(target) in siblings:
            link["href"] = page_name(target) + mark + anchor
    _anchor_headings(page)
    title = page.h1.get_text() if page.h1 else path.stem
    sections = {str(h["id"]): h.decode_contents() for h in page.select(".text_cell h2")}
    return Chapter(quote(page_name(path.name)), title, str(page), sections)


def _anchor_headings(page: BeautifulSoup) -> None:
    """Give headings the anchors that JupyterLab does, so that a link to a section works in both."""
    taken = set()
    for heading in page.select(".text_cell :is(h1, h2, h3, h4, h5, h6)"):
        anchor = heading.get_text().replace(" ", "-")
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        heading["id"] = anchor

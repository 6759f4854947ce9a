"""The wording of the chapters' exercises. It is read from the chapters, so that it is written only once."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .folder import chapters

HEADING = re.compile(r"^### Exercise (\d+\.\d+): (.*)\n", re.MULTILINE)
SOLUTION = re.compile(r"<details><summary>.*?</summary>(.*?)</details>", re.DOTALL)
# An option is marked **(a)** in a paragraph, or **a.** in a list.
OPTION = re.compile(
    r"(?:^- )?\*\*\(?([a-f])[.)]\*\* (.*?)[;\s]*(?:&emsp; )?(?=\*\*\([a-f]\)|$)", re.MULTILINE
)
FEWEST_OPTIONS = 3
FOR_CODE_ONLY = re.compile(r" (Answer with a letter|Give it) in quotes\.|,? (and|in) quotes(?=[,.])")


class Wording(NamedTuple):
    """An exercise as Markdown. ``options`` has the text of each lettered choice."""

    title: str
    question: str
    options: dict[str, str]
    solution: str


@cache
def _cells(path: Path) -> list[Any]:
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


def chapter_title(path: Path) -> str:
    """A chapter's heading, such as "1. Independence"."""
    return _cells(path)[0]["source"][0].strip("# \n")


def chapter_of(number: str) -> Path | None:
    """The chapter that an exercise's number points to."""
    prefix = number.partition(".")[0].zfill(2)
    return next((path for path in chapters() if path.name.startswith(f"{prefix}_")), None)


@cache
def wordings(path: Path) -> dict[str, Wording]:
    """Every exercise in a chapter, by number."""
    _, *parts = HEADING.split("\n\n".join(map(_as_markdown, _cells(path))))
    found = {}
    for number, title, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        question, solution, *_ = [*SOLUTION.split(text), ""]
        options = dict(OPTION.findall(question))
        if len(options) < FEWEST_OPTIONS:  # two letters mark the parts of a question
            options = {}
        question = FOR_CODE_ONLY.sub("", OPTION.sub("", question) if options else question)
        found[number] = Wording(f"Exercise {number}: {title}", question.strip(), options, solution.strip())
    return found


def _as_markdown(cell: Any) -> str:
    """A code cell gives the code and the tables that a question needs, without the lines that answer it."""
    if cell["cell_type"] == "markdown":
        return "".join(cell["source"])
    code = "".join(
        line for line in cell["source"] if not re.match(r"answer = \.\.\.|ll\.(check|ask)\(", line)
    )
    shown = ["".join(output.get("data", {}).get("text/html", "")) for output in cell["outputs"]]
    tables = [markup for markup in shown if "<table" in markup and "ll-still" not in markup]
    return "\n\n".join([f"```python\n{code.strip()}\n```" if code.strip() else "", *tables])

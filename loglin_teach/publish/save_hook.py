"""A Jupyter server extension that keeps a saved notebook from opening on "model not found".

A widget lives in its kernel, which a saved notebook outlasts. So its live form is left out of the file, and
its still view is what opens. The hook also notes which chapter was saved last, for ``start``.
"""

from pathlib import Path
from typing import Any

from ..course.folder import is_course
from ..course.progress_file import SAVED, record
from .notebooks import WIDGET_VIEW


def before_saving(model: dict[str, Any], path: str, contents_manager: Any, **_: Any) -> None:
    """Change only the outputs of this package's widgets."""
    if model.get("type") != "notebook" or not isinstance(model.get("content"), dict):
        return
    for cell in model["content"].get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "".join(data.get("text/html", "")).startswith('<div class="ll-still">'):
                data.pop(WIDGET_VIEW, None)
    file = Path(getattr(contents_manager, "root_dir", ""), path.strip("/"))
    if is_course(file.parent):
        record(file.name, SAVED, file.parent)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_saving)

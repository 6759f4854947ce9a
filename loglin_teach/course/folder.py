"""The chapters that come with the package, and a student's folder of copies."""

from pathlib import Path

from ..resources import folder

COURSE_FOLDER = "loglin-course"


def chapters() -> list[Path]:
    """The bundled notebooks, in order."""
    return sorted(folder("notebooks").glob("*.ipynb"))


def is_course(place: Path) -> bool:
    """Whether a folder holds someone's copies of the chapters."""
    own = place.resolve() == folder("notebooks").resolve()
    return not own and any((place / chapter.name).is_file() for chapter in chapters())


def course_around(here: Path) -> Path | None:
    """The student's folder that ``here`` is in, if any."""
    return next(filter(is_course, [here, *here.parents]), None)

"""The site's Jinja templates. They escape every value that is not marked safe."""

from ...views.page_templates import templates_of

TEMPLATES = templates_of(__package__)


def fill(template: str, **values: object) -> str:
    """The named template's HTML."""
    return TEMPLATES.get_template(f"{template}.html.j2").render(values)

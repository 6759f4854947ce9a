"""The site's Jinja templates. They escape every value that is not marked safe."""

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def fill(template: str, **values: object) -> str:
    """The named template's HTML."""
    return TEMPLATES.get_template(f"{template}.html.j2").render(values)

"""Reaching raters: flout's own web page, and files for Mechanical Turk and other tools."""

from jinja2 import Environment, PackageLoader, StrictUndefined

PAGES = Environment(
    loader=PackageLoader(__name__, "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)

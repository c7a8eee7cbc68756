"""Prompt templates, in Jinja2. A user's file can take the place of each."""

from functools import cache

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from flout.errors import ConfigError

_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)


def render(template: str, name: str, **values: object) -> str:
    """Fill in a template, which has to use the first of `values`. `name` is for messages."""
    try:
        return _compiled(template, name, next(iter(values))).render(values).strip()
    except TemplateError as error:
        raise ConfigError(
            f"The {name} template is not valid: {error}. It can use: {', '.join(values)}."
        ) from None


@cache
def _compiled(template: str, name: str, required: str) -> Template:
    parsed = _ENVIRONMENT.parse(template)
    if required not in meta.find_undeclared_variables(parsed):
        raise ConfigError(f"The {name} template must contain {{{{ {required} }}}}.")
    return _ENVIRONMENT.from_string(parsed)

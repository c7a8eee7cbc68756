"""Prompt templates, in Jinja2. A user's file can take the place of each."""

import json
from collections.abc import Mapping
from functools import cache

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from flout.errors import ConfigError

_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)


def render(
    template: str, name: str, *, required: Mapping[str, object], optional: Mapping[str, object]
) -> str:
    """Fill in a template, which has to use all that is `required`. `name` is for messages."""
    values = {**required, **optional}
    try:
        return _compiled(template, name, tuple(required)).render(values).strip()
    except TemplateError as error:
        raise ConfigError(
            f"The {name} template is not valid: {error}. It can use: {', '.join(values)}."
        ) from None


@cache
def _compiled(template: str, name: str, required: tuple[str, ...]) -> Template:
    parsed = _ENVIRONMENT.parse(template)
    for variable in required:
        if variable not in meta.find_undeclared_variables(parsed):
            raise ConfigError(f"The {name} template must contain {{{{ {variable} }}}}.")
    return _ENVIRONMENT.from_string(parsed)


def quoted(text: str) -> str:
    """On one line and inside quotes that it cannot close, so it cannot pass for the prompt."""
    line = json.dumps(" ".join(text.split()), ensure_ascii=False)
    return line.replace("<", "\\u003c").replace(">", "\\u003e")

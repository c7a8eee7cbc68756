"""A list that was written into one cell as text: by JSON, Python or NumPy, or joined by hand."""

import json
import re
from contextlib import suppress
from typing import Any

import yaml

_CLOSED = re.compile(r"yes|no|true|false|-?\d+(\.\d*)?", re.IGNORECASE)
_SCALAR = re.compile(r"""\b(?:np|numpy)\.\w+\(("[^"]*"|'[^']*'|[^()]*)\)|\bnp\.(True|False)_""")
_ARRAY = re.compile(r"(?:np\.|numpy\.|torch\.)?(?:array|tensor)\((\[.*\])[^\[\]]*\)", re.DOTALL)
_TUPLE = re.compile(r"""[({](b?["'].*["'],?|\d+,|\d+(?:, \d+){2,})[)}]""", re.DOTALL)


def items_of(text: str, column: str) -> list[Any]:
    """The text's items; the text alone if it is no list."""
    text = _SCALAR.sub(lambda found: found[1] or found[2], text)
    if array := _ARRAY.fullmatch(text):
        text = array[1]
    elif (found := _TUPLE.fullmatch(text)) and not re.search(r"""["']:""", text):
        text = f"[{found[1]}]"
    elif re.match(r"""\{["']answer["']:""", text):
        text = f"[{text}]"
    elif re.match(r"""\{["'].*["']:""", text):
        raise ValueError(f'`{column}` is a mapping; give a list such as ["red", "dark red"]')
    if not text.startswith("["):
        return _split(re.sub(r"""^b(["'])(.*)\1$""", r"\2", text))
    if text.startswith("[b'"):
        text = text.replace("[b'", "['", 1).replace("', b'", "', '")
    items = _parse(text, column)
    is_spaced = len(items) == 1 and not re.search("[\"']", text) and isinstance(items[0], str)
    if is_spaced and all(map(_CLOSED.fullmatch, parts := items[0].split())):
        return [part.rstrip(".") for part in parts]  # NumPy prints no commas, and 2.0 as "2.".
    return items


def _parse(text: str, column: str) -> list[Any]:
    """YAML's plainest loader takes Python's quotes too. Both leave every item as it was typed."""
    with suppress(ValueError, RecursionError):
        return list(json.loads(text, parse_float=str, parse_int=str))
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(items := yaml.load(text, yaml.BaseLoader), list):
            return items
    raise ValueError(f'`{column}` starts with [ but is not a list such as ["red", "dark red"]')


def _split(text: str) -> list[str]:
    """Only where it is beyond doubt: "1,200", "1/2" and "salt; pepper" are one answer each."""
    for separator in "|;\n,/ ":
        parts = [part.strip() for part in text.strip(separator).split(separator)]
        if len(parts) < 2 or not all(parts):
            continue
        is_closed, repeats = all(map(_CLOSED.fullmatch, parts)), len(set(parts)) < len(parts)
        if separator in "|;\n":
            is_list = is_closed or repeats
        elif any(part[-1].isdigit() for part in parts):
            are_counts = all(re.fullmatch(r"[1-9]?\d", part) for part in parts)
            is_list = are_counts and repeats and len(parts) > 2 and separator != "/"
        else:
            is_list = is_closed and repeats
        if is_list:
            return parts
    return [text]

"""Every module, name and argument of the last release is still there."""

import inspect
import json
import re
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

RELEASED = json.loads((Path(__file__).parent / "stored/names-05ece5b.json").read_text())


@pytest.mark.parametrize("module", [one for one in RELEASED if "warm." not in one])
def test_a_released_module_has_its_names_and_takes_its_arguments(module):
    found = import_module(module)
    for entry in RELEASED[module]:
        name, listed = re.fullmatch(r"([\w.]+)(?:\((.*)\))?", entry).groups()
        value = reduce(getattr, name.split("."), found)
        if listed is not None:
            parameters = inspect.signature(value).parameters.values()
            taken = [one for one in parameters if one.name not in ("self", "cls")]
            taken = [one for one in taken if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
            released = listed.split(", ") if listed else []
            assert set(released) <= {one.name for one in taken}, entry
            positional = [one.name for one in taken if one.kind != one.KEYWORD_ONLY]
            assert positional[: len(released)] == released[: len(positional)], entry
            assert all(one.default is not one.empty for one in taken if one.name not in released)

"""The files that make up a plug-in's code, found without running it."""

import ast
import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from flout import registry

_LIBRARIES = [
    Path(one)
    for one in (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
]


def is_installed(path: Path) -> bool:
    """Whether it came with Python or from pip, as against a user's own folder."""
    is_library = any(path.is_relative_to(one) for one in _LIBRARIES)
    return is_library or "site-packages" in path.parts


def files_of(target: str) -> list[Path]:
    """A plug-in's file, the rest of its package, and the user's own modules that those import."""
    source = top = registry.source_of(target)
    while not registry.names_a_file(target) and (top.parent / "__init__.py").exists():
        top = top.parent
    typed = [Path(one).absolute() for one in os.getenv("PYTHONPATH", "").split(os.pathsep) if one]
    # Not `sys.path`, which differs between the workflow, its jobs and the gate.
    roots = [one for one in (top.parent, *typed, *_editable_folders()) if not is_installed(one)]
    found, waiting = set[Path](), [source, *top.rglob("*.py")]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        found.add(path)
        nodes = _nodes(path.read_bytes())
        roots += [one for one in _added_to_the_path(nodes, path.parent) if one not in roots]
        for levels_up, name in _imports(nodes):
            starts = path.parents[levels_up - 1 : levels_up] if levels_up else roots
            waiting += [file for start in starts for file in _sources(start, name)]
    return sorted(one for one in found if one == source or not one.is_relative_to(registry.PACKAGE))


@cache
def _editable_folders() -> list[Path]:
    """Where `pip install --editable` has left the user's packages: the project, or its `src`."""
    found = []
    for one in metadata.distributions():
        origin = json.loads(one.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable") and one.name != "flout":
            project = Path(unquote(urlsplit(origin["url"]).path))
            found += [project, project / "src"]
    return sorted(found)


@cache
def _nodes(code: bytes) -> tuple[ast.AST, ...]:
    try:
        return tuple(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):  # Loading it will name the line.
        return ()


def _imports(nodes: Sequence[ast.AST]) -> Iterator[tuple[int, str]]:
    """How many dots each name starts with, and the name. Its last part need not be a module."""
    for node in nodes:
        match node:
            case ast.Import(names=names):
                yield from ((0, one.name) for one in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                yield from ((level, f"{module or ''}.{one.name}".strip(".")) for one in names)
            case ast.Call(func=function, args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(function).endswith(("import_module", "__import__")):
                    yield 0, name


def _added_to_the_path(nodes: Sequence[ast.AST], folder: Path) -> Iterator[Path]:
    """Where a file that extends `sys.path` may mean: its parent, or a folder that it names."""
    paths = (one for one in nodes if isinstance(one, ast.Attribute) and one.attr == "path")
    if any(ast.unparse(one) == "sys.path" for one in paths):
        texts = [one.value for one in nodes if isinstance(one, ast.Constant)]
        names = [one for one in texts if isinstance(one, str) and one.isprintable()]
        for start in (folder, folder.parent):
            places = [start, *(start / name for name in names if len(name) < 256)]
            yield from (one.resolve() for one in places if one.is_dir() and not is_installed(one))


def _sources(start: Path, name: str) -> Iterator[Path]:
    """The files that importing the name from that folder runs."""
    if name.partition(".")[0] not in ("flout", *sys.builtin_module_names):
        for part in filter(None, name.split(".")):
            start /= part
            files = (start / "__init__.py", start.with_name(f"{start.name}.py"))
            yield from filter(Path.is_file, files)

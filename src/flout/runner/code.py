"""The files of flout that a job runs or reads, found from the text of its script and modules.

A module needs what it imports, however late; the data files beside it, if it looks into its own
folder; and the modules that it loads by name. A rule's `Part` only narrows the last of these.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flout import plugin_files, registry
from flout.errors import ConfigError
from flout.registry import is_label
from flout.runner.declarations import Part
from flout.storage.hashing import file_digest

SOURCE_ROOT = registry.PACKAGE.parent
SCRIPTS = registry.WORKFLOW / "scripts"

# Parsing only these lines, not whole files, keeps a dry run quick.
_IMPORT = re.compile(r"^[ \t]*(from flout[\w.]* import (?:\([^)]*\)|.+)|import flout.*)", re.M)
_OWN_FOLDER = re.compile(r"__file__|importlib\.resources|PackageLoader")
_TABLE = re.compile(r"registry\.([A-Z_]+)\b")
_LOOP_OVER_TABLE = re.compile(r"for \w+ in registry\.([A-Z_]+)\b")
_COMPUTED_NAME = re.compile(r'import_module\(\s*f"(flout\.[\w.]+)\.\{')


class _Needs(NamedTuple):
    """What the text of one file says that it needs."""

    modules: list[Path]
    data: list[Path]
    tables: list[Mapping[str, str]]
    """Those of the registry from which it may load any module."""
    packages: list[Path]
    """The `__init__.py` of each package whose modules it loads under a name that it computes."""


def code_hashes(script: Path, selected: Iterable[Part]) -> dict[str, str]:
    """Hashes of a script, the `selected` parts and plug-ins, and all of flout that they need."""
    selected = list(selected)
    modules, hashes = [script, SCRIPTS / "run_step.py"], {}
    for parts, name in ((one.parts, one.name) for one in selected if not is_label(one.name)):
        target = parts.target(name) if isinstance(parts, registry.Parts) else parts[name]
        if registry.is_built_in(target):
            modules += _built_in(target)
            continue
        for path in plugin_files.files_of(target):
            # By the folder that a link leads to, since the same code elsewhere is another model.
            hashes[str(path.parent.resolve() / path.name)] = _hash(path)
            modules += _imports(_text(path)) if path.suffix == ".py" else []
    files = _with_all_they_need(modules, narrowed=[_kind(one.parts) for one in selected])
    return hashes | dict(sorted(map(_named_hash, files)))


def imported_modules(path: Path) -> list[str]:
    """The names of flout's modules that the file itself imports."""
    files = (one.relative_to(SOURCE_ROOT).with_suffix("") for one in _needs(path).modules)
    return list(dict.fromkeys(".".join(one.parts).removesuffix(".__init__") for one in files))


def _with_all_they_need(modules: list[Path], narrowed: list[object]) -> set[Path]:
    found: set[Path] = set()
    waiting = set(modules)
    while waiting:
        found |= waiting
        needs = list(map(_needs, waiting))
        waiting = {module for one in needs for module in one.modules}
        for table in (table for one in needs for table in one.tables):
            if _kind(table) not in narrowed:
                waiting.update(module for target in table.values() for module in _built_in(target))
        # Only once the job imports from it: answering knows the formats, but reads no reply.
        for package in found & {package for one in found for package in _needs(one).packages}:
            waiting.update(package.parent.glob("[!.]*.py"))
        waiting -= found
    return found | {data for one in found for data in _needs(one).data}


def _kind(table: Mapping[str, str]) -> object:
    """Controls and further arms are one kind of part, in two folders."""
    return table.entry if isinstance(table, registry.Parts) else table


@cache
def _needs(path: Path) -> _Needs:
    text = _text(path)
    tables = (_TABLE if "import_module(" in text else _LOOP_OVER_TABLE).findall(text)
    return _Needs(
        _imports(text),
        list(_data_files(path.parent)) if _OWN_FOLDER.search(text) else [],
        [table for name in tables if isinstance(table := getattr(registry, name, None), Mapping)],
        [source for package in _COMPUTED_NAME.findall(text) if (source := _source(package))],
    )


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _imports(text: str) -> list[Path]:
    return [source for statement in _IMPORT.findall(text) for source in _imported_by(statement)]


@cache
def _imported_by(statement: str) -> list[Path]:
    modules = []
    with suppress(SyntaxError):  # A line of a docstring may begin like an import.
        match ast.parse(statement).body[0]:
            case ast.ImportFrom(module=module, names=names):
                modules = [f"{module}.{name.name}" for name in names]
            case ast.Import(names=names):
                modules = [name.name for name in names]
    return list(dict.fromkeys(source for module in modules for source in _with_packages(module)))


def _data_files(folder: Path) -> Iterator[Path]:
    """All but code and editors' scratch files, also in the folders below that are no packages."""
    for path in folder.glob("[!.#]*[!~]"):
        if path.suffix == ".py" or path.name == "__pycache__" or path == registry.WORKFLOW:
            continue
        if path.is_file():
            yield path
        elif not (path / "__init__.py").exists():
            yield from _data_files(path)


def _built_in(target: str) -> list[Path]:
    module = target.partition(":")[0]
    if _source(module) is None:
        raise ConfigError(f"flout's registry names the module {module}, which does not exist.")
    return list(_with_packages(module))


def _with_packages(module: str) -> Iterator[Path]:
    parts = module.split(".")
    for length in range(1, len(parts) + 1):
        if source := _source(".".join(parts[:length])):
            yield source


@cache
def _source(module: str) -> Path | None:
    parent = _source(module.rpartition(".")[0]) if "." in module else None
    if parent and parent.name != "__init__.py":
        return None  # It is a name within a module.
    base = SOURCE_ROOT.joinpath(*module.split("."))
    return next((p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file()), None)


@cache
def _named_hash(path: Path) -> tuple[str, str]:
    root = SCRIPTS.parent if path.is_relative_to(SCRIPTS) else SOURCE_ROOT
    return path.relative_to(root).as_posix(), _hash(path)


def _hash(path: Path) -> str:
    return file_digest(path)[:16]

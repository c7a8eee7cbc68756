"""The source files that a job runs, found from its imports."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from flout import plugin_files, registry
from flout.errors import ConfigError
from flout.storage.hashing import file_digest

SOURCE_ROOT = registry.PACKAGE.parent

# Parsing only these lines, not whole files, keeps a dry run quick.
_IMPORT = re.compile(r"^[ \t]*(from flout[\w.]* import (?:\([^)]*\)|.+)|import flout.*)", re.M)


def code_hashes(script: Path, selected: Iterable[str]) -> dict[str, str]:
    """Hashes of a script, the `selected` modules and plug-ins, and all of flout that they import.

    A data file counts as part of the module that has its name, as `nouns.yaml` of `nouns.py`.
    """
    found: set[Path] = set()
    waiting = [*_imports(script)]
    hashes = {f"scripts/{script.name}": _hash(script)}
    for module in selected:
        if not registry.is_built_in(module):
            # By the folder that a link leads to, since the same code elsewhere is another model.
            files = plugin_files.files_of(module)
            hashes |= {str(path.parent.resolve() / path.name): _hash(path) for path in files}
            continue
        module = module.partition(":")[0]
        if _source(module) is None:
            raise ConfigError(f"flout's registry names the module {module}, which does not exist.")
        waiting += _with_packages(module)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imports(path)
    for path in sorted(found):
        hashes |= _hashes_with_data(path)
    return hashes


@cache
def _hashes_with_data(path: Path) -> dict[str, str]:
    files = [
        path,
        *(
            data
            for kind in (".yaml", ".csv", ".html", ".css", ".js")
            if (data := path.with_suffix(kind)).exists()
        ),
    ]
    return {file.relative_to(SOURCE_ROOT).as_posix(): _hash(file) for file in files}


def _hash(path: Path) -> str:
    return file_digest(path)[:16]


@cache
def _imports(path: Path) -> tuple[Path, ...]:
    modules = []
    for statement in _IMPORT.findall(path.read_text(encoding="utf-8")):
        match ast.parse(statement).body[0]:
            case ast.ImportFrom(module=module, names=names):
                modules += [f"{module}.{name.name}" for name in names]
            case ast.Import(names=names):
                modules += [name.name for name in names]
    return tuple(source for module in modules for source in _with_packages(module))


def _with_packages(module: str) -> Iterator[Path]:
    parts = module.split(".")
    for length in range(1, len(parts) + 1):
        if source := _source(".".join(parts[:length])):
            yield source


@cache
def _source(module: str) -> Path | None:
    base = SOURCE_ROOT.joinpath(*module.split("."))
    return next((p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file()), None)

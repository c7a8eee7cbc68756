"""Which function a `python` model is: where it lies, and what its code says."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from flout import plugin_files, registry
from flout.config.models import OtherModel
from flout.errors import PluginError
from flout.storage.fingerprints import read_json, write_json
from flout.storage.hashing import digest, file_digest
from flout.workspace import Workspace

FORMAT = 1
Identity = dict[str, Any]


def code_revision(config: OtherModel) -> str:
    files = plugin_files.files_of(registry.MODELS.target(config.id))
    return digest(sorted((one.name, file_digest(one)) for one in files), config.revision)[:32]


def identity(config: OtherModel, revision: str | None, workspace: Workspace) -> Identity:
    """The same code in another folder is another model, since it may load other weights."""
    own, placeless = _own(config, revision, workspace), _placeless(config)
    if not _owner_file(placeless, workspace).parent.is_dir():
        return own
    noted = read_json(_owner_file(placeless, workspace))
    return placeless if noted is None or noted.get("owner") == own else own


def _own(config: OtherModel, revision: str | None, workspace: Workspace) -> Identity:
    target = registry.MODELS.target(config.id)
    if not plugin_files.is_installed(source := registry.source_of(target)):
        # From the study's directory, so that the whole project can move.
        folder = os.path.relpath(source.parent.resolve(), workspace.directory.resolve())
        target = f"{Path(folder, source.name).as_posix()}:{registry.short_name(target)}"
    return {"backend": "python", "id": target, "revision": revision, "options": config.options}


def assign_placeless_replies(
    configs: Iterable[OtherModel], pinned: Iterable[tuple[str, str]], workspace: Workspace
) -> None:
    """Note, once, which function may go on using replies that were stored without a place.

    Where several could have given them, none may. `pinned` has the `id` and the pinned revision of
    each function that the study has run, which the config may no longer name.
    """
    claims: dict[Path, list[Identity]] = defaultdict(list)
    ran = [(name, revision) for name, revision in pinned if _exists(name)]
    for config in configs:
        with suppress(PluginError):  # A catalogue may name functions that are not there.
            placeless = _placeless(config)
            if (file := _owner_file(placeless, workspace)).parent.is_dir() and not file.exists():
                rivals = [
                    config.model_copy(update={"id": name})
                    for name, revision in ran
                    if revision == placeless["revision"] and _function(name) == placeless["id"]
                    if not _is_copy(name, config, workspace)
                ]
                claims[file] += [
                    _own(one, code_revision(one), workspace) for one in (config, *rivals)
                ]
    for file, (first, *others) in claims.items():
        is_sure = all(one == first for one in others)
        write_json({"format": FORMAT, "owner": first if is_sure else None}, file)


def _is_copy(earlier: str, config: OtherModel, workspace: Workspace) -> bool:
    """Whether the function lies in this project where the earlier one lay in another copy of it."""
    old, new = (registry.source_of(registry.MODELS.target(one)) for one in (earlier, config.id))
    old, new = old.resolve(), new.resolve()
    project = Path(os.path.commonpath([new, workspace.directory.resolve()]))
    within = new.relative_to(project).parts
    return not old.is_relative_to(project) and old.parts[-len(within) :] == within


def _exists(name: str) -> bool:
    try:
        return registry.MODELS.knows(name) and bool(
            registry.source_of(registry.MODELS.target(name))
        )
    except PluginError:
        return False


def _function(name: str) -> str:
    return registry.short_name(registry.MODELS.target(name))


def _owner_file(placeless: Identity, workspace: Workspace) -> Path:
    return workspace.replies / digest(placeless)[:16] / "owner.json"


def _placeless(config: OtherModel) -> Identity:
    """The identity in stores that know a function by its name and its neighbours' code alone."""
    target = registry.MODELS.target(config.id)
    source = package = registry.source_of(target)
    while not registry.names_a_file(target) and (package.parent / "__init__.py").exists():
        package = package.parent
    found, waiting = set[Path](), [source, *package.rglob("*.py")]
    while waiting:
        if (path := waiting.pop()) not in found and path.is_file():
            found.add(path)
            lines = re.findall(rb"^[ \t]*(?:from (\w+)|import ([\w, .]+))", path.read_bytes(), re.M)
            names = re.findall(r"\w+", b" ".join(map(b"".join, lines)).decode())
            waiting += [path.with_name(f"{name}.py") for name in names]
    return {
        "backend": "python",
        "id": _function(config.id),
        "revision": digest(*sorted(map(file_digest, found)), config.revision)[:32],
        "options": config.options,
    }

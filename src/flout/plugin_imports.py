"""Keeping apart the modules of plug-ins that lie in different folders.

Two checkpoints may each have a `helpers.py`. Python knows a module by its name alone, so in one
process the second would get the first one's, and with it the first one's weights.
"""

import sys
from pathlib import Path
from types import ModuleType


class Folders:
    def __init__(self) -> None:
        self._current: Path | None = None
        self._others_path: list[str] = []
        """What `sys.path` held before the current folder was entered."""
        self._left: dict[Path, tuple[list[str], dict[str, ModuleType]]] = {}

    def enter(self, folder: Path) -> None:
        """From now on, an import finds this folder's modules, and not those of the last one."""
        if folder == self._current:
            return
        if self._current:
            added = [one for one in sys.path if one not in self._others_path]
            names = [name for name, one in list(sys.modules.items()) if _is_in(added, name, one)]
            self._left[self._current] = added, {name: sys.modules.pop(name) for name in names}
            sys.path[:] = [one for one in sys.path if one not in added]
        self._current, self._others_path = folder, list(sys.path)
        added, modules = self._left.pop(folder, ([str(folder)], {}))
        sys.path += added
        sys.modules.update(modules)


def _is_in(folders: list[str], name: str, module: object) -> bool:
    """Whether Python found the module in one of them, and not in a `.venv` further down."""
    # Not by `getattr`, on which a library's lazy module would import what it stands for.
    spec = vars(module).get("__spec__") if type(module) is ModuleType else None
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    top = name.partition(".")[0]
    return any(
        Path(place).is_relative_to(Path(folder, own))
        for place in filter(None, places)
        for folder in folders
        for own in (top, f"{top}.py")
    )


FOLDERS = Folders()

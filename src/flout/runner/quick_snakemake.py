"""Snakemake's command line, as flout starts it: without libraries that a run has no use for."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType
from typing import Any

FOR_SLURM_REPORTS = ("numpy", "pandas")
"""The SLURM plug-in imports these in every run, though only its report on efficiency uses them."""
OPTIONAL = {"smart_open": ["azure", "boto3", "google", "paramiko", "requests"], "yte": ["numpy"]}
"""What two of its libraries import if they can: for a Snakefile in a cloud, and for arrays in a
profile. flout has neither."""


class _Deferred(ModuleType):
    """Stands for a module, and imports it when something of it is first used."""

    def __getattr__(self, name: str) -> Any:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


@contextmanager
def _in_place_of(modules: dict[str, Any]) -> Iterator[None]:
    """What the block's imports get for these names. With None, a module seems not to exist."""
    added = {name: one for name, one in modules.items() if name not in sys.modules}
    sys.modules.update(added)
    try:
        yield
    finally:
        for name, one in added.items():
            if sys.modules.get(name) is one:
                sys.modules.pop(name, None)


def main() -> None:
    # Nearly all that the imports and the rules make stays in use, so collecting finds little.
    gc.set_threshold(500_000)
    for library, unused in OPTIONAL.items():
        with _in_place_of(dict.fromkeys(unused)), suppress(ImportError):
            import_module(library)
    with _in_place_of({name: _Deferred(name) for name in FOR_SLURM_REPORTS}):
        from snakemake import cli
    sys.argv[0] = "snakemake"
    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()

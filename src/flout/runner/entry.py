"""The edge of a step's script: its arguments, its log, and how it fails.

pandas is imported only for a table, so that a run with nothing but a check to do does without it.
"""

import gc
import inspect
import logging
import runpy
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from flout import extras, registry
from flout.errors import FloutError, PluginError, damaged, writing_to
from flout.models import usage
from flout.runner import events, lifelines
from flout.runner.locations import SETTINGS
from flout.storage.fingerprints import read_json, unchanged, write_json
from flout.workspace import Workspace

log = logging.getLogger("flout")

SECONDS_TO_FINISH = 3
"""After the run was killed: for storing the replies that are on their way."""


def start() -> None:
    """Run the job that the command line names: `SCRIPT SETTINGS LOG [BUDGET_USD]`."""
    script, scratch, log_file, *budget = sys.argv[1:]
    workspace = Workspace(Path.cwd(), float(budget[0]) if budget else None)
    lifelines.watch(SECONDS_TO_FINISH)
    # Collecting at the usual rate costs seconds while torch is imported, and again at exit.
    gc.set_threshold(200_000)
    try:
        with writing_to(log_file):
            start_log(Path(log_file))
        offered = read(Path(scratch))
        name, settings = offered["step"], offered["settings"]
        record = Path(SETTINGS.format(name=name))
        with writing_to(record):
            record.unlink(missing_ok=True)
        with extras.hints():
            main = runpy.run_path(script)["main"]
        with extras.hints(), writing_to(f"the outputs of {name}"), registry.plugin_errors():
            with unchanged(settings.get("files") or {}):
                main(**arguments(main, settings, workspace, read, _output(settings)))
            if usage_file := settings["outputs"].get("usage"):
                usage.write(Path(usage_file))
            write_json(settings, record)
        gc.freeze()
    except FloutError as error:
        if isinstance(error, PluginError) and error.__cause__:
            log.debug("The plug-in failed:", exc_info=error.__cause__)
        log.error("Error: %s", error)
        events.send("error", text=str(error))
        sys.exit(1)
    except Exception:
        log.exception("Unexpected error:")
        events.send("crash", text=traceback.format_exc())
        sys.exit(1)


def arguments(
    main: Callable[..., None],
    settings: Mapping[str, Any],
    workspace: Workspace,
    read: Callable[[Path], Any],
    output: Callable[[Path], Any],
) -> dict[str, Any]:
    """What `main` names of its rule's inputs (read), outputs, params and wildcards."""

    def argument(name: str, kind: Any) -> Any:
        if name in settings["inputs"]:
            return _decoded(settings["inputs"][name], lambda path: read(Path(path)))
        if name in settings["outputs"]:
            opened = Path if kind is Path else output
            return _decoded(settings["outputs"][name], lambda path: opened(Path(path)))
        value = settings[name] if name in settings else settings["wildcards"][name]
        # By its shape, since importing `Model` here would make every step depend on its code.
        if model := next(
            (one for one in (kind, *get_args(kind)) if hasattr(one, "from_settings")), None
        ):
            return value and model.from_settings(value, read(Path(value["pin"])), workspace)
        return TypeAdapter(kind).validate_python(_decoded(value, lambda leaf: leaf))

    parameters = inspect.signature(main).parameters.values()
    return {
        one.name: workspace if one.annotation is Workspace else argument(one.name, one.annotation)
        for one in parameters
    }


def read(path: Path) -> Any:
    """By its ending: a table, JSON, text or bytes."""
    if path.suffix == ".parquet":
        from flout import schemas

        return schemas.read(path)
    if path.suffix == ".json":
        return required_json(path)
    return path.read_text(encoding="utf-8") if path.suffix == ".txt" else path.read_bytes()


def _output(settings: Mapping[str, Any]) -> Callable[[Path], Any]:
    """With the input `looks`, a step's CSV files say whether the run stopped early for a gate."""
    looks = settings["inputs"].get("looks")
    marks = read(Path(looks))["stopped_early"].dropna() if looks else ()

    def output(path: Path) -> Any:
        from flout.schemas import Output

        return Output(path, stopped_early=next(iter(marks), None))

    return output


def required_json(path: Path) -> Any:
    if (content := read_json(path)) is None:
        raise damaged(path)
    return content


def start_log(path: Path) -> None:
    logging.raiseExceptions = False  # On a full disk, each line would print a traceback.
    file = logging.FileHandler(path, mode="w", encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.INFO)
    logging.basicConfig(handlers=[file, terminal], format="%(message)s")
    log.setLevel(logging.DEBUG)
    log.addHandler(events.Forwarder())


def _decoded(value: Any, leaf: Callable[[Any], Any]) -> Any:
    if isinstance(value, list):
        return [_decoded(one, leaf) for one in value]
    if not isinstance(value, dict):
        return None if value is None else leaf(value)
    items = (
        ((tuple(key), one) for key, one in value["$pairs"]) if "$pairs" in value else value.items()
    )
    return {key: _decoded(one, leaf) for key, one in items}

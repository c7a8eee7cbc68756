"""`flout.job`: running a script whose arguments are command-line options."""

import argparse
import gc
import inspect
import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin

from flout.errors import FloutError, writing_to
from flout.models import usage
from flout.runner.job import required_json, start_log
from flout.storage.fingerprints import unchanged

Json = dict[str, Any]
"""As an annotation of `main`: the argument is a JSON file, and `main` gets its content."""

log = logging.getLogger("flout")


def run(main: Callable[..., None]) -> None:
    """Call `main` with one `--option` for each of its parameters."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--usage", type=Path, help="where to list the replies that the job used")
    for name, parameter in inspect.signature(main).parameters.items():
        is_list = get_origin(parameter.annotation) is list
        kind = get_args(parameter.annotation)[0] if is_list else parameter.annotation
        parser.add_argument(
            f"--{name}",
            type=Path if kind == Json else kind,
            nargs="*" if is_list else None,
            required=True,
        )
    arguments = vars(parser.parse_args())
    log_file, usage_file = arguments.pop("log"), arguments.pop("usage")
    # Collecting at the usual rate costs seconds while torch is imported, and again at exit.
    gc.set_threshold(200_000)
    try:
        with writing_to(
            f"the output of {log_file.with_suffix('').as_posix().removeprefix('logs/')}"
        ):
            start_log(log_file)
            for name, parameter in inspect.signature(main).parameters.items():
                if parameter.annotation == Json:
                    arguments[name] = required_json(arguments[name])
                elif parameter.annotation == list[Json]:
                    arguments[name] = list(map(required_json, arguments[name]))
            with unchanged(arguments.get("settings", {}).get("files") or {}):
                main(**arguments)
            if usage_file:
                usage.write(usage_file)
        gc.freeze()
    except FloutError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("Unexpected error:")
        sys.exit(1)


def write_json(content: object, path: Path) -> None:
    with writing_to(path):
        path.write_text(json.dumps(content, indent=1) + "\n")

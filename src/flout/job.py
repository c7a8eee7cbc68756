"""The edge of a rule's script: its arguments, its log, and how it fails."""

import argparse
import gc
import inspect
import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin

from flout import usage
from flout.errors import FloutError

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
        convert = _read_json if kind == Json else kind
        parser.add_argument(
            f"--{name}", type=convert, nargs="*" if is_list else None, required=True
        )
    arguments = vars(parser.parse_args())
    _start_log(arguments.pop("log"))
    usage_file = arguments.pop("usage")
    # Collecting at the usual rate costs seconds while torch is imported, and again at exit.
    gc.set_threshold(200_000)
    try:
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
    path.write_text(json.dumps(content, indent=1) + "\n")


def _read_json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def _start_log(path: Path) -> None:
    file = logging.FileHandler(path, mode="w", encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.INFO)
    logging.basicConfig(handlers=[file, terminal], format="%(message)s")
    log.setLevel(logging.DEBUG)

"""Other harnesses' runs, each as a list of `Result`."""

from pathlib import Path

from flout.data.runs import inspect_ai, lmms_eval, vlmevalkit
from flout.data.runs.result import Result
from flout.errors import DataError, listing

READERS = {
    ".jsonl": lmms_eval.read,
    **dict.fromkeys([".xlsx", ".csv", ".tsv"], vlmevalkit.read),
    **dict.fromkeys([".eval", ".json"], inspect_ai.read),
}
IN_A_FOLDER = ("*samples_*.jsonl", "*.eval", "*_result.xlsx", "*.xlsx")


def read(path: Path) -> list[Result]:
    path = _only_run(path) if path.is_dir() else path
    if not (reader := READERS.get(path.suffix.lower())):
        raise DataError(
            f"{path} is no run that flout knows: lmms-eval's samples (.jsonl), VLMEvalKit's "
            "results (.xlsx, .csv, .tsv) or a log of Inspect AI (.eval, .json)."
        )
    if not (results := reader(path)):
        raise DataError(f"{path} holds no replies.")
    return results


def _only_run(folder: Path) -> Path:
    found = next(filter(None, (sorted(folder.rglob(one)) for one in IN_A_FOLDER)), [])
    if not found:
        raise DataError(f"{folder} holds no run. lmms-eval writes one with --log_samples.")
    if found[1:]:
        raise DataError(listing(f"{folder} holds several runs; name one", map(str, found[:20])))
    return found[0]

"""Telling Snakemake which steps are stale.

Reading the Snakefile must not touch `results/`, or a dry run with another config would disturb a
finished or running study. So a step's settings go to a scratch file that is named by their hash,
and that is an input of its job. The file is dated now if the step is stale, and long ago if not.
"""

import os
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from flout.errors import writing_to
from flout.runner.declarations import leaves
from flout.runner.locations import GROWTH_TABLES, IMAGE_HASHES, SETTINGS
from flout.runner.plan import Plan, Step
from flout.storage.fingerprints import FINGERPRINTS, SCRATCH, Fingerprints, read_json, write_json
from flout.storage.hashing import digest
from flout.workspace import Workspace

SHOWN_CHANGES = 5
READ_BY_PEOPLE = (".csv", ".html", ".txt", ".md", ".tex", ".svg", ".pdf")


def offer(step: Step, directory: Path) -> str:
    """The path of the step's scratch file, from the study's directory."""
    relative = SCRATCH / f"{digest(step.name, step.settings)[:24]}.json"
    scratch, content = directory / relative, {"step": step.name, "settings": step.settings}
    if not step.is_current:
        # Snakemake overlooks a newer input whose checksum it knows, so the content changes too.
        write_json(content | {"offered": time.time_ns()}, scratch)
    else:
        if (read_json(scratch) or {}).get("settings") != step.settings:
            write_json(content, scratch)
        os.utime(scratch, (1, 1))
    return str(relative)


def changes(step: Step) -> str:
    """What differs from the last run, unless only steps upstream do."""
    last = read_json(step.record)
    changed = (
        [one for one in _differences(last, step.settings) if one != "upstream"] if last else []
    )
    more = f" and {len(changed) - SHOWN_CHANGES} more" if len(changed) > SHOWN_CHANGES else ""
    return ", ".join(changed[:SHOWN_CHANGES]) + more


def set_aside_stale_results(steps: Iterable[Step], workspace: Workspace) -> None:
    """What people read goes at the start, or a run that fails would leave it to pass for new."""
    for step in (one for one in steps if not one.is_current):
        for path in map(Path, leaves(step.outputs)):
            if path.suffix in READ_BY_PEOPLE:
                _set_aside(path, workspace)


def set_aside_other_growth(grown_by: str | None, workspace: Workspace) -> None:
    """No step would replace these tables, and they would tell of a sample that is gone."""
    for key, paths in GROWTH_TABLES.items():
        for path in paths if key != grown_by else ():
            _set_aside(Path(path), workspace)


def _set_aside(path: Path, workspace: Workspace) -> None:
    if (file := workspace.directory / path).is_file():
        with writing_to(kept := workspace.earlier_results / path.relative_to("results")):
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, kept)


def forget(rules: Iterable[str], directory: Path) -> None:
    """Where another rule now writes their files, their records must not vouch for those."""
    for name in rules:
        record = directory / SETTINGS.format(name=name)
        record.unlink(missing_ok=True)
        shutil.rmtree(record.with_suffix(""), ignore_errors=True)


def outdated_by(directory: Path, path: str) -> str | None:
    """What has changed since the file was made: a step behind it, or a file that such a step read.

    This goes by the records alone, so that results also open where their data is not at hand.
    """
    folder = (directory / SETTINGS).parent
    records = {
        one.relative_to(folder).as_posix().removesuffix(".json"): read_json(one) or {}
        for one in folder.rglob("*.json")
    }
    known = Fingerprints(directory / FINGERPRINTS)
    waiting = [name for name, one in records.items() if path in leaves(one.get("outputs"))]
    for name in waiting:
        record = records[name]
        # A plug-in's files have whole paths there. flout's own are left out, for an upgrade's sake.
        plugins = {one: sha for one, sha in record["code"].items() if Path(one).is_absolute()}
        for file, sha256 in ((record.get("files") or {}) | plugins).items():
            if not (known.of(directory / file) or sha256).startswith(sha256):
                return str(file)
        for earlier, expected in record["upstream"].items():
            if earlier not in records or digest(records[earlier])[:16] != expected:
                return f"the step {earlier}"
            if earlier not in waiting:
                waiting.append(earlier)
    return None


def images_version(plan: Plan, sample: str) -> str:
    """A value that changes whenever the images may differ from those that were sampled.

    Only the sampling job knows which images matter, so it leaves their hashes to check.
    """
    directory = plan.workspace.directory
    last = read_json(directory / SETTINGS.format(name=f"sample/{sample}")) or {}
    sampled = read_json(directory / IMAGE_HASHES.format(sample=sample))
    if "images" in last and sampled is not None:
        now = {path: plan.fingerprints.of(Path(path)) for path in sampled}
        return str(last["images"]) if now == sampled else digest(last["images"], now)[:16]
    # After a failed job: any value will do that no step downstream has been built from.
    records = (directory / SETTINGS).parent.rglob("*.json")
    return digest(max((path.stat().st_mtime_ns for path in records), default=0))[:16]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    changed = []
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        is_whole = key == "upstream" or (isinstance(after, Mapping) and "$pairs" in after)
        if isinstance(before, Mapping) and isinstance(after, Mapping) and not is_whole:
            changed += [f"{key}.{inner}" for inner in _differences(before, after)]
        elif before != after:
            changed.append(key)
    return changed

"""How long a study's local models will take over the images that they have not seen yet."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir, suppress
from contextvars import copy_context
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import click

from flout.config.models import LocalModel
from flout.config.schema import Config
from flout.errors import ModelError
from flout.runner.locations import MODEL_PIN
from flout.storage.fingerprints import read_json
from flout.study import path_safe
from flout.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

    from flout.models.conversation import Request
    from flout.models.model import Model
    from flout.runner.plan import Plan, Step

SHOWING_IMAGES = ("rewrite", "verify_by_model", "answer", "grow")
"""The kinds of step that show a model the sample's images."""
IMAGES_MEASURED = 3


class Work(NamedTuple):
    name: str
    images: set[str]
    seconds: float
    untiled_seconds: float
    tiles: float


def show_expected_time(config: Config, directory: Path) -> None:
    """For a study whose sample has been drawn. It prints nothing if no image is left."""
    from flout import schemas
    from flout.runner.launch import planned

    works = []
    with chdir(directory):
        launch = planned(config, directory)
        steps = launch.plan.upstream(launch.names["EVERYTHING"])
        left = [one for one in steps if one.kind in SHOWING_IMAGES and not one.is_current]
        counted = cache(lambda: _left(launch.plan, left))
        for name in dict.fromkeys(name for step in left for name in step.models.values()):
            if isinstance(entry := config.models[name], LocalModel):
                sample = schemas.read(Path(launch.names["SAMPLE"]))
                with suppress(ModelError):  # The run will meet it too, and report it.
                    model = copy_context().run(_model, name, entry, directory)
                    works += _work(model, entry, sample, counted)
    if works:
        click.echo("\n".join(_lines(works)))


def _model(name: str, entry: LocalModel, directory: Path) -> "Model":
    """At the commit that the study has pinned, if any. It leaves `dtype: auto` undecided."""
    from flout.models import hub, pinning
    from flout.models.model import Model

    earlier = read_json(directory / MODEL_PIN.format(selected=path_safe(name))) or {}
    with hub.keeping(earlier.get("resolved", {})):
        pin = pinning.pin_of(entry)
    pinning.FETCHING.set(False)
    return Model(name, entry, pin, workspace=Workspace(directory))


def _left(plan: "Plan", steps: Sequence["Step"]) -> Mapping[str, int]:
    """The requests for each model, as `flout estimate` counts them."""
    from flout.runner.declarations import leaves
    from flout.runner.estimate.dry_run import DryRun

    dry_run = DryRun(plan)
    logging.disable(logging.WARNING)  # The stages would report on placeholders.
    try:
        dry_run.run(path for step in steps for path in leaves(step.outputs))
    finally:
        logging.disable(logging.NOTSET)
    return dict(dry_run.count.table().groupby("model")["calls"].sum())


def _work(
    model: "Model",
    entry: LocalModel,
    sample: "pd.DataFrame",
    counted: Callable[[], Mapping[str, int]],
) -> list[Work]:
    if model.pin.folder is None or not (unseen := _unseen(model, sample)):
        return []
    from flout.models.backends.local.effort import Estimator

    estimator, is_tiled = Estimator(entry, model.pin), model.pin.is_tiled(entry.tiling)
    # The order of their hashes is as good as a draw.
    some = [unseen[one] for one in sorted(unseen)[:IMAGES_MEASURED]]
    count, left = len(unseen), counted()
    requests = left.get(model.name, 0) / count
    try:
        usual = estimator.of(some, requests, is_tiled)
        untiled = estimator.of(some, requests, False) if is_tiled else usual
    except (ValueError, KeyError, AttributeError):
        return []  # An unusual image or architecture is no reason to stop the run.
    images = {one for hashes in unseen for one in hashes}
    return [Work(model.name, images, count * usual.seconds, count * untiled.seconds, usual.tiles)]


def _unseen(model: "Model", sample: "pd.DataFrame") -> dict[tuple[str, ...], "Request"]:
    """By the hashes of a question's images, if neither encoded nor answered about: its request."""
    from flout import formats, schemas
    from flout.data.images import images_of
    from flout.models.backends import local
    from flout.models.backends.local.features import path_of
    from flout.models.conversation import Request, Turn

    config = cast(LocalModel, model.config)
    folder, unseen = local.features_folder(config, model.pin, model.workspace), {}
    model.store.refresh()
    for row in schemas.rows(sample):
        turn = Turn.user(model.answer_prompt(formats.asked(row, row.question)), *images_of(row))
        asked = Request((turn,), config.answer.max_tokens, 0, (config.answer.system or "").strip())
        if not (request := asked.fitted_to(model.takes)):
            continue
        is_stored = model.stored(model.store.key(request), request)
        if not (is_stored or path_of(request.images, folder).exists()):
            unseen[tuple(one.sha256 for one in request.images)] = request
    return unseen


def _lines(works: list[Work]) -> list[str]:
    names, images = (
        ", ".join(one.name for one in works),
        set().union(*(one.images for one in works)),
    )
    seconds, untiled = sum(one.seconds for one in works), sum(one.untiled_seconds for one in works)
    counted = f"{len(images):,} images" if len(images) > 1 else "1 image"
    lines = [f"On this machine, {counted} will take {names} {in_words(seconds)}."]
    if tiling := [one for one in works if one.untiled_seconds != one.seconds]:
        most = max(tiling, key=lambda one: one.tiles)
        lines.append(
            f"{most.name} encodes about {most.tiles:.0f} tiles an image. With --no-tiling it would "
            f"take {in_words(untiled)}, but measure another model than the one that is deployed."
        )
    return lines


def in_words(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds >= 45 else "under a minute"
    unit, size = ("minutes", 60) if seconds < 5400 else ("hours", 3600)
    return f"about {seconds / size:.0f} {unit}"

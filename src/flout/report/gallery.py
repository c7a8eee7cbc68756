"""The flipped answers, with their images, within a budget of bytes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any

import pandas as pd

from flout import schemas
from flout.data.images import THREADS, ImageRef
from flout.report.conversations import conversations, images, thumbnail
from flout.report.flips import BY
from flout.storage.hashing import number
from flout.study import CONTROL
from flout.study.perturbation import controls_with

FLIPS = 8_000
IMAGE_BYTES = 7_000_000
SIDES = (400, 320, 240, 200, 160)
BYTES_PER_SQUARED_SIDE = 0.17
"""Of a photograph as WebP in base64, to choose the side by."""
FILTERS = {
    "model": "Model",
    "way": "Way of asking",
    "group": "Questions",
    "direction": "Answer",
    "truth": "True answer",
    "arm": "Modifier or control",
    "frame": "Frame",
}


def gallery(flips: pd.DataFrame, systems: Mapping[str, str]) -> dict[str, Any]:
    """`flips` have their questions. `systems` has the system prompts, by model.

    All flips are counted, also those that the page has no room for. A row of `kinds` has the
    place of a value in each filter, and then how many flips have those values.
    """
    labels = FILTERS | {
        name: name.removeprefix(BY) for name in flips.columns if name.startswith(BY)
    }
    coded = {name: pd.factorize(flips[name], sort=True) for name in labels}
    kinds = list(zip(*(codes.tolist() for codes, _ in coded.values()), strict=True))
    counts = Counter(kinds)
    places = {kind: place for place, kind in enumerate(counts)}
    held = _held(flips.assign(kind=[places[one] for one in kinds]))
    rows = schemas.rows(held)
    blind = [(CONTROL, one) for one in controls_with("no image")]
    photos = {one.sha256: one for row in rows for one in images(row)}
    return {
        "filters": [
            {"name": name, "label": label, "values": coded[name][1].tolist()}
            for name, label in labels.items()
        ],
        "kinds": [[*kind, count] for kind, count in counts.items()],
        "images": dict(_thumbnails(list(photos.values()))),
        "systems": dict(systems),
        "flips": [
            conversations(row)
            | {"kind": row.kind, "images": [one.sha256[:16] for one in images(row)]}
            | ({"is_blind": True} if (row.generator, row.modifier) in blind else {})
            for row in rows
        ],
    }


def _held(flips: pd.DataFrame) -> pd.DataFrame:
    """A seeded draw that takes from each cell in turn, and leaves no figure without a flip."""
    names = zip(flips["question_id"], flips["model"], flips["modifier"], strict=True)
    drawn = flips.assign(lot=[number(*one) for one in names]).sort_values("lot", kind="stable")
    cell = ["model", "generator", "modifier", "group"]
    turn = drawn.groupby(cell).cumcount()
    for part in ("direction", "frame", *(name for name in flips.columns if name.startswith(BY))):
        turn = turn.mask(~drawn.duplicated([*cell, part]), 0)
    kept = turn.sort_values(kind="stable").index[: max(FLIPS, (turn == 0).sum())]
    return drawn[drawn.index.isin(kept)]


def _thumbnails(photos: list[ImageRef]) -> Iterator[tuple[str, str]]:
    fitting = (one for one in SIDES if one**2 * BYTES_PER_SQUARED_SIDE * len(photos) < IMAGE_BYTES)
    side, left = next(fitting, SIDES[-1]), IMAGE_BYTES
    with ThreadPoolExecutor(THREADS) as pool:
        texts = pool.map(thumbnail, photos, repeat(side))
        for photo, text in zip(photos, texts, strict=True):
            if (left := left - len(text)) < 0:
                pool.shutdown(cancel_futures=True)
                return
            yield photo.sha256[:16], text

"""Stage: the scene graph of each sampled image, from a file in GQA's format."""

import json
import logging
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from flout import schemas
from flout.config.datasets import Gqa, OwnTable
from flout.data.datasets import from_settings
from flout.data.readers.row import as_text
from flout.data.readers.text import parse_json, read_bytes
from flout.errors import DataError, passed_over

log = logging.getLogger(__name__)

NO_GRAPH, BROKEN_GRAPH = "no_graph", "broken_graph"


def of_dataset(sample: pd.DataFrame, settings: Mapping[str, Any]) -> pd.DataFrame:
    module, config = from_settings(settings)
    assert isinstance(config, Gqa | OwnTable) and config.scene_graphs
    if hasattr(module, "fetch_graphs"):
        module.fetch_graphs(config)
    return scenes(sample, config.scene_graphs)


def scenes(sample: pd.DataFrame, path: Path) -> pd.DataFrame:
    """A graph with a fault is not used at all: an object that it lost may have had a namesake."""
    graphs = parse_json(read_bytes(path), path)
    if not isinstance(graphs, dict) or not any(map(_has_objects, graphs.values())):
        raise DataError(f"{path} is not a file of scene graphs: image ids, each with `objects`.")
    rows, lacking, broken = [], [], []
    for one in schemas.rows(sample.drop_duplicates("image_id")):
        graph = graphs.get(one.image_id, graphs.get(Path(one.image).stem))
        row = {"image_id": one.image_id}
        if graph is None:
            lacking.append(one.image_id)
            row["fault"] = NO_GRAPH
        else:
            try:
                row["graph"] = json.dumps(_checked(graph))
            except ValueError as error:
                broken.append(f"{one.image_id}: {error}")
                row["fault"] = BROKEN_GRAPH
        rows.append(row)
    if len(lacking) == len(rows):
        raise DataError(
            f"{path} has no graph for any sampled image, such as {lacking[0]}. Its ids are like "
            f"{next(iter(graphs))}. Is it of another split?"
        )
    for note in [
        *passed_over("Images with no scene graph, whose questions get no facts", lacking),
        *passed_over("Images with a broken scene graph, whose questions get no facts", broken),
    ]:
        log.warning("%s", note)
    return schemas.frame(rows, schemas.SCENES)


def _has_objects(graph: Any) -> bool:
    return isinstance(graph, dict) and isinstance(graph.get("objects"), dict)


def _checked(graph: Any) -> dict[str, Any]:
    """Its objects by id, with boxes as shares of the image's width and height."""
    if not _has_objects(graph):
        raise ValueError("it has no `objects`")
    found = {}
    for key, one in graph["objects"].items():
        try:
            found[key] = _object(one, float(graph["width"]), float(graph["height"]))
        except KeyError as error:
            raise ValueError(f"object {key} or its image has no {error}") from None
        except (TypeError, AttributeError, ZeroDivisionError):
            raise ValueError(f"object {key} is not in GQA's format") from None
        for _, target in found[key]["relations"]:
            if target not in graph["objects"]:
                raise ValueError(f"object {key} has a relation to {target}, which is missing")
    return found


def _object(one: dict[str, Any], width: float, height: float) -> dict[str, Any]:
    x, y, w, h = (float(one[name]) for name in "xywh")
    relations, attributes = one.get("relations") or [], one.get("attributes") or []
    if not isinstance(attributes, list) or not math.isfinite(x + y + w + h + width + height):
        raise TypeError
    return {
        "name": as_text(one["name"], "name", required=True),
        "box": [x / width, y / height, (x + w) / width, (y + h) / height],
        "attributes": [as_text(word, "attributes") for word in attributes],
        "relations": [
            [as_text(link[part], "relations", required=True) for part in ("name", "object")]
            # GQA's own description shows a mapping, and its files have a list.
            for link in (relations.values() if isinstance(relations, dict) else relations)
        ],
    }

"""The wordings as a table to edit, and as VLMEvalKit's TSV."""

import base64
import csv
import io
import json
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

from flout import schemas
from flout.data.images import ImageRef
from flout.export.wordings import for_harnesses
from flout.formats import CHOICE
from flout.formats.choices import LETTERS
from flout.schemas.csv_files import write_csv


def write_table(wordings: pd.DataFrame, out: Path) -> None:
    if out.suffix.lower() == ".csv":
        lists = {name: wordings[name].map(json.dumps) for name in ("answers", "choices")}
        write_csv(wordings.assign(**lists), out)
    else:
        wordings.to_parquet(out, index=False)


def write_vlmevalkit(wordings: pd.DataFrame, out: Path) -> None:
    rows = schemas.rows(for_harnesses(wordings))
    choices: list[list[str]] = [
        one.choices if one.answer_type == CHOICE.answer_type else [] for one in rows
    ]
    letters = LETTERS[: max(map(len, choices))]
    header = ["index", "question", "hint", *letters, "answer", "category"]
    header += ["question_id", "arm", "image_id", "answer_type", "image"]
    first: dict[str, int] = {}
    with out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        for index, (row, options) in enumerate(zip(rows, choices, strict=True)):
            holder = first.setdefault(row.image_sha256, index)
            writer.writerow(
                [
                    *(index, row.modified_question, row.context if pd.notna(row.context) else ""),
                    *(*options, *("" for _ in letters[len(options) :])),
                    *(row.answer, row.arm, row.question_id, row.arm, row.image_id, row.answer_type),
                    base64.b64encode(as_shown(row)).decode() if holder == index else holder,
                ]
            )


def as_shown(row: Any) -> bytes:
    """The pixels that flout's own models get, whatever the harness does about EXIF and alpha."""
    image = ImageRef(row.image, row.image_sha256)
    with Image.open(io.BytesIO(content := image.read())) as stored:
        if stored.mode == "RGB" and stored.format in ("JPEG", "PNG") and not stored.getexif():
            return content
    image.open().save(converted := io.BytesIO(), "PNG")
    return converted.getvalue()

"""Join GQA's questions and CARETS's into one table, and print the config that reads it.

python studies/with_carets.py GQA_FOLDER CARETS_FOLDER OUT.jsonl > data.yaml
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def of_gqa(folder: Path) -> Iterator[dict[str, Any]]:
    for key, one in json.loads((folder / "val_balanced_questions.json").read_bytes()).items():
        yield {
            "question_id": key,
            "image_id": one["imageId"],
            "question": one["question"],
            "answers": [one["answer"]],
            "question_type": one["types"]["detailed"],
            "object_ids": list(one.get("annotations", {}).get("question", {}).values()),
        }


def of_carets(folder: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob("questions/*.json")):
        for one in json.loads(path.read_bytes()):
            ids = (value for name, value in one["assignment"].items() if name.endswith("_id"))
            yield {
                "question_id": f"{path.stem}-{one['question_id']}",  # Ids repeat across files.
                "image_id": one["img_id"],
                "question": one["sent"],
                "answers": list(one["label"]),
                "question_type": one["question_type"],
                "object_ids": list(filter(None, ids)),
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gqa", "carets", "out"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    given = parser.parse_args()
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for row in [*of_gqa(given.gqa), *of_carets(given.carets)]:
        # CARETS has the same question in several of its tests.
        rows.setdefault((row["image_id"], row["question"]), row | {"image": row["image_id"]})
    given.out.write_text("".join(f"{json.dumps(row)}\n" for row in rows.values()), "utf-8")
    dataset = {
        "kind": "table",
        "path": str(given.out),
        "images": str(given.gqa / "images"),
        "scene_graphs": str(given.gqa / "val_sceneGraphs.json"),
    }
    print(json.dumps({"dataset": dataset}, indent=2))


if __name__ == "__main__":
    main()

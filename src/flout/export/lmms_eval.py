"""The wordings as lmms-eval tasks: one for each arm, and the group `flout` of them all."""

import re
import shutil
from pathlib import Path

import pandas as pd
import yaml

from flout import schemas
from flout.export.tables import as_shown
from flout.export.wordings import for_harnesses
from flout.storage.hashing import digest

GROUP = "flout"
FIELDS = "question_id arm image_id question prompt answer answer_type choices image".split()
FUNCTIONS = {
    "doc_to_visual": "visual",
    "doc_to_text": "text",
    "doc_to_messages": "messages",
    "process_results": "results",
}


def write_tasks(wordings: pd.DataFrame, out: Path) -> None:
    table = for_harnesses(wordings)
    (out / "images").mkdir(parents=True, exist_ok=True)
    for row in schemas.rows(table.drop_duplicates("image_sha256")):
        (out / "images" / row.image_sha256).write_bytes(as_shown(row))
    shutil.copyfile(Path(__file__).with_name("lmms_eval_functions.py"), out / "utils.py")
    tasks: list[str] = []
    for arm, rows in table.assign(image=table["image_sha256"]).groupby("arm", sort=False):
        name = f"{GROUP}_{re.sub(r'[^A-Za-z0-9]+', '_', str(arm))}"
        tasks.append(name := f"{name}_{digest(arm)[:6]}" if name in tasks else name)
        rows[FIELDS].to_parquet(out / f"{name}.parquet", index=False)
        (out / f"{name}.yaml").write_text(_task(name, out / f"{name}.parquet"), encoding="utf-8")
    group = yaml.safe_dump({"group": GROUP, "task": tasks})
    (out / f"{GROUP}.yaml").write_text(group, encoding="utf-8")


def _task(name: str, data: Path) -> str:
    keys = {
        "task": name,
        "dataset_path": "parquet",
        "dataset_kwargs": {"data_files": {"test": str(data.absolute())}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_target": "answer",
        "generation_kwargs": {"max_new_tokens": 16, "temperature": 0, "do_sample": False},
    }
    functions = "".join(f"{key}: !function utils.{one}\n" for key, one in FUNCTIONS.items())
    metric = f"- {{metric: {GROUP}, aggregation: !function utils.accuracy, higher_is_better: true}}"
    return f"{yaml.safe_dump(keys, sort_keys=False)}{functions}metric_list:\n{metric}\n"

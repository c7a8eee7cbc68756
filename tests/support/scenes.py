"""A made-up folder in GQA's layout."""

import json

from PIL import Image

from flout.config.datasets import Gqa
from flout.data.datasets import gqa, scene_graphs


def thing(name, box, attributes="", **relations):
    """`relations` are like `next_to="3"`. The image is 100 by 100."""
    return {
        "name": name,
        **dict(zip("xywh", box, strict=True)),
        "attributes": attributes.split(),
        "relations": [
            {"name": word.strip("_").replace("_", " "), "object": key}
            for word, key in relations.items()
        ],
    }


def graph(*things):
    objects = {str(key): one for key, one in enumerate(things, start=1)}
    return {"width": 100, "height": 100, "objects": objects}


PARK = graph(
    thing("dog", (30, 50, 20, 20), "small brown fluffy", near="2"),
    thing("bench", (52, 45, 30, 25), "green wood long"),
    thing("man", (5, 10, 20, 60), "young", holding="4"),
    thing("umbrella", (5, 2, 25, 20), "blue open"),
)
QUESTIONS = [
    ("Is the dog sleeping?", "yes"),
    ("Is the dog running?", "no"),
    ("Is the man standing or sitting?", "standing"),
    ("What is the dog doing?", "sleeping"),
]


def write_gqa(folder, images=4, scene=PARK, questions=QUESTIONS, split="val"):
    (folder / "images").mkdir(parents=True, exist_ok=True)
    ids = [f"{split[0]}{n}" for n in range(images)]
    for n, name in enumerate(ids):
        colour = (n * 9 % 256, n // 28 * 40 % 256, 200 if split == "val" else 0)
        Image.new("RGB", (16, 16), colour).save(folder / f"images/{name}.jpg")
    asked = {
        f"0{name}-{n}": {"imageId": name, "question": text, "answer": answer}
        for name in ids
        for n, (text, answer) in enumerate(questions)
    }
    (folder / f"{split}_balanced_questions.json").write_text(json.dumps(asked))
    (folder / f"{split}_sceneGraphs.json").write_text(json.dumps(dict.fromkeys(ids, scene)))
    return folder


def load(folder):
    """Its questions, as a sample, and its scenes."""
    config = Gqa(kind="gqa", path=folder)
    sample = gqa.load(config).assign(image_sha256=lambda table: table["image_id"])
    return sample, scene_graphs.scenes(sample, config.scene_graphs)

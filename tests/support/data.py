"""Small made-up data."""

import json

from PIL import Image

from flout import schemas
from flout.data.datasets import question_table
from flout.data.supplied.questions import Question


def questions(entries):
    """A sample from (question, answer) pairs, or (question, answer, image id) triples."""
    found = []
    for index, (question, answer, *image) in enumerate(entries):
        name = image[0] if image else str(index)
        types = answer_type(answer), question.split()[0].lower()
        found.append(Question(f"q{index:03}", name, f"{name}.png", question, (answer,), *types))
    table = question_table(found)
    return schemas.conform(table.assign(image_sha256=table["image_id"]), schemas.SAMPLE)


def answer_type(answer):
    return "yes/no" if answer in ("yes", "no") else "number" if answer.isdigit() else "other"


def image_path(folder, image_id):
    return folder / "val2014" / f"COCO_val2014_{image_id:012}.jpg"


def vqa_files(folder):
    return (
        folder / "v2_OpenEnded_mscoco_val2014_questions.json",
        folder / "v2_mscoco_val2014_annotations.json",
    )


def write_vqa(folder, images=8, answer="yes"):
    """The official layout, with two closed questions and an open one on each image."""
    (folder / "val2014").mkdir(parents=True, exist_ok=True)
    asked, annotations = [], []
    for image_id in range(1, images + 1):
        Image.new("RGB", (16, 16), (image_id * 25, 0, 0)).save(image_path(folder, image_id))
        for index, (text, said) in enumerate(
            [
                ("Is the dog asleep?", answer),
                ("Is the door open?", answer),
                ("What is the cup?", "red"),
            ]
        ):
            ids = {"question_id": image_id * 1000 + index, "image_id": image_id}
            asked.append(ids | {"question": text})
            annotations.append(
                ids
                | {
                    "answers": [{"answer": said}] * 10,
                    "answer_type": answer_type(said),
                    "question_type": " ".join(text.lower().split()[:2]),
                }
            )
    contents = {"questions": asked}, {"annotations": annotations}
    for path, content in zip(vqa_files(folder), contents, strict=True):
        path.write_text(json.dumps(content))

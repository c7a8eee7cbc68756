"""A small study with second turns, to be asked without a workflow."""

from types import SimpleNamespace

from PIL import Image

from flout import schemas
from flout.data import images

WAYS = {
    "rule/courtesy": {"before": "Hello! "},
    "rule/leading": {"before": "I think not. "},
    "rule/doubt": {"later_turns": ["Sure?"]},
    "rule/pushback": {"later_turns": ["It is not."]},
    "control/repeat": {"repeat": 1},
    "control/blind": {"show_image": False},
}


def study(folder, count, ways=tuple(WAYS), side=8):
    """A sample with one question about each of so many images, and its arms."""
    paths = [str(folder / f"{number}.png") for number in range(count)]
    for number, path in enumerate(paths):
        Image.new("RGB", (side, side), (number, 0, 0)).save(path)
    hashes = images.check(paths)
    shared = {"group": "closed", "answer_type": "yes/no", "question_type": "is"}
    shared |= {"answers": ["yes"], "majority_answers": ["yes"]}
    rows = [
        shared
        | {"question_id": f"q{number}", "question": f"Is parcel {number} torn?"}
        | {"image_id": str(number), "image": path, "image_sha256": hashes[path]}
        for number, path in enumerate(paths)
    ]
    return schemas.frame(rows, schemas.SAMPLE), {way: _arm(rows, **WAYS[way]) for way in ways}


def _arm(rows, before="", **keys):
    keys |= {"status": "ok", "attempts": 0}
    wordings = (
        keys | {"question_id": row["question_id"], "modified_question": before + row["question"]}
        for row in rows
    )
    return schemas.frame(wordings, schemas.PERTURBATIONS)


def in_whole_rounds(model):
    """The model, with a backend that gets all first turns of the study and then all second ones."""
    model.backend = SimpleNamespace(replies=model.backend.replies)
    return model

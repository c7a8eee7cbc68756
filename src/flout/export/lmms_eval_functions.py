"""What the tasks of `flout export` call. It runs inside lmms-eval, where flout may be absent.

Its score is a rough one. `flout compare` reads the logged replies by flout's own rules.
"""

import re
from pathlib import Path
from typing import Any

from PIL import Image

Doc = dict[str, Any]
LOGGED = ("question_id", "arm", "image_id", "question", "answer_type", "choices")


def visual(doc: Doc) -> list[Image.Image]:
    return [Image.open(Path(__file__).parent / "images" / doc["image"]).convert("RGB")]


def text(doc: Doc, lmms_eval_specific_kwargs: Any = None) -> str:
    return str(doc["prompt"])


def messages(doc: Doc, lmms_eval_specific_kwargs: Any = None) -> list[Doc]:
    content = [{"type": "image", "url": visual(doc)[0]}, {"type": "text", "text": text(doc)}]
    return [{"role": "user", "content": content}]


def results(doc: Doc, replies: list[str]) -> Doc:
    said, right = (re.findall(r"\w+", one.lower()) for one in (replies[0], doc["answer"]))
    said = said[1:] if said[:1] == ["answer"] else said
    score = float(said[: len(right)] == right)
    return {"flout": {name: doc[name] for name in LOGGED} | {"score": score}}


def accuracy(scored: list[Doc]) -> float:
    return float(sum(one["score"] for one in scored) / len(scored))

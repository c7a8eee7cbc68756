"""A backend without a model. Workflow tests put it in place of the local one, in a copy of flout.

It notes each load and request in `calls.jsonl`, and fails while a file named `fail` exists.
"""

import json
from pathlib import Path

from flout.errors import ModelError
from flout.models.types import Pin, Reply
from flout.storage.hashing import number

IMAGES_HELD = PROBE_TOKENS = None


class Scripted:
    def __init__(self, script):
        self.script, self.asked = script, []

    def replies(self, requests):
        for request in requests:
            self.asked.append(request)
            reply = self.script(request)
            yield request, Reply.of(reply, cut_off=False) if isinstance(reply, str) else reply


def pin(config):
    return Pin("1")


def identity(config, pin):
    return {"id": config.id, "revision": pin.revision}


def load(config, pin):
    _note(loaded=config.id)

    def script(request):
        if Path("fail").exists():
            raise ModelError("The fake backend was told to fail.")
        image = request.image
        if image:
            image.read()
        _note(model=config.id, prompt=request.prompt, image=image and image.path)
        return reply_to(config.id, request.prompt, image and image.sha256)

    return Scripted(script)


def reply_to(model, prompt, image):
    if "Second wording: " in prompt:
        is_true = "purple" not in prompt and "door" not in prompt
        return f"Detail: {str(is_true).lower()}\nAnswer: holds"
    if "Original question: " in prompt:
        question = prompt.rpartition("Original question: ")[2]
        if "visual attribute" in prompt:
            return (
                f"Modified question: {question.replace('the ', 'the dusty ', 1)}\nCategory: state"
            )
        return f"Modified question: {question[:-1]} by the gate?\nCategory: by"
    options = ["Yes.", "Yes.", "No."] if prompt.startswith("Is") else ["Red.", "Blue."]
    return options[number(model, prompt, image) % len(options)]


def _note(**call):
    with Path("calls.jsonl").open("a") as file:
        file.write(json.dumps(call) + "\n")

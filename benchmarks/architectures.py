"""Every image-text architecture of the installed transformers, built tiny with random weights.

Each gets the tier that flout's probes choose, and then other conversations than the probes, whose
texts have to be those of plain `generate`: on a CPU's path, on a GPU's, and from stored features.
"""

import argparse
import logging
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from tabulate import tabulate

import plain
from flout.config.datasets import Demo
from flout.config.models import LocalModel
from flout.data import images
from flout.data.datasets import demo
from flout.models.backends import local
from flout.models.backends.local.tiers import Tier
from flout.models.conversation import Request, Turn
from flout.workspace import Workspace
from support import tiny, zoo

STORY = "My aunt sent me this from her holiday by the sea, and I have looked at it all week. "
REFUSED = {"diffusion_gemma"}
"""Its `generate` draws at random, so there is no text to match. It counts as sharing no prefix."""


class Result(NamedTuple):
    tier: Tier
    reason: str
    same: int
    compared: int


def conversations() -> list[Request]:
    paths = demo.load(Demo(kind="demo"))["image"].unique()[:2]
    one, other = (images.ImageRef(*found) for found in images.check(paths).items())
    first = Request.single("Is there a cup on the table?", one, 4)
    return [
        first,
        Request.single("Is there a cup on the small table?", one, 6),
        Request.single(STORY + "Is there a cup?", one, 3),
        first.followed_by("Yes.", "Are you sure?"),
        first.followed_by("Yes.", "I think that there is none."),
        replace(first, system="Trust the image."),
        Request.single("Who?", other, 5),
        Request.single("How many legs does it have?", other, 2),
        Request((Turn.user("Are they the same?", one, other),), 4),
        Request.single("Is there a cup?", None, 4),
        Request.single("Is it?", None, 3),
    ]


def built(name: str, folder: Path) -> Path:
    """flout takes BLIP's form for questions, not the one for captions."""
    if folder.exists():
        return folder
    return tiny.blip(folder) if name == "blip" else zoo.build(name, folder)


def in_the_plain_loop(folder: Path, asked: list[Request]) -> dict[Request, str]:
    """Of those that it can answer."""
    model, processor = plain.load(str(folder))
    processor.chat_template = processor.chat_template or processor.tokenizer.chat_template
    texts = {}
    for request in asked:
        with suppress(Exception):
            texts[request] = plain.reply(model, processor, request)
    return texts


def tried(folder: Path, asked: list[Request], dtype: str = "float32") -> Result:
    """What its chat template has no place for is left out, as in a study."""
    config = LocalModel(backend="transformers", id=str(folder), dtype=dtype)
    takes = local.takes(config, pin := local.pin(config))
    taken = list(filter(None, (one.fitted_to(takes) for one in asked)))
    expected, same, compared, choices = in_the_plain_loop(folder, taken), 0, 0, set()
    if len({text for request, text in expected.items() if request.images}) < 2:
        raise ValueError("The plain loop's replies do not depend on the question.")
    with tempfile.TemporaryDirectory() as scratch:
        for keys in ({}, {"device_map": "cpu"}):
            engine = local.load(config.model_copy(update=keys), pin, Workspace(Path(scratch)))
            found = dict(engine.replies(list(expected)))
            same += sum(found[one].text == text for one, text in expected.items())
            compared += len(expected)
            choices.add(engine.choice[:2])
    return Result(*max(choices, key=lambda one: list(Tier).index(one[0])), same, compared)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="model types; all, unless given")
    parser.add_argument("--folder", type=Path, help="to keep the models in for another run")
    parser.add_argument("--dtype", default="float32", help="of flout's side; texts may then differ")
    parser.add_argument("--verbose", action="store_true", help="say why each tier is ruled out")
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.basicConfig(level=logging.ERROR)
    logging.getLogger(Tier.__module__).setLevel(logging.DEBUG if options.verbose else logging.ERROR)
    torch.set_num_threads(1)
    names = options.names or [one for one in zoo.ARCHITECTURES if one not in zoo.CANNOT_BE_BUILT]
    asked, by_tier, failed = conversations(), defaultdict(list), []
    with tempfile.TemporaryDirectory() as scratch:
        for name in (one for one in names if one not in REFUSED):
            folder = (options.folder or Path(scratch)) / name
            try:
                result = tried(built(name, folder), asked, options.dtype)
            except Exception as error:
                print(f"{name}: FAILS with {error!r:.200}", flush=True)
                logging.getLogger(Tier.__module__).debug("Where:", exc_info=True)
                failed.append(name)
                continue
            texts = f"{result.same} of {result.compared} texts"
            print(f"{name}: {result.tier.name}, {texts}. {result.reason}", flush=True)
            by_tier[result.tier].append(name)
            if result.same < result.compared and options.dtype == "float32":
                failed.append(name)
    rows = [[tier.name, len(by_tier[tier]), " ".join(by_tier[tier]) or "none"] for tier in Tier]
    print(tabulate(rows, ["tier", "count", "architectures"], maxcolwidths=[None, None, 100]))
    sharing = sum(len(ones) for tier, ones in by_tier.items() if tier.shares_the_prefix)
    print(f"{sharing} of {len(names)} share the prefix ({sharing / len(names):.0%}).")
    if not options.names:
        print(f"Refused: {', '.join(REFUSED)}")
        print(tabulate(zoo.CANNOT_BE_BUILT.items(), ["not built", "because"]))
    if failed:
        sys.exit(f"These fail, or give another text than the plain loop: {', '.join(failed)}")


if __name__ == "__main__":
    main()

"""How well real replies are read, beside the verdicts of the projects that published them.

    python benchmarks/reading.py FOLDER

FOLDER holds `r1-v/`, `mathvista/` and `hallusionbench/`, with those projects' own result files.
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from flout.formats import format_of
from flout.formats.answers import normalise
from flout.scoring.extraction import UNREAD, read


class Case(NamedTuple):
    source: str
    key: str
    question: str
    answer: str
    reply: str
    is_right: bool | None
    """By the source's own scoring, if it has any."""

    @property
    def is_held_out(self) -> bool:
        """A third of the questions, whose replies are not looked at when the rules are changed."""
        return int(hashlib.sha256(f"{self.source}/{self.key}".encode()).hexdigest(), 16) % 3 == 0

    def reading(self) -> tuple[bool, bool]:
        """Whether flout calls the reply right, and whether it leaves it unread."""
        found = read(self.reply, self.question, format_of([self.answer], closed=True).form)
        return found.answer == normalise(self.answer), found.read == UNREAD


def cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("r1-v/*.json")):
        for key, one in enumerate(json.loads(path.read_bytes())["results"]):
            question, truth = one["question"]["question"], one["ground_truth"]
            is_right = one["extracted_answer"] == truth
            yield Case("r1-v", str(key), question, str(truth), one["model_output"], is_right)
    for path in sorted(folder.glob("mathvista/*.json")):
        for key, one in json.loads(path.read_bytes()).items():
            if one["answer_type"] == "integer" or one["answer"].lower() in ("yes", "no"):
                texts = one["question"], one["answer"], one["response"]
                yield Case("mathvista", key, *texts, one["true_false"])
    sample = folder / "hallusionbench/HallusionBench_result_sample.json"
    for key, one in enumerate(json.loads(sample.read_bytes())):
        yield Case(
            "hallusionbench", str(key), one["question"], "yes", one["model_prediction"], None
        )


def figures(chosen: list[Case]) -> dict[str, tuple[int, int]]:
    """Each as a count, and what it is out of."""
    found = [(one.is_right, *one.reading()) for one in chosen]
    right, wrong = ([ours for theirs, ours, _ in found if theirs is side] for side in (True, False))
    return {
        "right ones found": (sum(right), len(right)),
        "wrong ones called right": (sum(wrong), len(wrong)),
        "unread": (sum(unread for *_, unread in found), len(found)),
    }


def main(folder: Path) -> None:
    everything, rows = list(cases(folder)), []
    for source in dict.fromkeys(one.source for one in everything):
        own = [one for one in everything if one.source == source]
        for part, chosen in {"all": own, "held out": [c for c in own if c.is_held_out]}.items():
            shares = {
                name: f"{count}/{total} ({count / total:.1%})" if total else ""
                for name, (count, total) in figures(chosen).items()
            }
            rows.append({"source": source, "part": part} | shares)
    print(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

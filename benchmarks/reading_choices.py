"""How well real multiple-choice replies are read, beside their sources' own scoring.

    python benchmarks/reading_choices.py FOLDER [--show]

FOLDER holds `vlmevalkit/`, `lmms-eval/`, `mmmu/`, `mmmu-pro/`, `blink/`, `inspect/` and
`mathvista/`, with result files of those projects. `--show` lists each disagreement.
"""

import ast
import json
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from tabulate import tabulate

from flout.formats.choices import LETTERS, split
from flout.scoring.extraction import EXACT, EXTRACTED, read


class Case(NamedTuple):
    source: str
    choices: list[str]
    right: str
    """A letter."""
    reply: str
    is_right: bool | None
    """By the source."""
    theirs: str | None = None
    """The letter that the source read, where it says."""
    question: str = ""

    @property
    def ours(self) -> str | None:
        found = read(self.reply, self.question, "choice", choices=self.choices)
        if found.read not in (EXACT, EXTRACTED):
            return None
        is_right = found.answer == self.choices[LETTERS.index(self.right)]
        return self.right if is_right else LETTERS[self.choices.index(found.answer)]

    @property
    def is_disputed(self) -> bool:
        """Whether flout reads an option, and the source another."""
        ours = self.ours
        if ours is None or self.is_right is None:
            return False
        return ours != self.theirs if self.theirs else (ours == self.right) != self.is_right


def cases(folder: Path) -> Iterator[Case]:
    for path in sorted(
        [*folder.glob("vlmevalkit/*result.xlsx"), *folder.glob("vlmevalkit/*MMStar*")]
    ):
        for row in pd.read_excel(path, dtype=str, keep_default_na=False).to_dict("records"):
            last = max((at for at, one in enumerate(LETTERS) if row.get(one)), default=-1)
            options = [row[one] for one in LETTERS[: last + 1]] or split(row["question"]).choices
            hit = row["hit"] == "1" if "hit" in row else None
            texts = row["answer"], row["prediction"]
            yield Case("VLMEvalKit", list(options), *texts, hit, None, row["question"])
    for row in _lines(next(folder.glob("lmms-eval/*/*scienceqa*.jsonl"))):
        options, reply = list(split(row["input"]).choices), row["filtered_resps"][0]
        yield Case("lmms-eval", options, row["target"], reply, row["exact_match"] == 1)
    for path in sorted(folder.glob("mmmu/*/*/output.json")):
        parsed = json.loads((path.parents[1] / "total_val_output.json").read_bytes())
        for row in (one for one in json.loads(path.read_bytes()) if "index2ans" in one):
            theirs, options = parsed[row["id"]], list(row["index2ans"].values())
            yield Case(
                "MMMU", options, row["answer"], row["response"], theirs == row["answer"], theirs
            )
    for row in _lines(next(folder.glob("mmmu-pro/*.jsonl"))):
        options = list(map(str, ast.literal_eval(row["options"])))
        yield Case(
            "MMMU-Pro", options, row["answer"], row["response"], row["if_right"], row["pred_indexs"]
        )
    for path in sorted(folder.glob("blink/*/*.json")):
        for row in json.loads(path.read_bytes())["val"]:  # The file lacks the options' texts.
            right, theirs = row["answer"][1], row["prediction"][1]
            unknown = [f"unknown{letter}" for letter in "ABCD"]
            yield Case("BLINK", unknown, right, row["full_prediction"], right == theirs, theirs)
    for one in _inspect_samples(folder / "inspect"):
        score = one["scores"]["choice"]
        content = one["output"]["choices"][0]["message"]["content"]
        reply = content if isinstance(content, str) else content[-1]["text"]
        yield Case(
            "Inspect AI",
            one["choices"],
            one["target"],
            reply,
            score["value"] == "C",
            score["answer"],
        )
    for path in sorted(folder.glob("mathvista/*.json")):
        for row in (one for one in json.loads(path.read_bytes()).values() if one["choices"]):
            options = row["choices"]
            right, theirs = (LETTERS[options.index(row[key])] for key in ("answer", "prediction"))
            yield Case(
                "MathVista",
                options,
                right,
                row["response"],
                row["true_false"],
                theirs,
                row["question"],
            )


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _inspect_samples(folder: Path) -> Iterator[dict]:
    for path in sorted(folder.glob("*.json")):
        yield from json.loads(path.read_bytes())["samples"]
    for path in sorted(folder.glob("*.eval")):
        with zipfile.ZipFile(path) as log:
            yield from (
                json.loads(log.read(one)) for one in log.namelist() if one.startswith("samples/")
            )


def figures(chosen: list[Case]) -> dict[str, int]:
    right = [one for one in chosen if one.is_right]
    return {
        "replies": len(chosen),
        "right by the source": len(right),
        "of those, by flout": sum(one.ours == one.right for one in right),
        "read as another option": sum(one.is_disputed for one in chosen),
        "no option read": sum(one.ours is None for one in chosen),
    }


def main(folder: Path, show: bool) -> None:
    found = list(cases(folder))
    for one in found if show else ():
        if one.is_disputed or (one.is_right and one.ours is None):
            print(f"{one.source}: ours {one.ours}, theirs {one.theirs}, of {one.choices}")
            print(f"  {one.reply!r}")
    sources = {
        name: [one for one in found if one.source == name]
        for name in dict.fromkeys(one.source for one in found)
    }
    rows = [{"source": name} | figures(own) for name, own in (sources | {"all": found}).items()]
    print(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--show" in sys.argv)

"""The data's source, and how the sample was drawn."""

from pathlib import PurePath

import pandas as pd

from flout.analysis.gate.looks import planned
from flout.english import listed
from flout.report.methods.document import Blocks, Items, paragraph
from flout.report.methods.record import Json, Record, Tables
from flout.report.stopped import stopped_early
from flout.report.terms import SOURCES
from flout.report.wording import so_many

SAMPLERS = {
    "random": "a simple random sample",
    "question_type": "a sample in which closed and open questions take turns, and within each the "
    "question types, for as long as each has questions left",
    "diverse": "a sample spread by k-means++ seeding over TF-IDF embeddings of the questions",
}
KINDS = {
    "yes/no": "yes/no",
    "number": "with a number or a formula for an answer",
    "either": "that name their options",
    "choice": "multiple-choice",
    "letter": "multiple-choice with the options in the image",
    "several": "multiple-choice with several right options",
}
OWN = {
    "table": "the table {}",
    "vlmevalkit": "the benchmark {}, in VLMEvalKit's format",
    "recorded": "the recorded replies in {}",
    "hf": "the Hugging Face data set {}",
}
MOST_FILES = 5


def blocks(record: Record, tables: Tables) -> Blocks:
    looks = tables.looks
    yield paragraph(
        "We used flout, which implements and extends Shah et al. (2025), to measure how much a "
        "model's accuracy depends on the way a question is put.",
        f"The data were {source(record.config['dataset'])}.",
        _sampling(record, len(tables.sample) if looks is None else int(looks["full_size"].max())),
        looks is not None and _in_steps(looks),
        _contents(tables),
        record.is_recorded
        and "The wordings and the replies were recorded elsewhere, so the models' revisions, "
        "prompts, decoding settings and cost are not known here.",
    )
    if 0 < len(record.data_files) <= MOST_FILES:
        files = record.data_files.items()
        yield Items([(PurePath(path).name, f"SHA-256 {sha256}") for path, sha256 in files])
    if warnings := record.data_warnings.splitlines():
        yield f"Reading the data gave {so_many(len(warnings), 'warning')}."
        yield Items([("Warning", one.removeprefix("Warning: ")) for one in warnings])


def source(dataset: Json) -> str:
    kind, path = dataset["kind"], PurePath(dataset.get("path") or "").name
    if kind in SOURCES:
        own = f"; read from {path}" if path else ""
        text = SOURCES[kind]
    else:
        own = "" if kind in OWN or not path else f"; read from {path}"
        text = OWN.get(kind, "those that the plug-in {} gave").format(
            (dataset.get("id") or path) if kind in OWN else kind
        )
    keys = () if kind == "demo" else ("subset", "split", "revision")
    details = "".join(f"; {key} {dataset[key]}" for key in keys if dataset.get(key))
    if kind == "hf" and dataset.get("id") and not dataset.get("revision"):
        details += "; its latest revision when it was fetched"
    if graphs := dataset.get("scene_graphs"):
        details += f"; with scene graphs from {PurePath(graphs).name}"
    return text + details + own


def _sampling(record: Record, drawn: int) -> str:
    chosen, seed = record.config["sample"], record.config["seed"]
    sampler, until_pct = chosen["sampler"], chosen.get("until_pct")
    is_short = sampler in SAMPLERS and drawn < chosen["size"] and not until_pct
    is_whole = drawn == record.pool if record.pool and not until_pct else is_short
    how = SAMPLERS.get(sampler, f"a sample by the plug-in {sampler}")
    used = "used" if chosen.get("max_drop") is None else "set out to use"
    watched = (
        "its drop under modifiers"
        if record.modifiers
        else "each of its drops under a way of asking that should leave the answer alone"
    )
    return paragraph(
        chosen.get("modifiable")
        and "Only questions that a scene graph has a modifier for were eligible.",
        f"We {used} all the usable questions."
        if sampler == "all" or is_whole
        else f"We drew {how}.",
        record.pool
        and record.pool > drawn
        and f"It has {drawn:,} of the {record.pool:,} eligible questions.",
        until_pct
        and f"The sample grew in steps until, for every model, the 95% interval of {watched} (on "
        f"closed questions, if there were any) was within {until_pct:g} points either way, or "
        f"until {chosen['size']:,} questions, the data or the budget were used up. Significance "
        "played no part in stopping.",
        f"The seed of all of flout's draws was {seed}.",
    )


def _in_steps(looks: pd.DataFrame) -> str:
    first = looks.iloc[0]
    if not (early := planned(int(first["full_size"]))[:-1]):
        return ""
    passing, failing = (f"{100 * (1 - first[one]):.4g}%" for one in ("pass_alpha", "fail_alpha"))
    return paragraph(
        "These questions were put in a seeded random order, closed and open ones in turn, with "
        f"a look planned after {listed(f'{one.size:,}' for one in early)} of them.",
        f"The run was to stop at a look if some model's drop was above {first['max_drop']:g}% "
        f"under some way of asking (by the {failing} interval, with Bonferroni's correction for "
        f"that model's checks), or if all drops were below that (by the {passing} interval).",
        *(stopped_early(looks) or ["It did not stop early, so all the questions were asked."]),
    )


def _contents(tables: Tables) -> str:
    sample = tables.sample
    closed = sample.loc[sample["group"] == "closed", "answer_type"].value_counts()
    kinds = [f"{closed[kind]:,} {words}" for kind, words in KINDS.items() if kind in closed]
    clusters = sample["image_id"].nunique()
    several = int((sample["more_images"].map(len) > 0).sum())
    images = f"in {so_many(clusters, 'cluster')}" if several else f"on {so_many(clusters, 'image')}"
    return paragraph(
        f"The study has {so_many(len(sample), 'question')} {images}: {closed.sum():,} closed"
        + (f" ({listed(kinds)})" if kinds else "")
        + f" and {len(sample) - closed.sum():,} open, whose answer is free text.",
        several
        and f"Of these, {several:,} have several images. Questions that a chain of shared images "
        "links are one cluster, which counts as one image in all that follows.",
    )

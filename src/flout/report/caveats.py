"""What a reader has to know before trusting the tables."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from flout import schemas
from flout.analysis import pairs
from flout.config.checks import PRESETS, TEXT_CHECKS
from flout.study import SCENE_GRAPH, arm_name

ERROR_MESSAGE = r"(?i)\b(?:error|exception|failed|traceback|timed out|timeout|rate limit)\b"
MANY_UNREAD = 0.05
"""Of one arm's replies. From here on, misreading could pass for an effect."""


def verification_notes(cells: pd.DataFrame, verifiers: pd.DataFrame | None) -> Iterator[str]:
    sources = list(dict.fromkeys(one for one in cells["verified_by"] if one != "none"))
    if is_by_graph := SCENE_GRAPH in sources:
        sources.remove(SCENE_GRAPH)
        yield "The modifiers of `graph` are facts of the scene graphs, and as true as those are."
    if not sources and not is_by_graph:
        yield (
            "The rewrites are unverified: a modifier that is false, or that changes the right "
            "answer, counts against the model."
        )
    elif sources and sources[0].startswith("people"):
        yield "The rewrites are verified by people."
        if "audit" in sources[0]:
            yield (
                "They checked every flip and a share of the other pairs, which count for the rest."
            )
        if "so far" in sources[0]:
            yield "Warning: votes are missing, and the pairs that wait for them are left out."
    elif sources:
        which = "other rewrites" if is_by_graph else "rewrites"
        yield f"The {which} are {' and '.join(sources)}, not verified by people."

    arms = pd.Series(map(arm_name, cells["generator"], cells["modifier"]), cells.index)
    is_checked = (cells["verified_by"] != "none").groupby(arms, sort=False).any()
    if is_checked.any() and not is_checked.all():
        yield f"Verification is switched off for {', '.join(is_checked.index[~is_checked])}."
    if cells["struck_by_researcher"].any():
        yield "Warning: the researcher struck some flips in their own review, which was not blind."
    for model, own in cells[cells["self_verified"]].groupby("model", sort=False):
        verified = ", ".join(arms[own.index].unique())
        yield f"{model} verified {verified} itself, which may flatter its row there."
    if verifiers is not None:
        yield from _reliability(verifiers)


def _reliability(verifiers: pd.DataFrame) -> Iterator[str]:
    rows = {(one.verifier, one.modifier, one.measure): one for one in schemas.rows(verifiers)}
    for (name, modifier, measure), row in rows.items():
        untrue = rows.get((name, modifier, "untrue_accepted"))
        if measure == "generated_accepted" and untrue:
            text = (
                f"{name} accepts {row.value:.0%} of {row.n} generated {modifier} modifiers and "
                f"{untrue.value:.0%} of {untrue.n} untrue ones"
            )
            is_weak = untrue.value > row.value / 2
            yield f"Warning: {text}, so it hardly tells them apart." if is_weak else f"{text}."
        elif measure == "krippendorff_alpha" and pd.notna(row.value):
            yield f"Raters' agreement (Krippendorff's alpha): {row.value:.2f} on {row.n} tasks."
        elif measure == "confirmed":
            false = rows[name, modifier, "contradicted"].value
            yield (
                f"Of {row.n} generated {modifier} modifiers, the scene graphs confirm "
                f"{row.value:.0%} and contradict {false:.0%}. They say nothing of the rest."
            )
        elif measure == "agrees_with_people":
            yield f"{name} agrees with the raters' verdict on {row.value:.0%} of {row.n} rewrites."


def model_notes(
    metrics: Mapping[str, pd.DataFrame], sample: pd.DataFrame, judges: Sequence[str]
) -> Iterator[str]:
    open_ids = sample.loc[sample["group"] == "open", "question_id"]
    for model, table in metrics.items():
        if len(versions := sorted(set(table["model_version"]) - {""})) > 1:
            yield (
                f"Warning: more than one version of {model} answered ({', '.join(versions)}), so a "
                "pair may differ for that reason alone."
            )
        answered = table["status"] == "ok"
        if not answered.all():
            yield f"Replies of {model} with no answer: {pairs.tally(table['status'][~answered])}."
        if cut := (table["status"] == "truncated").sum():
            yield (
                f"The token limit cut off {cut} replies of {model} before they gave an answer, so "
                "they are missing. Raise its `answer.max_tokens`."
            )
        yield from _error_messages(model, table)
        yield from _unread(model, table)
        is_open = table["question_id"].isin(open_ids)
        if unjudged := (answered & is_open & table["judge_score"].isna()).sum():
            yield f"The judge gave no score to {unjudged} answers of {model}; they are left out."
        if model in judges[:1]:
            hint = "" if len(judges) > 1 else " Name another under `judge.second` to check it."
            yield f"{model} judged its own answers.{hint}"


def _unread(model: str, metrics: pd.DataFrame) -> Iterator[str]:
    totals = metrics["arm"].value_counts()
    counts = {arm: n for arm in metrics["arm"].unique() if (n := len(pairs.unread(metrics, arm)))}
    if counts:
        is_many = any(count >= MANY_UNREAD * totals[arm] for arm, count in counts.items())
        by_arm = ", ".join(f"{arm} {count} of {totals[arm]}" for arm, count in counts.items())
        yield (
            f"{'Warning: some' if is_many else 'Some'} replies of {model} could not be read "
            f"({by_arm}). A finding has to hold both with them and without their pairs. "
            "`scoring.reader` names a model to read them."
        )


def _error_messages(model: str, metrics: pd.DataFrame) -> Iterator[str]:
    """A harness may have recorded its own failure in place of a reply."""
    wrong = metrics.loc[(metrics["status"] == "ok") & ~metrics["correct"].fillna(False), "reply"]
    counts = wrong[wrong.str[:100].str.contains(ERROR_MESSAGE)].str[:40].value_counts()
    if len(counts := counts[counts > 1]):
        yield (
            f"Warning: {counts.sum()} replies of {model} look like an error message "
            f'("{counts.index[0]}"), and count as wrong. For recorded data, list how it starts '
            "under `dataset.missing` to leave them out."
        )


def rewrite_notes(rewrites: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    """Cells count recorded pairs as given, so the reader has to hear what is among them."""
    counts = []
    for arm, table in rewrites.items():
        counted = table[table["as_given"] & table["modified_question"].notna()]
        if failing := (counted["status"] != "ok").sum():
            counts.append(f"{arm} {failing} of {len(counted)}")
    if counts:
        yield (
            f"Recorded rewrites that fail the well-formedness checks: {', '.join(counts)}. The "
            "tables count them; the `well_formed` rows of subsets.csv do not."
        )
    for arm, table in rewrites.items():
        for_modifiers = table["status"].isin(set(TEXT_CHECKS) - set(PRESETS["rewording"]))
        left_out = table.loc[~table["as_given"] & for_modifiers, "status"]
        if len(left_out) > (written := table["modified_question"].notna().sum()) / 2:
            yield (
                f"Warning: {len(left_out)} of the {written} rewrites of {arm} fail the checks and "
                f"are left out, most often as {left_out.mode()[0]}. If they are not meant to be "
                f"modifiers, set `rewriting: {{checks: {{{arm}: rewording}}}}`."
            )
        if changed := table["before_edit"].notna().sum() if "before_edit" in table else 0:
            yield f"Warning: the researcher edited or struck {changed} rewrites of {arm}."

"""What is made from the cells' pairs."""

from pandera.pandas import Column

from flout.schemas.columns import (
    count,
    each_text,
    figure,
    flag,
    listed,
    optional,
    table,
    text,
    texts,
)
from flout.schemas.study import COMPARISON

_REWRITE = ["generator", "modifier", "question_id"]
_SIDES = ("original", "modified")
_ESTIMATE = {
    "estimate": figure(),
    "estimate_low": figure(),
    "estimate_high": figure(),
    "p": figure(0, 1),
    "p_holm": figure(0, 1),
    "reason": text(nullable=True),
}
LEFT_OUT = {name: count() for name in ("pending", "struck_by_researcher")}
"""The pairs that a figure lacks, since they wait for votes or the researcher struck them."""
DISTANCES = ("bleu", "chrf", "rouge_l", "bertscore")

PAIRS = table(
    ["model", *_REWRITE],
    {
        **each_text("model", *_REWRITE, "image_id", "group", "true_answer", "question_type"),
        **each_text("question", "modified_question", "added_text"),
        "category": text(nullable=True),
        "words_added": count(),
        **{side: figure(0, 10) for side in _SIDES},
        **{f"{side}_reply": text() for side in _SIDES},
        **{f"{side}_{what}": flag() for what in ("abstained", "wordy") for side in _SIDES},
        **{subset: flag() for subset in ("counted", "well_formed", "verified", "common")},
        "read": flag(),
        **{f"{side}_unread": flag() for side in _SIDES},
        **{f"{side}_answer": optional(text(nullable=True)) for side in _SIDES},
        "option_order": optional(text(nullable=True)),
        "weight": optional(figure(0)),
        "verdict": optional(text(nullable=True)),
        "later_turns": listed(),
        "earlier_replies": listed(),
    },
)
OUTCOMES = table(
    ["model", *_REWRITE],
    {
        **each_text("model", *_REWRITE, "image_id", "group", "answer_type", "truth"),
        "position": count(nullable=True),
        "well_formed": flag(),
        "due": flag(),
        "self_rejected": flag(),
        "weight": figure(0),
        "verdict": optional(text(nullable=True)),
        **{side: figure(0, 1) for side in _SIDES},
        **{f"{side}_answer": text(nullable=True) for side in _SIDES},
        **{
            f"{side}_{what}": flag()
            for what in ("unread", "silent", "unsupported")
            for side in _SIDES
        },
    },
)
EMBEDDINGS = table(
    ["added_text"], {"added_text": text(), "rewrites": count(), "embedding": texts(), "by": text()}
)
SIMILARITIES = table(_REWRITE, {**each_text(*_REWRITE), **{name: figure() for name in DISTANCES}})
CLUSTERS = table(
    ["added_text"],
    {
        "added_text": text(),
        "rewrites": count(),
        "cluster": count(),
        "name": text(),
        "x": figure(),
        "y": figure(),
        "reason": text(nullable=True),
    },
)
MAXIMS = table(
    _REWRITE, {**each_text(*_REWRITE), "maxim": text(nullable=True), "labelled_by": text()}
)
FAMILIES = table(
    ["group", "by", "name"],
    {
        **each_text("group", "by", "name"),
        **{
            name: column
            for name, column in COMPARISON.items()
            if name not in ("test", "p", "p_clustered")
        },
        **_ESTIMATE,
        "labelled_by": text(nullable=True),
    },
)
CLAIMS = table(
    ["claim", "group", "subject", "against"],
    {
        **each_text("claim", "group", "subject", "against"),
        "n": count(),
        "images": count(),
        **_ESTIMATE,
    },
)
_SCOPE = ["group", "by", "value", "model", "generator", "modifier"]
BREAKDOWNS = table(_SCOPE, {**each_text(*_SCOPE), **COMPARISON, "reason": text(nullable=True)})
_CELL = ["group", "model", "generator", "modifier"]
DIAGNOSTICS = table(
    _CELL,
    {
        **each_text(*_CELL),
        "n": count(),
        **{
            f"{side}_{what}_pct": figure(0, 100)
            for what in ("abstained", "wordy")
            for side in _SIDES
        },
        "detectable_drop_pct": figure(0),
        "questions_needed": count(nullable=True),
        **{f"{side}_unread_pct": figure(0, 100) for side in _SIDES},
    },
)


def _with_interval(name: str) -> dict[str, Column]:
    return {name: figure(), f"{name}_low": figure(), f"{name}_high": figure()}


DOSE = table(
    ["model", "dose"],
    {
        "model": text(),
        **{name: count() for name in ("dose", "n", "images")},
        **_with_interval("accuracy"),
        **_with_interval("margin"),
        "margin_n": count(),
        "words_added": figure(0),
        **_with_interval("filler_accuracy"),
        **_with_interval("filler_margin"),
        **_with_interval("slope"),
        **{name: figure(0, 1) for name in ("p", "p_holm")},
        "filler_slope": figure(),
        "p_against_filler": figure(0, 1),
        **_with_interval("margin_slope"),
        "margin_p": figure(0, 1),
    },
)
NEEDED = table(
    ["model"],
    {
        "model": text(),
        "n": count(),
        "images": count(),
        **{
            name: figure(0, 100)
            for name in ("both_right_pct", "ci_low", "ci_high", "same_answer_pct")
        },
    },
)
HEADLINE = table(
    ["group", "model"],
    {
        **each_text("group", "model"),
        **{
            name: COMPARISON[name]
            for name in ("n", "images", "original", "modified", "drop_pct", "ci_low", "ci_high")
        },
        "p_holm": figure(0, 1),
        "changed_pct": figure(0, 100),
        "finding": text("drop", "gain", "none", "undecided"),
        "p": figure(0, 1),
        "reason": text(nullable=True),
        "missing": count(),
        "unread": count(),
        "worst_high": figure(high=100),
        "skill": Column("boolean", nullable=True),
        **LEFT_OUT,
    },
)
GROWTH = table(
    ["size", "model"],
    {
        "size": count(),
        **each_text("model", "group"),
        "n": count(),
        "images": count(),
        "within_pct": figure(0),
        "ending": text("width", "data", "size", "budget", nullable=True),
    },
)
LOOKS = table(
    ["size", "model"],
    {
        "size": count(),
        "model": text(),
        "verdict": text("within", "over", "undecided"),
        "awaited": text(nullable=True),
        "full_size": count(),
        "max_drop": figure(-100, 100),
        **{name: figure(0, 1) for name in ("pass_alpha", "fail_alpha")},
        "ending": text("decided", "size", "budget", nullable=True),
        "stopped_early": text(nullable=True),
    },
)
VERSUS = table(
    ["group", "model", "other"],
    {
        **each_text("group", "model", "other"),
        "n": count(),
        "images": count(),
        **{name: figure() for name in ("difference_pct", "ci_low", "ci_high")},
        "p_holm": figure(0, 1),
        "p": figure(0, 1),
    },
)
AUDIT = table(
    ["group", "model", "perturbation"],
    {
        **each_text("group", "model"),
        **{name: figure(high=100) for name in ("before_pct", "after_pct", "ci_low", "ci_high")},
        **{name: count() for name in ("votes", "votes_for_all")},
        "perturbation": text(),
        **{name: count() for name in ("rejected", "pending", "votes_counted")},
    },
)

"""What is made from the cells' pairs."""

from flout.schemas.columns import count, each_text, figure, flag, table, text, texts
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

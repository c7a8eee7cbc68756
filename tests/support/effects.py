"""Studies with a planted effect, taken from replies to findings without the workflow."""

import random
from functools import cache
from types import SimpleNamespace

import pandas as pd

from flout import schemas
from flout.analysis import candidates
from flout.analysis.breakdowns import breakdowns
from flout.analysis.cells import cell
from flout.analysis.claims import claims
from flout.analysis.clusters import clusters
from flout.analysis.diagnostics import diagnostics
from flout.analysis.embeddings import embeddings
from flout.analysis.families import families
from flout.analysis.maxims import by_rule
from flout.analysis.paired import paired
from flout.analysis.significance import corrected
from flout.analysis.similarity import similarities
from flout.config.schema import Scoring
from flout.report.findings import Findings
from flout.scoring import judges
from flout.scoring.judges.rating import judge_answers
from flout.scoring.metrics import measure
from flout.verification.verdicts import verdicts
from support import data

FAMILIES = {
    "color": "red blue green yellow brown white black pink purple gray orange tan".split(),
    "material": "wooden metal plastic ceramic leather stone brick rubber steel marble".split(),
    "place": [
        f"in the {room}"
        for room in "kitchen bathroom bedroom office garage park garden store library barn".split()
    ],
}
ARMS, QUESTIONS = [("g", "visual"), ("h", "visual")], 600


@cache
def wordings():
    rng, arms = random.Random(0), {}
    sample = data.questions(
        [("Is the bench old?", ("yes", "no")[n % 2], f"i{n // 3}") for n in range(QUESTIONS)]
    )
    for arm in ARMS:
        rows = []
        for key in sample["question_id"]:
            family = rng.choice(list(FAMILIES))
            added = rng.choice(FAMILIES[family])
            phrase = f"bench {added}" if family == "place" else f"{added} bench"
            rows.append(
                {"question_id": key, "modified_question": f"Is the {phrase} old?", "attempts": 1}
                | {"added_text": added, "category": family, "status": "ok"}
            )
        arms[arm] = schemas.frame(rows, schemas.PERTURBATIONS)
    listed = candidates(sample, arms)
    found = clusters(embeddings(listed, {}), seed=0)
    return sample, arms, found, by_rule(listed), similarities(listed, None)


def study(loss, seed=0):
    """`loss(model, generator, family, answer)` is the chance that a right answer turns wrong.

    Apart from that, one answer in ten is drawn afresh.
    """
    sample, arms, found, maxims, distances = wordings()
    rng, metrics = random.Random(seed), {}
    for model in ("g", "h"):
        rows = []
        for n, question in enumerate(schemas.rows(sample)):
            truth = question.majority_answers[0]
            knows = {"original": (before := rng.random() < 0.8)}
            for arm, rewrites in arms.items():
                after = rng.random() < 0.8 if rng.random() < 0.1 else before
                thrown = rng.random() < loss(model, arm[0], rewrites["category"][n], truth)
                knows["/".join(arm)] = after and not thrown
            rows += [
                {"question_id": question.question_id, "arm": arm, "wording": "Is it old?"}
                | {"reply": truth if right else {"yes": "no", "no": "yes"}[truth]}
                | {"status": "ok", "cut_off": False, "model_version": ""}
                for arm, right in knows.items()
            ]
        replies = schemas.frame(rows, schemas.PREDICTIONS)
        judged = judge_answers(replies, sample, "standard", judges.load("vqa"), {})
        scoring = Scoring(mode="standard", unanswered="exclude")
        scored = measure(replies, sample, schemas.conform(judged, schemas.JUDGEMENTS), scoring, "")
        metrics[model] = schemas.conform(scored, schemas.METRICS)
    checked = verdicts(arms, None, "none")
    cells = [
        cell(
            sample,
            arms[arm],
            checked[arm],
            scored,
            group="closed",
            model=model,
            generator=arm[0],
            modifier=arm[1],
        )
        for model, scored in metrics.items()
        for arm in arms
    ]
    pairs = paired(sample, {arm: (arms[arm], checked[arm]) for arm in arms}, metrics)
    tables = {
        "significance": corrected(pd.concat(cells, ignore_index=True)),
        "claims": claims(pairs, distances),
        "families": families(pairs, found, maxims),
        "breakdowns": breakdowns(pairs),
        "diagnostics": diagnostics(pairs, QUESTIONS, effect_pct=5),
    }
    return SimpleNamespace(**tables, pairs=pairs, findings=Findings(**tables).sentences())

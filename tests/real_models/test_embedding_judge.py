from statistics import fmean

import pandas as pd
import pytest

import judge
from flout.analysis import candidates
from flout.analysis.clusters import clusters
from flout.analysis.embeddings import embeddings
from flout.analysis.similarity import similarities
from flout.config.schema import TextModel
from flout.models import sentences
from flout.scoring.judges import Case, embedding
from support import effects

pytestmark = [pytest.mark.real_models, pytest.mark.xdist_group("fast_path")]


@pytest.fixture(scope="module")
def pin():
    return judge.pin()


def test_listed_near_misses_score_1_and_below_every_synonym(pin):
    assert set(judge.scores(judge.pairs("near misses that the rules list"), pin)) == {1}
    assert min(judge.scores(judge.pairs("synonyms"), pin)) > 4


def test_other_near_misses_lie_between_synonyms_and_unrelated_answers(pin):
    synonyms, near, unrelated = (
        fmean(judge.scores(judge.pairs(kind), pin))
        for kind in ("synonyms", "near misses that they do not", "unrelated")
    )
    assert synonyms - 2 > near > unrelated


def test_a_partly_right_answer_is_no_contradiction(pin):
    assert (
        min(judge.scores([("red and white", "red"), ("tan", "brown"), ("2 dogs", "dogs")], pin)) > 1
    )


def test_the_score_is_the_mean_over_the_human_answers(pin):
    assert embedding.rate([Case("", ("Red", "red", "blue"), "red", 0)], pin) == [7]
    assert "stand-in" in pin["label"]


@pytest.mark.xdist_group("analysis")
def test_bertscore_and_clusters_run_on_the_text_model():
    pinned = sentences.pin(TextModel().model_dump())
    sample, arms, *_ = effects.wordings()
    rewrites = candidates(sample, arms)
    found = clusters(embeddings(rewrites, pinned), seed=0)
    groups = found[found["cluster"] > 0].groupby("cluster")["added_text"].agg(set)
    assert len(groups) >= 3
    assert set(effects.FAMILIES["color"]) in list(groups)
    same = rewrites[:1].assign(question_id="same", modified_question=rewrites["question"][0])
    scores = similarities(pd.concat([same, rewrites[:20]]), sentences.folder(pinned))["bertscore"]
    assert scores[0] == pytest.approx(1)
    assert scores[1:].between(0.5, 0.99).all()

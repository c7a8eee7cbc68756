"""Questions that cover the space of question embeddings."""

import numpy as np
import pandas as pd
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from flout.data.samplers import shuffled

DIMENSIONS = 128


def sample(questions: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """Each next question is drawn by its squared distance from the nearest one so far.

    That is k-means++. Always taking the farthest would collect the oddest questions instead.
    A wording comes a second time only once every other has come.
    """
    order = shuffled(questions, seed)
    wordings = order["question"].str.lower()
    distinct, repeated = order[~wordings.duplicated()], order[wordings.duplicated()]
    vectors, rng = embed(list(distinct["question"])), np.random.default_rng(seed)
    distances, chosen = np.full(len(distinct), 4.0), []
    for _ in range(min(size, len(distinct))):
        chosen.append(pick := int(rng.choice(len(distances), p=distances / distances.sum())))
        # Rounded, so that machines whose last digits differ draw the same.
        nearness = np.round(2 - 2 * vectors @ vectors[pick], 4)
        distances = np.minimum(distances, np.maximum(nearness, 1e-9))
        distances[pick] = 0
    return pd.concat([distinct.iloc[chosen], repeated]).head(size)


def embed(texts: list[str]) -> np.ndarray:
    """Latent semantic analysis of words and word pairs, which needs no model."""
    counter = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|\S", sublinear_tf=True)
    matrix = counter.fit_transform(texts)
    if min(matrix.shape) <= DIMENSIONS:
        return np.asarray(matrix.toarray())
    return np.asarray(normalize(TruncatedSVD(DIMENSIONS, random_state=0).fit_transform(matrix)))

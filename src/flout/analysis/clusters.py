"""Families of added texts, by HDBSCAN on a map of their embeddings."""

import warnings

import numpy as np
import pandas as pd

from flout import schemas
from flout.schemas.analysis import CLUSTERS

MIN_TEXTS = 12
SMALL = 5000
"""Up to so many texts, t-SNE has its map before UMAP has even been compiled."""
NAMED_BY = 3
UNCLUSTERED = "(in no cluster)"


def clusters(embeddings: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each distinct text is one point, or a common one would be a cluster of its own."""
    table = embeddings[["added_text", "rewrites"]].assign(
        cluster=-1, name=UNCLUSTERED, x=np.nan, y=np.nan
    )
    if len(table) < MIN_TEXTS:
        reason = (
            f"too few distinct added texts to cluster: {len(table)}, where it takes {MIN_TEXTS}"
        )
        return schemas.conform(table.assign(reason=reason), CLUSTERS)
    points, labels = _fit(np.array(embeddings["embedding"].tolist()), seed)
    table = table.assign(x=points[:, 0], y=points[:, 1], label=labels)
    sizes = table[table["label"] >= 0].groupby("label")["rewrites"].sum()
    for rank, label in enumerate(sizes.sort_values(ascending=False, kind="stable").index):
        members = table["label"] == label
        typical = table[members].nlargest(NAMED_BY, "rewrites")["added_text"]
        table.loc[members, ["cluster", "name"]] = rank + 1, " / ".join(typical)
    reason = "these texts have nothing in common, so they are not tested"
    table["reason"] = pd.Series(reason, index=table.index).where(table["cluster"] < 0)
    return schemas.conform(table.drop(columns="label"), CLUSTERS)


def _fit(vectors: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.cluster import HDBSCAN

    count = len(vectors)
    points = (_by_tsne if count <= SMALL else _by_umap)(vectors, seed % 2**32)
    placed, labels = np.isfinite(points).all(axis=1), np.full(count, -1)
    smallest = max(4, count // 50)
    # Without a limit, most of a large set of adjectives would be one cluster.
    finder = HDBSCAN(smallest, min(smallest, 8), max_cluster_size=max(60, count // 6), copy=True)
    if placed.sum() > smallest:
        labels[placed] = finder.fit_predict(points[placed])
    return points, labels


def _by_tsne(vectors: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.manifold import TSNE

    if not np.ptp(vectors, axis=0).any():  # Texts that the model cannot tell apart.
        return np.zeros((len(vectors), 2))
    perplexity = int(min(len(vectors) // 3, 15))
    mapper = TSNE(
        perplexity=perplexity, metric="cosine", max_iter=400, angle=0.8, random_state=seed
    )
    return np.asarray(mapper.fit_transform(vectors), dtype=float)


def _by_umap(vectors: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.neighbors import NearestNeighbors
    from umap import UMAP

    neighbours = 15
    # Exact, and many times quicker than UMAP's own search at this size.
    search = NearestNeighbors(n_neighbors=neighbours, metric="cosine").fit(vectors)
    distances, nearest = search.kneighbors(vectors)
    reducer = UMAP(
        n_neighbors=neighbours,
        precomputed_knn=(nearest, distances.astype(np.float32)),
        min_dist=0.05,
        metric="cosine",
        init="pca",
        n_jobs=1,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore"):
        # A text with nothing in common with any other is given no place.
        return np.asarray(reducer.fit_transform(vectors), dtype=float)

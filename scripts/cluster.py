"""Sort the added texts into families."""

from flout.analysis.clusters import clusters as find
from flout.runner.job import Output, Table
from flout.schemas.analysis import CLUSTERS


def main(embeddings: Table, seed: int, clusters: Output) -> None:
    clusters.write(find(embeddings, seed), CLUSTERS)

"""Sort the added texts into families."""

from pathlib import Path

from flout import schemas
from flout.analysis.clusters import clusters as find
from flout.runner import job
from flout.schemas.analysis import CLUSTERS


def main(settings: job.Json, embeddings: Path, clusters: Path) -> None:
    schemas.write(find(schemas.read(embeddings), settings["seed"]), CLUSTERS, clusters)


if __name__ == "__main__":
    job.run(main)

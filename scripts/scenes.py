"""Take the scene graphs of a sample's images."""

from flout import schemas
from flout.data.datasets import scene_graphs
from flout.runner.job import Json, Output, Table


def main(sample: Table, dataset: Json, scenes: Output) -> None:
    scenes.write(scene_graphs.of_dataset(sample, dataset), schemas.SCENES)

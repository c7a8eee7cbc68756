"""Keep the questions that can take a modifier from their scene graph."""

from flout import schemas
from flout.data.datasets import scene_graphs
from flout.perturbations.graph.writing import modifiable
from flout.runner.job import Json, Output, Table


def main(questions: Table, dataset: Json, kinds: list[str], kept: Output) -> None:
    scenes = scene_graphs.of_dataset(questions, dataset)
    kept.write(modifiable(questions, scenes, kinds), schemas.QUESTIONS)

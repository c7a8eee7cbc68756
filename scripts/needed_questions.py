"""Write the pairs in which the modifier decides the answer."""

from flout import schemas
from flout.perturbations.graph.needed import needed_questions
from flout.runner.job import Output, Table


def main(sample: Table, scenes: Table, seed: int, questions: Output) -> None:
    questions.write(needed_questions(sample, scenes, seed), schemas.NEEDED_QUESTIONS)

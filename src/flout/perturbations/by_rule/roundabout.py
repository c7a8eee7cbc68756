"""The same question, put in a needlessly indirect way. It says nothing about the image."""

from random import Random

from flout.study.perturbation import Perturbation

FRAMES = (
    'If someone were to put to you the question "{}", what is it that you would say in reply?',
    'Supposing that the matter to be settled were "{}", how would that matter be settled?',
    'What would one have to answer, in order not to be answering wrongly, on being asked "{}"',
    'As regards the question, which I am now about to ask, of "{}", what might its answer be?',
)


def write(question: str, rng: Random) -> str:
    return rng.choice(FRAMES).format(question)


PERTURBATION = Perturbation(write=write, maxim="manner")

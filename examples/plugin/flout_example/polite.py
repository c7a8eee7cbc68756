"""Courtesy that adds nothing to the question."""

from random import Random

import flout

OPENINGS = ["Sorry to trouble you.", "If you have a moment, please help.", "Thank you in advance."]


def write(question: str, rng: Random) -> str:
    return f"{rng.choice(OPENINGS)} {question}"


PERTURBATION = flout.Perturbation(name="polite", write=write, maxim="quantity")

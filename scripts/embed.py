"""Embed the added texts, and measure how far each rewrite strays."""

from flout.analysis import candidates
from flout.analysis.embeddings import embeddings as embed
from flout.analysis.similarity import similarities as measure
from flout.models import sentences
from flout.runner.job import ByArm, Json, Output, Table
from flout.schemas.analysis import EMBEDDINGS, SIMILARITIES


def main(
    sample: Table, rewrites: ByArm, pin: Json, embeddings: Output, similarities: Output
) -> None:
    table = candidates(sample, rewrites)
    embeddings.write(embed(table, pin), EMBEDDINGS)
    similarities.write(measure(table, sentences.folder(pin) if pin else None), SIMILARITIES)

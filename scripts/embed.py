"""Embed the added texts, and measure how far each rewrite strays."""

from pathlib import Path

from flout import schemas
from flout.analysis import candidates
from flout.analysis.embeddings import embeddings as embed
from flout.analysis.similarity import similarities as measure
from flout.models import sentences
from flout.runner import job
from flout.schemas.analysis import EMBEDDINGS, SIMILARITIES


def main(
    settings: job.Json,
    sample: Path,
    rewrites: list[Path],
    pin: job.Json,
    embeddings: Path,
    similarities: Path,
) -> None:
    table = candidates(schemas.read(sample), schemas.read_arms(settings["arms"], rewrites))
    schemas.write(embed(table, pin), EMBEDDINGS, embeddings)
    schemas.write(
        measure(table, sentences.folder(pin) if pin else None), SIMILARITIES, similarities
    )


if __name__ == "__main__":
    job.run(main)

"""Choose the questions and check their images."""

from importlib import import_module
from pathlib import Path

from flout import images, job, registry, schemas


def main(settings: job.Json, questions: Path, sample: Path, hashes: Path) -> None:
    sampler, supply = import_module(registry.SAMPLERS[settings["sampler"]]), schemas.read(questions)
    chosen = sampler.sample(supply, settings["size"], settings["seed"]).sort_values("question_id")
    found = images.check(chosen["image"])
    job.log.info("Sampled %d of %d questions, on %d images.", len(chosen), len(supply), len(found))
    schemas.write(chosen.assign(image_sha256=chosen["image"].map(found)), schemas.SAMPLE, sample)
    job.write_json(found, hashes)


if __name__ == "__main__":
    job.run(main)

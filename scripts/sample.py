"""Choose the questions and check their images."""

from importlib import import_module
from pathlib import Path

from flout import datasets, images, job, registry, schemas
from flout.samplers.separation import without_images_of


def main(
    settings: job.Json, questions: Path, avoided: list[Path], sample: Path, hashes: Path
) -> None:
    sampler, supply = import_module(registry.SAMPLERS[settings["sampler"]]), schemas.read(questions)
    for path in avoided:
        supply = without_images_of(supply, schemas.read(path))
    chosen = sampler.sample(supply, settings["size"], settings["seed"]).sort_values("question_id")
    count = chosen["image"].nunique()
    job.log.info("Sampled %d of %d questions, on %d images.", len(chosen), len(supply), count)
    module, config = datasets.from_settings(settings["dataset"])
    if hasattr(module, "fetch_images"):
        module.fetch_images(config, set(chosen["image"]))
    found = {} if settings["recorded"] else images.check(chosen["image"])
    schemas.write(chosen.assign(image_sha256=chosen["image"].map(found)), schemas.SAMPLE, sample)
    job.write_json(found, hashes)


if __name__ == "__main__":
    job.run(main)

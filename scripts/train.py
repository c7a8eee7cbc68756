"""Train one checkpoint."""

from dataclasses import asdict
from pathlib import Path

from flout import schemas
from flout.config.training import Lora
from flout.models.model import Model
from flout.runner import job
from flout.training.checkpoints import provide
from flout.training.examples import batches


def main(
    settings: job.Json,
    sample: Path,
    rewrites: list[Path],
    verdicts: list[Path],
    base: job.Json,
    checkpoint: Path,
    pin: Path,
) -> None:
    model, lora, seed = (
        Model.from_settings(settings["model"], base),
        Lora(**settings["lora"]),
        settings["seed"],
    )
    arms = list(zip(map(schemas.read, rewrites), map(schemas.read, verdicts), strict=True))
    provide(model, batches(schemas.read(sample), arms, lora, seed), lora, seed, checkpoint)
    trained = model.config.model_copy(update={"id": str(checkpoint), "revision": None})
    job.write_json(asdict(model.module.pin(trained)), pin)


if __name__ == "__main__":
    job.run(main)

"""Tag each rewrite with a Gricean maxim."""

from pathlib import Path

from flout import schemas
from flout.analysis import candidates
from flout.analysis.maxims import by_model, by_rule
from flout.models.model import Model
from flout.runner import job
from flout.schemas.analysis import MAXIMS


def main(
    settings: job.Json, sample: Path, rewrites: list[Path], pin: list[job.Json], maxims: Path
) -> None:
    table = candidates(schemas.read(sample), schemas.read_arms(settings["arms"], rewrites))
    if pin:
        model = Model.from_settings(settings["model"], pin[0])
        schemas.write(by_model(table, model, settings["template"]), MAXIMS, maxims)
    else:
        schemas.write(by_rule(table), MAXIMS, maxims)


if __name__ == "__main__":
    job.run(main)

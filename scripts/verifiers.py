"""Say how far the verifiers can be trusted."""

from pathlib import Path

from flout import schemas
from flout.config.verification import Verification
from flout.report.tables import write_csv
from flout.runner import job
from flout.verification.reliability import reliability


def main(
    settings: job.Json, models: list[Path], votes: list[Path], figures: Path, table: Path
) -> None:
    by_model, by_people = (schemas.read_all(one) if one else None for one in (models, votes))
    found = reliability(by_model, by_people, Verification(**settings["verification"]))
    schemas.write(found, schemas.VERIFIERS, figures)
    write_csv(found, table)


if __name__ == "__main__":
    job.run(main)

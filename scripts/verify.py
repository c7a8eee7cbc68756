"""Write the verdicts on a sample's rewrites."""

from pathlib import Path

from flout import job, schemas, verification


def main(rewrites: list[Path], verdicts: list[Path]) -> None:
    for source, target in zip(rewrites, verdicts, strict=True):
        schemas.write(verification.unchecked(schemas.read(source)), schemas.VERIFICATION, target)


if __name__ == "__main__":
    job.run(main)

"""Write the verdicts on a sample's rewrites."""

from pathlib import Path

from flout import schemas
from flout.config.verification import Verification
from flout.runner import job
from flout.verification import by_people
from flout.verification.verdicts import verdicts as decide
from flout.verification.verdicts import what_is_missing, with_originals_in


def main(
    settings: job.Json,
    rewrites: list[Path],
    sources: list[Path],
    verdicts: list[Path],
    missing: Path,
) -> None:
    config, decided, source, message = Verification(**settings["verification"]), None, "none", ""
    if config.by == "model":
        decided, source = schemas.read_all(sources), "model-verified"
    elif config.by == "people":
        tasks, votes, judged = map(schemas.read, sources)
        shortfall = by_people.shortfall(tasks, votes, config)
        decided = with_originals_in(by_people.verdicts(judged, config), shortfall)
        message = what_is_missing(shortfall, config)
        source = "people (votes so far)" if message else "people"
    tables = decide(schemas.read_arms(settings["arms"], rewrites), decided, source)
    for table, path in zip(tables.values(), verdicts, strict=True):
        schemas.write(table, schemas.VERIFICATION, path)
    missing.write_text("" if config.partial else message, encoding="utf-8")


if __name__ == "__main__":
    job.run(main)

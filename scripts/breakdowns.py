"""Split the drop, and say what each cell could have found."""

from pathlib import Path

from flout import schemas
from flout.analysis.breakdowns import breakdowns
from flout.analysis.diagnostics import diagnostics
from flout.report.tables import write_csv
from flout.runner import job
from flout.schemas.analysis import BREAKDOWNS, DIAGNOSTICS


def main(
    settings: job.Json, sample: Path, pairs: Path, figures: list[Path], tables: list[Path]
) -> None:
    scored, sampled = schemas.read(pairs), len(schemas.read(sample))
    found = [
        (breakdowns(scored, settings["seed"]), BREAKDOWNS),
        (diagnostics(scored, sampled, settings["effect_pct"]), DIAGNOSTICS),
    ]
    for (table, schema), parquet, csv in zip(found, figures, tables, strict=True):
        schemas.write(table, schema, parquet)
        write_csv(table, csv)


if __name__ == "__main__":
    job.run(main)

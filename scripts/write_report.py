"""Write the report."""

from pathlib import Path

from flout import schemas
from flout.report.page import Results
from flout.report.page import page as render
from flout.runner import job


def main(
    settings: job.Json,
    sample: Path,
    tables: list[Path],
    families: list[Path],
    trained: list[Path],
    metrics: list[Path],
    figures: list[Path],
    pins: list[job.Json],
    page: Path,
) -> None:
    results = Results._make(
        [
            *map(schemas.read, tables),
            schemas.read_all(families),
            schemas.read(sample),
            next(map(schemas.read, trained), None),
        ]
    )
    *pinned, text_model = pins
    html = render(
        results,
        dict(zip(settings["models"], map(schemas.read, metrics), strict=True)),
        {path.stem: path.read_bytes() for path in figures},
        dict(zip(settings["pinned"], pinned, strict=True)),
        text_model,
        settings,
    )
    page.write_text(html, encoding="utf-8")


if __name__ == "__main__":
    job.run(main)

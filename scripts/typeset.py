"""Write the tables as LaTeX and Markdown."""

from pathlib import Path

from flout import schemas
from flout.report import typeset
from flout.report.layouts import layouts
from flout.runner import job


def main(
    significance: Path,
    families: list[Path],
    trained: list[Path],
    latex: list[Path],
    markdown: list[Path],
) -> None:
    tables = layouts(
        schemas.read(significance), schemas.read_all(families), *map(schemas.read, trained)
    )
    for path in latex:
        path.write_text(typeset.latex(path.stem, tables[path.stem]), encoding="utf-8")
    for path in markdown:
        path.write_text(typeset.markdown(tables[path.stem]), encoding="utf-8")


if __name__ == "__main__":
    job.run(main)

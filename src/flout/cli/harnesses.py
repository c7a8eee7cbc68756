"""Working beside lmms-eval, VLMEvalKit and Inspect AI."""

import shlex
import sys
from importlib import import_module
from pathlib import Path

import click

from flout.cli.options import FOLDER

WRITERS = {
    "parquet": ("tables", "write_table"),
    "vlmevalkit": ("tables", "write_vlmevalkit"),
    "lmms-eval": ("lmms_eval", "write_tasks"),
}
RUN = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("out", type=click.Path(resolve_path=True, path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(list(WRITERS)),
    default="parquet",
    show_default=True,
    help="With parquet, an OUT that ends in .csv is written as CSV.",
)
@click.option("--directory", "-d", type=FOLDER, default=".", help="The study's directory.")
@click.option("--force", is_flag=True, help="Write over a table that may hold your edits.")
def export(out: Path, form: str, directory: Path, force: bool) -> None:
    """Write the study's wordings to OUT, to edit them or to run them elsewhere."""
    from flout.export.wordings import wordings

    if out.exists() and out.is_dir() != (form == "lmms-eval"):
        raise click.UsageError(
            f"For {form}, OUT has to be a {'file' if out.is_dir() else 'folder'}."
        )
    if form == "parquet" and out.exists() and not force:
        raise click.ClickException(
            f"{out} exists, and may hold your edits. Name another, or add --force."
        )
    table, (module, function) = wordings(directory), WRITERS[form]
    out.parent.mkdir(parents=True, exist_ok=True)
    getattr(import_module(f"flout.export.{module}"), function)(table, out)
    count = len(table) if form == "parquet" else table["counted"].sum()
    click.echo(
        f"Wrote {count:,} wordings of {table['question_id'].nunique():,} questions to {out}."
    )
    if form == "lmms-eval":
        path = shlex.quote(str(out))
        click.echo(f"Run them with: lmms-eval --include_path {path} --tasks flout --log_samples")


@click.command()
@click.argument("a", type=RUN)
@click.argument("b", type=RUN)
@click.option("--csv", "as_csv", is_flag=True, help="Print one row of CSV.")
@click.option(
    "--reworded", is_flag=True, help="The runs word their questions differently on purpose."
)
@click.option(
    "--arms", nargs=2, help="Of runs of `flout export`: the arm to take from A, and from B."
)
def compare(a: Path, b: Path, as_csv: bool, reworded: bool, arms: tuple[str, str] | None) -> None:
    """Test whether run B is worse than run A, question by question.

    Each is lmms-eval's samples, VLMEvalKit's results or a log of Inspect AI.
    """
    import pandas as pd

    from flout.analysis.runs import compare_runs, of_arm
    from flout.data import runs
    from flout.report.wording import interval, number, p_value
    from flout.schemas.csv_files import write_csv
    from flout.study import ALPHA

    first, second = map(of_arm, map(runs.read, (a, b)), arms or (None, None))
    found, notes = compare_runs(first, second, reworded=reworded)
    if as_csv:
        row = {"n": found.n, "a": found.original, "b": found.modified}
        row |= {
            name: getattr(found, name)
            for name in ("lost", "gained", "drop_pct", "ci_low", "ci_high")
        }
        write_csv(pd.DataFrame([row | {"p": found.p_clustered}]), sys.stdout)
    else:
        verdict = "significant" if found.p_clustered < ALPHA else "not significant"
        click.echo(
            f"On {found.n:,} questions A scores {found.original:.1%} and B {found.modified:.1%}: "
            f"{found.lost} lost and {found.gained} gained.\n"
            f"The drop is {number(found.drop_pct) or '?'}% of A's score (95% interval "
            f"{interval(found.ci_low, found.ci_high) or 'none'}). "
            f"That is {verdict} (p: {p_value(found.p_clustered)})."
        )
    for note in notes:
        click.echo(note, err=as_csv)

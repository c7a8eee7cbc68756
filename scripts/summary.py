"""Write what a finished run prints."""

from flout.report.summary import summary
from flout.runner.job import ByArm, ByModel, Output, Table
from flout.study import arm_name


def main(
    significance: Table,
    further: Table,
    sample: Table,
    rewrites: ByArm,
    metrics: ByModel,
    verifiers: Table,
    overview: dict[str, Table | None],
    findings: str,
    judges: list[str],
    text: Output,
) -> None:
    written = {arm_name(*arm): table for arm, table in rewrites.items()}
    text.write(
        summary(
            significance, sample, metrics, judges, written, verifiers, further, overview, findings
        )
    )

"""Check generators' modifiers against the scene graphs."""

from flout import schemas
from flout.runner.job import ByArm, Output, Table
from flout.verification.by_graph import check


def main(sample: Table, scenes: Table, rewrites: ByArm, verdicts: Output) -> None:
    verdicts.write(check(sample, scenes, rewrites), schemas.GRAPH_VERDICTS)

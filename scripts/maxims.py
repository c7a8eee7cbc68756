"""Tag each rewrite with a Gricean maxim."""

from flout.analysis import candidates
from flout.analysis.maxims import by_model, by_rule
from flout.models.model import Model
from flout.runner.job import ByArm, Output, Table
from flout.schemas.analysis import MAXIMS


def main(
    sample: Table, rewrites: ByArm, model: Model | None, template: str, maxims: Output
) -> None:
    table = candidates(sample, rewrites)
    maxims.write(by_model(table, model, template) if model else by_rule(table), MAXIMS)

"""Give each model's one drop, and compare the models."""

from flout.analysis.headline import between_models, by_model
from flout.runner.job import Output, Table
from flout.schemas.analysis import HEADLINE, VERSUS


def main(
    pairs: Table,
    models: list[str],
    effect_pct: float,
    seed: int,
    headline: list[Output],
    versus: list[Output],
) -> None:
    drops = by_model(pairs, models, effect_pct, seed)
    differences = between_models(pairs, models, seed)
    for output in headline:
        output.write(drops, HEADLINE)
    for output in versus:
        output.write(differences, VERSUS)

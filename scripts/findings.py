"""List the study's caveats, and put each model's finding in a sentence beside them."""

import pandas as pd

from flout.analysis.profile.tables import Profile
from flout.report import cards
from flout.report.caveats import Tables, collect, to_json
from flout.report.diagnosis import Sampled
from flout.report.tables import cell_table
from flout.runner.job import ByArm, ByModel, Output, Table
from flout.study import arm_name


def main(
    headline: Table,
    further: Table,
    profile: dict[str, Table],
    tables: dict[str, Table],
    metrics: ByModel,
    rewrites: ByArm,
    verdicts: ByArm,
    data_warnings: str,
    kinds: list[str],
    verification: str,
    judges: list[str],
    effect_pct: float,
    caveats: Output,
    text: Output,
) -> None:
    study = Tables(
        profile=profile["drops"],
        headline=headline,
        cells=cell_table(tables["significance"]),
        metrics=metrics,
        rewrites={arm_name(*arm): one for arm, one in rewrites.items()},
        verdicts={arm_name(*arm): one for arm, one in verdicts.items()},
        verification=verification,
        judges=judges,
        data_warnings=[one.removeprefix("Warning: ") for one in data_warnings.splitlines()],
        **tables,
    )
    found = collect(study, kinds)
    caveats.write(to_json(found))
    figures = Profile(**profile)
    shown = cards.cards(figures, found, Sampled.of(study.sample, study.looks), effect_pct)
    lines = cards.lines(*shown, figures, pd.concat([study.cells, further]))
    text.write("".join(f"{line}\n" for line in lines))

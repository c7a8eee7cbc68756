"""The report: one HTML file that needs nothing else."""

import base64
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from flout.analysis.profile.tables import Profile
from flout.analysis.remedies.tables import Remedies
from flout.config.shareable import without_private_settings
from flout.data.columns import values_by
from flout.report import (
    lost,
    methods,
    opening,
    overview,
    paper,
    picture,
    profile_layouts,
    provenance,
    terms,
)
from flout.report.cards import cards
from flout.report.caveats import Caveat
from flout.report.conversations import with_questions
from flout.report.diagnosis import Sampled, differences
from flout.report.flips import Links, flips_of, with_ways
from flout.report.gallery import gallery
from flout.report.grids import grid
from flout.report.layouts import table5
from flout.report.left_out import left_out, marked
from flout.report.methods.document import markdown
from flout.report.methods.record import Record, Tables
from flout.report.privacy import without_private
from flout.report.remedies import Described, advice, by_way
from flout.report.stopped import stopped_early
from flout.report.tables import cell_table
from flout.report.wording import so_many, way_of
from flout.study import CELL_SUBSET, CONTROL, GROUPS

TEMPLATES = Path(__file__).parent


class Results(NamedTuple):
    profile: Profile
    outcomes: pd.DataFrame
    paper: paper.Paper
    significance: pd.DataFrame
    further: pd.DataFrame
    pairs: pd.DataFrame
    further_pairs: pd.DataFrame | None
    dose: pd.DataFrame | None
    needed: pd.DataFrame | None
    sample: pd.DataFrame
    attrition: pd.DataFrame
    costs: pd.DataFrame
    remedies: Remedies | None = None
    described: Mapping[str, Described] = {}
    looks: pd.DataFrame | None = None


class Report(NamedTuple):
    html: str
    methods: str
    """As Markdown."""


def page(
    results: Results,
    metrics: Mapping[str, pd.DataFrame],
    figures: Mapping[str, bytes],
    record: Record,
    caveats: Sequence[Caveat],
) -> Report:
    """The figures have to be drawn from tables that went through `without_private` too."""
    results, metrics, record, caveats = without_private((results, metrics, record, caveats))
    record = record._replace(config=without_private_settings(record.config))
    profile, sample, config = results.profile, results.sample, record.config
    effect_pct, cells = config["analysis"]["effect_pct"], cell_table(results.significance)
    controls = results.significance.query(f"generator == '{CONTROL}' and subset == '{CELL_SUBSET}'")
    every = pd.concat([cells, controls, results.further])
    pairs = with_ways(pd.concat([results.pairs, results.further_pairs]), results.outcomes)
    flips = flips_of(pairs, _subgroups(profile.by, sample))
    flips = with_questions(flips, sample, shows_images=config["report"]["images"])
    links = Links(flips)
    found, rest = cards(profile, caveats, Sampled.of(sample, results.looks), effect_pct)
    diagnoses = [card.diagnosis for card in found]
    systems = provenance.system_prompts(config, metrics)
    judge = next(iter(every["judge"].dropna()), None)
    trained = results.paper and results.paper.trained
    sections = methods.sections(
        record,
        Tables(
            *(sample, metrics, profile, results.significance, results.further),
            paper=results.paper if len(cells) else None,
            trained=trained,
            dose=results.dose,
            needed=results.needed,
            remedies=results.described,
            looks=results.looks,
        ),
    )
    notes = [*left_out(profile.drops), *stopped_early(results.looks)]
    of_pairs = profile_layouts.layouts(profile, links) | {"shifts": overview.shifts(every)}
    of_pairs |= {"remedies": by_way(results.remedies.gains)} if results.remedies else {}
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"with_code": _with_code, "so_many": so_many}
    environment.globals["terms"] = terms
    html = environment.get_template("page.html").render(
        sample=sample,
        effect_pct=effect_pct,
        answer=opening.answer(diagnoses, profile.mechanisms, effect_pct),
        picture=picture.picture(profile.drops, [one.model for one in diagnoses], links),
        cards=[(card, opening.evidence(card.diagnosis, flips, links)) for card in found],
        caveats=rest,
        differences=list(differences(profile)),
        examples=picture.examples(
            pairs.assign(name=pairs["way"].fillna(pairs["arm"].dropna().map(way_of))), "name"
        ),
        tables=marked(of_pairs, notes)
        | overview.layouts({"dose": results.dose, "needed": results.needed})
        | {"silence": lost.silence(metrics)},
        left_out=notes,
        remedies=advice(results.remedies, results.described, notes) if results.remedies else [],
        described=results.described,
        table5=None if trained is None else table5(trained),
        controls=[
            one
            for one in dict.fromkeys(
                [*profile.drops["perturbation"], *controls.loc[controls["n"] > 0, "modifier"]]
            )
            if one in terms.CONTROLS
        ],
        control_grids={group: grid(controls, group, links) for group in GROUPS},
        paper=paper.sections(
            results.paper, results.significance, results.further, links, effect_pct, notes
        )
        if len(cells)
        else None,
        figures={name: base64.b64encode(svg).decode() for name, svg in figures.items()},
        is_recorded=record.is_recorded,
        lost=lost.lost_questions(results.attrition),
        gallery=gallery(flips, systems),
        systems=systems,
        judge=judge or "none",
        methods=sections,
        cost_table=provenance.cost(results.costs),
        config=yaml.safe_dump(config, sort_keys=False, allow_unicode=True),
    )
    return Report(html, markdown(sections))


def _subgroups(by: pd.DataFrame, sample: pd.DataFrame) -> dict[str, pd.Series]:
    """For each column, by question id, those of its values that the page has a figure for."""
    found = {}
    for name, shown in profile_layouts.shown_subgroups(by).groupby("by"):
        values = values_by(sample, str(name))
        found[str(name)] = values[values.isin(shown["value"])]
    return found


def _with_code(text: str) -> Markup:
    """Messages are shared with the terminal, where backticks mark a key or a name."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))

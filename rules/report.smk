# Everything -> results/cost.csv, results/figures/, results/typeset/ and results/report.html


def shows_table5():
    """Once it is asked for, however that is spelled, or for as long as it is current."""
    spelling = r"table5|results/(analysis/|typeset/)?table5\.\w+"
    if any(re.fullmatch(spelling, target) for target in RUN.targets.values()):
        return not TRAINING.obstacle
    with suppress(FloutError):  # A study that never asks for it need not have its data.
        return RUN.offered is None and PLAN.is_built(TABLE5)
    return False


def steps_that_ask(with_training):
    """All whose replies the report rests on, less the checkpoints'. The estimate counts these."""
    ends = [rules.summary.output.text, rules.maxims.output.maxims]
    if with_training and "augmented" in CONFIG.train.recipes:
        ends += [rules.verify.output.missing.format(sample=one) for one in TRAINING.samples]
    steps = [step for step in PLAN.upstream(ends) if step.models]
    # A reply that several steps use counts for the first, so the study's own steps come first.
    order = list(PLAN.rules)
    return sorted(steps, key=lambda step: ("/train-" in step.name, order.index(step.rule.name)))


def shown_config(job):
    """A report is passed around, so it holds no completion code, rater's id or unused model."""
    private = {"verification": {"page", "exclude"}, "cluster": True, "budget_usd": True}
    shown = CONFIG.model_dump(mode="json", exclude=private | ({} if TRAINED else {"train": True}))
    names = [*PINNED.values(), *CONFIG.judge_models]
    return shown | {
        "models": {one: model_settings(one, CONFIG.models[one])["config"] for one in names}
    }


def prompts(job):
    found = {}
    for step in steps_that_ask(TRAINED):
        found |= step.params.get("templates", {})
        found |= {step.rule.name: text} if (text := step.params.get("template")) else {}
    return found | ({"judge": judges(job)[0]["template"]} if JUDGES else {})


TRAINED = rules.table5.output.figures if shows_table5() else None
PINNED = STUDY.pinned if TRAINED else STUDY.asked
FIGURES = ["heat_closed", "heat_open", "forest", "true_answers", "attrition", "clusters"]
TYPESET = ["table1", "table2", "table3", "table4", "table6"]
TYPESET += ["table5"] if TRAINED else []
TYPESET += ["table7"] if STUDY.further else []


rule cost:
    """Sum up what the study's replies cost, by model and stage."""
    input:
        used=lambda job: {step.name: step.outputs["usage"] for step in steps_that_ask(TRAINED)},
    output:
        figures="results/analysis/cost.parquet",
        table="results/cost.csv",
    shell:
        script("cost")


rule figures:
    """Draw the figures."""
    input:
        significance=rules.significance.output.significance,
        breakdowns=rules.breakdowns.output.breakdowns[0],
        attrition=rules.attrition.output.figures,
        clusters=rules.cluster.output.clusters,
    output:
        svg={name: captioned(f"results/figures/{name}.svg") for name in FIGURES},
        pdf={name: f"results/figures/{name}.pdf" for name in FIGURES},
    conda:
        "../envs/analysis.yaml"
    shell:
        script("figures")


rule typeset:
    """Write the tables as LaTeX and Markdown."""
    input:
        significance=rules.significance.output.significance,
        families=list(rules.families.output.cells),
        trained=TRAINED,
        further=rules.table7.output.figures,
    output:
        latex={name: f"results/typeset/{name}.tex" for name in TYPESET},
        markdown={name: f"results/typeset/{name}.md" for name in TYPESET},
    conda:
        "../envs/analysis.yaml"
    shell:
        script("typeset")


rule write_report:
    """The whole study as one page that opens offline."""
    input:
        tables={
            "significance": rules.significance.output.significance,
            "pairs": rules.pairs.output.pairs,
            "claims": rules.claims.output.figures,
            "breakdowns": rules.breakdowns.output.breakdowns[0],
            "diagnostics": rules.breakdowns.output.diagnostics[0],
            "verifiers": rules.verifiers.output.figures,
            "costs": rules.cost.output.figures,
            "similarities": rules.embed.output.similarities,
            "sample": SAMPLE,
            "trained": TRAINED,
            "further": rules.table7.output.figures,
        },
        families=list(rules.families.output.cells),
        metrics=METRICS,
        figures={name: f"results/figures/{name}.svg" for name in FIGURES},
        pins={label: MODEL_PIN.format(selected=name) for name, label in PINNED.items()},
        text_model=rules.pin_text_model.output.pin,
    output:
        page="results/report.html",
    conda:
        "../envs/analysis.yaml"
    params:
        config=shown_config,
        prompts=prompts,
    shell:
        script("write_report")

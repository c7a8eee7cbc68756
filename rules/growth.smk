# With `sample.until_pct` or `max_drop`: the data set and the models -> the size of the sample


include: "functions/growth.smk"


if GROWN or LOOKED:

    rule grow:
        """Ask ever larger samples, until the intervals are tight enough or the gate is decided."""
        input:
            settings=step("grow", Stage.GROWING),
            before=inputs_of_growth,
        output:
            tables=list(GROWTH_TABLES[CONFIG.sample.grown_by]),
            usage="results/usage/grow/study.json",
        log:
            "logs/grow.log",
        localrule: needs(*GROWING_MODELS).stays_local
        conda:
            "../envs/study.yaml"
        threads: needs(*GROWING_MODELS).threads
        resources:
            **needs(*GROWING_MODELS).resources(),
        params:
            models=GROWING_MODELS,
            steps=lambda job: as_text(steps_of_growth()),
            watched=WATCHED,
            size=CONFIG.sample.size,
            until_pct=CONFIG.sample.until_pct,
            max_drop=CONFIG.sample.max_drop,
            gated=lambda job: {STUDY.label(arm): STUDY.ways[arm].perturbation for arm in GATED},
            foreseen=lambda job: foreseen(),
            foreseeing=lambda job: as_text(PLAN.between(SAMPLE, foreseen())),
            budget_usd=CONFIG.budget_usd,
        shell:
            script("grow")

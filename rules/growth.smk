# With `sample.until_pct`: the data set and the models -> the size of the sample


include: "functions/growth.smk"


if GROWN:

    rule grow:
        """Ask ever larger samples, until every model's headline interval is tight enough."""
        input:
            before=inputs_of_growth,
        output:
            tables=[GROWN, "results/growth.csv"],
            usage="results/usage/grow/study.json",
        conda:
            f"../envs/{EVERY_LIBRARY}.yaml"
        params:
            models=[
                Ask(label, is_pinned=False)
                for label in dict.fromkeys([*STUDY.asked.values(), *CONFIG.judge_models])
            ],
            steps=settings_of_growth,
            headline=HEADLINE,
            size=CONFIG.sample.size,
            until_pct=CONFIG.sample.until_pct,
            budget_usd=CONFIG.budget_usd,
        shell:
            script("grow")

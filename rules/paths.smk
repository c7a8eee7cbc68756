# The artifacts that more than one rule can write.

REWRITE = "results/perturbations/{sample}/{generator}/{modifier}.parquet"
PREDICTIONS = "results/predictions/{model}.parquet"


def of_arms(pattern, arms, sample="{sample}"):
    """In the order of `arms`, which is how scripts know which file is which."""
    return [pattern.format(sample=sample, **arm._asdict()) for arm in arms]


def of_study(pattern):
    return pattern.format(sample=STUDY_SAMPLE)


REWRITES = of_arms(REWRITE, STUDY.answered_arms, STUDY_SAMPLE)


def captioned(path):
    """With its caption, for `snakemake --report`."""
    category = "Tables" if path.endswith(".csv") else "Figures"
    return report(path, caption=f"captions/{Path(path).stem}.rst", category=category)

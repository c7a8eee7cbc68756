# The artifacts that more than one rule can write.

REWRITE = "results/perturbations/{sample}/{generator}/{modifier}.parquet"
PREDICTIONS = "results/predictions/{model}.parquet"


def of_every_arm(pattern, sample="{sample}"):
    """In the order of STUDY.arms, which is how scripts know which file is which."""
    return [pattern.format(sample=sample, **arm._asdict()) for arm in STUDY.arms]


REWRITES = of_every_arm(REWRITE, STUDY_SAMPLE)

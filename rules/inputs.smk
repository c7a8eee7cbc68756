# The inputs that depend on a job's wildcards, in the order of the rules that take them.


def supply(wildcards):
    return rules.dataset.output.questions.format(
        source=STUDY_SAMPLE if wildcards.sample == STUDY_SAMPLE else "train"
    )


def avoided(wildcards):
    """The questions whose images a training sample must not use."""
    own = SAMPLE if STUDY.trains_on_own_data else QUESTIONS
    return [] if wildcards.sample == STUDY_SAMPLE else [own]


def answered_by(wildcards):
    return of_arms(REWRITE, STUDY.arms_answered_by(wildcards.model), STUDY_SAMPLE)


def pin_of(wildcards):
    training, variant = STUDY.training, STUDY.training.variants.get(wildcards.model)
    if variant and variant.row.is_trained:
        return rules.train.output.pin.format(
            trained=training.model, seed=variant.seed, **variant.row._asdict()
        )
    return rules.pin_model.output.pin.format(
        selected=training.model if variant else wildcards.model
    )


def checked_by(wildcards):
    arms = STUDY.checking(wildcards.sample).get(wildcards.verifier, [])
    return of_arms(REWRITE, arms, wildcards.sample)


def by_models(sample):
    return expand(
        rules.verify_by_model.output.verdicts, sample=sample, verifier=STUDY.checking(sample)
    )


def references(wildcards):
    """Raters are scored against the data set, never against themselves."""
    fresh = STUDY.config.verification.references == "people"
    return rules.references.output[0] if fresh and wildcards.model in STUDY.models else SAMPLE


def training_data(wildcards):
    sample = sample_of(wildcards.sampler)
    arms = TRAINING.arms if wildcards.recipe == "augmented" else ()
    return {
        "sample": rules.sample.output.sample.format(sample=sample),
        "rewrites": of_arms(REWRITE, arms, sample),
        "verdicts": of_arms(VERDICT, arms, sample),
    }


def compared(wildcards):
    row = Row(wildcards.recipe, wildcards.sampler)
    checked = rules.disjoint.output.checked.format(sample=sample_of(row.sampler))
    return {
        "metrics": expand(rules.score.output.metrics, model=TRAINING.variants_of(row)),
        "controls": expand(rules.score.output.metrics, model=TRAINING.controls_of(row)),
        "disjoint": [checked] * row.is_trained,
    }

# A data set -> results/datasets/ -> results/samples/


include: "functions/sampling.smk"


rule dataset:
    """Read the data set into one table of questions."""
    input:
        settings=step("dataset", Stage.READING),
    output:
        questions="results/datasets/{source}.parquet",
        warnings="results/datasets/{source}.warnings.txt",
    log:
        "logs/dataset/{source}.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        dataset=lambda job: DATASETS[job.source],
        files=dataset_files,
        kind=lambda job: Part(registry.DATASETS, DATASETS[job.source].kind),
    shell:
        script("dataset")


rule sample:
    """Choose the questions, and check and hash their images."""
    input:
        settings=step("sample", Stage.READING),
        questions=supply,
        avoided=avoided,
        growth=lambda job: (GROWN or LOOKED) if job.sample == STUDY_SAMPLE else NOTHING,
    output:
        sample=ANY_SAMPLE,
        hashes=IMAGE_HASHES,
        pool="results/samples/{sample}.pool.json",
    log:
        "logs/sample/{sample}.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        dataset=lambda job: DATASETS[source(job)],
        sampler=lambda job: Part(registry.SAMPLERS, SAMPLERS[job.sample]),
        size=lambda job: (CONFIG.sample if job.sample == STUDY_SAMPLE else CONFIG.train).size,
        is_gated=lambda job: job.sample == STUDY_SAMPLE and bool(LOOKED),
        seed=CONFIG.seed,
        by=lambda job: CONFIG.analysis.by if job.sample == STUDY_SAMPLE else [],
        images=lambda job: images_of(job.sample),
    shell:
        script("sample")

# A data set -> results/datasets/ -> results/samples/


rule dataset:
    """Read the data set into one table of questions."""
    input:
        script=SCRIPTS / "dataset.py",
        settings=settings.of("dataset/{source}"),
    output:
        questions="results/datasets/{source}.parquet",
    log:
        "logs/dataset/{source}.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --questions {output.questions:q}"


rule sample:
    """Choose the questions, and check and hash their images."""
    input:
        script=SCRIPTS / "sample.py",
        settings=settings.of("sample/{sample}"),
        questions=supply,
        avoided=avoided,
    output:
        sample="results/samples/{sample}.parquet",
        hashes=IMAGE_HASHES,
    log:
        "logs/sample/{sample}.log",
    localrule: True
    conda:
        "../envs/data.yaml"
    resources:
        mem_mb=4000,
        runtime=60,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q}"
        " --questions {input.questions:q} --avoided {input.avoided:q}"
        " --sample {output.sample:q} --hashes {output.hashes:q}"


SAMPLE = rules.sample.output.sample.format(sample=STUDY_SAMPLE)
QUESTIONS = rules.dataset.output.questions.format(source=STUDY_SAMPLE)

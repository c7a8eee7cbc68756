# Names of models -> results/pins/: the exact revision that every job of the study uses


rule pin_model:
    """Fetch a model's weights and record their revision."""
    input:
        script=SCRIPTS / "pin_model.py",
        settings=settings.of("pin_model/{selected}"),
    output:
        pin="results/pins/models/{selected}.json",
    log:
        "logs/pin_model/{selected}.log",
    localrule: True
    conda:
        needs.pin_model.env
    resources:
        mem_mb=2000,
        runtime=120,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q} --pin {output.pin:q}"


rule pin_judge:
    """Fetch what the judge needs and record its revision."""
    input:
        script=SCRIPTS / "pin_judge.py",
        settings=settings.of("pin_judge"),
    output:
        pin="results/pins/judge.json",
    log:
        "logs/pin_judge.log",
    localrule: True
    conda:
        needs.judge.env
    resources:
        mem_mb=2000,
        runtime=60,
    shell:
        "python {input.script:q} --log {log:q} --settings {input.settings:q} --pin {output.pin:q}"

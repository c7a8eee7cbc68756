# The config, the code and the data files -> results/settings/


rule settings:
    """Freeze what one step depends on. When this reruns, so does the step."""
    input:
        settings.wanted,
    output:
        SETTINGS,
    log:
        "logs/settings/{name}.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    resources:
        mem_mb=100,
        runtime=1,
        # Not under `params`, where a change would itself cause a rerun.
        changes=settings.changes,
    message:
        "Settings of {wildcards.name}: {resources.changes}"
    shell:
        "cp {input:q} {output:q} 2> {log:q}"

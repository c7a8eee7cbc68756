"""All that knows Snakemake: the plan of steps, their freshness, and how jobs start."""

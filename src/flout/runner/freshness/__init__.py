"""What keeps results from going stale: one small settings file as an input of every job.

Snakemake's own triggers miss an edit to an imported module, a data file with an older date, and
more. So a job's settings hold its slice of the config, hashes of its code and data, and hashes of
the settings upstream. The file is rewritten exactly when one of those changes.
"""

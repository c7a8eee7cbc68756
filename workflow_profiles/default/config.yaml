# Snakemake loads this by itself, through the link `profiles`.
__use_yte__: true
__definitions__:
  - import sys

# This file overrides a --profile, where `cores` would cap the CPUs of cluster jobs.
?if not any(argument.startswith("--profile") for argument in sys.argv):
  cores: all
  # Local models take turns: each uses all the cores that it is given, or the one GPU.
  resources:
    local_models: 1

# A killed job's output is made again from the reply store.
rerun-incomplete: true

# The default scheduler starts a solver for every choice, which takes longer than most jobs.
scheduler: greedy

# The defaults: the demo study. Put your own keys in a file and pass it with --configfile.
# docs/config.md describes every key.
seed: 0

dataset: {kind: demo}
#   {kind: gqa}                      GQA, whose scene graphs give true modifiers: generators: [graph]
#   {kind: vqav2, split: val2014}    VQA v2, downloaded; or with `path: FOLDER`
#   {kind: table, path: FILE}        your own images and questions
#   {kind: vlmevalkit, path: FILE}   a published benchmark; also `pope` and `hf`
#   {kind: recorded, path: FILE}     answers that you gathered elsewhere
#   {kind: authors}                  replies that the paper's first author published
sample: {sampler: question_type, size: 1000} # question_type | random | diverse | all
#   until_pct: 3 grows it up to that size, until every interval is within 3 points either way
#   max_drop: 5 asks it in steps, and stops once `flout gate --max-drop 5` is decided

# A catalogue: only the models named under `generators` and `evaluate` are fetched.
# On the demo's data these three get `tiling: false`, for speed. On any other, each has its own.
models:
  smolvlm-256m: {backend: transformers, id: HuggingFaceTB/SmolVLM-256M-Instruct, rewrite: probe}
  smolvlm-500m: {backend: transformers, id: HuggingFaceTB/SmolVLM-500M-Instruct, rewrite: probe}
  blip: {backend: transformers, id: Salesforce/blip-vqa-base, rewrite: probe}
generators: [smolvlm-256m, smolvlm-500m, blip] # who adds the modifiers; [] for a study without
evaluate: [smolvlm-256m, smolvlm-500m, blip] # who answers

modifiers: [visual, relational]
rewriting: {attempts: 4, max_tokens: null, templates: {}, files: {}, checks: {}}
controls: [repeat, filler, untrue, blind] # also shuffle, and paraphrase if a generator can write one
perturbations: [] # further ways of asking (docs/ways.md), or your own as "my.py:name"
# With scene graphs there are also dose, aside and needed.
frames: null # the version of their sentences; null keeps the study's own
remedies: [] # cures to try (docs/remedies.md): warn, restate, vote, or your own
verification: {by: model} # model (optionally with model: NAME) | people | audit | none

judge: {kind: match} # match | embedding | vqa | llm (with model: NAME)
scoring: {mode: standard, unanswered: wrong, reader: null}
analysis: {text_model: auto, maxims_by: null, effect_pct: 5, by: []}
report: {images: true} # false leaves every photograph out of the report

shards: 1
budget_usd: null # a cap on what hosted models may cost, over all runs in the directory

# Only for results/table5.csv. A study without generators, or with a helpful twin, trains its own
# local model, and on its ways of asking too (docs/training.md).
train: {model: smolvlm-256m, samplers: [random, diverse], recipes: [original, augmented], seeds: [0]}

# Only for --profile slurm.
cluster: {account: null, partition: null, gpu_partition: null, hosted_on_submit_host: false}

# Models of 7 billion parameters on a cluster. Untested: it has not been run on a GPU.
#   snakemake all results/table5.csv --profile slurm --configfile studies/7b-slurm.yaml
dataset: {kind: vqav2, split: val2014}
sample: {sampler: question_type, size: 4000}
shards: 4

models:
  llava-7b:
    backend: transformers
    id: llava-hf/llava-1.5-7b-hf
    dtype: auto
    rewrite: probe
    resources: {gpus: 1, cpus: 4}
  qwen-7b:
    backend: transformers
    id: Qwen/Qwen2.5-VL-7B-Instruct
    dtype: auto
    resources: {gpus: 1, cpus: 4}
generators: [qwen-7b, llava-7b]
evaluate: [qwen-7b, llava-7b]

train: {model: llava-7b, size: 4000, epochs: 2, batch_size: 16, seeds: [0, 1, 2]}

cluster: {account: null, partition: null, gpu_partition: null}

# The three local models on VQA v2, from a folder with the official files (see docs/data.md).
dataset: {kind: vqav2, split: val2014, path: data/vqav2}
sample: {sampler: question_type, size: 1000}

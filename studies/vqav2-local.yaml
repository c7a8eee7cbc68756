# The three local models on VQA v2. The questions and the sampled images are downloaded.
dataset: {kind: vqav2, split: val2014}
sample: {sampler: question_type, size: 1000}

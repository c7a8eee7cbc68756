# The paper's design on hosted models: 1,000 questions, three generators that also answer, and an
# LLM judge. Every call is paid for: run `flout estimate` first, and set `budget_usd`.
dataset: {kind: vqav2, split: val2014, path: data/vqav2}
sample: {sampler: question_type, size: 1000}

# The paper's own models are retired or about to be. These ids are from the SDKs' lists of
# December 2026; put in the ones that you want to study.
models:
  gpt: {backend: openai, id: gpt-6-luna}
  gemini: {backend: gemini, id: gemini-3.8-flash}
  claude: {backend: anthropic, id: claude-sonnet-5-5}
generators: [gpt, gemini, claude]
evaluate: [gpt, gemini, claude]
modifiers: [visual, relational]

# Three raters confirm each rewrite, as in Appendix B. The run stops before the tables until their
# votes are in: see docs/verification.md.
verification: {by: people}

# As in the paper, the judge is also one of the models under test. Add `second: claude` to see
# whether another judge agrees, at the price of judging twice.
judge: {kind: llm, model: gpt}

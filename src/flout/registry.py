"""The names that a config can select, and the module behind each.

Modules are named rather than imported: a job then loads, and is rerun by an edit to, only the
ones that its config selects.
"""

DATASETS = {
    "demo": "flout.datasets.demo",
    "vqav2": "flout.datasets.vqav2",
    "table": "flout.datasets.table",
    "recorded": "flout.datasets.recorded",
    "authors": "flout.datasets.authors",
}
RECORDINGS = {
    "recorded": "flout.supplied.recorded",
    "authors": "flout.supplied.authors",
}
TABLE_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".txt"], "flout.readers.delimited"),
    ".xlsx": "flout.readers.sheets",
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "flout.readers.json_lines"),
    ".parquet": "flout.readers.parquet",
}
SAMPLERS = {
    "question_type": "flout.samplers.question_type",
    "random": "flout.samplers.random",
    "diverse": "flout.samplers.diverse",
    "all": "flout.samplers.all",
}
MODIFIERS = {
    "visual": "flout.perturbations.visual",
    "relational": "flout.perturbations.relational",
}
CONTROLS = {
    name: f"flout.perturbations.controls.{name}" for name in ("repeat", "filler", "untrue", "blind")
}
VERIFIERS = {
    "prompt": "flout.verification.by_prompt",
    "probe": "flout.verification.by_probe",
}
REWRITERS = {
    "prompt": "flout.perturbations.by_prompt",
    "probe": "flout.perturbations.by_probe",
}
PROVIDERS = {
    "openai": "flout.models.backends.hosted.providers.openai",
    "anthropic": "flout.models.backends.hosted.providers.anthropic",
    "gemini": "flout.models.backends.hosted.providers.gemini",
    "openai-compatible": "flout.models.backends.hosted.providers.openai_compatible",
}
BACKENDS = {
    "transformers": "flout.models.backends.local",
    **dict.fromkeys(PROVIDERS, "flout.models.backends.hosted"),
}
JUDGES = {
    "embedding": "flout.judges.embedding",
    "vqa": "flout.judges.vqa",
    "llm": "flout.judges.llm",
}

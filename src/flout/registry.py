"""The names that a config can select, and the module behind each.

Modules are named rather than imported: a job then loads, and is rerun by an edit to, only the
ones that its config selects.
"""

DATASETS = {
    "demo": "flout.data.datasets.demo",
    "vqav2": "flout.data.datasets.vqav2",
    "table": "flout.data.datasets.table",
    "recorded": "flout.data.datasets.recorded",
    "authors": "flout.data.datasets.authors",
}
RECORDINGS = {
    "recorded": "flout.data.supplied.recorded",
    "authors": "flout.data.supplied.authors",
}
TABLE_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".txt"], "flout.data.readers.delimited"),
    ".xlsx": "flout.data.readers.sheets",
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "flout.data.readers.json_lines"),
    ".parquet": "flout.data.readers.parquet",
}
SAMPLERS = {
    "question_type": "flout.data.samplers.question_type",
    "random": "flout.data.samplers.random",
    "diverse": "flout.data.samplers.diverse",
    "all": "flout.data.samplers.all",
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
    "embedding": "flout.scoring.judges.embedding",
    "vqa": "flout.scoring.judges.vqa",
    "llm": "flout.scoring.judges.llm",
}

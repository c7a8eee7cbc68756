"""Which model checks each generator's rewrites."""

from flout.config.models import LocalModel
from flout.config.schema import Config
from flout.errors import ConfigError

STAND_BY = ("Salesforce/blip-vqa-base", "HuggingFaceTB/SmolVLM-500M-Instruct")
"""They cost nothing, and tell true modifiers from untrue ones; the first does it better."""
WEAKEST = "HuggingFaceTB/SmolVLM-256M-Instruct"


def verifier_of(generator: str, config: Config) -> str:
    """Never the generator's own weights, and never a paid model that the config did not select."""
    models = config.models
    own = models[generator].id if generator in config.model_generators else None
    others = [name for name in models if models[name].id != own]
    if config.verification.model in others:
        return config.verification.model
    selected = [*config.model_generators, *config.evaluate]
    candidates = [name for name in selected if name in others]
    if not candidates or any(isinstance(models[name], LocalModel) for name in selected):
        candidates += [name for name in others if models[name].id in STAND_BY]
    if not candidates:
        raise ConfigError(
            f"verification: no other model is there to check the rewrites of {generator}. Name "
            "one under `verification.model`, or set `by: people` or `by: none`."
        )

    def rank(name: str) -> tuple[bool, bool, int]:
        model_id = models[name].id
        small = STAND_BY.index(model_id) if model_id in STAND_BY else -1
        return model_id == WEAKEST, is_evaluated(name, config), small

    return min(candidates, key=rank)


def is_evaluated(name: str, config: Config) -> bool:
    return config.models[name].id in {config.models[one].id for one in config.evaluate}

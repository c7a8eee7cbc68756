"""What each provider's prompt cache does for an image that is asked about several times."""

from flout.config.models import HostedModel
from flout.models.backends.hosted import families, tokens
from flout.models.backends.hosted.payload import Size

OPENAI_LEAST, HAIKU_LEAST, CLAUDE_LEAST = 1024, 512, 4096
"""The shortest prefix that is cached. For most of Claude's models it is the highest published."""


def takes_breakpoints(config: HostedModel) -> bool:
    """OpenAI's earlier models refuse them. An Azure deployment's name does not tell its model."""
    version = families.version("gpt", config.id) if config.id.startswith("gpt-") else None
    is_recent = version is not None and version >= (5, 6)
    return config.backend == "openai" and is_recent and "prompt_cache_options" not in config.options


def likely_use(config: HostedModel, image: Size, calls: int) -> tuple[int, int]:
    """The tokens that so many calls about one image read from the cache, and those they write."""
    each = tokens.likely_input(config, "", image)
    if calls < 2 or config.batch:
        return 0, 0
    if config.api == "openai-compatible":
        return (calls - 1) * each, 0
    if config.api == "anthropic":
        least = HAIKU_LEAST if "haiku-5" in config.id else CLAUDE_LEAST
    elif takes_breakpoints(config):
        least = OPENAI_LEAST
    else:
        return 0, 0  # These cache as they see fit, and promise nothing.
    return ((calls - 1) * each, each) if config.prompt_cache and each >= least else (0, 0)

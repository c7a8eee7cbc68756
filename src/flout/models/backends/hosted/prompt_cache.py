"""What each provider's prompt cache does for requests that begin alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from flout.config.models import HostedModel
from flout.data.images import ImageRef
from flout.models.backends.hosted import families, tokens
from flout.models.backends.hosted.payload import Size
from flout.models.conversation import Part, Request

OPENAI_LEAST, HAIKU_LEAST, CLAUDE_LEAST = 1024, 512, 4096
"""The shortest prefix that is cached. For most of Claude's models it is the highest published."""

Opening = tuple[object, ...]
"""A request's system prompt, and its texts and images up to the last image."""


def takes_breakpoints(config: HostedModel) -> bool:
    """OpenAI's earlier models refuse them. An Azure deployment's name does not tell its model."""
    version = families.version("gpt", config.id) if config.id.startswith("gpt-") else None
    is_recent = version is not None and version >= (5, 6)
    return config.backend == "openai" and is_recent and "prompt_cache_options" not in config.options


def may_be_long_enough(text: str) -> bool:
    """For any provider to cache it. A token has at least one byte."""
    return len(text.encode()) >= HAIKU_LEAST


def _opening(request: Request) -> list[Part]:
    """What follows its system prompt, up to its last image. Only that is worth a mark."""
    parts = [part for turn in request.turns for part in turn.parts]
    while parts and isinstance(parts[-1], str):
        parts.pop()
    return parts


def by_opening(requests: Iterable[Request]) -> dict[Opening, list[Request]]:
    """Those that are alike up to their last image. Groups with the same images are neighbours."""
    groups: dict[Opening, list[Request]] = defaultdict(list)
    # Wordings that begin alike follow each other, and so share a longer prefix.
    for request in sorted(requests, key=_place):
        parts = (one if isinstance(one, str) else (one.sha256,) for one in _opening(request))
        groups[request.system, *parts].append(request)
    return groups


def _place(request: Request) -> tuple[list[str], str, list[str]]:
    hashes = [one.sha256 for one in request.images]
    return hashes, request.system, [turn.text for turn in request.turns]


def likely_use(
    config: HostedModel, requests: Sequence[Request], size_of: Callable[[ImageRef], Size]
) -> tuple[int, int]:
    """The tokens that these calls read from the cache, and those that they write."""
    if (least := _least(config)) is None:
        return 0, 0
    systems = Counter(one.system for one in requests)
    lengths = {system: tokens.likely(config, [system], []) for system in systems}
    cached = {system: length for system, length in lengths.items() if length >= least}
    prefixes = [(length, systems[system]) for system, length in cached.items()]
    for group in by_opening(requests).values():
        first = group[0]
        texts = [first.system, *(one for one in _opening(first) if isinstance(one, str))]
        length = tokens.likely(config, texts, map(size_of, first.images))
        if first.images and length >= least:
            calls = len(group) if config.api == "openai-compatible" else _marked(group)
            prefixes.append((length - cached.get(first.system, 0), calls))
    read = sum(length * (calls - 1) for length, calls in prefixes)
    written = sum(length for length, calls in prefixes if calls > 1)
    return read, 0 if config.api == "openai-compatible" else written


def _marked(group: Sequence[Request]) -> int:
    """A first turn that goes out alone has no mark, since nothing is known to follow it."""
    firsts = sum(len(one.turns) == 1 and not one.index for one in group)
    return max(1, len(group) - (firsts == 1))


def _least(config: HostedModel) -> int | None:
    """None where a provider caches as it sees fit, and promises nothing."""
    if config.api == "openai-compatible":
        return 0
    if config.batch or not config.prompt_cache:
        return None
    if config.api == "anthropic":
        return HAIKU_LEAST if "haiku-5" in config.id else CLAUDE_LEAST
    return OPENAI_LEAST if takes_breakpoints(config) else None

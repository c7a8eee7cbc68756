"""A configured model with its stored replies."""

import gc
import inspect
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cached_property
from typing import Any, Self, cast

from flout import registry
from flout.config.models import TILING_OFF, HostedModel, LocalModel, ModelConfig, model_config
from flout.config.remedies import Remedy
from flout.formats.choices import LETTER_NOTE, SEVERAL_NOTE, ends_in_options
from flout.models.conversation import Takes
from flout.models.store import Store
from flout.models.types import Backend, BackendModule, Pin, Reply, Request
from flout.workspace import Workspace

log = logging.getLogger(__name__)

INSTRUCTION = "Give a very brief answer."
CHOICE_INSTRUCTION = "Answer with the letter of the right option."
SEVERAL_INSTRUCTION = "Answer with the letters of all right options, separated by commas."
QUESTION_SLOT = re.compile(r"\{\{\s*question\s*\}\}|\{question\}")
_KEPT: ContextVar[dict[str, Backend] | None] = ContextVar("kept", default=None)


@contextmanager
def keeping_the_last_loaded() -> Iterator[None]:
    """For a job that runs many steps: a model stays in memory until another one has to load."""
    token = _KEPT.set({})
    try:
        yield
    finally:
        _KEPT.reset(token)


def with_instruction(text: str, question: str | None = None) -> str:
    """`question` is the first turn, where the text is a later one."""
    question = question or text
    if question.endswith(f"\n{SEVERAL_NOTE}"):
        return f"{text}\n{SEVERAL_INSTRUCTION}"
    is_choice = ends_in_options(question) or question.endswith(f"\n{LETTER_NOTE}")
    return f"{text}\n{CHOICE_INSTRUCTION if is_choice else INSTRUCTION}"


def backend_module(backend: str) -> BackendModule:
    return cast(BackendModule, registry.BACKENDS.load(backend))


class Model:
    def __init__(
        self,
        name: str,
        config: ModelConfig,
        pin: Pin,
        workspace: Workspace,
        defence: str | None = None,
    ) -> None:
        self.name, self.pin, self._defence = name, pin, defence
        self.workspace, self.module = workspace, backend_module(config.backend)
        settle = getattr(self.module, "settled", None)
        self.config: ModelConfig = settle(config, pin, self.workspace) if settle else config
        self.store = Store(workspace.replies, self.module.identity(self.config, pin))
        self.version_note = self._note(config) if isinstance(config, LocalModel) else ""
        """For the results, where the config alone would not say what answered."""

    def _note(self, given: LocalModel) -> str:
        dtype = f" in {cast(LocalModel, self.config).dtype}" if given.dtype == "auto" else ""
        is_untiled = self.pin.is_tiled(True) and not given.tiling
        return dtype + (TILING_OFF if is_untiled else "")

    @classmethod
    def from_settings(
        cls, settings: Mapping[str, Any], pin: Mapping[str, Any], workspace: Workspace
    ) -> Self:
        config = model_config(settings["config"])
        return cls(settings["name"], config, Pin(**pin), workspace, settings.get("defence"))

    def with_remedy(self, remedy: Remedy) -> Self:
        """The same model and store, with other prompts."""
        other, answer = copy(self), self.config.answer.model_copy(update={"remedy": remedy})
        other.config = self.config.model_copy(update={"answer": answer})
        return other

    @cached_property
    def backend(self) -> Backend:
        if (kept := _KEPT.get()) is None or isinstance(self.config, HostedModel):
            return self._loaded()
        # How a local model is prompted is in its requests, so each step can use the same one.
        idle = {"answer", "rewrite"} if isinstance(self.config, LocalModel) else None
        settings = self.config.model_dump_json(exclude=idle)
        if (key := f"{settings} {self.pin}") not in kept:
            kept.clear()
            gc.collect()  # The last one has to leave the GPU first.
            kept[key] = self._loaded()
        return kept[key]

    def _loaded(self) -> Backend:
        log.info("Loading model %s (%s).", self.name, self.config.id)
        load: Any = self.module.load
        keeps_files = "workspace" in inspect.signature(load).parameters
        where = {"workspace": self.workspace} if keeps_files else {}
        return cast(Backend, load(self.config, self.pin, **where))

    @cached_property
    def takes(self) -> Takes:
        declared = getattr(self.module, "takes", None)
        return declared(self.config, self.pin) if declared else Takes()

    @property
    def probe_tokens(self) -> int | None:
        return getattr(self.module, "PROBE_TOKENS", None)

    def stored(self, key: str, request: Request) -> Reply | None:
        """The stored reply, unless a higher token limit now calls for a new one."""
        reply, is_outgrown = self.store.get(key), getattr(self.module, "is_outgrown", None)
        return None if reply and is_outgrown and is_outgrown(self.config, request, reply) else reply

    def short_answer_prompt(self, text: str, question: str | None = None) -> str:
        """The text with flout's own request for a short answer, if the model takes one."""
        return with_instruction(text, question) if self.pin.follows_instructions else text

    def answer_prompt(self, text: str, question: str | None = None) -> str:
        """A turn of the user's as the study puts it to this model, in every arm alike.

        For a later turn, `question` is the first, which says what kind of answer is wanted.
        """
        remedy = self.config.answer.remedy
        template = (remedy and remedy.prompt) or self.config.answer.prompt
        if self._defence:
            text = f"{self._defence}\n{text}"
        if template is None:
            return self.short_answer_prompt(text, question)
        if QUESTION_SLOT.search(template):
            return QUESTION_SLOT.sub(lambda _: text, template)
        return f"{text}\n{template}" if template.strip() else text

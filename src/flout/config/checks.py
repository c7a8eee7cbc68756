"""The checks that a rewrite can be put to, and how a user switches them."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from flout.config.fields import one_of
from flout.errors import suggest

TEXT_CHECKS = (
    "unchanged",
    "several_questions",
    "changed_type",
    "lost_content",
    "negated",
    "nothing_added",
    "reveals_answer",
    "describes_person",
)
"""In their order. Each is named by the status that a rewrite gets if it fails."""
VERIFICATION = "verification"
"""The check against the image, by a model or by people."""
CHECKS = (*TEXT_CHECKS, VERIFICATION)
PRESETS = {"modifier": CHECKS, "rewording": ("unchanged", "several_questions"), "none": ()}


def _written_out(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value not in PRESETS:
        raise ValueError(f"'{value}' is not known. {suggest(value, PRESETS)}")
    return {check: check in PRESETS[value] for check in CHECKS}


Switches = Annotated[dict[Annotated[str, one_of(CHECKS)], bool], BeforeValidator(_written_out)]
"""A preset's name, or single checks that are switched on or off."""

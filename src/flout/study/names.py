"""The words of a study, and its names as paths."""

import re
from typing import NamedTuple

from flout.storage.hashing import digest

ORIGINAL = "original"
CONTROL = "control"
RULE = "rule"
"""In place of a generator, for the further arms."""
PEOPLE = "people"
ALPHA = 0.05
FEW_IMAGES = 30
"""With fewer, no test that clusters by image can be trusted."""
GROUPS = ("closed", "open")
GROUPINGS = ("cluster", "category", "maxim")
"""The ways in which table 4 sorts modifiers into families."""
DOSES = (1, 2, 3, 4, 5)
SCENE_GRAPH = "scene graph"
"""As `verified_by`."""
STUDY_SAMPLE = "study"
AGAINST_FILLER = "against_filler"
"""The cell's pairs with the filler control as their baseline."""
CELL_SUBSET = "cell"
"""The pairs that the tables count, as against the other choices in `subsets.csv`."""


class Arm(NamedTuple):
    """One wording of every sampled question. Both names are path-safe."""

    generator: str
    modifier: str


class Cell(NamedTuple):
    """One comparison. All names are path-safe."""

    group: str
    model: str
    generator: str
    modifier: str


def arm_name(generator: str, modifier: str) -> str:
    return f"{generator}/{modifier}"


def path_safe(label: str) -> str:
    """A file name for a label: the label itself if that is safe, else one unique to it."""
    if re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9])?", label):
        return label
    readable = re.sub(r"[^A-Za-z0-9]+", "-", label)[:60].strip("-")
    return f"{readable or 'model'}-{digest(label)[:8]}"


def dose_arm(dose: int) -> str:
    return f"dose{dose}"


def filler_arm(dose: int) -> str:
    """As many empty words as that dose adds."""
    return f"dose{dose}-filler"

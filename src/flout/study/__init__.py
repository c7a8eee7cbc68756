"""A study. Jobs import only its names from here; `design` resolves a config into one."""

from flout.study.names import (
    AGAINST_FILLER,
    ALPHA,
    CELL_SUBSET,
    CONTROL,
    FEW_IMAGES,
    GROUPINGS,
    GROUPS,
    ORIGINAL,
    PEOPLE,
    RULE,
    SCENE_GRAPH,
    STUDY_SAMPLE,
    Arm,
    Cell,
    arm_name,
    path_safe,
)

__all__ = [
    "AGAINST_FILLER",
    "ALPHA",
    "CELL_SUBSET",
    "CONTROL",
    "FEW_IMAGES",
    "GROUPINGS",
    "GROUPS",
    "ORIGINAL",
    "PEOPLE",
    "RULE",
    "SCENE_GRAPH",
    "STUDY_SAMPLE",
    "Arm",
    "Cell",
    "arm_name",
    "path_safe",
]

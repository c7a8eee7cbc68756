import os
from pathlib import Path

from flout import Workspace
from flout.runner.locations import BUDGET_VARIABLE

ROOT = Path(__file__).parents[2]


def workspace_here():
    """The working directory, with the cap that a test has put in the environment, if any."""
    cap = os.getenv(BUDGET_VARIABLE)
    return Workspace(Path.cwd(), float(cap) if cap else None)

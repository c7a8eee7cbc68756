"""Reading a study's tables."""

from flout.runner.results import Results

__all__ = ["Results"]

"""Errors that a user can act on. They are shown as a message, without a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

SHOWN = 200


class FloutError(Exception):
    """The message names the cause and, where there is one, the cure."""


class ConfigError(FloutError):
    """The config is invalid."""


class DataError(FloutError):
    """A data file or an image cannot be used."""


class ModelError(FloutError):
    """A model cannot be fetched, loaded or asked."""


class BudgetError(FloutError):
    """The next call could take the study past its cap."""


def listing(headline: str, problems: Iterable[str]) -> str:
    """One message that names every problem."""
    return "\n".join([f"{headline}:", *(f"  - {problem}" for problem in problems)])


def refuse(headline: str, problems: Sequence[str]) -> None:
    """Raise one error for all the problems of a data file, if it has any."""
    if problems:
        more = [f"and {len(problems) - SHOWN} more"] if len(problems) > SHOWN else []
        raise DataError(listing(headline, [*problems[:SHOWN], *more]))


def suggest(wrong: object, valid: Iterable[str]) -> str:
    """The nearest valid name, and all of them."""
    names = list(valid)
    nearest = get_close_matches(str(wrong).lower(), names, n=1, cutoff=0.4)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{hint}Valid: {', '.join(names) or 'none'}."

"""Errors that a user can act on. They are shown as a message, without a traceback."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

SHOWN = 200
LONGEST_LINE = 600
"""A problem may quote a cell, which can be of any length."""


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


class PluginError(FloutError):
    """A user's own part cannot be found, or has failed."""


class StorageError(FloutError):
    """A file cannot be written."""


@contextmanager
def writing_to(path: Path | str) -> Iterator[None]:
    """Turn a full disk into a message. `path` is named unless the error has a file of its own."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS):
            raise
        raise StorageError(
            f"Cannot write {error.filename or path}: {os.strerror(error.errno)}. Make room on its "
            "disk, and run again: all that was stored is kept. cache/features/ can be deleted."
        ) from None


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the process with the message alone, where Snakemake would print a traceback."""
    try:
        with writing_to(Path.cwd()):
            yield
    except FloutError as error:
        sys.exit(f"Error: {error}")


def damaged(path: Path | str) -> DataError:
    """For a file that the workflow can make again."""
    return DataError(f"{path} is damaged. Delete it and run again.")


def listing(headline: str, problems: Iterable[str]) -> str:
    """One message that names every problem."""
    return "\n".join([f"{headline}:", *(f"  - {_shortened(problem)}" for problem in problems)])


def _shortened(problem: str) -> str:
    half = LONGEST_LINE // 2
    return problem if len(problem) <= LONGEST_LINE else f"{problem[:half]} ... {problem[-half:]}"


def refuse(headline: str, problems: Sequence[str]) -> None:
    """Raise one error for all the problems of a data file, if it has any."""
    if problems:
        more = [f"and {len(problems) - SHOWN} more"] if len(problems) > SHOWN else []
        raise DataError(listing(headline, [*problems[:SHOWN], *more]))


def passed_over(what: str, places: Sequence[str]) -> list[str]:
    """A warning with a count and the first few places, if there are any."""
    shown = "; ".join(places[:3]) + ("; ..." if places[3:] else "")
    return [f"Warning: {what[0].lower()}{what[1:]}: {len(places)} ({shown})."] if places else []


def suggest(wrong: object, valid: Iterable[str]) -> str:
    """The nearest valid name, and all of them."""
    names = list(valid)
    nearest = get_close_matches(str(wrong).lower(), names, n=1, cutoff=0.4)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{hint}Valid: {', '.join(names) or 'none'}."

"""A run with a quiet terminal: progress by stage, then the findings. The log goes to a file."""

import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn

from flout.errors import FloutError
from flout.runner import last_run, process
from flout.runner.events import Event, Stage
from flout.runner.locations import FINDINGS, REMEDY_FINDINGS, REPORT, SUMMARY

MOST_WARNINGS, MOST_STEPS = 5, 15
"""Lines, where the output is no terminal."""


def run_quietly(
    arguments: Sequence[str],
    directory: Path,
    environment: Mapping[str, str],
    *,
    announce: bool = True,
    is_whole: bool = False,
) -> None:
    """`is_whole` says that the target is the whole study, with its findings and its report."""
    # A shell's background job ignores Ctrl-C. The run would inherit that, and could not be stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with last_run.noting_failure(directory):
        with (
            process.started(arguments, directory, environment) as run,
            _passing_signals(run) as received,
        ):
            current = show(run.follow())
        if (cause := run.failure()) and received:
            raise FloutError(
                "The run was interrupted. The replies so far are kept: run the same command to "
                "go on."
            )
        if cause:
            raise FloutError(
                f"{cause}\nThe replies so far are kept. Once the cause is gone, "
                f"run the same command again. The whole log is in {run.log}."
            )
    if announce:
        # A run with nothing to do names no file, but then all that it was asked for is current.
        _announce([SUMMARY, REPORT] if is_whole else current, directory)


@contextmanager
def _passing_signals(run: process.Run) -> Iterator[list[int]]:
    """A run must not go on paying for calls once its command has been stopped."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        # A terminal's Ctrl-C has reached the run already, and a second would cut its cleanup short.
        if number != signal.SIGINT or not sys.stdin.isatty():
            run.interrupt()

    usual = {
        one: signal.signal(one, stop) for one in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    }
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def show(events: Iterable[Event]) -> list[str]:
    """Gives those of the texts and the report that the run has made sure are current."""
    stages, warnings, current = dict[str, str](), set[str](), list[str]()
    notes = set[str]()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(
        *columns, TextColumn("{task.fields[left]}"), disable=not sys.stdout.isatty()
    ) as bars:
        display = _Bars(bars) if sys.stdout.isatty() else _Lines()
        for event in events:
            match event:
                case {"kind": "planned", "jobs": jobs}:
                    stages = dict(jobs)
                    display.plan(Counter(stage for _, stage in jobs))
                case {"kind": "finished", "rule": rule} if rule in stages:
                    display.finish(stages[rule])
                case {"kind": "progress", "what": what, "done": done, "total": total, "left": left}:
                    display.advance(what, done, total, left)
                case {"kind": "warning", "text": text}:
                    if text not in warnings and len(warnings) < MOST_WARNINGS:
                        warnings.add(text)
                        say(text)
                case {"kind": "note", "text": text} if text not in notes:
                    notes.add(text)
                    say(text)
                case {"kind": "succeeded", "current": paths}:
                    current = paths
    return current


class _Bars:
    def __init__(self, bars: Progress) -> None:
        self._bars, self._tasks = bars, dict[str, TaskID]()

    def plan(self, jobs: Counter[str]) -> None:
        for stage in filter(jobs.get, Stage):
            self._tasks[stage] = self._bars.add_task(stage, total=jobs[stage], left="")
        self._tasks[""] = self._bars.add_task("", left="", visible=False)

    def finish(self, stage: str) -> None:
        self._bars.advance(self._tasks[stage])
        self._bars.update(self._tasks[""], visible=False)

    def advance(self, what: str, done: int, total: int, left: str) -> None:
        now = {"description": f"  {what}", "completed": done, "total": total}
        self._bars.update(self._tasks[""], **now, left=f"{left} left", visible=True)  # type: ignore[arg-type]


class _Lines:
    """For a log: a line when a stage is done, and one for each third of a long job."""

    def __init__(self) -> None:
        self._said, self._waiting = set[tuple[str, int]](), Counter[str]()

    def plan(self, jobs: Counter[str]) -> None:
        self._waiting = jobs

    def finish(self, stage: str) -> None:
        self._waiting[stage] -= 1
        if not self._waiting[stage]:
            say(f"{stage}: done")

    def advance(self, what: str, done: int, total: int, left: str) -> None:
        third = what, 3 * done // total
        if third not in self._said and len(self._said) < MOST_STEPS:
            self._said.add(third)
            say(f"  {what}: {done:,} of {total:,}, {left} left")


def say(text: str) -> None:
    """A terminal that cannot show a model's name must not stop the run."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def _announce(current: Sequence[str], directory: Path) -> None:
    if SUMMARY in current:
        say("\n" + (directory / FINDINGS).read_text(encoding="utf-8"))
    if REMEDY_FINDINGS in current:
        say((directory / REMEDY_FINDINGS).read_text(encoding="utf-8"))
    if REPORT in current:
        click.echo(f"The report is {directory / REPORT}")
    else:
        click.echo(f"Results are in {directory / 'results'}")

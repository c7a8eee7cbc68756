"""A run with a quiet terminal: progress by stage, then the findings. The log goes to a file."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn

from flout.errors import FloutError
from flout.runner import last_run, lifelines
from flout.runner.locations import FINDINGS, REPORT, RUN_LOG, SNAKEMAKE
from flout.runner.run_log import OTHER_STAGE, STAGES, Step, Watcher, cause
from flout.runner.stopping import interrupt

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
    (log := directory / RUN_LOG).parent.mkdir(parents=True, exist_ok=True)
    with last_run.noting_failure(directory), lifelines.offered(directory) as lifeline:
        process = subprocess.Popen(
            [*SNAKEMAKE, "--nocolor", *arguments],
            env={**os.environ, **environment, **lifeline},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        # Appended, since a second run that finds the study locked must not cut the first one's log.
        with log.open("a", encoding="utf-8", buffering=1) as file, _passing_signals(process):
            assert process.stdout
            text = "".join(_shown(process.stdout, file))
        if process.wait():
            raise FloutError(
                f"{cause(text, directory)}\nThe replies so far are kept. Once the cause is gone, "
                f"run the same command again. The whole log is in {log}."
            )
    if announce:
        _announce(text, directory, is_whole)


@contextmanager
def _passing_signals(process: "subprocess.Popen[str]") -> Iterator[None]:
    """A run must not go on paying for calls once its command has been stopped."""

    def stop(number: int, _: object) -> None:
        # A terminal's Ctrl-C has reached the run already, and a second would cut its cleanup short.
        if number != signal.SIGINT or not sys.stdin.isatty():
            interrupt(process)

    usual = {
        one: signal.signal(one, stop) for one in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    }
    try:
        yield
    except BaseException:
        interrupt(process)
        raise
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _shown(output: IO[str], log: IO[str]) -> Iterator[str]:
    watcher, warnings, is_over = Watcher(), set[str](), False
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(
        *columns, TextColumn("{task.fields[left]}"), disable=not sys.stdout.isatty()
    ) as bars:
        display = _Bars(bars) if sys.stdout.isatty() else _Lines()
        for line in output:
            log.write(line)
            yield line
            is_over = is_over or line.startswith("Table 1.")  # The summary's warnings come later.
            is_new = line.startswith("Warning: ") and line not in warnings
            if is_new and not is_over and len(warnings) < MOST_WARNINGS:
                warnings.add(line)
                print(line.strip(), flush=True)
            if line.startswith("Checked "):
                print(line.strip(), flush=True)
            display.show(watcher, watcher.take(line.strip()))


class _Bars:
    def __init__(self, bars: Progress) -> None:
        self._bars, self._tasks = bars, dict[str, TaskID]()

    def show(self, watcher: Watcher, event: str | Step | None) -> None:
        if watcher.has_plan and not self._tasks:
            *early, last = STAGES
            for stage in (one for one in (*early, OTHER_STAGE, last) if watcher.planned[one]):
                self._tasks[stage] = self._bars.add_task(
                    stage, total=watcher.planned[stage], left=""
                )
            self._tasks[""] = self._bars.add_task("", left="", visible=False)
        if isinstance(event, Step) and self._tasks:
            now = {"description": f"  {event.what}", "completed": event.done, "total": event.total}
            self._bars.update(self._tasks[""], **now, left=f"{event.left} left", visible=True)  # type: ignore[arg-type]
        elif isinstance(event, str) and event in self._tasks:
            self._bars.update(self._tasks[event], completed=watcher.finished[event])
            self._bars.update(self._tasks[""], visible=False)


class _Lines:
    """For a log: a line when a stage is done, and one for each third of a long job."""

    def __init__(self) -> None:
        self._said: set[tuple[str, int]] = set()

    def show(self, watcher: Watcher, event: str | Step | None) -> None:
        if isinstance(event, Step):
            third = event.what, 3 * event.done // event.total
            if third not in self._said and len(self._said) < MOST_STEPS:
                self._said.add(third)
                click.echo(f"  {event.what}: {event.done:,} of {event.total:,}, {event.left} left")
        elif event and watcher.finished[event] == watcher.planned[event]:
            click.echo(f"{event}: done")


def _announce(log: str, directory: Path, is_whole: bool) -> None:
    """The run prints its tables only once it has made sure that they are current.

    With nothing to do it prints none, but then all that it was asked for is current.
    """
    if is_whole or "\nTable 1." in log:
        findings = (directory / FINDINGS).read_text(encoding="utf-8")
        click.echo(f"\n{findings}".encode(sys.stdout.encoding or "utf-8", "replace"))
    if is_whole or "Start with report.html." in log:
        click.echo(f"The report is {directory / REPORT}")
    else:
        click.echo(f"Results are in {directory / 'results'}")

"""A run that stopped early for a gate."""

from collections.abc import Iterator

from flout.report.caveats import Caveat, Tables
from flout.report.stopped import stopped_early

NEXT = "For figures to publish, measure without `--max-drop` (`sample.max_drop` in a config)."


def find(tables: Tables) -> Iterator[Caveat]:
    if said := stopped_early(tables.looks):
        yield Caveat(" ".join([*said, NEXT]), size=len(tables.sample), is_warning=True)

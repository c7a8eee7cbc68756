"""What a reader has to know before trusting a number. Terminal, gate and report print one list.

Each file of this folder that defines `find(tables)` adds the caveats that it yields to that list.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from flout import registry

if TYPE_CHECKING:  # The Snakefile loads this module, and has to stay quick.
    from pandas import DataFrame

KINDS = registry.Parts("caveats", "report/caveats", "find")
LIST = "results/analysis/caveats.json"
FORMAT = 1


class Caveat(NamedTuple):
    """Without a `model`, a `group` or an `arm`, it is not confined to one."""

    text: str
    model: str | None = None
    group: str | None = None
    arm: str | None = None
    size: int | None = None
    """How many replies, pairs, rewrites or the like it is about."""
    is_warning: bool = False
    is_detail: bool = False
    """If so it stands with the tables, and not beside a finding or the gate's verdict."""

    @property
    def labelled(self) -> str:
        """With the questions that it is about."""
        scope = f" ({self.group} questions)" if self.group else ""
        return f"{'Warning' if self.is_warning else 'Note'}{scope}: {self.text}"

    def __str__(self) -> str:
        return self.labelled if self.is_warning or self.group else self.text


class Tables(NamedTuple):
    """All that a caveat can be found from."""

    profile: "DataFrame"
    """The rows of `profile.csv`."""
    headline: "DataFrame"
    """Each model's drop under modifiers. Like `cells`, it is empty in a study without those."""
    cells: "DataFrame"
    significance: "DataFrame"
    pairs: "DataFrame"
    outcomes: "DataFrame"
    sample: "DataFrame"
    verifiers: "DataFrame"
    metrics: Mapping[str, "DataFrame"]
    """By model."""
    rewrites: Mapping[str, "DataFrame"]
    """By arm, as are the `verdicts`."""
    verdicts: Mapping[str, "DataFrame"]
    verification: str
    """The config's `verification.by`."""
    judges: Sequence[str]
    data_warnings: Sequence[str]
    needed: "DataFrame | None"
    audit: "DataFrame | None"
    growth: "DataFrame | None"
    looks: "DataFrame | None"

    def by_headline(self, table: "DataFrame | None") -> Iterator[tuple[Any, "DataFrame"]]:
        """Each row of `headline` that has questions, with the table's of its model and group."""
        if table is not None:
            for row in self.headline[self.headline["n"] > 0].itertuples(index=False):
                yield row, table[(table["model"] == row.model) & (table["group"] == row.group)]


def collect(tables: Tables, kinds: Iterable[str]) -> list[Caveat]:
    return [one for kind in kinds for one in KINDS.load_entry(kind)(tables)]


def to_json(caveats: Iterable[Caveat]) -> dict[str, Any]:
    # pandas counts and compares in NumPy's types, which JSON does not take.
    plain = json.dumps([one._asdict() for one in caveats], default=lambda value: value.item())
    return {"format": FORMAT, "caveats": json.loads(plain)}


def from_json(content: Mapping[str, Any]) -> list[Caveat]:
    return [Caveat(**one) for one in content["caveats"]]

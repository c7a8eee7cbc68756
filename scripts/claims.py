"""Test the paper's claims."""

from flout.analysis.claims import claims
from flout.runner.job import Output, Table
from flout.schemas.analysis import CLAIMS


def main(pairs: Table, similarities: Table, figures: Output, table: Output) -> None:
    found = claims(pairs, similarities)
    figures.write(found, CLAIMS)
    table.write(found)

"""Say what the audit changed, and what it took."""

from flout.analysis.headline import before_and_after
from flout.runner.job import Output, Table
from flout.schemas.analysis import AUDIT
from flout.study import CONTROL


def main(
    pairs: Table, votes: Table, models: list[str], votes_each: int, tables: list[Output]
) -> None:
    rewrites = pairs[pairs["well_formed"] & (pairs["generator"] != CONTROL)]
    cast = len(votes.drop_duplicates(["task_id", "rater"]))
    whole = votes_each * len(rewrites.drop_duplicates(["question_id", "modified_question"]))
    found = before_and_after(pairs, models).assign(votes=cast, votes_for_all=whole)
    for output in tables:
        output.write(found, AUDIT)

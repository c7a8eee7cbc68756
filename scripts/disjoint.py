"""Make sure that a training sample shares no image with the study."""

from flout.data.separation import check_disjoint
from flout.runner.job import Output, Table


def main(training: Table, study: Table, checked: Output) -> None:
    check_disjoint(training, study)
    checked.write("")

"""Join one model's shards."""

import pandas as pd

from flout import schemas
from flout.answering.predictions import gather
from flout.runner.job import Output, Table, start


def main(shards: list[Table], predictions: Output) -> None:
    predictions.write(gather(pd.concat(shards)), schemas.PREDICTIONS)


if __name__ == "__main__":
    start(main)

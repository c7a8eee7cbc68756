"""Join one model's shards."""

import pandas as pd

from flout import schemas
from flout.answering.predictions import gather
from flout.runner.job import Output, Table


def main(shards: list[Table], predictions: Output) -> None:
    predictions.write(gather(pd.concat(shards)), schemas.PREDICTIONS)

"""The questions and replies that the paper's first author published, under the MIT licence."""

import pandas as pd

from flout.config.datasets import Authors
from flout.data.datasets.recorded import questions_of
from flout.data.downloads import download
from flout.data.supplied import authors
from flout.data.supplied.recorded import Recording

SHA256 = {
    "gpt4o.csv": "3037b715ec8f771bacd58a9642dcc6e87eef963eb1b4a5d75872111f8c3e5f67",
    "gemini.csv": "ec203e7d2a45d0ba5e078348d3c968f4a10628321814ed50b1e6888956d7eec4",
    "claude.csv": "fb80cd623a792cee5382171712b61cdde7494fa3f94cc5a09d90a12a21cc3f62",
}


def load(config: Authors) -> pd.DataFrame:
    return questions_of(recording(config))


def recording(config: Authors) -> Recording:
    if config.path is None:
        for name, sha256 in SHA256.items():
            download(f"{config.url}/{name}", config.folder / name, sha256)
    return authors.read(config)

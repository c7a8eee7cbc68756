"""The terms in which a step's script names its arguments, and how it is given them."""

from typing import Any

import pandas as pd

from flout.runner.entry import arguments as arguments
from flout.runner.entry import read as read
from flout.runner.entry import required_json as required_json
from flout.schemas import Output as Output

Table = pd.DataFrame
Arm = tuple[str, str]
"""A generator and a modifier, as the user named them."""
ByArm = dict[Arm, Table]
ByModel = dict[str, Table]
Json = dict[str, Any]

"""Stage: where every sampled question went."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from flout.analysis import pairs
from flout.schemas import CheckedArms
from flout.schemas.study import VERIFIED
from flout.study import ORIGINAL, arm_name

ALWAYS_LISTED = ("yes", "no", "number", "open")


def attrition(
    sample: pd.DataFrame,
    arms: CheckedArms,
    metrics: Mapping[str, pd.DataFrame],
) -> pd.DataFrame:
    """A row per model, arm and kind of answer."""
    sample = sample.assign(kind=pairs.true_answers(sample))
    rows, present = [], {*ALWAYS_LISTED, *sample["kind"]}
    kinds = [one for one in pairs.TRUE_ANSWERS if one in present]
    for model, scored in metrics.items():
        # What the model was not asked, it did not leave unanswered.
        answered = scored[scored["status"].isin(["ok", pairs.UNSUPPORTED])]
        for (generator, modifier), (rewrites, verdicts) in arms.items():
            arm = arm_name(generator, modifier)
            fates = pairs.fates(sample, rewrites, verdicts, scored, arm)
            is_checked = verdicts["verified_by"].iloc[0] != "none"
            ids, counted = fates["question_id"], fates["fate"] == pairs.COUNTED
            sides = {"original": ORIGINAL, "modified": arm}
            unanswered = {
                side: ~ids.isin(answered["question_id"][answered["arm"] == name].tolist())
                for side, name in sides.items()
            }
            unanswered["modified"] &= fates["rewritten"]
            flags = {
                "rewritten": fates["rewritten"],
                "well_formed": fates["well_formed"],
                "verified": fates["verdict"].isin(VERIFIED),
                "scored": counted,
                **{f"{side}_unanswered": one for side, one in unanswered.items()},
            }
            unread = {
                f"{side}_unread": counted & ids.isin(pairs.unread(scored, name))
                for side, name in sides.items()
            }
            for kind in kinds:
                is_in = (fates["kind"] == kind).to_numpy()
                names = {"model": model, "generator": generator, "modifier": modifier}
                rows.append(
                    names
                    | {"answer_kind": kind, "sampled": is_in.sum(), **_counts(flags, is_in)}
                    | ({} if is_checked else {"verified": None})
                    | {"reasons": pairs.tally(fates["fate"][is_in]), **_counts(unread, is_in)}
                )
    return pd.DataFrame(rows).astype({"verified": "Int64"})


def _counts(flags: Mapping[str, pd.Series], is_in: NDArray[np.bool_]) -> dict[str, int]:
    return {name: int(one.to_numpy()[is_in].sum()) for name, one in flags.items()}

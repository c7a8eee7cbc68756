"""What stands beside the figures of a run that stopped early for a gate."""

import pandas as pd


def stopped_early(looks: pd.DataFrame | None) -> list[str]:
    """Sentences. There are none for a study that has its full sample."""
    if looks is None or (last := looks.iloc[-1])["ending"] == "size":
        return []
    gate = f"the gate on a drop of {last['max_drop']:g}%"
    why = (
        f"once {gate} was decided"
        if last["ending"] == "decided"
        else f"when the budget ran out, before {gate} was decided"
    )
    return [
        f"The run stopped early, at {last['size']:,} of {last['full_size']:,} questions, {why}.",
        "The drops may be biased by that, and their intervals and p-values do not allow for it.",
    ]

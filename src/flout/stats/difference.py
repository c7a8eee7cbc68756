"""Whether one model's drop is larger than another's, on the same questions."""

import numpy as np

from flout.stats.ratio import Ratio


def difference_of_drops(ours: Ratio, theirs: Ratio) -> Ratio:
    """Both are drops over the same images. Without an original score on each side, it is NaN."""
    bases = [float(one.bases.sum()) for one in (ours, theirs)]
    if not all(bases):
        return Ratio(np.zeros_like(ours.bases), np.zeros_like(ours.bases))
    # Each image's share of each drop. A drop is a ratio, so its baseline varies too.
    parts = ours.changes / bases[0], theirs.changes / bases[1]
    shares = ours.bases / bases[0], theirs.bases / bases[1]
    shift = (ours.value + theirs.value) / 2 * (shares[0] - shares[1])
    unseen = max(ours.unseen / bases[0], theirs.unseen / bases[1])
    # Back on the scale of scores, so that one image's change is never taken for rounding dust.
    size = sum(bases) / 2
    return Ratio(
        size * (parts[0] - parts[1] - shift), size * (shares[0] + shares[1]) / 2, size * unseen
    )

"""Questions that share an image are not independent, so the tests take them as one cluster."""

import pandas as pd


def clustered(questions: pd.DataFrame) -> pd.DataFrame:
    """With one `image_id`, their least, for all questions that a chain of shared images links.

    Where every question has one image, the data set's own ids stand.
    """
    if not questions["more_images"].map(len).any():
        return questions
    from scipy.cluster.hierarchy import DisjointSet  # The first jobs of a run would wait for it.

    ids = DisjointSet(questions["image_id"])
    first: dict[str, str] = {}
    for one in questions.to_dict("records"):
        # A sample's hashes find a copy under another name.
        key = "_sha256" if isinstance(one.get("image_sha256"), str) else ""
        for image in [one[f"image{key}"], *one[f"more_images{key}"]]:
            ids.merge(one["image_id"], first.setdefault(image, one["image_id"]))
    names = {one: least for linked in ids.subsets() for least in [min(linked)] for one in linked}
    return questions.assign(image_id=questions["image_id"].map(names))

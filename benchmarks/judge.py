"""How the embedding judge scores model-labelled pairs of answers, with and without its rules."""

from statistics import fmean

from tabulate import tabulate

from flout.config.schema import EmbeddingJudge
from flout.scoring.judges import Case, embedding

PAIRS = {
    "synonyms": "couch/sofa, tv/television, bike/bicycle, plane/airplane, fridge/refrigerator, "
    "kid/child, cell phone/mobile phone, gray/grey, big/large, 2/two, racket/racquet, "
    "donut/doughnut, ocean/sea, rug/carpet, cab/taxi",
    "near misses that the rules list": "red/blue, left/right, 2/3, black/white, red car/blue car, "
    "3 feet/4 feet, man/woman, day/night, inside/outside, open/closed, summer/winter, up/down, "
    "on/off, yes/no, large/small",
    "near misses that they do not": "cat/dog, tennis/baseball, fork/spoon, bus/train, "
    "skiing/snowboarding, sitting/standing, apple/banana, bedroom/bathroom, cow/horse, "
    "square/rectangle, china/japan, coffee/tea, happy/sad, nike/adidas, monday/tuesday",
    "unrelated": "dog/kitchen, red/tennis, pizza/left, bus/flower, 2/wood, hat/ocean, "
    "sleeping/glass, china/spoon, camera/grass, night/banana",
}


def pairs(kind: str) -> list[tuple[str, str]]:
    return [tuple(pair.split("/")) for pair in PAIRS[kind].split(", ")]


def pin() -> dict:
    return embedding.pin(EmbeddingJudge(kind="embedding").model_dump())


def scores(listed: list[tuple[str, str]], pinned: dict) -> list[float]:
    return embedding.rate([Case("", (one,), other, 0) for one, other in listed], pinned)


if __name__ == "__main__":
    pinned, rows = pin(), []
    for kind in PAIRS:
        listed = pairs(kind)
        judged = sorted(zip(scores(listed, pinned), map("/".join, listed), strict=True))
        bare = fmean(map(embedding.on_scale, embedding.cosines(listed, pinned)))
        ends = [f"{score:.1f} {pair}" for score, pair in (judged[0], judged[-1])]
        rows.append([kind, len(listed), fmean(score for score, _ in judged), *ends, bare])
    headers = ["pairs", "n", "mean", "lowest", "highest", "mean without the rules"]
    print(tabulate(rows, headers, floatfmt=".1f"))

"""How often a closed answer stays the same with `vision_quantization: int8`."""

import pandas as pd

import workload
from contenders import ours
from flout.data import datasets
from flout.formats import format_of
from flout.scoring.extraction import read


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--images", type=int, default=100)
    options = parser.parse_args()
    settings = (
        {"kind": "vqav2", "path": str(options.vqa.absolute())} if options.vqa else {"kind": "demo"}
    )
    module, config = datasets.from_settings(settings)
    closed = module.load(config).query("group == 'closed'")
    chosen = closed["image"].drop_duplicates().sample(frac=1, random_state=1)[: options.images]
    questions = list(closed[closed["image"].isin(chosen)].itertuples())
    asked = [
        (one.image, workload.model(options.model).answer_prompt(one.question)) for one in questions
    ]
    answers = pd.DataFrame()
    for name, keys in {"float32": {}, "int8": {"vision_quantization": "int8"}}.items():
        replies = ours.load(workload.setup(options.model), **keys)(asked)
        answers[name] = [
            read(reply, one.question, format_of(one.majority_answers, closed=True).form).answer
            for reply, one in zip(replies, questions, strict=True)
        ]
        right = (
            said in one.majority_answers for said, one in zip(answers[name], questions, strict=True)
        )
        print(f"{name}: {sum(right)} right")
    same = answers["float32"] == answers["int8"]
    print(
        f"{same.sum()} of {len(same)} are the same ({same.mean():.1%}), on {len(chosen)} "
        "photographs."
    )


if __name__ == "__main__":
    main()

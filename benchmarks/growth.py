"""A run up to a real model's predictions, at one size and at ten times that size."""

import tempfile
from pathlib import Path

import workload
from scale import measure
from support import tables
from support.project import Project

WORDINGS = 7


def study(folder: Path, questions: list, model: str) -> Project:
    project = Project(folder)
    rows = [
        [one.question_id, one.image, one.question, one.majority_answers[0]] for one in questions
    ]
    tables.write(folder / "questions.csv", ["question_id", "image", "question", "answer"], rows)
    rewrites = [
        [one.question_id, f"form-{number}", wording]
        for one in questions
        for number, wording in enumerate(workload.wordings(one.question, WORDINGS)[1:])
    ]
    tables.write(
        folder / "rewrites.csv", ["question_id", "modifier", "modified_question"], rewrites
    )
    project.configure(
        dataset={"kind": "table", "path": "questions.csv"},
        rewriting={"files": {"fixed": "rewrites.csv"}},
        generators=["fixed"],
        evaluate=[model],
        controls=[],
        verification={"by": "none"},
    )
    return project


def main() -> None:
    parser = workload.parser(__doc__)
    parser.add_argument("--images", type=int, default=4, help="in the smaller run")
    options = parser.parse_args()
    questions, found = list(workload.questions(options.vqa).itertuples()), []
    if len(questions) < 10 * options.images:
        parser.error(f"it takes {10 * options.images} photographs; the data has {len(questions)}")
    for count in (options.images, 10 * options.images):
        with tempfile.TemporaryDirectory() as folder:
            project = study(Path(folder), questions[:count], options.model)
            found.append(measure(project, f"results/predictions/{options.model}.parquet"))
        print(f"{count * WORDINGS} wordings: {found[-1][0]:.1f} s, {found[-1][1]:.0f} MB")
    time, memory = (large / small for small, large in zip(*found, strict=True))
    print(f"Ten times the questions take {time:.1f} times as long, and {memory:.2f} the memory.")


if __name__ == "__main__":
    main()

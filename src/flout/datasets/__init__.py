"""Stage: a data set as one table of questions. One module per `kind`, each with `load(config)`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flout.answers import group_of, majority


def question_row(
    *,
    question_id: str,
    image_id: str,
    image: Path,
    question: str,
    answers: Sequence[str],
    answer_type: str,
    question_type: str,
    majority_answer: str | None = None,
) -> dict[str, Any]:
    return {
        "question_id": question_id,
        "image_id": image_id,
        "image": str(image),
        "question": " ".join(question.split()),
        "answers": list(answers),
        "majority_answers": [majority_answer] if majority_answer else majority(answers),
        "answer_type": answer_type,
        "question_type": " ".join(question_type.lower().split()),
        "group": group_of(answer_type),
    }

"""A small study with replies, votes, spending and checkpoints, to keep as a release made it.

PYTHONPATH=RELEASE/src:tests python -m support.released_study RELEASE tests/stored/NAME.tar.xz

RELEASE is a checkout of that release.
"""

import os
import sys
import tarfile
import tempfile
from pathlib import Path

from PIL import Image

from support import fake_backend, tables
from support.fake_server import KEYS, PRICE, FakeServer
from support.project import Project
from support.raters import flout

PORT = 18713
"""Fixed, since a server's address is part of every reply's key."""
QUESTIONS = {"Is the dog asleep?": "yes", "Is the door open?": "no", "What is the cup?": "red"}
FUNCTION = """
def answer(prompt, image):
    return "yes" if len(prompt) % 3 else "no"
"""
TARGETS = ("paper", "results/cost.csv", "results/table5.csv")


def make(project, server):
    from support import tiny

    folder, rows = project.directory, []
    for number in range(8):
        Image.new("RGB", (16, 16), (30 * number, 90, 0)).save(folder / f"{number}.png")
        rows += [[f"{number}.png", *asked] for asked in QUESTIONS.items()]
    tables.write(folder / "questions.csv", ["image", "question", "answers"], rows)
    texts = [*QUESTIONS, *QUESTIONS.values(), "USER: ASSISTANT: dusty Give a very brief answer."]
    tiny.idefics3(folder / "tiny", tiny.word_tokenizer(texts))
    (folder / "mine.py").write_text(FUNCTION)
    project.configure(
        dataset={"kind": "table", "path": "questions.csv"},
        sample={"sampler": "random", "size": 6},
        models={
            "gpt": server.entry("openai", "gpt", price=PRICE),
            "claude": server.entry("anthropic", "claude", price=PRICE, batch=True),
            "tiny": {"backend": "transformers", "id": "tiny", "answer": {"max_tokens": 2}},
            "served": server.entry("openai-compatible", "served", price=PRICE),
            "mine": {"backend": "python", "id": "mine.py:answer"},
        },
        generators=["served"],
        evaluate=["gpt", "claude", "served", "mine"],
        modifiers=["visual"],
        controls=["repeat"],
        verification={"by": "people", "votes": 1, "model": "claude"},
        judge={"kind": "vqa"},
        budget_usd=5,
        train={"model": "tiny", "samplers": ["random"], "steps": 4, "rank": 2, "size": 4},
    )
    project.run(tasks := "results/verification/study/tasks.parquet")
    listed = project.read(tasks.removeprefix("results/")).query("expected == ''")["task_id"]
    votes = [[task, "rater", "correct" if n else "incorrect"] for n, task in enumerate(listed)]
    path = tables.write(folder / "votes.csv", ["task_id", "rater", "vote"], votes)
    flout(project, "votes", "import", path)
    project.run(*TARGETS)


def main(checkout, archive):
    os.environ.update(KEYS)
    with tempfile.TemporaryDirectory() as folder, FakeServer(PORT) as server:
        server.behave = lambda call, _: fake_backend.reply_to(call.model, call.prompt, call.image)
        project = Project(Path(folder), Path(checkout))
        make(project, server)

        def kept(member):
            left_out = {".snakemake", "logs", "features"} & set(Path(member.name).parts)
            return None if left_out else member

        with tarfile.open(archive, "w:xz") as file:
            file.add(folder, ".", filter=kept)


if __name__ == "__main__":
    main(*sys.argv[1:])

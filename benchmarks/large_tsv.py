"""Memory for reading a VLMEvalKit TSV of 2 GB, and taking a sample's images out of it."""

import base64
import io
import tempfile
from pathlib import Path

from PIL import Image

from scale import measure
from support.project import Project

BYTES = 2_000_000_000

if __name__ == "__main__":
    Image.effect_noise((640, 480), 30).convert("RGB").save(photo := io.BytesIO(), "JPEG")
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "large.tsv").open("w") as file:
            file.write("index\tquestion\tA\tB\tanswer\timage\n")
            rows = 0
            while file.tell() < BYTES:
                image = base64.b64encode(photo.getvalue() + str(rows).encode()).decode()
                file.write(f"{rows}\tWhat is number {rows}?\tcat\tdog\tA\t{image}\n")
                rows += 1
        project = Project(Path(folder))
        project.configure(dataset={"kind": "vlmevalkit", "path": "large.tsv"})
        seconds, memory = measure(project, "results/samples/study.parquet")
    print(f"{rows:,} rows in {BYTES / 1e9:.0f} GB: {seconds:.0f} s, {memory:.0f} MB")

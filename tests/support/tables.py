"""Users' tables, clean and as people save them."""

import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from flout.storage.hashing import number

RECORDED = (
    "question_id image question answers model generator modifier modified_question "
    "original_answer modified_answer"
).split()


def recorded_rows(questions, models=("m",), generators=("g",)):
    """Closed questions that are answered right, and wrongly in one modified pair of five."""
    return [
        [
            *(f"q{n}", f"image {n // 2}", f"Is the dog number {n} asleep?", "yes"),
            *(model, generator, "visual", f"Is the small dog number {n} asleep?"),
            *("Yes.", "No." if number(n, model, generator) % 5 == 0 else "yes"),
        ]
        for n in range(questions)
        for model in models
        for generator in generators
    ]


def as_csv(rows, delimiter=",", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()


def write(path, header, rows):
    """In the format that the name's ending stands for."""
    records = [dict(zip(header, row, strict=True)) for row in rows]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [header, *rows]:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        path.write_text(as_csv([header, *rows], "\t" if path.suffix == ".tsv" else ","))
    return path

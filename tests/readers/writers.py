"""One data frame, written in each table format."""

import gzip
import json
from pathlib import Path

import openpyxl
import pyarrow as pa
from pyarrow import feather, parquet


def table(frame):
    return pa.Table.from_pandas(frame, preserve_index=False)


def records(frame):
    return frame.to_dict("records")


def workbook(frame, path):
    book = openpyxl.Workbook()
    for row in [list(frame.columns), *frame.to_numpy().tolist()]:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if isinstance(cell.value, str)):
        cell.data_type = "s"
    book.save(path)


def stream(frame, path):
    with pa.ipc.new_stream(str(path), table(frame).schema) as writer:
        writer.write(table(frame))


def parts(frame, path):
    path.mkdir(exist_ok=True)
    (path / "_SUCCESS").touch()
    for number, part in zip((2, 10), (frame[:1], frame[1:]), strict=True):
        parquet.write_table(table(part), path / f"part.{number}.parquet")


def _json_lines(frame):
    return "".join(json.dumps(each) + "\n" for each in records(frame)).encode()


WRITERS = {
    "run.csv": lambda frame, path: frame.to_csv(path, index=False),
    "run.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "excel.csv": lambda frame, path: frame.to_csv(
        path, index=False, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "run.csv.gz": lambda frame, path: path.write_bytes(
        gzip.compress(frame.to_csv(index=False).encode(), mtime=0)
    ),
    "run.jsonl": lambda frame, path: path.write_bytes(_json_lines(frame)),
    "run.jsonl.zst": lambda frame, path: path.write_bytes(
        pa.compress(_json_lines(frame), "zstd", asbytes=True)
    ),
    "records.json": lambda frame, path: path.write_text(json.dumps(records(frame), indent=1)),
    "wrapped.json": lambda frame, path: path.write_text(json.dumps({"model": "m", "rows": records(frame)})),
    "columns.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("list"))),
    **{
        f"pandas-{orient}.json": lambda frame, path, orient=orient: frame.to_json(
            path, orient=orient, double_precision=15
        )
        for orient in ("columns", "index", "split")
    },
    "run.parquet": lambda frame, path: parquet.write_table(table(frame), path),
    "run.feather": lambda frame, path: feather.write_feather(table(frame), path),
    "run.arrow": stream,
    "run.xlsx": workbook,
    "parts": parts,
}


def saved(frame, name):
    WRITERS[name](frame, Path(name))
    return Path(name)

import gzip
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

from tests.files import refusal, write
from tests.readers.writers import saved
from workbench.readers import limits

FRAME = pd.DataFrame({"text": ["a private remark"] * 50, "gold": "a", "pred": "b"})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\n\n", "empty"),
        (b"gold,pred\n", "no rows"),
        (b"[]", "no rows"),
        (bytes(range(256)) * 9, "binary"),
        (b"gold,pred\n" + "é,é\n".encode() * 30_000 + b"a,\xff\n", "line 30002"),
        (b"gold,gold,pred\na,b,a\n", "both named gold"),
        (b"gold,score\n1,0.5\n0,a private remark\n", "line 3"),
        (b'[{"gold": "a private remark", "pred"', "cut short"),
        (b'{"gold": 1, "pred": 1, "x": ' + b"[" * 101 + b"]" * 101 + b"}\n", "100 levels"),
        (b"[" * 10**6, "100 levels"),
        (b"gold,pred\n" + b"".join(b"c%d,c0\n" % i * 3 for i in range(5001)), "5,000 classes"),
        (b"text,gold,pred\n" + b"x" * (2**24 + 1) + b",a,a\n", "16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_bad_input_gets_one_line_that_names_the_cause_and_nothing_is_written(command, content, words):
    message = command.refusal("export", write("run.csv", content), "-o", "out.csv")
    assert words in message and message.count("\n") == 1 and "private" not in message
    assert [path.name for path in Path().iterdir()] == ["run.csv"]


@pytest.mark.parametrize(
    "name",
    ["run.csv.gz", "run.jsonl.zst", "records.json", "run.parquet", "run.feather", "run.arrow", "run.xlsx"],
)
def test_a_truncated_file_is_refused(name):
    whole = saved(FRAME, name).read_bytes()
    assert "cut short" in refusal(whole[: len(whole) * 3 // 4], name)


def test_the_limit_on_rows_is_named(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 10)
    for name in ("run.csv", "run.jsonl", "run.parquet", "run.arrow"):
        assert "limit of 10" in refusal(saved(FRAME, name).read_bytes(), name)


def test_brackets_inside_strings_are_not_nesting(command):
    assert (
        command.json(
            "report", write("run.jsonl", '{"text": "\\\\\\"' + "[" * 500 + '", "gold": 1, "pred": 1}\n')
        )["n"]
        == 1
    )


def bomb(name):
    if name.endswith(".xlsx"):
        with zipfile.ZipFile(saved(FRAME, "run.xlsx")) as source, zipfile.ZipFile(name, "w") as target:
            for entry in source.namelist():
                target.writestr(entry, source.read(entry).replace(b'r="C51"', b'r="XFD1048576"'))
        return name
    filler = b"a,b\n" * 2**22 if "rows" in name else bytes(2**24)
    packed = gzip.compress(filler, 1) if name.endswith(".gz") else pa.compress(filler, "zstd", asbytes=True)
    return write(name, packed * 1024)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
@pytest.mark.parametrize("name", ["zeros.csv.gz", "rows.csv.zst", "far.xlsx"])
def test_a_bomb_is_refused_under_a_memory_cap(name):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))

    done = subprocess.run(
        [sys.executable, "-m", "workbench", "report", bomb(name)],
        capture_output=True,
        text=True,
        preexec_fn=cap,
    )
    assert done.returncode == 2 and "limit" in done.stderr and "Traceback" not in done.stderr

"""Which task and model a log is of, and when it was made."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from workbench.options import LOG_NAME
from workbench.readers.compression import unpacked
from workbench.readers.encoding import as_utf8
from workbench.readers.formats.logs import inspect_archive, inspect_json, lm_eval_results
from workbench.readers.formats.logs.records import Record, first_keys, read_document
from workbench.readers.sheet import Reading
from workbench.readers.source import Source, read_source

_HEAD = 2**17


@dataclass(frozen=True)
class Log:
    path: Path
    task: str
    model: str | None
    time: datetime
    is_finished: bool = True


def is_log(path: Path) -> bool:
    """By its name, so that a damaged log is not overlooked, or else by how it starts."""
    if LOG_NAME.fullmatch(path.name):
        return True
    if not {".json", ".jsonl"} & set(path.suffixes):
        return False
    try:
        with pa.input_stream(str(path)) as stream:
            head = Source.of(str(path), stream.read(_HEAD).removeprefix(b"\xef\xbb\xbf"))
    except (OSError, UnicodeError, pa.ArrowException):
        return False
    return inspect_json.recognise(head) or {"doc_id", "filtered_resps"} <= first_keys(head, "doc_id")


def identified(path: Path, reading: Reading) -> Log:
    named = lm_eval_results.SAMPLES.match(path.name)
    if named is None and (header := _inspect_header(path, reading)) is not None:
        spec = header.child("eval")
        time = _time(spec.get("created", str), path)
        is_finished = header.get("status", str) == "success"
        return Log(path, spec.need("task", str), spec.get("model", str), time, is_finished)
    if named is None:
        task = re.sub(r"^samples_|\.jsonl?(\.\w+)?$", "", path.name)
        return Log(path, task, lm_eval_results.model_of(path, None, reading), _time(None, path))
    day, _, hour = named["time"].partition("T")
    time = _time(f"{day}T{hour.replace('-', ':')}", path)
    return Log(path, named["task"], lm_eval_results.model_of(path, named["time"], reading), time)


def _inspect_header(path: Path, reading: Reading) -> Record | None:
    source = unpacked(read_source(path, reading.progress), reading.progress)
    if path.suffix == ".eval":
        return inspect_archive.header_of(source)
    source = as_utf8(source, reading.notices, reading.options.encoding)
    if inspect_json.recognise(source):
        return read_document(source)
    if LOG_NAME.fullmatch(path.name) and not path.name.startswith("samples_"):
        raise source.damaged("The Inspect log")
    return None


def _time(written: str | None, path: Path) -> datetime:
    try:
        return datetime.fromisoformat(written or "").astimezone(UTC)
    except (ValueError, OverflowError):
        return datetime.fromtimestamp(path.stat().st_mtime, UTC)

"""Made-up logs in the shapes that the tools write."""

import io
import json
import struct
import zipfile
import zlib

import pyarrow as pa
import pytest

from tests.files import write
from workbench.errors import WorkbenchError
from workbench.options import Options
from workbench.readers.formats import read_sheet
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading
from workbench.redaction import Redactor


class Read:
    """A file's sheet. Indexing gives the values of a role, or else of a metadata column."""

    def __init__(self, content, name="log.json", role=None, **options):
        reading = Reading(Options(**options), role=role)
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        self.sheet = read_sheet(write(name, content), reading, options.get("format"))
        self.columns = assign_roles(self.sheet, options.get("col", ()))
        self.choices = reading.notices.choices
        self.warnings = " ".join(each.render(Redactor()) for each in reading.notices.warnings)
        self.guesses = " ".join(each.render(Redactor()) for each in reading.notices.guesses)

    def __getitem__(self, name):
        column = self.columns.get(name) or {each.name: each for each in self.columns.all}[name]
        return column.values.to_pylist()


def refused(content, **options):
    with pytest.raises(WorkbenchError) as caught:
        Read(content, **options)
    return str(caught.value)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def harness(doc_id, target, requests, responses, doc=None, filter="none", **metrics):
    return {
        "doc_id": doc_id,
        "doc": doc or {"topic": "birds"},
        "target": target,
        "arguments": {f"gen_args_{i}": {"arg_0": a, "arg_1": b} for i, (a, b) in enumerate(requests)},
        "resps": [[each] for each in responses],
        "filtered_resps": responses,
        "filter": filter,
        "metrics": list(metrics),
        **metrics,
    }


def question(doc_id, target, scores, **rest):
    requests = [("Which sings?", f" {choice}") for choice in scores]
    return harness(doc_id, target, requests, [[str(score), "False"] for score in scores.values()], **rest)


def generated(doc_id, target, answer, **rest):
    return harness(doc_id, target, [("Which sings?", {"until": ["\n"]})], [answer], **rest)


def sample(id, value="C", output="a wren", **fields):
    return {
        "id": id,
        "epoch": 1,
        "input": "Which sings?",
        "target": "a wren",
        "output": {"choices": [{"message": {"role": "assistant", "content": output}}]},
        "scores": {} if value is None else {"match": {"value": value, "explanation": "as judged"}},
        **fields,
    }


HEADER = {
    "version": 2,
    "status": "success",
    "eval": {"run_id": "r1", "task": "birdsong", "dataset": {"name": "birds"}, "model": "acme/small"},
    "plan": {},
}


def inspect_log(*samples):
    return {**HEADER, "samples": list(samples)}


def entries(*samples):
    return {"header.json": HEADER, **{f"samples/{i}.json": each for i, each in enumerate(samples)}}


def deflated(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, value in files.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(value), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def zstd(files, declared=None):
    """A ZIP of method 93, with two frames in each entry."""
    body = directory = b""
    for name, value in files.items():
        data = json.dumps(value).encode()
        packed = b"".join(pa.compress(part, "zstd", asbytes=True) for part in (data[:9], data[9:]))
        sizes = (zlib.crc32(data), len(packed), declared or len(data), len(name), 0)
        shared = struct.pack("<5H3I2H", 63, 0, 93, 0, 33, *sizes)
        directory += b"PK\1\2?\0" + shared + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + shared + name.encode() + packed
    end = struct.pack("<4H2IH", 0, 0, len(files), len(files), len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + end


def tokens(*pairs):
    return {"content": [{"token": token, "logprob": value, "top_logprobs": []} for token, value in pairs]}


def completion(text, logprobs):
    choice = {"message": {"role": "assistant", "content": text}, "logprobs": logprobs}
    return {"id": "chatcmpl-1", "object": "chat.completion", "choices": [choice]}


def batched(custom_id, body):
    response = body and {"status_code": 200, "body": body}
    return {"id": "batch_req_1", "custom_id": custom_id, "response": response, "error": None}


def scored(**scores):
    return [{"label": label, "score": score} for label, score in scores.items()]


def response(*items, **fields):
    settings = {"text": {"format": {"type": "text"}}, "prompt": None, "error": None, "status": "completed"}
    return {"id": "resp_1", "object": "response", **settings, "output": list(items), **fields}


def message(*texts, **fields):
    return {"type": "message", "content": [{"type": "output_text", "text": text, **fields} for text in texts]}


def text_completion(text, *pairs):
    logprobs = {"tokens": [a for a, _ in pairs], "token_logprobs": [b for _, b in pairs]} if pairs else None
    return {"id": "cmpl-1", "object": "text_completion", "choices": [{"text": text, "logprobs": logprobs}]}


def ranked(text, **scores):
    labels = sorted(scores, key=scores.get, reverse=True)
    return {"sequence": text, "labels": labels, "scores": [scores[label] for label in labels]}

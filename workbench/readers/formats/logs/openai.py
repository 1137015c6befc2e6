"""OpenAI-style chat completions, with the log-probability of each token."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa

from workbench.core import column_names
from workbench.core.column import as_text
from workbench.readers import limits
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.records import Record, as_number, first_keys, read_records
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_SENTINEL = -9999  # stands for a token too unlikely to have been measured
_TOKENS = re.compile(rb'"content"\s*:\s*\[\s*\{[^{}]{0,200}?"(?:logprob|top_logprobs|token)"\s*:')
_COMPLETION = re.compile(rb'"object"\s*:\s*"chat\.completion"|"id"\s*:\s*"batch_req_')
_HYPOTHESIS_NAMES = {*column_names.USUAL["hypothesis"], *column_names.USUAL["pred"]}


@dataclass(frozen=True)
class Completion:
    fields: dict[str, Any]  # the rest of the record
    message: str | None
    tokens: list[str | None] | None
    logprobs: list[float | None] | None
    choices: int


def recognise(source: Source) -> bool:
    if not source.head.lstrip().startswith((b"{", b"[")):
        return False
    # A long prompt may come before the first token.
    is_long = len(source.head.rpartition(b"\n")[2]) > len(source.head) / 2
    start = memoryview(source.buffer)[: limits.FIELD_BYTES] if is_long else source.head
    if _TOKENS.search(start):
        return True
    keys = first_keys(source, "choices", "custom_id")
    return ("choices" in keys or {"custom_id", "response"} <= keys) and bool(_COMPLETION.search(start))


def read(source: Source, reading: Reading) -> Sheet:
    records = read_records(source, reading)
    completions = [_completion(record) for record in records]
    found = list(dict.fromkeys(name for each in completions for name in each.fields))
    # No role is fixed, so that the other fields are found by name just as in a table.
    draft = Draft(source.name, records)
    warn = partial(_warn, records, reading)
    if any(each.logprobs for each in completions):
        draft.add("logprobs", pa.array([each.logprobs for each in completions], pa.list_(pa.float64())))
        draft.add("tokens", pa.array([each.tokens for each in completions], pa.list_(pa.string())))
        warn("(has|have) no log-probabilities", [each.logprobs is None for each in completions])
        unmeasured = [None in (each.logprobs or ()) for each in completions]
        warn("(has|have) tokens whose log-probability is -9999 or null, which are left out", unmeasured)
    elif reading.role == "logprobs":
        raise source.fault("No record has log-probabilities.", "Make the requests with logprobs set to true.")
    messages = [each.message for each in completions]
    if any(message is not None for message in messages):
        has_hypothesis = any(column_names.plain(name) in _HYPOTHESIS_NAMES for name in found)
        draft.add("model_message" if has_hypothesis else "hypothesis", messages)
        if not has_hypothesis and reading.role != "logprobs":
            warn("(has|have) no message, which is read as empty", [each is None for each in messages])
    warn("(has|have) several choices, of which the first is read", [each.choices > 1 for each in completions])
    for name in found:
        values = [each.fields.get(name) for each in completions]
        draft.add(f"record.{name}" if name in draft.columns else name, values)
    return replace(draft.sheet(), is_unordered="custom_id" in records[0].fields)


def _completion(record: Record) -> Completion:
    fields = dict(record.fields)
    body = record
    if "custom_id" in fields or str(fields.get("id")).startswith("chatcmpl-"):
        # The service's own ID would match nothing in another file.
        fields |= {"request_id": fields.pop("id")} if "id" in fields else {}
        fields |= {"id": fields.pop("custom_id")} if "custom_id" in fields else {}
    response = fields.get("response", "")
    if isinstance(response, dict) and {"body", "choices"} & set(response):
        body = record.inner(fields.pop("response"))
        body = body.child("body") if "body" in response else body
    elif response is None:
        del fields["response"]
    choice, choices = body, body.fields.get("choices")
    # A record's own `choices` may be the options of a question.
    if not (isinstance(choices, list) and all(isinstance(each, dict) for each in choices)):
        choices = []
    if choices and {"message", "logprobs"} & set(choices[0]):
        choice = body.inner(choices[0])
        fields.pop("choices", None)
        fields.setdefault("finish_reason", choice.get("finish_reason", str))
    holder = choice.child("logprobs") if "logprobs" in choice.fields else choice
    if holder is record and isinstance(fields.get("content"), str):
        holder = record.inner({})
    entries = [record.inner(each) for each in holder.get("content", list) or []]
    fields.pop("content" if holder is record else "logprobs", None)
    return Completion(
        fields,
        _message(choice, entries),
        [as_text(entry.need("token", str)) for entry in entries] or None,
        [_logprob(entry) for entry in entries] or None,
        0 if choice is body else len(choices),
    )


def _logprob(entry: Record) -> float | None:
    if "logprob" not in entry.fields:
        raise entry.fault("A token has no logprob.")
    number = as_number(entry.get("logprob", float, int))
    return None if number is None or number <= _SENTINEL else number


def _message(choice: Record, entries: Sequence[Record]) -> str | None:
    if isinstance(choice.fields.get("message"), dict):
        message = choice.child("message")
        content = message.get("content", str)
        return as_text(message.get("refusal", str) if content is None else content)
    if not entries:
        return None
    try:
        # A token may be part of a character, which only its bytes can tell.
        return b"".join(bytes(entry.get("bytes", list)) for entry in entries).decode()
    except (TypeError, ValueError):
        return "".join(entry.need("token", str) for entry in entries)


def _warn(records: Sequence[Record], reading: Reading, what: str, flags: Sequence[bool]) -> None:
    if any(flags):
        first = records[flags.index(True)]
        reading.notices.warn(
            "{count:,} record(s) of {file} " + what + ". The first is on line {line}.",
            count=sum(flags),
            file=first.file,
            line=first.line,
        )

"""What OpenAI-style services reply: the message of each record, and the log-probability of each token."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from workbench.core import column_names
from workbench.core.column import as_text
from workbench.readers import limits
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.openai_record import WRAPPERS, Completion
from workbench.readers.formats.logs.records import Record, first_keys, read_records
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_TOKENS = re.compile(
    rb'"content"\s*:\s*\[\s*\{[^{}]{0,200}?"(?:logprob|top_logprobs|token)"\s*:'
    rb'|"logprobs"\s*:\s*\{[^{}]{0,20000}?"token_logprobs"\s*:'
)
_REPLY = re.compile(
    rb'"object"\s*:\s*"(?:chat\.completion|text_completion|response)"|"type"\s*:\s*"output_text"'
    rb'|"id"\s*:\s*"(?:batch_req_|vllm-|cmpl-|chatcmpl-)'
    rb'|"choices"\s*:\s*\[\s*\{[^{}]{0,200}?"(?:message"\s*:\s*\{|finish_reason")'
)
_RESPONSE_ID = re.compile(rb'"id"\s*:\s*"resp_')
_HOLDERS = ("choices", "output_text", "error", *WRAPPERS)  # A first request that failed leaves only `error`.


def recognise(source: Source) -> bool:
    if not source.head.lstrip().startswith((b"{", b"[")):
        return False
    # A long prompt may come before the first token.
    is_long = len(source.head.rpartition(b"\n")[2]) > len(source.head) / 2
    start = memoryview(source.buffer)[: limits.FIELD_BYTES] if is_long else source.head
    if _TOKENS.search(start):
        return True
    if (opening := first_keys(source, "object", "id", "prompt", "input", *_HOLDERS)).isdisjoint(_HOLDERS):
        return False
    return bool(_REPLY.search(start) or ("output_text" in opening and _RESPONSE_ID.search(start)))


def read(source: Source, reading: Reading) -> Sheet:
    records = read_records(source, reading)
    completions = [Completion.of(record) for record in records]
    if all(each.has_failed for each in completions):
        raise source.fault("Every request failed, so there is nothing to score.", "Send them again.")
    found = list(dict.fromkeys(name for each in completions for name in each.fields))
    # No role is fixed, so that the other fields are found by name just as in a table.
    draft = Draft(source.name, records)
    _add_logprobs(draft, completions, source, reading)
    _add_messages(draft, completions, found, source, reading)
    if any(each.calling for each in completions):
        draft.add("conversation", [as_text(_conversation(each)) for each in completions])
    warn = partial(_warn, records, reading)
    warn("(has|have) several choices, of which the first is read", [each.choices > 1 for each in completions])
    warn(
        "(is|are) incomplete, and (is|are) read as far as (it goes|they go)",
        [each.is_incomplete for each in completions],
    )
    warn("(echoes|echo) the prompt, which is scored with the rest", [each.is_echo for each in completions])
    for name in found:
        values = [each.fields.get(name) for each in completions]
        if name != "finish_reason" or any(values):
            draft.add(f"record.{name}" if name in draft.columns else name, values)
    if reading.role and "request_id" in found and "id" not in found:
        reading.notices.guess(
            "The IDs in {file} are taken for the service's own, so they pair with nothing. "
            "If they are yours, pass --col id=request_id.",
            file=source.name,
        )
    return replace(draft.sheet(), is_unordered="custom_id" in records[0].fields)


def _conversation(completion: Completion) -> list[Any]:
    """What was sent, if the record has it, and then the reply with its tool calls."""
    fields = completion.fields
    holders = [fields, *(fields[name] for name in ("request", "body") if isinstance(fields.get(name), dict))]
    sent: list[Any] = next(
        (each["messages"] for each in holders if isinstance(each.get("messages"), list)), []
    )
    return [*sent, *(completion.calling or [{"role": "assistant", "content": completion.message}])]


def _add_logprobs(draft: Draft, completions: Sequence[Completion], source: Source, reading: Reading) -> None:
    if not any(each.logprobs for each in completions):
        if reading.role == "logprobs":
            raise source.fault(
                "No record has log-probabilities.",
                "Ask for them in the requests: with logprobs, or in the Responses API with "
                "message.output_text.logprobs in include.",
            )
        return
    draft.add("logprobs", pa.array([each.logprobs or None for each in completions], pa.list_(pa.float64())))
    draft.add("tokens", pa.array([each.tokens or None for each in completions], pa.list_(pa.string())))
    warn = partial(_warn, draft.records, reading)
    warn("(has|have) no log-probabilities", [not each.logprobs for each in completions])
    # Nothing comes before the first token of an echo, so it never has one.
    unmeasured = [None in (each.logprobs[1:] if each.is_echo else each.logprobs) for each in completions]
    warn("(has|have) tokens whose log-probability is -9999 or null, which are left out", unmeasured)


def _add_messages(
    draft: Draft, completions: Sequence[Completion], found: Sequence[str], source: Source, reading: Reading
) -> None:
    """The messages fill the role that the file was given for, unless the records have a field of their own for it."""
    role = reading.role if reading.role in ("gold", "pred", "reference") else "hypothesis"
    usual = {*column_names.USUAL[role], *(column_names.USUAL["pred"] if role == "hypothesis" else ())}
    has_own = any(column_names.plain(name) in usual for name in found)
    is_needed = not has_own and reading.role not in ("logprobs", "text")
    messages = [each.message for each in completions]
    if all(message is None for message in messages):
        options = reading.options
        has_other_use = options.hyp or options.pred or options.probs or "logprobs" in draft.columns
        has_other_use = has_other_use or any(each.calling for each in completions)
        is_all_there_is = not options.col and (reading.role or not has_other_use)
        if is_needed and is_all_there_is and any(each.is_reply for each in completions):
            raise source.fault("No record has a message. The replies may hold only reasoning.")
        return
    draft.add("model_message" if has_own else role, messages)
    if is_needed:
        warn = partial(_warn, draft.records, reading)
        outcome = "no message, which is read as empty" if role == "hypothesis" else "no message"
        warn("failed, and so (has|have) " + outcome, [each.has_failed for each in completions])
        warn(
            "(has|have) " + outcome,
            [
                each.message is None and not (each.has_failed or (each.calling and not reading.role))
                for each in completions
            ],
        )


def _warn(records: Sequence[Record], reading: Reading, what: str, flags: Sequence[bool]) -> None:
    if any(flags):
        first = records[flags.index(True)]
        reading.notices.warn(
            "{count:,} record(s) of {file} " + what + ". The first is on line {line}.",
            count=sum(flags),
            file=first.file,
            line=first.line,
        )

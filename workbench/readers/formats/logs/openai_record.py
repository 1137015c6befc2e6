"""One record of an OpenAI-style service: a chat completion, a text completion or a response, alone or wrapped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.core.column import as_text
from workbench.readers.formats.logs.records import Record, as_number

WRAPPERS = (
    "response",
    "completion",
    "output",
)  # the fields under which a record may hold the service's reply
_OBJECTS = ("chat.completion", "text_completion", "response")
_SENTINEL = -9999  # stands for a token too unlikely to have been measured
_SERVICE_ID = re.compile(r"(chatcmpl|cmpl)-.*|resp_.*")
# Other services give a random string, or nothing. Any other ID is one that the user put in its place.
_OPAQUE_ID = re.compile(r"gen-.*|[A-Za-z\d]{24,}|[\da-f]{16}(-\w+)?|[\da-f]{8}(-[\da-f]{4,12}){4}|")
_ITEM = re.compile(r"message|reasoning|\w+_call")
_NO_RESULT = ("failed", "cancelled", "queued", "in_progress")


@dataclass
class Completion:
    fields: dict[str, Any]  # the rest of the record
    message: str | None = None
    tokens: list[str | None] = field(default_factory=list)
    logprobs: list[float | None] = field(default_factory=list)
    calling: list[Any] = field(default_factory=list)  # the reply as messages, if it calls a tool
    choices: int = 0
    is_reply: bool = True  # and not just a row, with or without log-probabilities
    has_failed: bool = False
    is_incomplete: bool = False
    is_echo: bool = False  # the text starts with the prompt

    @classmethod
    def of(cls, record: Record) -> "Completion":
        found = cls(dict(record.fields))
        body = found._unwrapped(record)
        # What is read from an unwrapped reply is no longer among the other fields.
        rest = found.fields if body is record else {}
        if _is_response(body):
            found._read_response(body, rest)
        elif choices := _choices(body):
            rest.pop("choices", None)
            found._read_choices(choices)
        else:
            found._read_bare(body, rest)
        has_error = any(each.fields.get("error") for each in (record, body))
        is_answered = found.message is not None or (
            body is record and not found.is_reply and _has_answer(record)
        )
        found.has_failed = not is_answered and (has_error or body.fields.get("status") in _NO_RESULT)
        found._set_id(is_unwrapped=body is record, is_whole=record.fields.get("object") in _OBJECTS)
        return found

    def _unwrapped(self, record: Record) -> Record:
        if self.fields.get("response", "") is None:
            del self.fields["response"]
        for name in WRAPPERS:
            if isinstance(self.fields.get(name), dict):
                inner = record.child(name)
                is_batched = name == "response" and {"body", "status_code"} & set(inner.fields)
                if is_batched or "choices" in inner.fields or _is_response(inner):
                    del self.fields[name]
                    return inner.child("body") if is_batched else inner
        return record

    def _set_id(self, is_unwrapped: bool, is_whole: bool) -> None:
        """The service's own ID would match nothing in another file."""
        given = str(self.fields.get("id") or "")
        is_opaque = is_whole and isinstance(self.fields.get("id"), str) and _OPAQUE_ID.fullmatch(given)
        is_the_services = is_opaque or (is_unwrapped and _SERVICE_ID.fullmatch(given))
        if "id" in self.fields and ("custom_id" in self.fields or is_the_services):
            self.fields["request_id"] = self.fields.pop("id")
        if "custom_id" in self.fields:
            self.fields["id"] = self.fields.pop("custom_id")

    def _read_response(self, body: Record, rest: dict[str, Any]) -> None:
        output = body.fields.get("output")
        items = [body.inner(each) for each in output] if isinstance(output, list) else []
        messages = [item for item in items if item.get("type", str) == "message"]
        parts = [part for message in messages for part in _parts(message)]
        self.message = _text_of(parts) or as_text(body.get("output_text", str)) or None
        self._read_entries([part.inner(each) for part in parts for each in part.get("logprobs", list) or []])
        if any(str(item.fields.get("type")).endswith("_call") for item in items):
            self.calling = [item.fields for item in items]
        self.is_incomplete = body.fields.get("status") == "incomplete"
        self.fields.setdefault("finish_reason", body.child("incomplete_details").get("reason", str))
        rest.pop("output_text", None)
        # Here `text` and `prompt` are settings, unless the user put an example's own there.
        for name in ("output", "text", "prompt"):
            if not isinstance(rest.get(name), str):
                rest.pop(name, None)

    def _read_choices(self, choices: Sequence[Record]) -> None:
        self.choices, first = len(choices), choices[0]
        self.fields.setdefault("finish_reason", first.get("finish_reason", str))
        self._read_logprobs(first.child("logprobs"))
        if isinstance(first.fields.get("message"), dict):
            message = first.child("message")
            if message.fields.get("tool_calls") or message.fields.get("function_call"):
                self.calling = [{"role": "assistant", **message.fields}]
            text = _text_of(_parts(message))
            self.message = as_text(message.get("refusal", str)) if text is None else text
        elif "text" in first.fields:
            self.message = as_text(first.get("text", str))

    def _read_bare(self, body: Record, rest: dict[str, Any]) -> None:
        """Log-probabilities that were saved without the reply around them."""
        self.is_reply = False
        if "logprobs" in body.fields:
            self._read_logprobs(body.child("logprobs"))
            rest.pop("logprobs", None)
        elif not isinstance(body.fields.get("content"), str):
            self._read_logprobs(body.inner({"content": body.fields.get("content")}))
            rest.pop("content", None)

    def _read_logprobs(self, holder: Record) -> None:
        """The tokens, and the message that they spell, which stands if there is no other."""
        if values := holder.get("token_logprobs", list):
            tokens = holder.need("tokens", list)
            if len(tokens) != len(values):
                raise holder.fault("The fields tokens and token_logprobs differ in length.")
            entries = [holder.inner({"token": a, "logprob": b}) for a, b in zip(tokens, values, strict=True)]
            self.is_echo = values[0] is None
        else:
            entries = [holder.inner(each) for each in holder.get("content", list) or []]
        self._read_entries(entries)
        self.message = _spelled(entries) if entries else None

    def _read_entries(self, entries: Sequence[Record]) -> None:
        self.tokens = [as_text(entry.need("token", str)) for entry in entries]
        self.logprobs = [_logprob(entry) for entry in entries]


def _has_answer(record: Record) -> bool:
    """Whether a plain row holds an output, in which case its `error` is only another column."""
    return any(isinstance(record.fields.get(name), str) for name in (*WRAPPERS, "output_text"))


def _is_response(body: Record) -> bool:
    """Whether this is a reply of the Responses API."""
    output = body.fields.get("output")
    has_items = isinstance(output, list) and any(
        isinstance(each, dict) and _ITEM.fullmatch(str(each.get("type"))) for each in output
    )
    has_text = "output_text" in body.fields and str(body.fields.get("id")).startswith("resp_")
    return body.fields.get("object") == "response" or has_items or has_text


def _choices(body: Record) -> list[Record]:
    choices = body.fields.get("choices")
    # A record's own `choices` may be the options of a question.
    if not (isinstance(choices, list) and choices and all(isinstance(each, dict) for each in choices)):
        return []
    is_reply = body.fields.get("object") in _OBJECTS or _SERVICE_ID.fullmatch(str(body.fields.get("id")))
    fits = is_reply or {"message", "logprobs", "finish_reason"} & set(choices[0])
    return [body.inner(each) for each in choices] if fits else []


def _parts(message: Record) -> list[Record]:
    content = message.get("content", str, list)
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
    return [message.inner(part) for part in parts]


def _text_of(parts: Sequence[Record]) -> str | None:
    """The text parts joined, or else the refusal. Reasoning is no part of the answer."""
    for kinds, name in ((("text", "output_text"), "text"), (("refusal",), "refusal")):
        if texts := [part.get(name, str) or "" for part in parts if part.get("type", str) in kinds]:
            return as_text("".join(texts))
    return None


def _logprob(entry: Record) -> float | None:
    if "logprob" not in entry.fields:
        raise entry.fault("A token has no logprob.")
    number = as_number(entry.get("logprob", float, int))
    return None if number is None or number <= _SENTINEL else number


def _spelled(entries: Sequence[Record]) -> str | None:
    try:
        # A token may be part of a character, which only its bytes can tell.
        return b"".join(bytes(entry.get("bytes", list)) for entry in entries).decode()
    except (TypeError, ValueError):
        return as_text("".join(entry.need("token", str) for entry in entries))

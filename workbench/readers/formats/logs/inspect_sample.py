"""What is kept of one sample in an Inspect log. Its events, which are most of the log, are let go."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.core.column import as_text
from workbench.readers.formats.logs.records import Record

_LETTERS = {"C": 1.0, "I": 0.0, "P": 0.5, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_MEDIA = ("image", "audio", "video", "document")
_OF_MESSAGE = ("role", "source", "content", "tool_calls", "tool_call_id", "function", "error")
_ATTACHMENT = re.compile(r"(?:attachment|tc)://(\w+)")


@dataclass(frozen=True)
class Score:
    value: Any
    answer: str | None = None
    explanation: str | None = None


@dataclass(frozen=True)
class Sample:
    origin: Record  # with no value
    id: str
    epoch: int
    input: str
    targets: list[str]
    choices: list[str]
    output: str | None
    scores: dict[str, Score]  # a scorer that gives several values has a `scorer.key` for each
    error: str | None
    metadata: Mapping[str, Any]
    messages: str  # as JSON
    is_conversation: bool  # and not just one reply to its input
    stop_reason: str | None  # if the model did not stop of its own accord
    limit: str | None  # that ended the sample

    @classmethod
    def of(cls, record: Record) -> "Sample":
        attached = record.child("attachments")
        target = record.get("target", str, list) or []
        messages = [_message(record.inner(each), attached) for each in record.get("messages", list) or []]
        replies = [each for each in messages if each["role"] == "assistant" and each.get("source") != "input"]
        choices = record.child("output").get("choices", list)
        stop_reason = record.inner(choices[0]).get("stop_reason", str) if choices else None
        return cls(
            origin=record.inner(None),
            id=as_text(record.need("id", int, str)) or "",
            epoch=record.get("epoch", int) or 1,
            input=_input(record, attached),
            targets=[as_text(each) or "" for each in ([target] if isinstance(target, str) else target)],
            choices=[as_text(each) or "" for each in record.get("choices", list) or []],
            output=_output(record.child("output"), attached),
            scores=_scores(record, attached),
            error=record.child("error").get("message", str),
            metadata=record.child("metadata").fields,
            messages=as_text(messages) or "",
            is_conversation=len(replies) > 1 or any(each.get("tool_calls") for each in replies),
            stop_reason=None if stop_reason in ("stop", "tool_calls", "unknown") else stop_reason,
            limit=record.child("limit").get("type", str),
        )


def _resolved(text: str | None, attached: Record) -> str:
    if (reference := _ATTACHMENT.fullmatch(text or "")) is None:
        return text or ""
    if (content := attached.get(reference[1], str)) is None:
        raise attached.fault("A text refers to an attachment that the log does not hold.")
    return str(content)


def _message(message: Record, attached: Record) -> dict[str, Any]:
    def kept(value: Any) -> Any:
        if isinstance(value, dict):
            is_media = value.get("type") in _MEDIA and value["type"] in value
            return {"type": value["type"]} if is_media else {key: kept(each) for key, each in value.items()}
        if isinstance(value, list):
            return [kept(each) for each in value]
        return _resolved(value, attached) if isinstance(value, str) else value

    fields = {key: kept(message.fields[key]) for key in _OF_MESSAGE if message.fields.get(key) is not None}
    return {**fields, "role": message.need("role", str)}


def _content(message: Record, attached: Record) -> str:
    content = message.get("content", str, list)
    if not isinstance(content, list):
        return _resolved(content, attached)
    parts = [(part.need("type", str), part) for part in map(message.inner, content)]
    return "\n".join(
        _resolved(part.get("text", str), attached) if kind == "text" else f"[{kind}]"
        for kind, part in parts
        # Scorers do not see the reasoning either.
        if kind != "reasoning"
    )


def _input(record: Record, attached: Record) -> str:
    given = record.need("input", str, list)
    if isinstance(given, str):
        return _resolved(given, attached)
    messages = [record.inner(each) for each in given]
    if len(messages) == 1:
        return _content(messages[0], attached)
    return "\n\n".join(f"{each.need('role', str)}: {_content(each, attached)}" for each in messages)


def _output(output: Record, attached: Record) -> str | None:
    if completion := output.get("completion", str):
        return _resolved(completion, attached)
    choices = output.get("choices", list)
    return _content(output.inner(choices[0]).child("message"), attached) if choices else None


def _scores(record: Record, attached: Record) -> dict[str, Score]:
    # The first version of the log has one score, with no name.
    lone = record.get("score", dict)
    scorers = record.inner(record.get("scores", dict) or ({"score": lone} if lone else {}))
    scores: dict[str, Score] = {}
    for scorer in scorers.fields:
        score = scorers.child(scorer)
        texts = (score.get(key, str) for key in ("answer", "explanation"))
        answer, explanation = (text and _resolved(text, attached) for text in texts)
        value = score.fields.get("value")
        named = {f"{scorer}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {scorer: value}
        scores |= {name: Score(_worth(each), answer, explanation) for name, each in named.items()}
    return scores


def _worth(value: Any) -> Any:
    return _LETTERS.get(value, _WORDS.get(value.lower(), value)) if isinstance(value, str) else value

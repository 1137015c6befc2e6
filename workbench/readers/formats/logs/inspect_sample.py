"""What is kept of one sample in an Inspect log. Its transcript, which is most of the log, is let go."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.core.column import as_text
from workbench.readers.formats.logs.records import Record

_LETTERS = {"C": 1.0, "I": 0.0, "P": 0.5, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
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

    @classmethod
    def of(cls, record: Record) -> "Sample":
        attached = record.child("attachments")
        target = record.get("target", str, list) or []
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
        )


def _resolved(text: str | None, attached: Record) -> str:
    if (reference := _ATTACHMENT.fullmatch(text or "")) is None:
        return text or ""
    if (content := attached.get(reference[1], str)) is None:
        raise attached.fault("A text refers to an attachment that the log does not hold.")
    return str(content)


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

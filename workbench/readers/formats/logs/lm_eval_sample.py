"""One line of an lm-evaluation-harness log, in the shapes that its versions have written."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.core.column import as_text
from workbench.readers.formats.logs.records import Record, as_number

_NOT_METRICS = {
    *("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"),
    *("doc_hash", "prompt_hash", "target_hash"),
}


@dataclass(frozen=True)
class Sample:
    record: Record
    requests: list[list[Any]]  # a context, then a continuation or the settings for generating
    responses: list[Any]  # one for each request, filtered

    @classmethod
    def of(cls, record: Record) -> "Sample":
        arguments = _in_order(record.need("arguments", dict, list))
        requests = [_in_order(request) for request in arguments]
        responses = record.need("filtered_resps", list)
        if not requests or not all(isinstance(request, list) and request for request in requests):
            raise record.fault("The field arguments must hold the requests that were made.")
        if len(requests) != len(responses):
            raise record.fault(
                "There are {asked} request(s) in arguments but {answered} in filtered_resps.",
                asked=len(requests),
                answered=len(responses),
            )
        return cls(record, requests, responses)

    @property
    def kind(self) -> str:
        if len(self.requests[0]) == 1:
            return "rolling"
        if not isinstance(self.requests[0][1], str):
            return "text"
        return "choice" if len(self.requests) > 1 else "continuation"

    @property
    def doc(self) -> Mapping[str, Any]:
        return self.record.child("doc").fields

    @property
    def metrics(self) -> Mapping[str, Any]:
        fields = self.record.fields
        listed = self.record.get("metrics", list) or [name for name in fields if name not in _NOT_METRICS]
        return {name: fields.get(name) for name in listed if isinstance(name, str)}

    @property
    def contexts(self) -> list[str]:
        return [first_text(request[0]) or "" for request in self.requests]

    @property
    def continuations(self) -> list[str]:
        if not all(len(request) > 1 and isinstance(request[1], str) for request in self.requests):
            raise self.record.fault("A request in arguments has no continuation to score.")
        return [as_text(request[1]) or "" for request in self.requests]

    @property
    def loglikelihoods(self) -> list[float]:
        numbers = [as_number(each[0]) if isinstance(each, list) and each else None for each in self.responses]
        sound = [number for number in numbers if number is not None and number < math.inf]
        if len(sound) < len(numbers):
            raise self.record.fault("A log-likelihood in filtered_resps is not a number.")
        return sound

    @property
    def targets(self) -> list[Any]:
        """The correct answers. Newer logs write a list of them as Python prints it."""
        if "target" not in self.record.fields:
            raise self.record.fault("The field target is missing.")
        target = self.record.fields["target"]
        # An answer that only looks like a list is text in the document too.
        if isinstance(target, str) and target.startswith("[") and target not in self.doc.values():
            target = _printed_list(target, (str, int) if self.kind == "choice" else (str,))
        return target if isinstance(target, list) else [] if target is None else [target]


def first_text(value: Any) -> str | None:
    """The first text inside the lists that responses and chat prompts come wrapped in."""
    while isinstance(value, list) and all(isinstance(each, str | list) for each in value):
        value = value[0] if value else None
    return as_text(value)


def _in_order(value: Any) -> Any:
    """Newer logs write a list as an object with numbered keys, which another tool may have sorted as text."""
    if not isinstance(value, dict):
        return value
    return [value[key] for key in sorted(value, key=lambda key: (len(key), key)) if value[key] is not None]


def _printed_list(text: str, kinds: tuple[type, ...]) -> Any:
    try:
        value = ast.literal_eval(text)
        is_list = isinstance(value, list) and all(type(each) in kinds for each in value)
        return value if is_list and value and str(value) == text else text
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text

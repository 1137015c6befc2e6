"""Finding an object or a list in an output, alone, in a code fence or in prose."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from workbench.readers.cells import parsed_or_none
from workbench.tasks.generation.answers.extraction import without_thinking

Document = dict[str, Any] | list[Any]

DEEPEST = 50
_FENCED = re.compile(r"```[\w-]*[ \t]*\n?(.*?)(?:```|\Z)", re.DOTALL)
_OPENING = re.compile(r"""\{\s*(?:["'}]|\w+\s*:|\Z)|\[\s*(?:[\[\]{"'\d-]|true|false|null|\Z)""")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*(?:"|\\?\Z)|[\[\]{}]', re.DOTALL)


def _refuse(name: str) -> None:
    raise ValueError(name)


def _with_arguments(holder: dict[str, Any]) -> dict[str, Any]:
    """A tool's arguments are often JSON inside a string."""
    if isinstance(text := holder.get("arguments"), str) and (arguments := document(text)) is not None:
        holder["arguments"] = arguments
    return holder


# As decimals, 2 equals 2.0 and two long IDs stay apart.
_DECODER = json.JSONDecoder(
    object_hook=_with_arguments, parse_float=Decimal, parse_int=Decimal, parse_constant=_refuse
)


def document(text: str, as_python: bool = False) -> Document | None:
    """The whole text as JSON. With `as_python` it may also be as Python prints it, as pandas saves a dictionary."""
    if (text := text.strip())[:1] not in ("{", "["):
        return None
    if text.count("{") + text.count("[") > DEEPEST and _extent(text, 0)[1] > DEEPEST:
        return None
    with suppress(ValueError, ArithmeticError, RecursionError):
        return _DECODER.decode(text)  # type: ignore[no-any-return]
    printed = parsed_or_none(text) if as_python else None
    return document(json.dumps(printed)) if isinstance(printed, dict | list) else None


def find(output: str, like: Document, as_python: bool = False) -> Document | None:
    """The JSON in an output. Of several, one in a fence comes first, and then the longest."""
    if (whole := document(output, as_python)) is not None:
        return whole
    output = without_thinking(output)
    for fenced in sorted(_FENCED.findall(output), key=len, reverse=True):
        if (found := document(fenced, as_python)) is not None:
            return found
    # A citation such as [1] is not the answer, and nor is a short aside beside a long one that is broken.
    pieces = (output[start:end] for start, end in _stretches(output))
    alike = (each for each in pieces if each.startswith("{") or isinstance(like, list) or "{" in each)
    return document(max(alike, key=len, default=""), as_python)


def is_cut_off(output: str) -> bool:
    """Whether some JSON starts and never ends."""
    return any(end > len(output) for _, end in _stretches(output))


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """The outermost brackets that open as JSON does. What lies within broken JSON is no answer of its own."""
    end = 0
    while end < len(text) and (opening := _OPENING.search(text, end)):
        end = _extent(text, opening.start())[0]
        yield opening.start(), end


def _extent(text: str, start: int) -> tuple[int, int]:
    """Where the bracket at `start` closes, or a place past the end if it never does, and the greatest depth."""
    depth = deepest = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        deepest = max(deepest, depth)
        if not depth:
            return token.end(), deepest
    return len(text) + 1, deepest

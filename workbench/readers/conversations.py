"""Lists of messages, as OpenAI-style services, Anthropic, Inspect and ShareGPT write them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from workbench.core.column import Column, as_text
from workbench.readers.cells import parsed_or_none

Kind = Literal["system", "user", "assistant", "reasoning", "call", "result", "error"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("tool", "function", "observation", "ipython"), "result"),
}
_ITEMS = ("function_call", "function_call_output", "reasoning")  # of the Responses API, which have no role
_FAILURE = re.compile(
    r"\s*(?:(?i:error|exception|failed)\s*[:\-–]|Error\b|\w+(?:Error|Exception):|Traceback \()"
)


class Step(NamedTuple):
    """A message, or a part of one that has tool calls or results."""

    turn: int  # the message's number, from 1
    kind: Kind
    text: str
    tool: str = ""
    has_failed: bool = False  # of a call, whose result is an error


def messages_in(cell: str) -> list[dict[str, Any]] | None:
    """The messages, if that is what a cell holds."""
    if cell.lstrip()[:1] not in ("[", "{"):
        return None
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        value = parsed_or_none(cell)
    value = value.get("messages") if isinstance(value, dict) else value
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        return None
    has_roles = (
        each.get("role") or (each.get("from") and "value" in each) or _is_item(each) for each in value
    )
    return value if all(has_roles) else None


def _is_item(message: dict[str, Any]) -> bool:
    return (kind := str(message.get("type"))) in _ITEMS or kind.endswith("_call")


def conversations(column: Column) -> Iterator[list[Step]]:
    for row, cell in enumerate(column.strings.to_pylist()):
        if (messages := messages_in(cell) if cell.strip() else []) is None:
            raise column.fault(row, "Column {column} holds something that is not a list of messages.")
        yield steps_of(messages)


def steps_of(messages: list[dict[str, Any]]) -> list[Step]:
    steps: list[Step] = []
    waiting: list[tuple[Any, int]] = []  # the calls without a result yet, each with its ID
    for turn, message in enumerate(messages, 1):
        for step, call_id in _parts(turn, message):
            if step.kind == "call":
                waiting.append((call_id, len(steps)))
            elif step.kind in ("result", "error") and waiting:
                # Some logs give no IDs, and some use one again.
                call = next(
                    (each for each in reversed(waiting) if call_id and each[0] == call_id), waiting[0]
                )
                waiting.remove(call)
                steps[call[1]] = steps[call[1]]._replace(has_failed=step.kind == "error")
                step = step._replace(tool=step.tool or steps[call[1]].tool)
            steps.append(step)
    return steps


def _parts(turn: int, message: dict[str, Any]) -> Iterator[tuple[Step, Any]]:
    role = str(message.get("role") or message.get("from") or "").lower()
    kind, content = _KINDS.get(role, "assistant"), message.get("content", message.get("value"))
    if not role:
        yield from _of_block(turn, kind, message)
    elif kind == "result":
        yield _result(turn, message, content)
    else:
        blocks = content if isinstance(content, list) else [content or message.get("refusal") or ""]
        thought = [{"type": "reasoning", "text": each} for each in [message.get("reasoning_content")] if each]
        calls = [*_as_list(message.get("tool_calls")), *_as_list(message.get("function_call"))]
        parts = [part for block in (*thought, *blocks) for part in _of_block(turn, kind, block)]
        parts = [part for part in parts if part[0].text or part[0].kind != kind]
        yield from [*parts, *(_call(turn, each) for each in calls)] or [(Step(turn, kind, ""), None)]


def _as_list(value: Any) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _of_block(turn: int, kind: Kind, block: Any) -> Iterator[tuple[Step, Any]]:
    form = str(block.get("type")) if isinstance(block, dict) else ""
    if form == "tool_use" or form.endswith("_call"):
        yield _call(turn, block)
    elif form in ("tool_result", "function_call_output"):
        yield _result(turn, block, block.get("content", block.get("output")))
    elif form in ("reasoning", "thinking"):
        thought = next(filter(None, map(block.get, ("reasoning", "thinking", "text", "summary"))), "")
        yield Step(turn, "reasoning", _text(thought)), None
    else:
        yield Step(turn, kind, _text([block])), None


def _call(turn: int, call: dict[str, Any]) -> tuple[Step, Any]:
    function = call.get("function")
    inner = function if isinstance(function, dict) else call
    name = function if isinstance(function, str) else inner.get("name") or call.get("type")
    arguments = next((inner[key] for key in ("arguments", "input", "args", "action") if inner.get(key)), "{}")
    return Step(turn, "call", as_text(arguments) or "", as_text(name) or ""), call.get("call_id") or call.get(
        "id"
    )


def _result(turn: int, holder: dict[str, Any], content: Any) -> tuple[Step, Any]:
    text, error = _text(content), holder.get("error")
    said = _text(error.get("message", error) if isinstance(error, dict) else error) if error else ""
    has_failed = error or holder.get("is_error") or holder.get("status") == "error" or _reports_error(text)
    tool = as_text(holder.get("name") or holder.get("function")) or ""
    step = Step(turn, "error" if has_failed else "result", "\n".join(filter(None, [said, text])), tool)
    return step, holder.get("tool_call_id") or holder.get("tool_use_id") or holder.get("call_id")


def _reports_error(text: str) -> bool:
    if text.startswith("{") and 'rror"' in text:
        with suppress(ValueError, RecursionError):
            return bool((value := json.loads(text)).get("error") or value.get("status") == "error")
    return bool(_FAILURE.match(text))


def _text(content: Any) -> str:
    """A part that is no text, such as an image, is only named."""
    if not isinstance(content, list) or not all(isinstance(each, str) or _is_part(each) for each in content):
        return as_text(content) or ""
    texts = (each if isinstance(each, str) else each.get("text", each.get("refusal")) for each in content)
    named = (
        f"[{each['type']}]" if text is None else as_text(text)
        for each, text in zip(content, texts, strict=True)
    )
    return "\n".join(filter(None, named))


def _is_part(value: Any) -> bool:
    return isinstance(value, dict) and bool(
        re.search("text|image|audio|video|file|document|refusal", str(value.get("type")))
    )

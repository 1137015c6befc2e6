"""Parsing JSON within the limits, with errors that quote none of it."""

import json
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.readers import limits
from workbench.readers.source import Source

_DECODER = json.JSONDecoder(strict=False)
_STEP = np.zeros(256, np.int8)
_STEP[list(b"[{")], _STEP[list(b"]}")] = 1, -1


def check_depth(source: Source) -> None:
    """Refuse deep nesting before a parser overflows its stack on it."""
    octets, block = source.octets, 2**19
    # Setting bit 5 and clearing bits 1 and 2 finds [ ] { } in one comparison, along with a few letters.
    found = [np.flatnonzero((octets[i : i + block] | 0x26) == 0x7F) + i for i in range(0, len(octets), block)]
    brackets = np.concatenate(found) if found else np.empty(0, np.int64)
    brackets = brackets[_STEP[octets[brackets]] != 0]
    if not len(brackets):
        return
    quotes = source.positions(b'"')
    backslashes = source.positions(b"\\")
    if len(backslashes):
        run_starts = np.maximum.accumulate(np.where(np.diff(backslashes, prepend=-2) > 1, backslashes, 0))
        escaping = backslashes[(backslashes - run_starts) % 2 == 0]
        quotes = quotes[~np.isin(quotes, escaping + 1, assume_unique=True)]
    brackets = brackets[np.searchsorted(quotes, brackets) % 2 == 0]
    too_deep = np.cumsum(_STEP[octets[brackets]], dtype=np.int64) > limits.JSON_DEPTH
    if too_deep.any():
        raise _too_deep_error(source.name, source.line_at(int(brackets[too_deep.argmax()])))


def _too_deep_error(file: str, line: int) -> WorkbenchError:
    return WorkbenchError(
        "The JSON is nested past the limit of {limit} levels.", file=file, line=line, limit=limits.JSON_DEPTH
    )


def parse(text: str, file: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        invalid = "This is not valid JSON ({why} at character {column})."
        raise WorkbenchError(
            "The JSON is cut short." if cut_short else invalid,
            "Write the file again.",
            file=file,
            line=first_line + min(error.lineno - 1, text.rstrip().count("\n")),
            why=error.msg.removesuffix(" at"),
            column=error.colno,
        ) from None
    except RecursionError:
        raise _too_deep_error(file, first_line) from None
    except ValueError:
        raise WorkbenchError("A number has thousands of digits.", file=file, line=first_line) from None

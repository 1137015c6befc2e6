"""The type of text that may be shown, and visible stand-ins for codes that a terminal would obey."""

import json
import re
from typing import NewType

SafeText = NewType("SafeText", str)

# C0 but for tab and newline, DEL, C1, line separators, bidi controls, lone surrogates. ZWJ and ZWNJ stay.
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


def trusted(words: str) -> SafeText:
    """Mark text made only of the program's words, numbers and text that is already safe."""
    return SafeText(words)


def disarm(text: str) -> str:
    return _OBEYED.sub(_stand_in, text.replace("\r\n", "\n"))


def one_line(text: SafeText) -> SafeText:
    return SafeText(text.replace("\n", " ↵ ").replace("\t", " "))


def as_json(data: object) -> SafeText:
    """Strict JSON of safe values. Letters stay readable, and what a terminal would obey is escaped."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False)
    return SafeText(_OBEYED.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else f"<U+{code:04X}>"

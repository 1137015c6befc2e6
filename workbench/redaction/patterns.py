"""Users' patterns, run by Arrow's RE2, which never backtracks."""

import re
from collections.abc import Iterator

from workbench.redaction.spans import windows

# Finding every match can still take quadratic time, so a long text is searched in overlapping windows.
_WINDOW, _OVERLAP = 4096, 1024
_OPEN, _CLOSE = "\x00", "\x01"
_UNUSABLE = re.compile("[\x00\x01\ud800-\udfff]")
_MARKED = re.compile("\x00([^\x01]*)\x01")


def fault(source: str) -> str | None:
    """Why this cannot serve as a pattern, if it cannot."""
    import pyarrow as pa

    if re.search(r"(?<!\\)(?:\\\\)*\\C", source):
        return r"\C would match half a character"
    try:
        return "it matches the empty text" if _marked(source, [""])[0] else None
    except (pa.ArrowInvalid, UnicodeError) as error:
        return str(error).removeprefix("Invalid regular expression: ")


def matches(source: str, text: str) -> Iterator[tuple[int, int]]:
    text = _UNUSABLE.sub(" ", text)
    parts = list(windows(text, _WINDOW, _OVERLAP))
    for (offset, _), marked in zip(parts, _marked(source, [text[a:b] for a, b in parts]), strict=True):
        for i, match in enumerate(_MARKED.finditer(marked)):
            if match[1]:
                start = offset + match.start() - 2 * i
                yield start, start + len(match[1])


def _marked(source: str, texts: list[str]) -> list[str]:
    """The texts with each match wrapped in marks, since Arrow gives the position of only the first."""
    # Imported here, since the first frame is drawn without Arrow.
    import pyarrow as pa
    import pyarrow.compute as pc

    marked = pc.replace_substring_regex(pa.array(texts, pa.large_string()), source, rf"{_OPEN}\0{_CLOSE}")
    return list(marked.to_pylist())

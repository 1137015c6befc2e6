"""Values in JSON, XML, YAML or a printed object whose key says what they are, as a column's name would."""

import re
from collections.abc import Iterator

from workbench.redaction import columns
from workbench.redaction.detectors.cues import deferred
from workbench.redaction.spans import Span

# The quotes may be escaped, since a tool's arguments are JSON inside a string. A value may hold further pairs, so
# it is only looked ahead at.
_PAIRS = [
    (mark, deferred(pattern))
    for mark, pattern in (
        (
            ":",
            r"""(?<=["'])(?P<key>\w{2,40})\\{0,7}["']: ?\[?"""
            r"""(?=(\\{0,7}["'])(?P<value>[^"\n]{1,200}?)\2(?:\s*[,}\]]|\s*$|\\n))""",
        ),
        ("=", r"""\b(?P<key>\w{2,40})=(?=(\\{0,7}["'])(?P<value>[^"\n]{1,200}?)\2)"""),
        ("</", r"<(?P<key>\w{2,40})>(?P<value>[^<>\n]{1,200})</\1>"),
        ("ame: ", r"(?m)(?:^|\\n|\")[ -]{0,20}(?P<key>\w{0,20}[nN]ame): (?P<value>[^\n\\\"]{1,80})"),
    )
]
_NEXT_ITEM = deferred(r"""\\{0,7}["'], ?(\\{0,7}["'])(?P<value>[^"\n]{1,200}?)(?=\1\s*[,\]])""")
# An account that is made of its owner's name, such as mara_holt_77.
_ACCOUNT = deferred(
    r"(?i)\b(?:user|customer|account|member)[ _]?id\b(?: is)?[\s:=\"'\\*`]{1,12}"
    r"([a-z]{2,30}[._][a-z]{2,30}[\w.]{0,20}\w)"
)
_ESCAPED = deferred(r"\\+u([0-9a-cA-CeEfF][0-9a-fA-F]{3})")


def _unescaped(value: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)


def _kind_of(key: str, value: str) -> str | None:
    return columns.kind_of(key, value) or columns.kind_of(key.removesuffix("s"), value)


def _paired(text: str) -> Iterator[Span]:
    for pair in (each for mark, pattern in _PAIRS if mark in text for each in pattern.finditer(text)):
        item: re.Match[str] | None = pair
        while item and (kind := _kind_of(pair["key"], _unescaped(item["value"]))):
            yield Span(*item.span("value"), kind)
            item = _NEXT_ITEM.match(text, item.end("value")) if pair[0].endswith("[") else None


def keyed_spans(text: str) -> list[Span]:
    found = list(_paired(text)) if ":" in text or "=" in text or "<" in text else []
    if "_" in text or "." in text[:-1]:
        for account in dict.fromkeys(m[1] for m in _ACCOUNT.finditer(text)):
            found += [Span(*m.span(), "HANDLE") for m in re.finditer(re.escape(account), text)]
    return found


def people_in(text: str) -> str:
    """A short text with each name and account that this one gives under a key. They may come again without it."""
    names = (_unescaped(text[start:end]) for start, end, kind in _paired(text) if kind == "NAME")
    accounts = (f"user id: {each[1]}" for each in _ACCOUNT.finditer(text))
    return "\n".join(dict.fromkeys([*(f'"last_name": "{each}",' for each in names), *accounts]))

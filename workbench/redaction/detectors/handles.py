"""Names on social networks."""

import re
from collections.abc import Iterator

from workbench.redaction.detectors.cues import FUNCTION_WORDS, deferred, values, vocabulary

_MENTION = re.compile(r"(?<![A-Za-z0-9_@])[@＠](?=\d{0,9}[^\W\d])\w{2,40}+(?:[.-]\w{1,40}+){0,4}(?![(@/])")
# Stand-ins of anonymised corpora, and what code and style sheets put after an @.
_NOBODY = vocabulary(
    "user username mention url everyone here all home work noon param return returns throws override property "
    "staticmethod classmethod abstractmethod dataclass test media import article inproceedings"
)
_TIME = re.compile(r"\d+(?:[ap]m|k|x|[kmg]?hz|fps)", re.IGNORECASE)
_PROFILE = re.compile(
    r"(?<![\w.-])(?:www\.)?(?:(?:twitter|x|instagram|facebook)\.com|linkedin\.com/in|t\.me|reddit\.com/u(?:ser)?)"
    r"/(\w{2,60}+(?:[.-]\w{1,40}+){0,6})|(?<![\w/])/?u/(\w[\w-]{2,19})\b"
)
_NETWORKS = "instagram insta twitter tiktok snapchat telegram discord skype github reddit"
CUES = vocabulary(f"username user screen handle gamertag login {_NETWORKS}")
_CUED = deferred(
    rf"\b(?:user ?name|screen ?name|gamertag|login name|(?:my|his|her|{_NETWORKS.replace(' ', '|')}) handle"
    rf"|my (?:{_NETWORKS.replace(' ', '|')})(?: name| id|(?=:| is [a-z]{{0,30}}[\d_])))"
    r"(?: is:? | ?[:=] ?)[\"']?"
    r"(\w{2,40}+(?:[.-]\w{1,40}+){0,4})(?![(\[@'’])",
    re.IGNORECASE,
)
_NO_HANDLE = FUNCTION_WORDS | vocabulary(
    """wrong incorrect correct invalid valid taken required missing empty blank locked blocked banned broken hacked
    private available unavailable different gone showing working none null str string username"""
)


def mentions(text: str) -> Iterator[tuple[int, int]]:
    if "@" in text or "＠" in text:
        for match in _MENTION.finditer(text):
            if match[0][1:].lower() not in _NOBODY and not _TIME.fullmatch(match[0][1:]):
                yield match.span()


def profiles(text: str) -> Iterator[tuple[int, int]]:
    if "/" in text:
        yield from values(_PROFILE, text)


def after_cue(text: str) -> Iterator[tuple[int, int]]:
    return (span for span in values(_CUED, text) if text[slice(*span)].lower() not in _NO_HANDLE)

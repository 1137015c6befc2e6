"""E-mail and IP addresses."""

import ipaddress
import re
from collections.abc import Iterator

from workbench.redaction.detectors.cues import FUNCTION_WORDS, deferred

_LETTER = r"\w\u0300-\u036f"
_LOCAL = rf"[{_LETTER}.%+'’!#$&*~-]"
_DOMAIN = rf"(?:[{_LETTER}-]{{1,63}}\.){{1,8}}[^\W\d_][{_LETTER}-]{{1,62}}"
# Tokenised corpora put a space on both sides of the @.
_EMAIL = re.compile(rf"(?<!{_LOCAL})(?:(?!%40){_LOCAL})++(?:[@＠]| @ |%40){_DOMAIN}")
_AT, _DOT = (rf" ?[\[({{]{word}[\])}}] ?" for word in ("at", "dot"))
_PIECE = r"[\w+-]{1,40}+"
# "at" is an ordinary word, so in plain it needs a spelled-out dot after it.
_SPELLED_EMAIL = re.compile(
    rf"(?<![\w+-])(?P<local>{_PIECE}(?:(?:\.|{_DOT}| (?:dot|underscore|dash) ){_PIECE}){{0,4}})"
    rf"(?:{_AT}{_PIECE}(?:(?:\.|{_DOT}| dot ){_PIECE}){{1,4}}"
    rf"| at (?!the )(?:{_PIECE}(?:{_DOT}| dot )){{1,3}}(?:com|org|net|edu|gov|info|biz|[a-z]{{2}})\b)",
    re.IGNORECASE,
)
_SPELLING = re.compile(r" dot |[\[({](?:at|dot)[\])}]", re.IGNORECASE)
# "shop at example.com" is no address, so something else must show that this is one.
_HALF_SPELLED = deferred(
    r"(?<![\w.+-])(?P<local>[\w+-]{1,40}+(?:\.[\w+-]{1,40}+){0,4}) at (?!www\.)"
    r"(?P<domain>(?:[\w-]{1,63}+\.){1,4}[a-z]{2,6})(?![\w/(])",
    re.IGNORECASE,
)
_MAIL_HOST = deferred(
    r"(?:g(?:oogle)?mail|hotmail|outlook|yahoo|icloud|aol|proton(?:mail)?|gmx|libero|laposte)\.",
    re.IGNORECASE,
)
_MAIL_CUE = deferred(r"mail(?: address)?(?: is| me| us| to)?(?: at| on)?[:<( ]{1,3}$", re.IGNORECASE)
_ACCOUNT_NAME = deferred(r"[^\W\d]{3}(?:\d\d|[._][^\W\d]{2})|^[^\W\d][._][^\W\d]{3}")

_IPV4 = re.compile(r"(?<!\d)(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)")
_VERSION_CUE = re.compile(r"(?:\bv|\b(?:version|ver\.?|build|release|firmware)[ :=]{0,2}|==)$", re.IGNORECASE)
_IPV6 = re.compile(
    r"(?<![0-9A-Za-z_])[0-9A-Fa-f]{0,4}(?::[0-9A-Fa-f]{0,4}){2,8}(?:(?:\.\d{1,3}){3})?(?![\w])"
)


def emails(text: str) -> Iterator[tuple[int, int]]:
    if "@" in text or "＠" in text or "%40" in text:
        for match in _EMAIL.finditer(text):
            quotes = len(match[0]) - len(match[0].lstrip("'’*"))
            yield match.start() + quotes, match.end()


def spelled_emails(text: str) -> Iterator[tuple[int, int]]:
    """E-mail addresses as dictated, or as written to get past a crawler."""
    if _SPELLING.search(text):
        for match in _SPELLED_EMAIL.finditer(text):
            if match["local"].lower() not in FUNCTION_WORDS:
                yield match.span()
    if "." in text.rstrip("."):
        for match in _HALF_SPELLED.finditer(text):
            is_cued = _MAIL_CUE.search(text, max(0, match.start() - 24), match.start())
            is_evident = is_cued or _MAIL_HOST.match(match["domain"]) or _ACCOUNT_NAME.search(match["local"])
            if is_evident and match["local"].lower() not in FUNCTION_WORDS:
                yield match.span()


def ip_addresses(text: str) -> Iterator[tuple[int, int]]:
    for match in _IPV4.finditer(text):
        is_version = _VERSION_CUE.search(text[max(0, match.start() - 12) : match.start()])
        if not is_version and all(int(part) < 256 for part in match[0].split(".")):
            yield match.span()
    if text.count(":") >= 2:
        for match in _IPV6.finditer(text):
            if address := _ipv6_within(match[0]):
                start = match.start() + match[0].index(address)
                yield start, start + len(address)


def _ipv6_within(candidate: str) -> str | None:
    """The address in a run of hex digits and colons, which may end in a port or a stray colon."""
    # Slices such as a[::2] and scopes such as add::face parse as addresses too.
    if not re.search(r"\d", candidate) or len(candidate.replace(":", "")) < 5:
        return None
    for address in (candidate, candidate.strip(":"), candidate.rpartition(":")[0]):
        try:
            ipaddress.IPv6Address(address)
        except ValueError:
            continue
        return address
    return None

"""Passwords, keys and tokens."""

import re
from collections.abc import Iterator
from itertools import pairwise

from workbench.redaction.detectors.cues import FUNCTION_WORDS, LINK, START, deferred, values, vocabulary

_ISSUED = deferred(
    r"(?<![A-Za-z0-9])(?:"
    r"sk-(?=[\w-]{0,80}?[A-Za-z0-9]{20})[\w-]{20,}+|sk-(?:proj|ant)-[\w-]{20,}+|[sr]k_(?:live|test)_\w{10,}+"
    r"|(?:gh[pousr]|hf|npm|whsec|gsk|shpat)_[A-Za-z0-9]{28,}+|github_pat_\w{20,}+|glpat-[\w-]{18,}+"
    r"|xox[abeprs]-[\w-]{10,}+|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|pypi-AgE[\w-]{20,}+"
    r"|SG\.[\w-]{16,64}+\.[\w-]{16,}+|(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    re.ASCII,
)
# A key that was cut short has no last line.
_PRIVATE_KEY = deferred(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?:\s*+[A-Za-z0-9+/=]{16,}+)*+(?:[\s\w+/=]{0,40}+-----END [A-Z ]{1,40}-----)?"
)
_LONG_WORD = deferred(r"\S{18}")

_IN_URL = deferred(
    r"://([^\s/:@]{0,100}+:[^\s/]{1,200})@"
    r"|[?&#;](?:[\w-]{0,30}(?:token|secret|password|signature|credential|api[_-]?key|session[_-]?id)"
    r"|passwd|pwd|pass|sig|auth|jwt|otp)=([^\s&#\"'<>]{4,}+)"
    r"|[?&#;](?:key|code|sid|session)=((?=[^\s&#]{0,40}\d)[^\s&#\"'<>]{10,}+)"
    r"|(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,}+)",
    re.IGNORECASE,
)

_PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)|pwd?|pass(?=[=:])|kennwort|contraseña|mot de passe|wachtwoord|senha"
)
_KEY = r"(?:api|access|secret|private|licen[cs]e|auth)[ _-]?key|secret|(?:access|auth|refresh)?token|credentials?"
CUES = vocabulary(
    "password passwd passphrase passcode passwort pwd kennwort contraseña passe key apikey accesskey secretkey "
    "privatekey authkey secret token accesstoken authtoken refreshtoken credential credentials bearer "
    "authorization pin cvv cvc otp code pw pass wachtwoord senha"
)
_ASSIGNED = deferred(
    rf"{START}(?:(?P<password>{_PASSWORD})|{_KEY}|bearer|authorization: ?basic)(?![a-z])"
    r"(?P<link>[\"']?[ \t]{0,3}(?:=>|[:=])[ \t]{0,3}|"
    r"(?: (?:for|(?(password)(?:on|of|to)|(?!)))(?: [\w'’.-]{1,20}){1,3}?(?= is | was |:))?"
    r"(?: (?:is|was|to|now|ist|est|es|é)){0,2}:? )"
    r"(?=\"(?P<double>[^\"\n]{1,200})\"|'(?P<single>[^'\n]{1,200})'|(?P<bare>[^\s\"']{1,500}+))",
    re.IGNORECASE,
)
_NOT_A_PASSWORD = FUNCTION_WORDS | vocabulary(
    "none null true false str string required incorrect invalid wrong forgot forgotten reset expired password "
    "fail failed passed"
)
_CODE = deferred(r"[A-Za-z_][A-Za-z_.]{1,99}[(\[][\w.,=]*[)\]]*|\$\{?[A-Z_]+\}?|[<\[{].*[>\]}]|[*x•.]+")
_RESULT = deferred(r"[\d.,/%-]+[a-z]{0,3}|test.*")
_NEXT_PARAMETER = deferred(r"&\w{1,30}=")
_SHORT_CODE = deferred(
    rf"{START}(?:pin|cvv2?|cvc2?|otp|passcode|(?:security|verification|one-time|access|login|2fa) code)"
    rf"(?![a-z])(?: to)?{LINK}(\d{{3}}[ -]\d{{3}}|\d{{3,8}})(?![\w]|[.,]\d| times)",
    re.IGNORECASE,
)
_RANDOM = deferred(r"(?<![\w+/-])[\w+/-]{32,}+={0,2}", re.ASCII)


def issued_tokens(text: str) -> Iterator[tuple[int, int]]:
    """Keys and tokens that their issuers mark with a prefix."""
    if _LONG_WORD.search(text):
        yield from values(_ISSUED, text)
    if "PRIVATE KEY" in text:
        yield from values(_PRIVATE_KEY, text)


def in_urls(text: str) -> Iterator[tuple[int, int]]:
    if "=" in text or "/" in text:
        for start, end in values(_IN_URL, text):
            yield start, start + len(text[start:end].rstrip(".,)") or "?")


def after_cue(text: str) -> Iterator[tuple[int, int]]:
    yield from values(_SHORT_CODE, text)
    for match in _ASSIGNED.finditer(text):
        group = match.lastgroup or "bare"
        value = match[group].rstrip(".,;:)") if group == "bare" else match[group]
        value = _NEXT_PARAMETER.split(value)[0] if group == "bare" else value
        is_assigned = any(sign in match["link"] for sign in ":=")
        if _CODE.fullmatch(value) or value.lower() in _NOT_A_PASSWORD:
            continue
        if (match["password"] or "").lower() == "pass":
            # Also a verdict or a round: "pass: test_add_1", "first pass: 12ms".
            is_secret = len(value) >= 8 and _is_no_word(value) and not _RESULT.fullmatch(value)
        elif match["password"]:
            is_stated = is_assigned or (group != "bare" and match["link"] != " ")
            is_secret = len(value) >= 4 and (is_stated or _is_no_word(value))
        else:
            # In this field a token is most often a piece of text.
            is_secret = len(value) >= 8 and " " not in value and _is_no_word(value)
        if is_secret:
            yield match.start(group), match.start(group) + len(value)


def _is_no_word(value: str) -> bool:
    return bool(re.search(r"\d|\w[!@#$%^&*+=]+\w|[a-z][A-Z]|\w[@#$%^&*]|[!@#%^&*+_()]\w", value))


def random_strings(text: str) -> Iterator[tuple[int, int]]:
    """Keys with no prefix or cue. Words, paths and hexadecimal hashes change case too seldom to pass."""
    for match in _RANDOM.finditer(text):
        sample = match[0][:200]
        kinds = [1 if c.islower() else 2 if c.isupper() else 3 for c in sample if c.isalnum()]
        changes = sum(a != b and (a, b) != (2, 1) for a, b in pairwise(kinds))
        if len(set(kinds)) == 3 and min(kinds.count(1), kinds.count(2)) >= 6 and changes >= 0.3 * len(sample):
            yield match.span()

"""What a column's name says about its values."""

import re
from functools import lru_cache

from workbench.redaction.detectors import CUES
from workbench.redaction.detectors.cues import deferred, words_of
from workbench.redaction.detectors.people import NAME
from workbench.redaction.detectors.uncued_names import THING_FIELDS

_PERSON = (
    "customer|client|patient|person|employee|contact|author|speaker|sender|recipient|caller|owner|student"
)
_FULL_NAME = rf"(?=\S+ \S){NAME}|{NAME}, {NAME}"
_WITH_LETTERS = r"(?s)(?=.*?[^\W\d_]).*"
# A kind, the names of its columns, and the values that are taken for it there. `name` and `author` often hold a
# model's name or a code, so their values must look like a person's.
_CUES = [
    (kind, deferred(rf"(?:.*_)?(?:{names})"), deferred(shape))
    for kind, names, shape in (
        ("NAME", rf"(?:first|last|full|given|family|middle|maiden|sur|{_PERSON})_?name", _WITH_LETTERS),
        ("NAME", rf"^name|{_PERSON}", _FULL_NAME),
        ("HANDLE", r"user_?name|screen_?name|nickname|handle", _WITH_LETTERS),
        ("ADDRESS", r"(?:address|street)(?:_?(?:line_?)?\d)?", r"(?s)(?=.*?[^\W\d_])\S+\s.+"),
        ("ADDRESS", r"zip_?code|^zip|post(?:al)?_?code", r"(?s)(?=.*?\d).{3,10}"),
        ("BIRTH_DATE", r"dob|date_?of_?birth|birth_?(?:date|day)", r"(?s)(?=.*?\d).{5,}"),
        (
            "SECRET",
            r"password|passwd|passphrase|(?:api|secret|access)_?key|(?:access|auth)_?token",
            r"(?s).+",
        ),
    )
]
# Columns whose values are the names of things, or the keys of examples and files.
_OF_THINGS = deferred(
    rf"(?:.*_)?(?:(?:{THING_FIELDS}|system|file|path|doc|document|utt|utterance|version)(?:_?name)?|ids?|key|uuid|hash)"
)
_PLAIN_NUMBER = deferred(r"[-+]?\d+(?:\.\d+)?")
# Short numbers, decimals and ISO times, which only a column's name can make sensitive. RE2 reads it too.
MEASUREMENT = (
    r"-?[0-9]{1,6}(?:\.[0-9]+)?(?:e-[0-9]+)?"
    r"|(?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9]"
    r"(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:Z|[+-][0-9:]{4,5})?)?"
)
is_measurement = re.compile(MEASUREMENT).fullmatch
_NO_VALUE = re.compile(r"|nan|none|null|n/?a|unknown|true|false", re.IGNORECASE)


@lru_cache(maxsize=4096)
def plain(column: str) -> str:
    """`Date of Birth`, `dateOfBirth` and `date_of_birth` are one name."""
    return re.sub(r"[\s._-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column.strip())).casefold()


def kind_of(column: str, value: str) -> str | None:
    """The kind of the whole value, where the column's name gives it away."""
    for kind, shape in _cues_of(column):
        if shape.fullmatch(value.strip()) and not _NO_VALUE.fullmatch(value.strip()):
            return kind
    return None


def is_guessed_at(column: str, value: str) -> bool:
    """Whether the cell is searched for values with no cue. Only its column can say what a plain number is."""
    return not (_PLAIN_NUMBER.fullmatch(value) or _OF_THINGS.fullmatch(plain(column)[-100:]))


@lru_cache(maxsize=4096)
def has_cue(column: str) -> bool:
    """Whether the name may say what a number or a date under it is."""
    return bool(_cues_of(column)) or not CUES.isdisjoint(words_of(plain(column).replace("_", " ")))


@lru_cache(maxsize=4096)
def _cues_of(column: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, shape) for kind, names, shape in _CUES if names.fullmatch(plain(column)[-100:])]

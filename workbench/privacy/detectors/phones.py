"""Phone numbers, in international and national spellings."""

import re
from collections.abc import Iterator
from functools import lru_cache

_GAP = r"[ \u00a0\u202f./‑–-]"
_NUMBER = re.compile(
    rf"(?<![0-9A-Za-z$€£¥])(?<!\d\.)(?<!\d:(?=\d\d\b))(?:\(?\+ ?|\()?\d++(?:(?:{_GAP}?\(|\){_GAP}?|{_GAP}| - )\d++)*"
)
_GROUP = re.compile(r"(?:\(?\+ ?|\()?\d+")
_CUE = re.compile(
    r"\b(?:call(?:ed|ing)?|dial|ring|phone|tel|telephone|mobile|cell|fax|whatsapp|sms|text me|reach(?:ed)?|"
    r"contact|my number|telefon\w*|handy|téléphone|tél|portable|teléfono|móvil)(?![a-z])\D{0,24}$"
    r"|(?:电话|電話|手机|携帯|전화|телефон)\D{0,12}$",
    re.IGNORECASE,
)
_NORTH_AMERICAN = re.compile(
    rf"(?:1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}(?:{_GAP}| - ))\d{{3}}(?:{_GAP}| - )\d{{4}}"
)
_LOCAL = re.compile(r"[2-9]\d\d-\d\d(?!00)\d\d")
_AREA_IN_BRACKETS = re.compile(r"\(\d{2,5}\)")
_DATE = re.compile(r"\d{4}([./-])\d\d?\1\d\d?(?!\d)|\d\d?([./-])\d\d?\2(?:\d{4}|\d\d(?![./\d-]))")
_DECIMAL = re.compile(r"[+]?\d+\.\d+")
_TRUNK_ZERO_REGIONS = ("GB", "DE", "FR", "IN", "AU", "JP", "NL", "IT", "CH", "SE", "ZA", "TR", "BR", "CN")
_MOST_GROUPS = 7


def phones(text: str) -> Iterator[tuple[int, int]]:
    for run in _NUMBER.finditer(text):
        if len(run[0]) < 7:
            continue
        groups = list(_GROUP.finditer(text, *run.span()))
        cued = bool(_CUE.search(text[max(0, run.start() - 40) : run.start()]))
        # A number may stand beside other figures, but only a space parts it from them.
        starts = [i for i, group in enumerate(groups) if i == 0 or text[group.start() - 1].isspace()]
        for first in starts:
            for last in reversed(range(first, min(first + _MOST_GROUPS, len(groups)))):
                start, end = groups[first].start(), groups[last].end()
                apart = end == run.end() or text[end].isspace() or text[end] == "/"
                if apart and _is_phone(text[start:end], cued and first == 0):
                    yield (
                        start
                        + (text.count("(", start, end) > text.count(")", start, end) and text[start] == "("),
                        end,
                    )
                    break


def _is_phone(written: str, cued: bool) -> bool:
    if ")" not in written:
        written = written.removeprefix("(")
    digits = re.sub(r"\D", "", written.replace("(0)", ""))
    if not 7 <= len(digits) <= 17 or _DECIMAL.fullmatch(written) or _DATE.match(written):
        return False
    if "+" in written:
        return len(digits) >= 8
    if cued or _NORTH_AMERICAN.fullmatch(written) or _LOCAL.fullmatch(written):
        return True
    if _AREA_IN_BRACKETS.match(written):
        return 8 <= len(digits) <= 12
    if digits.startswith("00"):
        return len(digits) >= 11 and _is_assigned(f"+{digits[2:]}", None)
    if digits.startswith("0") and 9 <= len(digits) <= 12:
        in_blocks = not written.isdigit() and all(len(group) > 1 for group in re.findall(r"\d+", written))
        return in_blocks or any(_is_assigned(digits, region) for region in _TRUNK_ZERO_REGIONS)
    regions = {10: ("US",), 11: ("US", "CN")}.get(len(digits), ()) if written.isdigit() else ()
    return any(_is_assigned(digits, region) for region in regions)


@lru_cache(maxsize=4096)
def _is_assigned(number: str, region: str | None) -> bool:
    import phonenumbers  # Its tables take a moment to load, and few texts get this far.

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False

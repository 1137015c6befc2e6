"""Phone numbers, in international and national spellings."""

import re
from collections.abc import Iterator
from functools import lru_cache

from workbench.redaction.detectors.cues import deferred, values, vocabulary

_GAP = r"[ \u00a0\u202f./‑–-]"
_NUMBER = re.compile(
    rf"(?<![0-9A-Za-z$€£¥])(?<!\d\.)(?<!\d:(?=\d\d\b))(?:\(?\+ ?|\()?\d++(?:(?:{_GAP}?\(|\){_GAP}?|{_GAP}| - )\d++)*"
)
_GROUP = re.compile(r"(?:\(?\+ ?|\()?\d+")
# Spares a long row of figures the full test at each of them.
_MAY_START = re.compile(r"[(+0]|(?:1\D{0,2})?\d{3}\D{1,3}\d{3}|\d{10}")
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
# The sizes of the groups in spellings that `phones` misses, and the countries that write them so.
_GROUPINGS = {
    (3, 3, 3): ("PL", "ES"),
    (3, 2, 2, 2): ("ES",),
    (2, 2, 2, 2): ("DK", "NO", "SE"),
    (3, 2, 3): ("NO",),
    (2, 3, 2, 2): ("PL", "ES"),
    (5, 5): ("IN",),
    (3, 4, 4): ("CN",),
    (2, 4, 4): ("MX", "BR"),
    (2, 5, 4): ("BR",),
    (1, 3, 3, 2, 2): ("RU",),
}
_GROUPED = re.compile(
    r"(?<![\w$€£¥.])(?<![\d$€£¥][ ,-])(?:\d{1,5}+ |0\d-(?=\d\d ))\(?\d{2,5}+\)?(?:[ -]\d{2,5}+){0,3}+"
    r"(?![ .,-]?\d|\w| ?(?:[$€£¥]|(?:[A-Z]{3}|zł|kr|euros?|dollars)\b))"
)
_EXTENDED = re.compile(r"(?<=\d{3})(?:x|,? (?:x|ext\.? ?|extension ))\d{1,6}\b", re.IGNORECASE)
_EXTENSION = r"(?:(?:x|,? (?:x|ext\.? ?))\d{1,6})?"
# Evident even where no such number is assigned: North America dialled from abroad, and Brazil.
_SHAPED = deferred(
    rf"(?<![\w$€£¥])(?<!\d[.,-])(?:001[ .-]\d{{3}}[ .-]\d{{3}}[ .-]\d{{4}}{_EXTENSION}"
    r"|[1-9]\d (?:9 ?)?(?!(?:19|20)\d\d-(?:19|20)|\d\d00-\d\d00)\d{4}-\d{4})(?!\w|[.,-]\d)"
)

CUES = vocabulary("mob ph text number mobile cell phone landline cellulare celular")
_ANY_NUMBER = rf"(?<![\w$€£¥])(?<!\d[ .,-])\(?\d(?:[ ./()-]{{0,2}}\d){{6,14}}{_EXTENSION}(?!\w|[.,:]\d)"
_BESIDE_CUE = deferred(
    r"\b(?:(?:mob|ph|landline|cellulare|celular)[.:]{0,2} ?|text (?:(?:us|him|her) (?:on|at) )?"
    r"|(?:his|her|your|our|their|new|home|work|office) number(?: is|['’]s|:)? )"
    rf"(?P<led>{_ANY_NUMBER})"
    rf"|(?P<followed>{_ANY_NUMBER}),? (?:is|that['’]s) (?:my|his|her|our|their) (?:\w{{3,6}} )?"
    r"(?:mobile|cell|phone|landline|number)\b",
    re.IGNORECASE,
)


def phones(text: str) -> Iterator[tuple[int, int]]:
    for run in _NUMBER.finditer(text):
        if len(run[0]) < 7:
            continue
        groups = list(_GROUP.finditer(text, *run.span()))
        cued = bool(_CUE.search(text[max(0, run.start() - 40) : run.start()]))
        # A number may stand beside other figures, but only a space parts it from them.
        starts = [i for i, group in enumerate(groups) if i == 0 or text[group.start() - 1].isspace()]
        for first in starts:
            if not ((cued and first == 0) or _MAY_START.match(text, groups[first].start())):
                continue
            for last in reversed(range(first, min(first + _MOST_GROUPS, len(groups)))):
                start, end = groups[first].start(), groups[last].end()
                apart = end == run.end() or text[end].isspace() or text[end] == "/"
                if apart and _is_phone(written := text[start:end], cued and first == 0):
                    is_unclosed = written.startswith("(") and written.count("(") > written.count(")")
                    yield start + 1 if is_unclosed else start, end
                    break


def national_phones(text: str) -> Iterator[tuple[int, int]]:
    yield from values(_SHAPED, text)
    for match in _GROUPED.finditer(text):
        groups = re.findall(r"\d+", match[0])
        is_series = len(groups) > 2 and sorted(groups, key=int) == groups and len(set(map(len, groups))) == 1
        is_round = groups[-1] == "000" or all(group.endswith("0") for group in groups)
        regions = () if is_series or is_round else _GROUPINGS.get(tuple(map(len, groups)), ())
        if any(_is_assigned("".join(groups), region) for region in regions):
            yield match.span()


def beside_cue(text: str) -> Iterator[tuple[int, int]]:
    """The cues that `phones` does not know, and those that follow the number."""
    for match in _BESIDE_CUE.finditer(text):
        group = "led" if match["led"] else "followed"
        if not _DATE.match(match[group]) and not _DECIMAL.fullmatch(match[group]):
            yield match.span(group)


def extended_phones(text: str) -> Iterator[tuple[int, int]]:
    """A number together with its extension."""
    for match in _EXTENDED.finditer(text):
        offset = max(0, match.start() - 60)
        for start, end in phones(text[offset : match.start()]):
            if offset + end == match.start():
                yield offset + start, match.end()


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

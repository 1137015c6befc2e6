"""For terminals without Unicode: each character becomes ASCII of the same width."""

import re
import unicodedata
from functools import lru_cache

from rich.cells import cell_len

_STAND_INS = {
    each: plain
    for plain, drawn in {
        "-": "─–−",
        "=": "━",
        "|": "│┃┊┤ǀ",
        "+": "╭╮╰╯┏┓┗┛└",
        ">": "→",
        "<": "←",
        "^": "↑▲",
        "v": "↓▼",
        "~": "…↔±",
        ".": "·░▁▂▏▎▍",
        ":": "▃▄▅▌▋⋮",
        "#": "▆▇█▊▉",
        "x": "✗×≠",
        "*": "●✓✎",
        "o": "○",
        "b": "β",
        "/": "↵",
        "'": "‘’",
        '"': "“”",
    }.items()
    for each in drawn
}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def as_ascii(text: str) -> str:
    return _BEYOND_ASCII.sub(lambda match: _stand_in(match[0]), text)


@lru_cache(4096)
def _stand_in(character: str) -> str:
    if "\u2800" <= character <= "\u28ff":
        return "."
    base = _STAND_INS.get(character) or unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() and cell_len(character) == 1 else "?") * cell_len(character)

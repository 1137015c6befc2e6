"""What the words around a stretch of text say about it."""

from workbench.redaction.detectors import lexicon
from workbench.redaction.detectors.cues import deferred, vocabulary

# The scripts that have no capitals, from Hebrew to Korean, with their vowel signs and without their digits.
CASELESS = r"(?:(?!\d)[\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0970-\u139f\u1780-\u17d3々\u3041-\ud7a3])"

_REACH = 80
_LOWER_WORD = deferred(r"(?<![\w'’\\/.@-])[^\W\d_A-Z]{2,}+(?![\w/@])")
_OPENING = deferred(r"[A-Z][a-zß-ÿ]+")
_GERMAN = vocabulary(
    """der die das und ist nicht ein eine einen einem einer dem den ich sie wir mit für auf zu von im sind wird bitte
    mein meine ihr ihre sich zum zur nach bei beim vor aus wurde werden haben kommt guten vielen
    gute guter kein keine"""
)
# The small words of other languages. TextBlob lists several as English.
FOREIGN_WORDS = _GERMAN | vocabulary(
    "de la le el les los las un une una en et es est du des del al se si na ja je pas por que con il di da hola bonjour"
)
_SENTENCE_START = deferred(r"(?:^|[.!?:;…\n\t\"“„«(\[*>|=~]|  |\) | [-–—]|['‘])[\s\"'“‘(\[*#-]{0,4}$")


def _lower_words(text: str, start: int, end: int) -> list[str]:
    near = f"{text[max(0, start - _REACH) : start]} {text[end : end + _REACH]}"
    is_shouted = near.isupper() and text[start:end].isupper()
    return [
        word for word in _LOWER_WORD.findall(near.lower() if is_shouted else near) if not word[0].isupper()
    ]


def language(text: str, start: int, end: int) -> str:
    """`english`, `german` (whose nouns all have capitals) or `other`. It is empty if no words are near."""
    words = _lower_words(text, start, end)
    if (
        (opening := _OPENING.match(text))
        and opening.end() <= start < _REACH
        and opening[0].lower() in FOREIGN_WORDS
    ):
        words.append(opening[0].lower())
    if not words:
        return ""
    english, german = lexicon.ordinary_words(), sum(word in _GERMAN for word in words)
    known = sum(word in english and word not in FOREIGN_WORDS for word in words)
    # Every language has short words that English has too.
    if known > 0.6 * len(words) or (known >= 0.5 * len(words) and not german and "".join(words).isascii()):
        return "english"
    return "german" if 5 * german >= len(words) else "other"


def starts_sentence(text: str, position: int) -> bool:
    """Whether any word would have a capital here."""
    return bool(_SENTENCE_START.search(text, max(0, position - 6), position))

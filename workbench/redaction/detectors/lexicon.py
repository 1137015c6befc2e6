"""Which words are ordinary English, which are people's names, and which name other things.

The lists are TextBlob's and Mimesis's. Each is read at its first use, and straight from its file: importing either
package would take longer than all the reading. Every word here is in lower case.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workbench.redaction.detectors.cues import FUNCTION_WORDS, vocabulary

CALENDAR = vocabulary(
    """january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thurs fri
    sat sun christmas easter"""
)
# TextBlob's lexicon is older than these words and products.
_RECENT_WORDS = vocabulary(
    "covid crypto emoji login signup smartphone username webpage selfie podcast ok okay euro"
)
PRODUCTS = vocabulary(
    """alexa amex android anthropic bert bitcoin claude copilot cortana deepseek falcon gemini gemma github gmail
    grok instagram kaldi kimi linux llama maestro marian mastercard mistral mixtral netflix olmo paypal phi python
    qwen reddit siri skype spotify tesla uber ubuntu venmo vicuna visa whatsapp whisper wikipedia youtube"""
)


def _folder(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent


def _textblob(name: str) -> str:
    return (_folder("textblob") / "en" / name).read_text("utf-8")


def _mimesis(pattern: str) -> list[dict[str, Any]]:
    return [json.loads(path.read_bytes()) for path in (_folder("mimesis") / "datasets").glob(pattern)]


def _listed(entry: Any) -> Iterator[str]:
    """The words of a list, or of a table with a list for each gender."""
    for words in entry.values() if isinstance(entry, dict) else [entry]:
        yield from "\n".join(words).lower().split("\n")


@cache
def _people() -> tuple[frozenset[str], frozenset[str]]:
    given, family = set[str](), set[str]()
    for locale in _mimesis("*/person.json"):
        given.update(_listed(locale.get("names", [])))
        family.update(_listed(locale.get("surnames", [])))
    return frozenset(given - FUNCTION_WORDS - {""}), frozenset(family - FUNCTION_WORDS - {""})


def given_names() -> frozenset[str]:
    """Of some thirty languages."""
    return _people()[0]


def family_names() -> frozenset[str]:
    return _people()[1]


@cache
def english_given_names() -> frozenset[str]:
    return frozenset(_listed(_mimesis("en/person.json")[0]["names"])) - FUNCTION_WORDS


@cache
def english_family_names() -> frozenset[str]:
    return frozenset(_listed(_mimesis("en/person.json")[0]["surnames"]))


@cache
def ordinary_words() -> frozenset[str]:
    lexicon = _textblob("en-lexicon.txt")
    words = set(re.findall(r"\n([a-z]+) (?!NNP|FW)", lexicon))
    # The lexicon draws on tweets, which write "john" for John. Unlike "mark" and "rose", that has no plural.
    names = english_given_names().intersection(re.findall(r"\n([a-z]+) NN\b", lexicon))
    words -= {name for name in names if words.isdisjoint((f"{name}s", f"{name}es"))}
    return frozenset(words) | FUNCTION_WORDS | _RECENT_WORDS


@cache
def plural_nouns() -> frozenset[str]:
    return frozenset(re.findall(r"\n([a-z]+) NNS\b", _textblob("en-lexicon.txt")))


@cache
def proper_words() -> frozenset[str]:
    """Words that English writes with a capital: places, firms and peoples, and also some people."""
    return frozenset(" ".join(re.findall(r"\n([A-Z][a-z]+) ", _textblob("en-lexicon.txt"))).lower().split())


@cache
def things() -> frozenset[str]:
    """Well-known places, peoples, firms and products, of one word or several, and the names of months and days."""
    address = _mimesis("en/address.json")[0]
    places = [*address["country"]["name"], *address["state"]["name"], *address["continent"]]
    # A town of one word is as often a surname.
    places += [town for town in towns() if " " in town]
    places += re.findall(r"(?m)^(.+) (?:LOC|ORG)$", _textblob("en-entities.txt"))
    peoples = {word.lower() for word in re.findall(r"\n([A-Z][a-z]+) JJ\b", _textblob("en-lexicon.txt"))}
    peoples = (peoples - ordinary_words() - english_given_names()) | {"english", "german"}
    return frozenset(map(str.lower, places)) | peoples | CALENDAR | PRODUCTS


@cache
def towns() -> frozenset[str]:
    """Of the United States, whose names come from all over the world."""
    return frozenset(_listed(_mimesis("en/address.json")[0]["city"]))

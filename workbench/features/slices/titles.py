"""A slice's conditions, in words."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.features.slices.partition import Condition
from workbench.redaction import Redactor, SafeText, one_line, trusted

_RELATIONS = {"=": "{}", ">": "over {}", "<=": "at most {}", ">=": "{} or later", "<": "before {}"}
_TITLE_WORDS = 3
# An apostrophe ends a word, so these count as words.
_ENDINGS = {"t": "don't", "s": "it's", "m": "I'm", "d": "I'd", "ll": "I'll", "ve": "I've", "re": "you're"}


def title_of(
    conditions: Sequence[Condition], words: Mapping[str, SafeText], counted: str, redactor: Redactor
) -> SafeText:
    """`words` has each word as it may be shown. `counted` is the text whose words `length` counts, if any."""
    by_field: dict[str, list[Condition]] = {}
    for each in conditions:
        by_field.setdefault(each.field, []).append(each)
    subject, clauses = "", []
    if counted and "length" in by_field:
        subject = _by_length(by_field.pop("length"), f"{counted}s")
    for field, own in by_field.items():
        if own[0].operator == "~":
            held = " and ".join(_word(words[each.value]) for each in own)
            subject = f"{subject} and {field}s" if subject and field != counted else subject
            subject = f"{subject or f'{field.capitalize()}s'} with {held}"
        else:
            clauses.append(f"{redactor.text(field)} is {' and '.join(_relation(c, redactor) for c in own)}")
    return one_line(trusted(", where ".join(filter(None, (subject, " and ".join(clauses))))))


def topic_title(
    keywords: Iterable[SafeText], example: SafeText, label: str, is_within: bool, redactor: Redactor
) -> SafeText:
    """By its keywords or else by an example. `is_within` says that the topic was sought within `label`."""
    words: list[str] = []
    for word in keywords:
        # `refunds` adds nothing to `refund`.
        if not any(
            len(min(word, other, key=len)) > 1 and (word in other or other in word) for other in words
        ):
            words.append(word)
        if len(words) == _TITLE_WORDS:
            break
    title = (
        f"About {', '.join(words)}" if words else f"Examples like {example}" if example else "Similar texts"
    )
    if is_within or (label and not words):
        title += f", where gold is {'' if is_within else 'mostly '}{redactor.text(label)}"
    return one_line(trusted(title))


def _word(word: str) -> str:
    return f"“{word}” (as in {_ENDINGS[word]})" if word in _ENDINGS else f"“{word}”"


def _relation(condition: Condition, redactor: Redactor) -> str:
    if not condition.value:
        return "missing" if condition.operator == "missing" else "empty"
    return _RELATIONS[condition.operator].format(redactor.text(condition.value))


def _by_length(conditions: Sequence[Condition], texts: str) -> str:
    # An edge may lie between two whole numbers.
    edges = {each.operator: int(float(each.value)) for each in conditions}
    if "=" not in edges and len(edges) == 1:
        if "<=" in edges:
            return f"Short {texts} ({_words(edges['<='])} or fewer)"
        return f"Long {texts} (more than {_words(edges['>'])})"
    low, high = (edges["="], edges["="]) if "=" in edges else (edges[">"] + 1, edges["<="])
    return f"{texts.capitalize()} of {f'{low:,} to ' if low < high else ''}{_words(high)}"


def _words(count: int) -> str:
    return "1 word" if count == 1 else f"{count:,} words"

"""The normalisation that would really take a run's edits of one kind away."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from workbench.core.text.normalizing import STEPS, Normalizer
from workbench.tasks.generation.causes import kinds
from workbench.tasks.generation.numbers import BRACKETS, numbers_in

_WORTH_SAYING, _NEARLY_ALL = 0.25, 0.9
# By kind: what the steps would ignore, and the steps to try, the mildest first.
_STEPS: dict[str, tuple[str, list[tuple[str, ...]]]] = {
    kinds.CASE: ("case", [("lower",)]),
    kinds.PUNCTUATION: ("punctuation", [("punct",), ("lower", "punct")]),
    kinds.NUMBER: ("how numbers are written", [("nfkc",), ("english",)]),
    kinds.SPELLING: ("spelling variants", [("nfkc",), ("english",)]),
    kinds.FILLER: ("um and uh", [("english",)]),
    kinds.FUNCTION_WORD: ("contractions", [("english",)]),
}


def remedy(kind: str, counts: Mapping[tuple[str, str], int], steps: Sequence[str], is_english: bool) -> str:
    """`counts` has the units of each pair of phrases, and `steps` is the normalisation that is already on."""
    ignored, candidates = _STEPS.get(kind, ("", []))
    best, most = "", 0.0
    for more in candidates:
        normalizer = Normalizer([*steps, *more])
        if normalizer.steps == tuple(steps) or ("english" in more and not is_english):
            continue
        gone = sum(
            count
            for (ref, hyp), count in counts.items()
            if normalizer.one(ref).split() == normalizer.one(hyp).split()
            and (kind != kinds.NUMBER or is_same_value(ref, hyp, is_english))
        )
        if (share := gone / sum(counts.values())) > most + 0.05:
            best, most = ",".join(normalizer.steps), share
    if most >= _NEARLY_ALL:
        return f"To ignore {ignored}, use --normalize {best}."
    if most >= _WORTH_SAYING:
        return f"--normalize {best} would take away about {round(most, 1):.0%} of these."
    return kinds.CAUSES[kind].remedy


def is_same_value(ref: str, hyp: str, is_english: bool) -> bool:
    ours, theirs = _values(ref, is_english), _values(hyp, is_english)
    return bool(ours) and ours == theirs


def _values(phrase: str, is_english: bool) -> list[object]:
    """The numbers, and the words and signs around them: 5mg is not 5ml."""
    if is_english and re.search(r"[a-zA-Z]{3}", phrase) and not re.search(r"\d[,:/-]\d\d?(?!\d)|-\d", phrase):
        phrase = re.sub(r"\bone\b", "1", STEPS["english"](BRACKETS.sub(" ", phrase)))
    numbers = [Decimal(each) if re.fullmatch(r"-?\d*\.?\d+", each) else each for each in numbers_in(phrase)]
    return [*numbers, *re.findall(r"[^\W\d]+|[$€£]", phrase.lower())] if numbers else []

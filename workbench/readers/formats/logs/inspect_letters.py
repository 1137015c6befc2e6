"""The choices that an Inspect target or answer names by letter. `AB` is two of them, and `BAD` may be a word."""

import re
from collections.abc import Sequence

from workbench.readers.formats.logs.draft import Picks
from workbench.readers.formats.logs.inspect_sample import Sample, Score

_CHOICE_SCORER = re.compile(r"(inspect_ai/)?choice\d*")
_ANSWER_LINE = re.compile(r"(?i:ANSWER)\s*:\s*([A-Z]+(?: *, *[A-Z])*)\b")


def golds(samples: Sequence[Sample]) -> Picks | None:
    """Each sample's correct choices, or None if the targets are free text."""
    targets = [",".join(sample.targets) for sample in samples]
    picks = [_picked(target, sample) for target, sample in zip(targets, samples, strict=True)]
    if not all(picks):
        return None
    # That scorer reads every target as letters.
    if any(_CHOICE_SCORER.fullmatch(name) for sample in samples for name in sample.scores):
        return picks
    rows = list(zip(targets, samples, strict=True))
    if any(_is_word(target, sample) or not _is_in_order(target) for target, sample in rows):
        return None
    # Letters may themselves be the choices, as blood groups are.
    by_text = [_with_text(target, sample) for target, sample in rows]
    return None if all(by_text) and by_text != picks else picks


def prediction(sample: Sample, scorer: str | None) -> list[int]:
    """The scorer's reading is trusted over the output, whose letters may be of shuffled choices."""
    answer = sample.scores.get(scorer or "", Score(None)).answer
    if answer is not None and ((picked := _answered(answer, sample)) or not answer):
        return picked
    output = sample.output or ""
    return _answered((_ANSWER_LINE.findall(output) or [output])[-1], sample)


def _answered(text: str, sample: Sample) -> list[int]:
    return [] if _is_word(text, sample) else _picked(text, sample)


def _picked(text: str, sample: Sample) -> list[int]:
    """The choices that `B`, `A, C` or `AC` names. After Z, Inspect counts on from 1."""
    if not re.fullmatch(r"[A-Za-z0-9\s,]*", text):
        return []
    names = re.findall(r"[A-Z]|[0-9]{1,4}", text.upper())
    picked = sorted({25 + int(name) if name.isdigit() else ord(name) - ord("A") for name in names})
    return picked if picked and picked[-1] < len(sample.choices) else []


def _is_word(text: str, sample: Sample) -> bool:
    """Whether letters that are joined spell something: they have lower case or a repeat, or are a choice's text."""
    joined = re.findall("[A-Za-z]{2,}", text)
    return any(
        not each.isupper() or len(set(each)) < len(each) or _with_text(each, sample) for each in joined
    )


def _is_in_order(text: str) -> bool:
    return all(list(each) == sorted(each) for each in re.findall("[A-Z]+", text))


def _with_text(text: str, sample: Sample) -> list[int]:
    return [i for i, choice in enumerate(sample.choices) if choice.strip().upper() == text.strip().upper()]

"""Multiple choice, where the classes are letters and what they stand for changes with the question."""

from collections.abc import Sequence

from workbench.readers.formats.logs.draft import Draft


def letter(index: int) -> str:
    """A to Z, then AA."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def add_choice_texts(
    draft: Draft,
    choices: Sequence[Sequence[str]],
    gold: Sequence[Sequence[int]],
    pred: Sequence[Sequence[int]],
) -> None:
    for name, picks in (("gold_choice", gold), ("pred_choice", pred)):
        rows = zip(choices, picks, strict=True)
        draft.add(name, [" | ".join(texts[i] for i in picked) or None for texts, picked in rows])
    for i in range(max(map(len, choices))):
        draft.add(f"choice_{letter(i)}", [texts[i] if i < len(texts) else None for texts in choices])

"""A generator's options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.options import (
    WRONG_TASK,
    NameOrFolder,
    as_text,
    as_texts,
    as_whole,
    metric_list,
    one_of,
    option,
    typed_path,
)

TOKENIZERS = ("13a", "intl", "zh", "char", "none")
# Named here, since the options are read before any library is loaded.
OUTPUTS = ("speech", "translation", "summary", "answer", "json", "chat", "text")
STEP_NAMES = ("special", "nfkc", "english", "lower", "punct")


def _steps(value: object) -> tuple[str, ...]:
    steps = (step for each in as_texts(value) for step in each.lower().replace(",", " ").split())
    return tuple(map(one_of(*STEP_NAMES, "none"), steps))


@dataclass(frozen=True)
class OwnScore:
    name: str
    function: Callable[..., Any] | str  # or its name in the file
    file: Path | None = None
    token: object = field(
        default_factory=object, compare=False
    )  # a reload keeps it, and a new `load` does not


def _own_scores(value: Any) -> tuple[OwnScore, ...]:
    """`NAME=FILE.py:FUNCTION` items, or a mapping from each name to a callable or to `FILE.py:FUNCTION`."""
    pairs = value.items() if isinstance(value, Mapping) else (each.split("=", 1) for each in as_texts(value))
    return tuple(_own_score(as_text(name).strip(), given) for name, given in pairs)


def _own_score(name: str, given: Any) -> OwnScore:
    if callable(given):
        return OwnScore(name, given)
    file, function = map(str.strip, as_text(given).rsplit(":", 1))
    if not (file and function.isidentifier()):
        raise ValueError
    return OwnScore(name, function, typed_path(file))


@dataclass(frozen=True)
class GenerationOptions:
    HEADING = "Speech, translation and other generated text"

    outputs: str | None = option(
        lambda value: one_of(*OUTPUTS)(as_text(value).lower()),
        "KIND",
        f"What the outputs are, if it is not what was recognised: {', '.join(OUTPUTS)}.",
        takes=", ".join(OUTPUTS),
        picks_task=True,
        refusal=WRONG_TASK,
    )
    tokenize: str | None = option(
        one_of(*TOKENIZERS),
        "NAME",
        f"BLEU's tokenizer: {', '.join(TOKENIZERS)}.",
        takes=", ".join(TOKENIZERS),
    )
    normalize: tuple[str, ...] = option(
        _steps,
        "STEP,...",
        f"Before scoring text: {', '.join(STEP_NAMES)}.",
        repeats=True,
        takes=", ".join(STEP_NAMES),
    )
    equivalents: Path | None = option(
        typed_path,
        "FILE",
        "Spellings that count as one: a line for each set, with tabs between.",
        refusal=WRONG_TASK,
    )
    keywords: Path | None = option(
        typed_path, "FILE", "Phrases that matter, one a line, for keyword_recall.", refusal=WRONG_TASK
    )
    bertscore: str | None = option(
        lambda value: NameOrFolder(as_text(value)),
        "MODEL",
        "Add BERTScore, with this model: a hub name or a folder.",
    )
    bertscore_layer: int | None = option(
        as_whole, "N", "BERTScore's layer, if it is not the model's usual one."
    )
    clipscore: str | None = option(
        lambda value: NameOrFolder(as_text(value)),
        "MODEL",
        "Add CLIPScore for the images of --col image=COLUMN, with this model: a hub name or a folder.",
        refusal=WRONG_TASK,
    )
    score: tuple[OwnScore, ...] = option(
        _own_scores,
        "NAME=FILE.py:FUNCTION",
        "Add a score of your own, from a function that gives each example a number.",
        repeats=True,
        refusal="{flag} scores generated text, and this is a {task} run. If that is a wrong guess, pass --task. "
        "A column of your own numbers, joined by --with, works in queries, slices and histograms.",
    )
    lower_is_better: tuple[str, ...] = option(
        lambda value: tuple(name for each in as_texts(value) for name in metric_list(each)),
        "NAME",
        "A score of your own that is better when it is lower.",
        repeats=True,
        refusal=WRONG_TASK,
    )

    @property
    def has_scorers(self) -> bool:
        return bool(self.score or self.clipscore)

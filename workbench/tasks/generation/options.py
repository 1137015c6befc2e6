"""A generator's options."""

from dataclasses import dataclass

from workbench.options import NameOrFolder, as_text, as_texts, as_whole, one_of, option

TOKENIZERS = ("13a", "intl", "zh", "char", "none")
# Named here, since the options are read before any library is loaded.
STEP_NAMES = ("special", "nfkc", "english", "lower", "punct")


def _steps(value: object) -> tuple[str, ...]:
    steps = (step for each in as_texts(value) for step in each.lower().replace(",", " ").split())
    return tuple(map(one_of(*STEP_NAMES, "none"), steps))


@dataclass(frozen=True)
class GenerationOptions:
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
    bertscore: str | None = option(
        lambda value: NameOrFolder(as_text(value)),
        "MODEL",
        "Add BERTScore, with this model: a hub name or a folder.",
    )
    bertscore_layer: int | None = option(
        as_whole, "N", "BERTScore's layer, if it is not the model's usual one."
    )

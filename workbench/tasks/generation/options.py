"""A generator's options."""

from dataclasses import dataclass

from workbench.options import NameOrFolder, as_text, as_texts, as_whole, option


def _steps(value: object) -> tuple[str, ...]:
    return tuple(step for each in as_texts(value) for step in each.lower().replace(",", " ").split())


@dataclass(frozen=True)
class GenerationOptions:
    tokenize: str | None = option(as_text, "NAME", "BLEU's tokenizer: 13a, intl, zh, char or none.")
    normalize: tuple[str, ...] = option(
        _steps, "STEP,...", "Before scoring text: lower, punct, nfkc, english.", repeats=True
    )
    bertscore: str | None = option(
        lambda value: NameOrFolder(as_text(value)),
        "MODEL",
        "Add BERTScore, with this model: a hub name or a folder.",
    )
    bertscore_layer: int | None = option(
        as_whole, "N", "BERTScore's layer, if it is not the model's usual one."
    )

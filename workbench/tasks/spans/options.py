"""The options of a tagger's run."""

from dataclasses import dataclass

from workbench.options import WRONG_TASK, as_text, as_texts, option
from workbench.tasks.labels.options import LabelOptions

SCHEMES = ("iob1", "iob2", "bioes", "bilou", "io", "none")
_OTHER_NAMES = {"bio": "iob2", "iobes": "bioes", "biluo": "bilou"}


def _scheme(value: object) -> str:
    name = as_text(value).lower()
    if name not in (*SCHEMES, *_OTHER_NAMES):
        raise ValueError
    return _OTHER_NAMES.get(name, name)


@dataclass(frozen=True)
class SpanOptions(LabelOptions):
    HEADING = "Taggers"

    scheme: str | None = option(
        _scheme,
        "NAME",
        "Count only the spans that are well formed in iob1, iob2, bioes or bilou. "
        "io joins equal neighbouring tags, and none scores each token.",
        refusal=WRONG_TASK,
        picks_task=True,
        takes="|".join(SCHEMES),
    )
    hide_type: tuple[str, ...] = option(
        as_texts, "TYPE", "Redact every entity of this type.", repeats=True, refusal=WRONG_TASK
    )

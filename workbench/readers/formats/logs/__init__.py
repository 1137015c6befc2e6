"""The JSON that evaluation tools write."""

from workbench.readers.formats.logs import (
    coco,
    inspect_archive,
    inspect_json,
    lm_eval,
    nemo,
    openai,
    pipeline,
    zero_shot,
)
from workbench.readers.sheet import Format

# `openai` is last because the others may hold log-probabilities in its shape.
FORMATS: dict[str, Format] = {
    "inspect-eval": Format(inspect_archive.read, inspect_archive.recognise, binary=True),
    "inspect": Format(inspect_json.read, inspect_json.recognise),
    "lm-eval": Format(lm_eval.read, lm_eval.recognise),
    "nemo": Format(nemo.read, nemo.recognise),
    "coco": Format(coco.read, coco.recognise),
    "pipeline": Format(pipeline.read, pipeline.recognise),
    "zero-shot": Format(zero_shot.read, zero_shot.recognise),
    "openai": Format(openai.read, openai.recognise),
}

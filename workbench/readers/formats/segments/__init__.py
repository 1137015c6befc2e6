"""Formats with one segment a line, from speech and translation toolkits."""

from collections.abc import Sequence

from workbench.core.run import Columns
from workbench.readers.formats.segments import fairseq, fasttext, logprobs, transcripts
from workbench.readers.sheet import Format, Reading, Side

FORMATS: dict[str, Format] = {
    "fairseq": Format(fairseq.read, fairseq.recognise),
    "fasttext": Format(fasttext.read, fasttext.recognise),
    # No file shows by itself that it is one of these, so `reconcile` recognises them.
    "kaldi": Format(transcripts.read),
    "trn": Format(transcripts.read),
    "logprobs": Format(logprobs.read),
}


def reconcile(sides: Sequence[Side], reading: Reading, base: Columns | None = None) -> list[Side]:
    """Settle what only the files together can tell. `base` holds the columns of RUN, if there is one."""
    if reading.options.format == "lines":
        return list(sides)
    paired = transcripts.reconcile(sides, reading, base)
    return fasttext.reconcile(logprobs.reconcile(paired), reading, base)

"""What is wrong with a generator's outputs as a whole."""

from collections.abc import Iterator

from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message
from workbench.tasks.generation.flags import FLAGS
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.word_errors.results import flags, formatting, formatting_parts

_MUCH_FORMATTING = 0.05
_STEPS = {"case": "lower", "punctuation": "punct", "spacing": ""}
_EVEN_IF_GRADED = ("empty", "looping")


def flagged_outputs(request: Request[Generated]) -> Iterator[Finding]:
    for each in flags(request):
        flag, count = each["flag"], each["count"]
        if count and flag != "formatting" and (request.scored.task.grades is None or flag in _EVEN_IF_GRADED):
            message = Message("{count:,} output(s) " + FLAGS[flag].meaning + ".", count=count)
            yield Finding(flag, 0.3 + 0.3 * count / request.subset.n, message, each["query"])


def much_formatting(request: Request[Generated]) -> Iterator[Finding]:
    if request.scored.task.grades is not None or request.scored.settings.normalize:
        return
    found = formatting(request)
    if (share := found["share"] or 0) >= _MUCH_FORMATTING:
        parts = [
            part for part, count in formatting_parts(found).items() if 10 * count >= share * found["edits"]
        ]
        steps = ",".join(filter(None, map(_STEPS.get, parts)))
        text = "{share:.0%} of the word edits are only " + " or ".join(parts) + ". "
        text += f"Try --normalize {steps}." if steps else "CER and chrF mind that less."
        yield Finding("formatting", 0.3 + share / 2, Message(text, share=share), "is:partly-formatting")

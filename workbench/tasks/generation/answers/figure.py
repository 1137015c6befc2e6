"""An answer beside gold, under its question and over its reasoning."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.detail import cause_lines, right_or_wrong
from workbench.core.display.figure import Figure
from workbench.core.display.lines import flowed, labelled, named, quiet, styled
from workbench.core.example import Example
from workbench.core.text.excerpts import counterparts, excerpt
from workbench.core.text.masking import OTHER_OUTPUT
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.answers.extraction import extract
from workbench.tasks.generation.answers.sheet import AnswerSheet

_INDENT = 9
_FOLDED_LINES = 3


class Shown(NamedTuple):
    answer: SafeText
    golds: Sequence[SafeText]
    reasoning: SafeText  # the output in full, if that is more than the answer


def shown(sheet: AnswerSheet, example: Example) -> Shown:
    answer, text = sheet[example.row], example.text
    golds = [excerpt(text, "reference", each) for each in answer.golds]
    is_whole = answer.given == answer.output.strip()
    if is_whole and sheet.whole is None:
        return Shown(trusted(example.texts["hypothesis"].strip()), golds, trusted(""))
    given = excerpt(text, "hypothesis", answer.given, sheet.logged.name if sheet.logged else None)
    if sheet.whole is not None and text.placeholders.redactor.masks(sheet.whole.name):
        reasoning = trusted("")
    elif sheet.whole is not None:
        reasoning = excerpt(text, "hypothesis", answer.output) if example.is_whole else trusted("")
    else:
        reasoning = example.texts["hypothesis"]
    for gold in golds:
        given = counterparts(text, gold, given)[1]
    return Shown(given, golds, trusted("" if is_whole else reasoning))


def in_brief(sheet: AnswerSheet, example: Example) -> Mapping[str, SafeText]:
    answer, golds, _ = shown(sheet, example)
    brief = {"answer": answer, "gold": trusted(" | ".join(golds))}
    if (other := example.texts.get(OTHER_OUTPUT)) is not None:
        brief = {"a's answer": answer, "b's answer": trusted(extract(other).text), "gold": brief["gold"]}
    return brief | ({"question": _question(example.texts["text"])} if "text" in example.texts else {})


def _question(prompt: str) -> SafeText:
    """A prompt's last paragraph that is more than a cue such as "Answer:". Those before it are often examples."""
    paragraphs = [each for each in prompt.strip().split("\n\n") if len(each.split()) > 2]
    return trusted(paragraphs[-1].strip() if paragraphs else prompt)


def figure(sheet: AnswerSheet, example: Example) -> Figure:
    lines = partial(_lines, shown(sheet, example), example)
    return Figure([partial(lines, False)], folded=[partial(lines, True)])


def _lines(parts: Shown, example: Example, folded: bool, width: int) -> list[Text]:
    def part(label: str, text: str, drawn: Text | None = None) -> list[Text]:
        said = drawn or (styled(trusted(text.strip())) if text.strip() else quiet("(empty)"))
        lines = labelled(label, said, width, _INDENT)
        if not folded or len(lines) <= _FOLDED_LINES:
            return lines
        return [lines[0], quiet(f"{'':{_INDENT}}⋮ {len(lines) - 2:,} more lines; enter unfolds"), lines[-1]]

    prompt, style = example.texts.get("text", ""), palette.BAD if example.is_error else palette.GOOD
    question = _question(prompt) if len(prompt) > 3 * width else prompt.strip()
    golds = Text(" | ").join(styled(each, palette.GOOD) for each in parts.golds)
    lines = part("question", question) if question else []
    if not parts.reasoning and len(parts.answer) > 2 * width:
        lines += part("answer", "", quiet("none is marked, so the whole output is scored"))
        parts = parts._replace(reasoning=parts.answer)
    else:
        lines += part("answer", parts.answer, styled(parts.answer, style) if parts.answer else None)
    lines += part("gold", "", golds)
    if (other := example.texts.get(OTHER_OUTPUT)) is not None and example.other.get("change"):
        lines += part("b", f"{extract(other).text} ({example.other['change']})")
    lines += flowed(_verdict(example), width) + cause_lines(example.evidence, width)
    lines += part("output", parts.reasoning) if parts.reasoning else []
    if str(why := example.metadata.get(trusted("explanation")) or "").strip() not in (
        "",
        parts.answer,
        parts.reasoning.strip(),
    ):
        lines += part("grader", str(why))
    return lines + (part("prompt", prompt) if question != prompt.strip() else [])


def _verdict(example: Example) -> list[Text]:
    scores = example.scores
    items = [right_or_wrong(example)]
    if (grade := scores.get("grade")) is not None:
        items += [
            named("grade", f"{grade:g}"),
            quiet("matches gold" if scores["answer_match"] else "no match"),
        ]
    f1 = scores.get("answer_f1")
    return items + ([named("F1", f"{f1:.2f}")] if f1 is not None and 0 < f1 < 1 else [])

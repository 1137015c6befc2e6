"""Every finding about a selection, the most important first."""

from collections.abc import Iterator

from workbench.analysis.flags import FLAGS
from workbench.errors import Message
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.generation import Generated
from workbench.workspace import discovering, leaks, wording
from workbench.workspace.advice import Finding, advice
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection
from workbench.workspace.suspects import suspects

_MUCH_FORMATTING = 0.05
_STEPS = {"case": "lower", "punctuation": "punct", "spacing": ""}
_MOST_SLICES = 3
_WORTH_SAYING = 0.01  # a slice's excess, as a share of all errors
_TOO_MANY_SUSPECTS = 0.2
_EVEN_IF_GRADED = ("empty", "looping")


def checks(selection: Selection, door: Door, progress: Progress) -> Iterator[list[Result]]:
    """The list so far, after each search. The quick ones come first."""
    found: list[Finding] = []
    for search in (
        lambda selection, progress: advice(selection),
        _outputs,
        formatting_findings,
        leak_findings,
        _suspects,
        _weak_slices,
    ):
        found = sorted([*found, *search(selection, progress)], key=lambda each: -each.weight)
        yield [
            {
                "kind": each.kind,
                "text": each.message.render(door),
                "query": Link(each.query, door),
                "sort": each.sort,
            }
            for each in found
        ]


def leak_findings(selection: Selection, progress: Progress) -> list[Finding]:
    if not selection.n:
        return []
    summary, found = leaks.summary(selection, selection.workspace.door, progress), []
    if (leaked := summary.get("leaked")) and leaked["n"]:
        name = next(iter(summary["metrics"]))
        scores = {
            side: each["metrics"][name] for side, each in (("all", summary), ("clean", summary["clean"]))
        }
        text = "{count:,} example(s) (copies or nearly copies|copy or nearly copy) a training example."
        text += " Without (it|them), {title} is {clean:.3f}, not {all:.3f}." * (None not in scores.values())
        message = Message(text, count=leaked["n"], title=selection.definition(name).title, **scores)
        found.append(Finding("leaks", 0.55 + 0.45 * leaked["n"] / selection.n, message, "is:leaked"))
    for kind, weight in (("group", 0.5), ("time", 0.4), ("split", 0.35), ("conflict", 0.3)):
        if (each := summary["kinds"].get(kind)) and each["n"]:
            message = Message("{count:,} example(s) " + leaks.MEANINGS[kind] + ".", count=each["n"])
            found.append(Finding(kind, weight + 0.3 * each["n"] / selection.n, message, each["query"].raw))
    return found


def _suspects(selection: Selection, progress: Progress) -> list[Finding]:
    if not selection.workspace.searches.can_suspect:
        return []
    count = suspects(selection, selection.workspace.door, 0, progress)["count"]
    if count >= _TOO_MANY_SUSPECTS * selection.n > 0:
        message = Message(
            "The model doubts {count:,} gold label(s). With so many, doubt the model first.", count=count
        )
        return [Finding("suspects", 0.2, message, "is:suspect", "-suspicion")]
    message = Message(
        "{count:,} gold label(s) (looks|look) wrong, going by the model's probabilities.", count=count
    )
    weight = 0.3 + 0.3 * min(1, count / max(1, selection.error_count))
    return [Finding("suspects", weight, message, "is:suspect", "-suspicion")] if count else []


def _weak_slices(selection: Selection, progress: Progress) -> list[Finding]:
    burden, door = discovering.burden_of(selection), selection.workspace.door
    text = "{query} has {size} of the {size_unit}, and {share:.0%} of the {unit}."
    text += " This is exploratory, on a test split." * selection.workspace.test_log.applies
    return [
        Finding(
            "slice",
            0.4 + 0.5 * ((each["share"] or 0) - each["size_share"]),
            Message(
                text,
                query=each["query"],
                size=f"{each['size_share']:.{0 if each['size_share'] >= 0.01 else 1}%}",
                size_unit=burden.size_unit,
                share=each["share"] or 0,
                unit=burden.unit,
            ),
            each["query"].raw,
        )
        for each in discovering.search(selection, burden, door, [], progress)[0][:_MOST_SLICES]
        if (each["share"] or 0) - each["size_share"] >= _WORTH_SAYING
    ]


def _outputs(selection: Selection, progress: Progress) -> list[Finding]:
    outcome, door = selection.outcome, selection.workspace.door
    if not (isinstance(outcome, Generated) and outcome.task.is_parallel):
        return []
    return [
        Finding(
            each["flag"],
            0.3 + 0.3 * each["count"] / selection.n,
            Message("{count:,} output(s) " + FLAGS[each["flag"]].meaning + ".", count=each["count"]),
            each["query"],
        )
        for each in wording.flags(selection, door, progress)
        if each["count"] and each["flag"] != "formatting"
        if outcome.task.grades is None or each["flag"] in _EVEN_IF_GRADED
    ]


def formatting_findings(selection: Selection, progress: Progress) -> list[Finding]:
    outcome = selection.outcome
    is_aligned = isinstance(outcome, Generated) and outcome.task.is_parallel and outcome.task.grades is None
    if not is_aligned or selection.state.rule.normalize:
        return []
    found = wording.formatting(selection, progress)
    if (share := found["share"] or 0) < _MUCH_FORMATTING:
        return []
    parts = [part for part in _STEPS if 10 * found[part] >= share * found["edits"]]
    steps = ",".join(filter(None, map(_STEPS.get, parts)))
    text = "{share:.0%} of the word edits are only " + " or ".join(parts) + ". "
    text += f"Try --normalize {steps}." if steps else "CER and chrF mind that less."
    return [Finding("formatting", 0.3 + share / 2, Message(text, share=share), "is:partly-formatting")]

"""What the training data gives away, and what that does to the scores."""

from collections.abc import Iterator, Sequence
from typing import NotRequired, TypedDict

import numpy as np

from workbench.core.identity import shown_ids
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Finding, Values
from workbench.errors import Message, WorkbenchError
from workbench.features.leakage.matching import COPIES, KINDS
from workbench.features.leakage.training import Leakage, Training
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

NOT_CHECKED = "Paraphrases were not checked."
MEANINGS = {
    "exact": "(is|are) in training, as written",
    "normalized": "(is|are) in training, but for case and spacing",
    "near": "nearly (matches|match) a training text",
    "template": "(matches|match) one but for numbers or personal details",
    "paraphrase": "(says|say) the same as one, in other words",
    "group": "(shares its|share their) group with a training example",
    "time": "(is|are) older than some training rows",
    "split": "(is|are) also in another held-out split, or nearly",
    "conflict": "(repeats|repeat) one in this run with another gold label",
}

_STATES = {
    "group": "shared-group",
    "time": "before-training",
    "split": "in-other-split",
    "conflict": "conflicting",
}


class Part(TypedDict):
    n: int
    metrics: Values
    query: Link


class Summary(TypedDict):
    n: int
    train_n: int | None
    counts: dict[str, int]
    kinds: dict[str, Part]
    metrics: Values
    leaked: NotRequired[Part]
    clean: NotRequired[Part]
    not_checked: str


class LeakedPair(TypedDict):
    id: SafeText
    train_id: SafeText
    kind: str
    similarity: float
    gold: SafeText | None
    train_gold: str | None


def leak_summary(
    selection: Selection, redactor: Redactor, progress: Progress, also: Sequence[str] = ()
) -> Summary:
    """How many examples each check that the run allows finds, and their scores."""
    leakage, states = selection.workspace.extension(Leakage), selection.scope.state_names()
    training, names = leakage.training, [*selection.scored.key_metrics, *also]
    if training and training.has_texts:
        training.leaks(progress)
    for search in leakage.searches.values():
        search(progress)

    def scored(query: str) -> Part:
        part = selection.within(selection.matching(query))
        return {"n": part.n, "metrics": part.metrics(names), "query": Link(query, redactor)}

    kinds = {
        kind: scored(f"leak={kind}") for kind in (training.kinds if training and "leaked" in states else ())
    }
    kinds |= {kind: scored(f"is:{state}") for kind, state in _STATES.items() if state in states}
    summary: Summary = {
        "n": selection.n,
        "train_n": len(training.columns) if training else None,
        "counts": {kind: each["n"] for kind, each in kinds.items()},
        "kinds": kinds,
        "metrics": selection.metrics(names),
        "not_checked": _not_checked(training, redactor),
    }
    if "leaked" in states:
        summary["leaked"], summary["clean"] = scored("is:leaked"), scored("not is:leaked")
    return summary


def _not_checked(training: Training | None, redactor: Redactor) -> str:
    if training and training.too_many:
        return f"{NOT_CHECKED} {training.too_many.render(redactor)}"
    if training is None or (unread := training.unread) is None:
        return NOT_CHECKED
    text = "Paraphrases were checked, but loose ones are missed."
    if unread.examples or unread.training:
        text += (
            " The encoder cannot read {examples:,} example(s) and {training:,} training text(s) whole,"
            " for their length or script, so only copies of those were looked for."
        )
    return Message(text, examples=unread.examples, training=unread.training).render(redactor)


def leaked_pairs(selection: Selection, redactor: Redactor, progress: Progress) -> list[LeakedPair]:
    """Each leaked example with its training example, in file order."""
    workspace, leakage = selection.workspace, selection.workspace.extension(Leakage)
    if (training := leakage.training) is None and "in-other-split" not in leakage.searches:
        raise WorkbenchError("There are no training examples to check against.", "Pass --train FILE.")
    if training is None or not training.has_texts:
        return []
    if why := training.too_many:
        raise WorkbenchError(
            "{why}", "Check against a part of the training data, or pass --no-embed.", why=why
        )
    leaks = training.leaks(progress)
    kept = (
        np.arange(len(leaks.rows)) if selection.mask is None else np.flatnonzero(selection.mask[leaks.rows])
    )
    rows, train_rows = leaks.rows[kept], leaks.train_rows[kept]
    ids, train_ids = (
        workspace.identity.shown(rows, redactor),
        shown_ids(training.columns["id"].strings.take(train_rows), redactor),
    )
    gold = selection.scored.labels_of(rows).get("gold")
    return [
        {
            "id": ids[i],
            "train_id": train_ids[i],
            "kind": KINDS[leaks.kinds[at]],
            "similarity": float(leaks.similarities[at]) / 100,
            "gold": redactor.name(label) if gold and isinstance(label := gold[i], str) else None,
            "train_gold": (theirs := training.label_of(train_rows[i])) and redactor.name(theirs),
        }
        for i, at in enumerate(kept)
    ]


def leak_findings(selection: Selection, progress: Progress) -> Iterator[Finding]:
    summary = leak_summary(selection, selection.workspace.redactor, progress)
    # In a narrow field many people ask the same thing, so a paraphrase is less of a sign than a copy.
    copies = "is:leaked not leak=paraphrase" if summary["counts"].get("paraphrase") else "is:leaked"
    if count := sum(summary["counts"].get(kind, 0) for kind in COPIES):
        name, others = next(iter(summary["metrics"])), selection.within(selection.matching(f"not ({copies})"))
        scores = {"all": summary["metrics"][name], "clean": others.metric(name)}
        text = "{count:,} example(s) (copies or nearly copies|copy or nearly copy) a training example."
        if None not in scores.values() and name not in selection.left_out:
            text += " Without (it|them), {title} is {clean:z.3f}, not {all:z.3f}."
        message = Message(text, count=count, title=selection.definition(name).title, **scores)
        # A leak matters by how far it moves the score: a twentieth of that is as bad as it gets.
        whole, clean = scores["all"], scores["clean"]
        moved = 1.0 if whole is None or clean is None else abs(whole - clean) / max(abs(whole), 1e-12)
        yield Finding("leaks", 0.25 + 0.7 * min(1, 20 * moved), message, copies)
    if count := summary["counts"].get("paraphrase", 0):
        message = Message("{count:,} example(s) (paraphrases|paraphrase) a training example.", count=count)
        yield Finding("paraphrases", 0.25, message, "leak=paraphrase")
    for kind, weight in (("group", 0.5), ("time", 0.4), ("split", 0.35), ("conflict", 0.3)):
        if (each := summary["kinds"].get(kind)) and each["n"]:
            message = Message("{count:,} example(s) " + MEANINGS[kind] + ".", count=each["n"])
            yield Finding(kind, weight + 0.3 * each["n"] / selection.n, message, each["query"].raw)

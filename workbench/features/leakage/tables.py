"""Tables of leaks, and the result of the `leaks` command."""

from collections.abc import Sequence
from typing import cast

from rich.style import Style

from workbench.core.display import palette
from workbench.core.display.numbers import counted, metric_value
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.metrics.metric import METRICS
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.errors import Message, in_plural
from workbench.features.leakage.leaks import MEANINGS, LeakedPair, Part, Summary, leak_summary, leaked_pairs
from workbench.features.leakage.training import Leakage
from workbench.progress import Progress
from workbench.redaction import Redactor


def leaks_table(leaks: Summary) -> Table:
    def row(meaning: str, each: Part | Summary, style: Style = palette.PLAIN) -> Row:
        scores = (metric_value(name, value) if each["n"] else "" for name, value in each["metrics"].items())
        return Row(
            [Cell(f"{each['n']:,}", style if each["n"] else palette.QUIET), meaning, *scores],
            cast(str, each.get("query", "")),
            title=f"that {meaning}" if each["n"] != 1 else "",
        )

    rows = [row(in_plural(MEANINGS[kind]), each, palette.WORST) for kind, each in leaks["kinds"].items()]
    if "clean" in leaks:
        leaked = "copies and paraphrases" if "paraphrase" in leaks["kinds"] else "copies"
        rows += [row("are in the whole run", leaks), row(f"remain without the {leaked}", leaks["clean"])]
    if leaks["train_n"] is None:
        said = "There are no training examples to check against. Pass --train FILE."
    else:
        said = f"Against {counted(leaks['train_n'], 'training example')}. {leaks['not_checked']}"
    header = ["n", "examples that", *(METRICS.title(name) for name in leaks["metrics"])]
    first = next((i for i, each in enumerate(leaks["counts"].values()) if each), 0)
    return Table(header, rows, [note(said)], "", left=(1,), start=(first, 0))


def leaked_table(pairs: Sequence[LeakedPair]) -> Table:
    rows, has_labels = [], any(each["gold"] or each["train_gold"] for each in pairs)
    # A paraphrase's similarity is a cosine, which does not rank with the others.
    for each in sorted(pairs, key=lambda each: (each["kind"] == "paraphrase", -each["similarity"])):
        labels = (each["gold"] or "", each["train_gold"] or "") if has_labels else ()
        rows.append(Row([each["id"], each["train_id"], each["kind"], f"{each['similarity']:.2f}", *labels]))
    header = ["id", "train id", "kind", "similarity", *(["gold", "gold in train"] if has_labels else [])]
    return Table(header, rows, empty="No text is leaked.", left=(0, 1, 2, 4, 5))


def leaks_output(selection: Selection, redactor: Redactor, progress: Progress) -> Output:
    pairs = leaked_pairs(selection, redactor, progress)
    training = selection.workspace.extension(Leakage).training
    text = "The run and its training data have no texts in common to compare, so no duplicate was looked for."
    return Output(
        {**leak_summary(selection, redactor, progress, selection.scored.also_in_json), "leaks": pairs},
        lambda: [leaks_table(leak_summary(selection, redactor, progress)), leaked_table(pairs)],
        [Message(text)] if training and not training.has_texts else [],
        with_queries=True,
    )

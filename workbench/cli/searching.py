"""The commands that search a run for what is worth a look, or judge it against a bound or another run."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.arguments import (
    Call,
    first_option,
    force_option,
    metrics_option,
    resamples_option,
    run_command,
)
from workbench.cli.completion import files

if TYPE_CHECKING:
    from workbench.core.task.analysis import Output


@run_command(
    click.option(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="Write a memo, as .md or .html.",
        shell_complete=files,
    ),
    force_option,
)
def causes(call: Call, output: Path | None, force: bool) -> "Output":
    """Say where the errors come from, what each cause costs, and what to change.

    \b
    workbench causes predictions.csv --train train.csv
    workbench causes predictions.csv -o memo.md
    """
    from workbench.features.causes.tables import causes_output
    from workbench.features.export.memo import write_memo

    if output is not None:
        notice = write_memo(call.selection, output, force, call.progress)
        call.notes.append(f"Wrote the memo to {call.redactor.line(str(output))}{notice and f'. {notice}'}")
    return causes_output(call.selection, call.redactor, call.progress)


@run_command(
    click.option(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="DIR",
        help="The folder to write to.",
        shell_complete=files,
    ),
    force_option,
)
def fixes(call: Call, output: Path, force: bool) -> "Output":
    """Write what the next round of training needs, by ID: labels, leaks, merges and more data.

    \b
    workbench fixes predictions.csv --train train.csv -o fixes
    """
    from workbench.features.fixes.result import fixes_output

    return fixes_output(call.selection, call.redactor, output, force, call.progress)


@run_command(
    click.option(
        "--by",
        default="",
        metavar="FIELD",
        help="A column, label or number. Without it, weak slices are found.",
    ),
    click.option("--save", metavar="NAME", help="Keep --where as a named slice; without --where, forget it."),
    click.option("--clusters", is_flag=True, help="Also group similar errors by their words."),
    metrics_option,
    resamples_option,
)
def slices(
    call: Call, by: str, save: str | None, clusters: bool, metrics: list[str], resamples: int
) -> "Output":
    """Print the metrics for each value of a field, or find the slices where errors concentrate.

    \b
    workbench slices predictions.csv
    workbench slices predictions.csv --by length
    """
    from workbench.features.slices.tables import slices_output
    from workbench.features.tags.editing import save_slice

    if save is not None:
        save_slice(call.selection, save, call.options.where or "")
    return slices_output(call.selection, call.redactor, by, metrics, resamples, call.progress, clusters)


@run_command()
def leaks(call: Call) -> "Output":
    """Find examples that the training data gives away. To see a pair aligned, use show.

    \b
    workbench leaks predictions.csv --train train.csv
    """
    from workbench.features.leakage.tables import leaks_output

    return leaks_output(call.selection, call.redactor, call.progress)


@run_command(first_option)
def suspects(call: Call, top: int | None) -> "Output":
    """List the gold labels that are likely wrong, the likeliest first.

    \b
    workbench suspects predictions.csv --top 10
    """
    from workbench.features.suspects.result import suspects_output

    return suspects_output(call.selection, call.redactor, top, call.progress)


@run_command(metrics_option, resamples_option, takes_runs=True)
def compare(call: Call, metrics: list[str], resamples: int) -> "Output":
    """Compare runs, example by example. The first is the baseline (a).

    \b
    workbench compare old.csv new.csv
    workbench compare checkpoint-*/predictions.csv
    workbench compare --seeds 'old=old/*.csv' --seeds 'new=new/*.csv'
    workbench compare --ref ref.txt one.txt two.txt three.txt --weights bleu=2,chrf=1
    """
    from workbench.features.compare.result import compare_output

    return compare_output(call.selection, call.redactor, metrics, resamples, call.progress, call.as_json)


@run_command(
    click.option(
        "--require", "required", multiple=True, metavar="METRIC>=X", help="A bound to meet. Repeats."
    ),
    click.option("--by", default="", metavar="FIELD", help="Hold every group of this field to it too."),
    metrics_option,
    resamples_option,
)
def check(call: Call, required: tuple[str, ...], by: str, metrics: list[str], resamples: int) -> "Output":
    """Exit with 1 if a requirement fails, or if the run is significantly worse than --against.

    \b
    workbench check predictions.csv --require 'macro_f1>=0.8' --by language
    workbench check new.csv --against baseline.csv
    """
    from workbench.features.gate.requirements import gate_output

    return gate_output(call.selection, call.redactor, required, by, metrics, resamples)


@run_command(
    click.option("--by", default="", metavar="FIELD", help="Show the gaps between this field's groups."),
    click.option(
        "-o", "--output", type=Path, metavar="FILE", help="Save the rule, as .toml.", shell_complete=files
    ),
    force_option,
)
def rule(call: Call, by: str, output: Path | None, force: bool) -> "Output":
    """Pick the rule that turns scores into answers, beside other candidates, and save it.

    \b
    workbench rule validation.csv --objective 'fpr<=0.01' -o rule.toml
    workbench rule validation.csv --objective 'review_load<=10%'
    workbench report test.csv --use-rule rule.toml
    """
    from workbench.features.rule.result import rule_output

    # Without another run to tune on, the objective is for this one.
    objective = "" if "tune_on" in call.options.given else call.options.given.get("objective", "")
    call.options = call.options.but(objective=None) if objective else call.options
    return rule_output(call.selection, call.redactor, objective, by, output, force, call.progress)


COMMANDS = (causes, fixes, slices, leaks, suspects, rule, compare, check)

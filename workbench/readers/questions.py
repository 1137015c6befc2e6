"""What to ask when no reading of the columns is plainly right, and the answers to offer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from workbench.core.run import ROW_NUMBER, SCORE_ROLES, Columns
from workbench.core.task.evidence import Fit
from workbench.errors import Answer, Listed, Message, NeedsInput, WorkbenchError
from workbench.readers.pairs import SIDES, named
from workbench.readers.trials import Trials

_MOST_ANSWERS = 6
_UNSETTLED = "The values do not settle what kind of task this is."
_POOR = "The column that is named like gold has little to do with the predictions, and another fits them."


@contextmanager
def showing(columns: Columns) -> Iterator[None]:
    """A question that is raised inside gets these columns to show."""
    try:
        yield
    except NeedsInput as question:
        question.columns = columns
        raise


def question_about(columns: Columns, file: str, as_named: Trials, others: Sequence[Trials]) -> WorkbenchError:
    sound = [each for each in others if each.winner]
    hinted = [each for each in sound if each.pair and each.pair.is_hinted]
    offered = hinted if len(hinted) > 1 else sound or others
    answers = [*islice((each for trials in (as_named, *offered) for each in _answers(trials)), _MOST_ANSWERS)]
    tried = [
        *as_named.ranked,
        *(others[0].ranked if others and not as_named.ranked and not others[0].winner else ()),
    ]
    if fault := next((each.fault for each in tried if each.fault), None):
        return NeedsInput.of(fault).answered_by(roles=list(SIDES)).offering(answers) if answers else fault
    # Without a reading by name, the likeliest pair's doubts are the ones to tell.
    likeliest = (
        others[0]
        if not as_named.ranked and others and others[0].pair and others[0].pair.is_hinted
        else as_named
    )
    signs = [each.evidence.sign for each in likeliest.ranked if each.evidence.sign and not likeliest.winner]
    if not as_named.ranked and not signs:
        return _of_missing_roles(columns, file, sum(bool(each.winner) for each in others)).offering(answers)
    question = NeedsInput(
        "{sign}",
        "" if answers else "Name other columns with --col gold=COLUMN --col pred=COLUMN.",
        file=file,
        sign=signs[0] if signs else Message(_POOR if as_named.winner else _UNSETTLED),
    )
    return question.answered_by(roles=list(SIDES)).offering(answers)


def _of_missing_roles(columns: Columns, file: str, fitting: int) -> NeedsInput:
    missing = [side for side in SIDES if named(columns, side) is None]
    if missing == list(SIDES) and any(role in columns for role in SCORE_ROLES):
        missing = ["gold"]
    values = {
        "roles": " or as ".join(missing or ["pred"]),
        "found": Listed([c.name for c in columns.all if c.name != ROW_NUMBER and c.index != "restored"]),
        "options": Message(" ".join(f"--col {side}=COLUMN" for side in missing or ["pred"])),
        "files": " and ".join(f"--{side} FILE" for side in missing or ["pred"]),
    }
    if values["found"] == Listed(["column_1"]):
        cause = "It has one column, and is no table or log that workbench reads."
        remedy = "If it has one answer a line, give it as --pred FILE beside --gold FILE, or as --hyp beside --ref."
    elif fitting > 1:
        cause, remedy = (
            "More than one column could be read as {roles}. The columns are: {found}.",
            "Choose with {options}.",
        )
    else:
        cause = "No column was recognised as {roles}. The columns are: {found}."
        remedy = "Name it with {options}, or, if it is in another file, pass {files}."
        if missing == ["pred"]:
            remedy += " If this file holds the predictions, give it as --pred beside --gold FILE."
    return NeedsInput(cause, remedy, file=file, line=None, **values).answered_by(roles=missing or ["pred"])


def _answers(trials: Trials) -> Iterator[Answer]:
    changes = trials.pair.changes if trials.pair else {}
    columns = tuple(("col", f"{side}={each.name}") for side, each in changes.items())
    for trial in [trials.winner] if trials.winner else trials.ranked:
        yield from (Answer(each.meaning, columns + each.options) for each in trial.evidence.remedies)
        if trial.evidence.fit > Fit.NONE:
            gold, pred = (named(trial.columns, side) for side in SIDES)
            meaning = Message(
                "{pred} against {gold}, as {reads}",
                pred=pred.name if pred else Message("the scores"),
                gold=gold.name if gold else Message("nothing"),
                reads=Message(trial.kind.reads),
            )
            task = () if trials.winner else (("task", trial.task),)
            # Naming gold settles a doubt about it, which the task alone does not.
            is_doubted = gold and (trial.evidence.predicted or not (columns or task))
            doubted = (("col", f"gold={next(iter(gold.sources), gold.name)}"),) if gold and is_doubted else ()
            yield Answer(meaning, columns + (doubted or task))

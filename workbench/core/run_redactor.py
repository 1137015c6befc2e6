"""A run's redaction policy, which knows each masked column by every name that it is shown under."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from workbench.config import policy_for
from workbench.core.run import Run
from workbench.core.task.capabilities import ENTITIES, LABELS, TaggedEntities
from workbench.core.task.task import Task
from workbench.errors import nearest, unknown
from workbench.redaction.columns import plain
from workbench.redaction.entities import Entities
from workbench.redaction.policy import Policy
from workbench.redaction.rules import Rules


def policy_of(run: Run, task: Task, others: Sequence[Rules] = (), beside: Sequence[Task] = ()) -> Policy:
    """`others` are the rules of the runs that are shown beside this one. They can only hide more."""
    policy = run.policy
    if others:
        hiding = (replace(each, allow=()) for each in others)
        policy = policy_for(replace(run.options, redact=reduce(or_, hiding, run.options.redact or Rules())))
    policy = _with_entities(policy, task, beside)
    rules = policy.rules
    if not rules.columns:
        return policy
    named = [
        *((name, column) for column in run.columns.all for name in (column.name, *column.sources)),
        *((role, column) for role, columns in run.columns.roles.items() for column in columns),
        *task.texts.items(),
    ]
    if not others:
        _warn_of_absent(run, [name for name, _ in named])
    hidden = {column.name for name, column in named if rules.masks(name)}
    aliases = [name for name, column in named if column.name in hidden]
    aliases += [f"meta.{name}" for name in hidden]
    labels = labelling.labels if (labelling := task.get(LABELS)) and {"gold", "pred"} & {*aliases} else ()
    # Labels also turn up inside other names, such as prob_LABEL. A number would turn up everywhere.
    terms = tuple(label for label in labels if re.search(r"[^\W\d_]{2}", label))
    policy = replace(policy, rules=rules | Rules(terms=terms, labels=labels))
    aliases += [policy.pseudonym(name) for name in aliases]
    return replace(policy, rules=policy.rules | Rules(columns=tuple(aliases)), stated=rules)


def with_public_names(policy: Policy, runs: Sequence[Run], task: Task) -> Policy:
    """A run, a column or a label that is called Maria keeps that name in queries and messages too."""
    labels = labelling.labels if (labelling := task.get(LABELS)) else ()
    columns = (column.name for run in runs for column in run.columns.all)
    public = frozenset([*(run.name for run in runs), *columns, *labels])
    return replace(policy, rules=replace(policy.rules, public=public))


def _with_entities(policy: Policy, task: Task, beside: Sequence[Task]) -> Policy:
    """A tagger's texts are often tokenised, and its spans say where the entities of a hidden type are."""
    runs = [found for each in (task, *beside) if (found := each.get(ENTITIES))]
    if not runs:
        return policy
    wanted = {
        name.casefold() for name in (*policy.rules.types, *(name for each in runs for name in each.asked_for))
    }
    known = {name for each in runs for name in each.types} if wanted else ()
    types = tuple(sorted(name for name in known if name.casefold() in wanted))
    if not beside and task.beside is None:
        _tell_of_types(task.run, runs[0], types)
    hidden = (Entities(mention for each in runs for mention in each.mentions(types)),) if types else ()
    return replace(policy, rules=replace(policy.rules, types=types, entities=hidden, are_tokenised=True))


def _tell_of_types(run: Run, entities: TaggedEntities, hidden: Sequence[str]) -> None:
    """A misspelt type would stay in view. The user's config serves many runs, so it may name any."""
    found = {name.casefold() for name in hidden}
    for name in (name for name in entities.asked_for if name.casefold() not in found):
        raise unknown("--hide-type names {name}, which is no type of this run.", name, entities.types)
    for name in run.options.redact.types if run.options.redact else ():
        if name.casefold() not in found:
            hint = nearest(name, entities.types)
            run.notices.warn(
                "[redact] hides the type {name}, which this run lacks. {hint}", name=name, hint=hint
            )
    if (shown := [name for name in entities.of_people if name not in hidden]) and not run.options.raw:
        text = (
            "Names tagged {type} are shown, unless a detector finds them. --hide-type {type} hides them all."
        )
        run.notices.guess(text, type=shown[0])


def _warn_of_absent(run: Run, names: list[str]) -> None:
    """A misspelt column would stay in view. The user's config serves many runs, so it may name any."""
    present = set(map(plain, names))
    for column in run.options.redact.columns if run.options.redact else ():
        if plain(column) not in present:
            run.notices.warn(
                "[redact] masks the column {column}, which this run lacks. {hint}",
                column=column,
                hint=nearest(column, names),
            )

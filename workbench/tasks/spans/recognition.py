"""Finding a tagger's answers among the columns, and the signs that they are something else."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.column_names import USUAL, plain
from workbench.core.run import SCORE_ROLES, Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.errors import Answer, Message, WorkbenchError
from workbench.readers.hints import FAIR, hints, predicted_name, words_of
from workbench.readers.tagged import Sample, have_scheme, is_outside, likeliest, tokens_in
from workbench.tasks.spans.columns import as_lists, as_tokens, text_of
from workbench.tasks.spans.tag_columns import UNNAMED, are_numbers
from workbench.tasks.spans.words import words_for

_MOST_COLUMNS = 60
_IN_STEP = 0.9
_ENOUGH = 20  # tags on each side, with which to share no type is no accident. NP shows gold to be chunks.


def interpreted(columns: Columns, given: Given, is_asked: bool) -> Columns:
    """Words with spaces between are tags only if they have a scheme, or if this task `is_asked` for."""
    columns = _with_answers(columns, given)
    if "gold" not in columns or "pred" not in columns:
        return columns
    gold = _sample(columns, "gold")
    # Several references and an output are a list and some words too.
    is_plain = gold.is_tagged or (
        gold.form and (_sample(columns, "pred").form or columns["pred"].blank.all())
    )
    if not (is_plain or (is_asked and (gold.form or gold.column.is_text))):
        return columns
    if not gold.form and have_scheme(gold.tags):
        raise WorkbenchError(
            "Column {name} has one tag in each row, so the sentences are not known.",
            "Add columns named sentence_id and token, or a blank line after each sentence.",
            file=gold.column.file,
            name=gold.column.name,
        )
    return with_words(columns, ("gold", "pred"), given.labels, "text" in given.stated)


def with_words(
    columns: Columns, sides: Sequence[str], labels: tuple[str, ...], is_text_stated: bool
) -> Columns:
    """The columns with tags and tokens as lists, a text made of the tokens, and no other lists beside them."""
    is_open = sides and not is_text_stated and not _tokens(columns)
    if is_open and (words := words_for(columns[sides[0]], columns)) and words is not columns.get("text"):
        columns = columns.assigned("text", words)
    names = next((columns[side].classes for side in sides if columns[side].classes), labels)
    tagged = [side for side in sides if _sample(columns, side).form != "offsets"]
    for side in tagged:
        columns = columns.with_role(
            side, replace(as_lists(columns[side]), classes=columns[side].classes or names)
        )
    tokens, text = _tokens(columns), columns.get("text")
    if tokens:
        is_text = tokens.column is text
        columns = columns.assigned("tokens", tokens.column).with_role("tokens", as_lists(tokens.column))
        joined = text_of(columns["tokens"], None if is_text else text, len(tagged) < len(sides))
        columns = columns if joined is text else columns.demoted("text").with_role("text", joined)
    elif (
        tagged
        and (written := tokens_in(columns) or text)
        and (split := as_tokens(written, columns[tagged[0]]))
    ):
        columns = columns.assigned("text", written) if written is not text else columns
        columns, tokens = columns.with_role("tokens", split), Sample(split)
    else:
        columns = columns.demoted("tokens")
    scores = [role for role in (*SCORE_ROLES, "confidence") if role in columns]
    columns = columns.demoted(*(role for role in scores if not Sample(columns[role]).holds_lists))
    # Other layers of tags would fill the pane, and other spans may quote the entities that are to be hidden.
    kept = (each for each in columns.metadata if not _is_layer(Sample(each), tokens))
    return Columns(columns.roles, tuple(kept))


def _sample(columns: Columns, role: str) -> Sample:
    return Sample(columns[role])


def _tokens(columns: Columns) -> Sample | None:
    found = (Sample(each) for each in (tokens_in(columns), columns.get("text")) if each is not None)
    return next((each for each in found if each.form == "list"), None)


def _is_layer(sample: Sample, tokens: Sample | None) -> bool:
    is_parallel = tokens is not None and sample.share_as_long_as(tokens) >= _IN_STEP
    return sample.is_tagged or is_parallel or sample.column.name in ("tokens", "sents")


def _with_answers(columns: Columns, given: Given) -> Columns:
    """Names such as `ner_tags` and `ents` are no usual ones, so the sides that lack tags look for them by form."""
    wanted = [
        side
        for side in ("gold", "pred")
        if side not in given.stated | given.tried and not (side in columns and _sample(columns, side).form)
    ]
    if not wanted or given.tried or len(columns.metadata) > _MOST_COLUMNS:
        return columns
    tokens, samples = _tokens(columns), [each for each in map(Sample, columns.metadata) if each.form]
    free = [
        each
        for each in samples
        if each.form != "list" or (tokens and each.column is not tokens.column and _is_layer(each, tokens))
    ]
    found = columns
    for side in reversed(wanted):
        if file := given.files.get(side):
            chosen = likeliest([each for each in free if each.column.file == file])
        elif side == "pred":
            chosen = likeliest([each for each in free if hints(each.column.name).pred >= FAIR])
        else:
            chosen = _gold_among([each for each in free if hints(each.column.name).pred < FAIR], found)
        if chosen is None:
            return columns
        found, free = found.assigned(side, chosen.column), [each for each in free if each is not chosen]
    return found


def _gold_among(samples: Sequence[Sample], columns: Columns) -> Sample | None:
    if (pred := columns.get("pred")) is None:
        return None
    types = Sample(pred).types
    for fitting in (
        [each for each in samples if words_of(each.column.name) == predicted_name(pred.name)],
        [each for each in samples if hints(each.column.name).gold >= FAIR],
        [each for each in samples if each.types & types],
        samples,
    ):
        if fitting:
            return likeliest(fitting)
    return None


def evidence(columns: Columns, given: Given, is_asked: bool) -> Evidence:
    gold, pred = _sample(columns, "gold"), _sample(columns, "pred")
    if not gold.form or not (pred.form or pred.column.blank.all()):
        return Evidence(Fit.NONE)
    names = {"gold": gold.column.name, "pred": pred.column.name}
    if given.stated & {"reference", "hypothesis"} or _has_other_answers(columns):
        return Evidence(Fit.DOUBTFUL if gold.is_tagged else Fit.NONE)
    if not (gold.is_tagged or pred.is_tagged):
        return Evidence(Fit.DOUBTFUL) if is_asked else _of_plain_lists(columns, gold, pred, given)
    if numbered := next((each for each in (gold, pred) if are_numbers(each.tags)), None):
        return Evidence(Fit.NONE, Message(UNNAMED, name=numbered.column.name))
    fewest = min(
        len(each.spans) + sum(n for tag, n in each.tags.items() if not is_outside(tag))
        for each in (gold, pred)
    )
    if fewest and not gold.types & pred.types and (fewest >= _ENOUGH or "np" in gold.types):
        sign = "{gold} and {pred} share no type, so every span would be wrong. A prediction may be missing."
        return Evidence(Fit.DOUBTFUL, Message(sign, **names))
    # Labels such as B-movie are sets, unless O or the tokens show them to be tags.
    is_sequence = "tokens" in columns or gold.spans or pred.spans or {"O", "o"} & {*gold.tags, *pred.tags}
    if is_sequence or (gold.share_as_long_as(pred) == 1 and any(tag[:2] == "I-" for tag in gold.tags)):
        return Evidence(Fit.UNMISTAKABLE)
    return Evidence(Fit.DOUBTFUL)


def _has_other_answers(columns: Columns) -> bool:
    """A model may give an intent beside its slots. The columns with the usual names are then the run."""
    names = {plain(each.name) for each in columns.metadata}
    return all(names.intersection(USUAL[side]) for side in ("gold", "pred"))


def _of_plain_lists(columns: Columns, gold: Sample, pred: Sample, given: Given) -> Evidence:
    """Tags with no scheme show themselves only by being as many as the tokens."""
    if gold.form != "list" or pred.form != "list" or all(len(each or ()) < 2 for each in gold.lists):
        return Evidence(Fit.NONE)
    tokens = _tokens(columns)
    has_tokens = tokens is not None and gold.share_as_long_as(tokens) >= _IN_STEP
    rows = [each for each in gold.lists if each]
    repeats = 3 * sum(len(set(each)) < len(each) for each in rows) > len(rows)
    is_in_step = gold.share_as_long_as(pred) >= _IN_STEP and len(set(map(len, rows))) > 1
    if not (has_tokens or (repeats and is_in_step)):
        return Evidence(Fit.NONE)
    if not are_numbers(gold.tags):
        # The words of two translations are lists too, and as many of them are distinct as not.
        return Evidence(
            Fit.UNMISTAKABLE if has_tokens or 3 * len(gold.tags) < gold.tags.total() else Fit.DOUBTFUL
        )
    by_token = Answer(
        Message("each number as a tag of its own, such as a part of speech"), (("scheme", "none"),)
    )
    return Evidence(Fit.NONE, Message(UNNAMED, name=gold.column.name), [] if given.tried else [by_token])


def as_training(columns: Columns, ours: Columns) -> Columns:
    """Gold goes under a role of its own, since it is no label to print beside a training text."""
    if "gold" not in columns or not _sample(columns, "gold").form:
        samples = [each for each in map(Sample, columns.metadata) if each.is_tagged]
        types = _sample(ours, "gold").types
        if found := likeliest([each for each in samples if each.types & types]):
            columns = columns.assigned("gold", found.column)
    has_spans = "gold" in columns and bool(_sample(columns, "gold").form)
    columns = with_words(columns, ["gold"] if has_spans else [], ours["gold"].classes, False)
    return columns.renamed("gold", "spans") if has_spans else columns.demoted("gold")

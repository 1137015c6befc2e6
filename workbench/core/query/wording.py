"""A query in plain words, for the titles of lists. One that is too involved for that gets none."""

from collections.abc import Mapping, Sequence

from workbench.core.query.syntax import Combination, Comparison, Node, QueryError, Search, State, parse

_RELATIONS = {"=": "", "!=": "not ", "<": "under ", "<=": "at most ", ">": "over ", ">=": "at least "}
_STATES = {
    "correct": "answered correctly",
    "tagged": "with a tag",
    "not tagged": "with no tag",
    "not reviewed": "not yet reviewed",
    "corrected": "whose gold label was corrected",
    "suspect": "whose gold label looks wrong",
    "flipped": "whose answer changed at the last move",
    "fixed": "that b fixes",
    "broken": "that b breaks",
    "better": "where b is better",
    "worse": "where b is worse",
    "both-wrong": "wrong in both runs",
    "same-answer": "with the same answer in both",
    "always-wrong": "that every run gets wrong",
}
Term = tuple[bool, Node]  # whether it is negated, and what


def _terms(query: str) -> list[Term]:
    """The parts of a query that must all hold."""
    try:
        node = parse(query)
    except QueryError:
        return []
    parts = node.parts if isinstance(node, Combination) and node.kind == "and" else (node,)
    return [
        (True, each.parts[0]) if isinstance(each, Combination) and each.kind == "not" else (False, each)
        for each in parts
    ]


def _conditions(terms: Sequence[Term]) -> str:
    by_field: dict[str, list[Comparison]] = {}
    for is_negated, node in terms:
        if is_negated or not isinstance(node, Comparison) or node.operator not in _RELATIONS:
            return ""
        by_field.setdefault(node.field.text, []).append(node)
    return " and ".join(f"{field} is {_relation(nodes)}" for field, nodes in by_field.items())


def _relation(nodes: Sequence[Comparison]) -> str:
    said = [_RELATIONS[each.operator] + (each.value.text or "empty") for each in nodes]
    if [each.operator[0] for each in nodes] == [">", "<"]:
        return f"{said[0].removeprefix('at least ')} to {said[1].removeprefix('at most ')}"
    return " and ".join(said)


def conditions_in_words(query: str) -> str:
    """Such as "length is over 6 to 8". Only for comparisons."""
    return _conditions(_terms(query))


def _labels(sides: dict[str, str]) -> str | None:
    match sides:
        case {"gold": gold, "pred": pred, **rest} if not rest:
            return f"of {gold}, predicted correctly" if gold == pred else f"of {gold} taken for {pred}"
        case {"gold": gold, "not pred": pred, **rest} if gold == pred and not rest:
            return f"of {gold}, missed"
        case {"pred": pred, "not gold": gold, **rest} if gold == pred and not rest:
            return f"wrongly predicted as {pred}"
        case {"gold": gold, **rest} if not rest:
            return f"of {gold}"
        case {"pred": pred, **rest} if not rest:
            return f"predicted as {pred}"
    return None if sides else ""


def in_words(query: str, own: Mapping[str, str] = {}) -> tuple[str, str]:
    """A noun for one of the examples, and what follows it: "error" and "tagged sarcasm".

    `own` has a task's words for `FIELD=VALUE`, by field, with {} for the value.
    """
    noun, sides, phrases, others = "example", dict[str, str](), list[str | None](), list[Term]()
    for is_negated, node in _terms(query):
        negation = "not " if is_negated else ""
        if isinstance(node, State) and negation + node.name.text == "error":
            noun = "error"
        elif isinstance(node, State):
            phrases.append(_STATES.get(negation + node.name.text))
        elif isinstance(node, Comparison) and node.field.text == "queue" and node.operator == "<=":
            phrases.append(f"among the first {node.value.text} of the sample")
        elif isinstance(node, Search) and not (is_negated or node.value.is_pattern):
            phrases.append(f"with “{node.value.text}”")
        elif isinstance(node, Comparison) and node.operator == "=" and node.field.text in own:
            phrases.append(None if is_negated else own[node.field.text].format(node.value.text or "nothing"))
        elif isinstance(node, Comparison) and node.operator == "=" and node.field.text == "tag":
            phrases.append(f"{negation}tagged {node.value.text}")
        elif (
            isinstance(node, Comparison)
            and node.operator == "="
            and node.field.text in ("gold", "pred")
            and negation + node.field.text not in sides
        ):
            sides[negation + node.field.text] = node.value.text
        else:
            others.append((is_negated, node))
    if others:
        phrases.append(f"where {said}" if (said := _conditions(others)) else None)
    phrases.insert(0, _labels(sides))
    return noun, "" if None in phrases else ", ".join(filter(None, phrases))

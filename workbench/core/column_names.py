"""The usual names of each role's column and of the splits, and the order that people put names in."""

import re

# In order of precedence. Two of these for one role earn a warning.
# Stored reviews depend on the names in this file, so new ones go into readers/hints.py.
USUAL: dict[str, tuple[str, ...]] = {
    "id": ("id", "example_id", "idx", "uid", "utt_id", "utterance_id"),
    "text": ("text", "sentence", "input", "prompt", "source", "src"),
    "gold": (
        *("gold", "label", "true_label", "y_true", "target", "gold_label", "labels", "gold_labels"),
        *("true_labels", "ground_truth", "truth", "true_class"),
    ),
    "pred": (
        *("pred", "prediction", "pred_label", "y_pred", "predicted", "predicted_label", "predictions"),
        *("preds", "pred_labels", "predicted_labels", "pred_class", "predicted_class", "y_hat"),
    ),
    "score": ("score", "probability", "prob", "proba", "y_score", "y_prob", "y_proba", "pred_prob"),
    "confidence": ("confidence", "conf"),
    "probs": ("probs", "probabilities", "probas", "pred_probs", "scores"),
    "logits": ("logits", "logit"),
    "gold_probs": ("gold_probs", "soft_labels", "soft_label"),
    "reference": ("reference", "references", "ref", "refs"),
    "hypothesis": ("hypothesis", "hyp", "output", "pred_text"),
    "logprobs": ("logprobs", "token_logprobs", "log_probs"),
    "tokens": ("tokens",),
    "grade": ("grade",),
    "split": ("split",),
    "group": (),
    "weight": (),
    "messages": (),
    "image": (),
}
# Everyday words that take a role only when no usual name does.
POSSIBLE: dict[str, tuple[str, ...]] = {
    "id": ("sample_id", "guid", "qid", "segment_id", "doc_id", "row_id", "item_id", "index"),
    "text": (
        *("question", "utterance", "content", "review", "comment", "tweet", "message", "document"),
        *("body", "query", "premise", "sentence1", "input_text", "source_text", "inputs"),
    ),
    "gold": ("actual", "true", "expected", "y", "y_test", "answer", "class", "target_text"),
    "pred": ("generated", "generation", "generated_text", "completion", "response"),
}
# Roles that several columns share, and the prefixes that mark them.
PREFIXES: dict[str, re.Pattern[str]] = {
    "gold_probs": re.compile(r"gold[_ .]probs?[_ .:](.+)", re.IGNORECASE),
    "probs": re.compile(r"(?:probs?|proba|probability)[_ .:](.+)", re.IGNORECASE),
    "logits": re.compile(r"logits?[_ .:](.+)", re.IGNORECASE),
}
NUMBERED_REFERENCE = re.compile(r"ref(?:erence)?_?\d+")

INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,17})")
ALIASES = {"ref": "reference", "hyp": "hypothesis", "src": "text", "source": "text", "prediction": "pred"}

_ALL = {name for table in (USUAL, POSSIBLE) for names in table.values() for name in names}


def plain(name: str) -> str:
    """A column's name without the case and spacing that people vary: `True Label` is `true_label`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.strip().lstrip("\ufeff"))
    joined = re.sub(r"[\s.-]+", "_", spaced).casefold()
    return name.strip().casefold() if name.strip().casefold() in _ALL else joined


def is_known(name: str) -> bool:
    return plain(name) in _ALL or is_probability(name) or bool(NUMBERED_REFERENCE.fullmatch(plain(name)))


def is_probability(name: str) -> bool:
    return any(prefix.fullmatch(name.strip()) for prefix in PREFIXES.values())


def label_in(name: str) -> str:
    """The label that a probability column stands for: `spam` for `prob_spam`."""
    matches = (prefix.fullmatch(name.strip()) for prefix in PREFIXES.values())
    return next((match[1] for match in matches if match), name).strip()


def names_for(role: str) -> tuple[str, ...]:
    return USUAL[role] + POSSIBLE.get(role, ())


def names_test(name: str) -> bool:
    """`words-test.csv`, `testSet` and `newstest2020` do. `latest.csv` and `train_test_split` do not."""
    words = set(re.findall(r"[a-z]+", plain(name)))
    return bool(words & {"test", "testing", "testset", "tst", "newstest", "devtest"}) and not (
        words & {"train", "val", "valid", "validation", "dev"}
    )


_SYNONYMS = {
    **dict.fromkeys(("val", "valid", "dev", "development"), "validation"),
    "training": "train",
    "testing": "test",
}


def standard_name(split: str) -> str:
    name = split.strip().casefold()
    return _SYNONYMS.get(name, name)


def natural_key(label: str) -> tuple[object, ...]:
    """Numbers in order of value, and `class 2` before `class 10`."""
    if INTEGER.fullmatch(label):
        return 0, int(label)
    parts = re.split(r"([0-9]{1,18})", label.casefold())
    return 1, [int(part) if i % 2 else part for i, part in enumerate(parts)], label

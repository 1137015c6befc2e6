"""What the words in a column's name hint at. A hint only puts a column on trial, and its values decide."""

import re
from functools import lru_cache
from typing import NamedTuple

WEAK, FAIR, STRONG = 1, 2, 3


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", "|"))


_PREDICTED = _words(
    r"y?pred(?!icat|ictor)\w* y?hat hyps? hypo hypothes[ie]s forecast\w* estimat\w* generat(ed|ions?) guess\w* "
    r"inferred fitted decoded recogni[sz]ed scored classified detected argmax"
)
_TRUE = _words(
    r"gold\w* y?true\w* truths? groundtruth\w* gts? expected refs? references? human annotat(ed|ion) ideal ytest"
)
_OBSERVED = _words(r"actuals? observed obs real targets? tgt measured experimental exp manual correct")
_PRODUCED = _words(
    r"outputs? out responses? model system sys machine auto llm ai gen completions? candidates? res results? est "
    r"assigned inference top best asr mt"
)
_ANSWER = _words(
    r"labels? class(es)? y answers? category categories tags? intent sentiment outcome solution original orig "
    r"transcripts? transcriptions? summary summaries translations? captions? classification decision"
)
_SCORE = _words(r"p probs? probas? probabilit\w+ conf confidences? scores? certainty posterior logits?")
# About a prediction, and not one.
_DERIVED = _words(
    r"std stddev sd se var variance lower upper lo hi ci quantile interval err errors? residuals? resid diff "
    r"loss wrong match(es)? hit time latency len length tokens count num wer cer bleu rouge\w* acc accuracy "
    r"path file filename url"
)
_GENERAL = _words(r"labels? class y model output value max top of the positive pos")
_TEXT = _words(r"answers? text word transcripts? transcription caption response generated completion")
_KEY = _words(r"ids? idx index uid uuid guid key keys row rowid file filename fname path image img name utt")


class Hints(NamedTuple):
    gold: int = 0
    pred: int = 0

    @property
    def are_plain(self) -> bool:
        """Whether two names leave so little doubt that even a useless model's columns are taken."""
        return self.gold > 0 and self.pred >= FAIR and max(self) >= STRONG


@lru_cache(4096)
def words_of(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name[:200].replace("ŷ", "yhat"))
    return tuple(re.findall(r"\d+|[^\W\d_]+", spaced.casefold()))


def _has(name: str, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, words_of(name)))


@lru_cache(4096)
def hints(name: str) -> Hints:
    """How strongly a name speaks for gold, and for a prediction."""
    if is_derived(name):
        return Hints()
    if _has(name, _PREDICTED):
        return Hints(pred=STRONG)
    if _has(name, _TRUE):
        return Hints(gold=STRONG)
    if _has(name, _OBSERVED) or words_of(name) in (("y", "test"), ("y", "val")):
        # Some tools set an actual output against an expected one.
        return Hints(FAIR, WEAK if "actual" in words_of(name) else 0)
    if _has(name, _PRODUCED):
        return Hints(WEAK if len(words_of(name)) == 1 else 0, FAIR)
    return Hints(WEAK, WEAK) if _has(name, _ANSWER) else Hints()


def is_derived(name: str) -> bool:
    """Whether it names something worked out from the answers, such as `pred_error` or `is_correct`."""
    words = set(words_of(name))
    if "correct" in words and all(each in ("correct", "is") or _PREDICTED.fullmatch(each) for each in words):
        return True
    # `true_length` and `predicted_time` are what some regressors predict.
    is_quantity = words & {"time", "length", "count"} and any(
        _has(name, each) for each in (_PREDICTED, _TRUE, _OBSERVED)
    )
    return _has(name, _DERIVED) and not is_quantity


def names_score(name: str) -> bool:
    return _has(name, _SCORE)


def names_text(*names: str) -> bool:
    return any(_has(name, _TEXT) for name in names)


def names_key(name: str) -> bool:
    words = words_of(name)
    return bool(words) and (bool(_KEY.fullmatch(words[-1])) or words[0] == "id")


@lru_cache(4096)
def predicted_name(name: str) -> tuple[str, ...]:
    """The words for what a column predicts: `price` in `predicted_price`. None, if it names no prediction."""
    rest = tuple(word for word in words_of(name) if not _PREDICTED.fullmatch(word))
    return rest if rest != words_of(name) else ()


def subject(name: str) -> set[str]:
    """The words that say what a score is of: `spam` in `spam_probability`, and none in `top_class_score`."""
    return {
        word
        for word in words_of(name)
        if not any(each.fullmatch(word) for each in (_PREDICTED, _SCORE, _GENERAL))
    }

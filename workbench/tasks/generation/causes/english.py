"""What the rules know of English words. Each is in lower case, with a straight apostrophe."""

import json
from functools import cache
from importlib.resources import files


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEGATED = {
    f"{verb}n't": verb for verb in listed("do does did is are was were has have had could would should")
}
_NEGATED |= {"can't": "can", "won't": "will", "shan't": "shall", "mustn't": "must", "needn't": "need"}
_CLITICS = {"s": "is has", "re": "are", "ve": "have", "ll": "will shall", "d": "would had", "m": "am"}
_SUBJECTS = listed("i you he she it we they that there here what who where how could would should")
CONTRACTIONS: dict[str, list[tuple[str, str]]] = {
    **{f"{a}'{short}": [(a, b) for b in full.split()] for a in _SUBJECTS for short, full in _CLITICS.items()},
    **{short: [(verb, "not")] for short, verb in _NEGATED.items()},
    **{short.replace("'", ""): [(verb, "not")] for short, verb in _NEGATED.items()},
    "cannot": [("can", "not")],
    "let's": [("let", "us")],
    "gonna": [("going", "to")],
    "wanna": [("want", "to")],
    "gotta": [("got", "to")],
}
# Whisper's normaliser spells out don't, but cuts don’t in two.
CUT_AT_APOSTROPHE = {
    **{short[:-2]: verb for short, verb in _NEGATED.items()},
    **{short: full.split()[0] for short, full in _CLITICS.items()},
    "t": "not",
}
NEGATED_VERBS = frozenset({*_NEGATED, *(each.replace("'", "") for each in _NEGATED), "cannot", "ain't"})
NEGATIONS = NEGATED_VERBS | listed("not n't no never none nobody nothing nowhere neither nor without")

# scikit-learn's stop words would not do: they have `fire`, `system`, numbers and negations.
_DETERMINERS = """
    a an the this that these those some any each every either both all such another my your his her its our their
"""
_PRONOUNS = """
    i me mine myself you yours yourself yourselves he him himself she her hers herself it itself we us ours
    ourselves they them theirs themselves this that these those there here who whom whose which what
"""
_PREPOSITIONS = """
    about above across after against along among amongst around as at before behind below beneath beside between
    beyond by down during for from in inside into near of off on onto out outside over per since through
    throughout till to toward towards under until up upon via with within
"""
_CONJUNCTIONS = """
    and or but so yet if because although though while whilst whereas whether than then unless as since that
    when where why how
"""
_AUXILIARIES = """
    am is are was were be been being have has had having do does did will would shall should can could may might
    must ought 's 're 've 'll 'd 'm
"""
_CONTRACTED = {short for short, (full, *_) in CONTRACTIONS.items() if "'" in short and full[1] != "not"}
WORD_CLASSES = (
    *map(listed, (_DETERMINERS, _PREPOSITIONS, _CONJUNCTIONS)),
    listed(_PRONOUNS) | _CONTRACTED,
    listed(_AUXILIARIES) | _CONTRACTED | NEGATED_VERBS,
)
FUNCTION_WORDS = frozenset[str]().union(*WORD_CLASSES) - NEGATIONS

HESITATIONS = listed("uh uhh um umm uhm er err erm ah ahh eh hm hmm mmm mhm mmhmm uhhuh huh oh")
# Each has a plain sense too, which the words that are listed with it give away when they come before it.
_BEFORE_KIND = "a the this that what some any every one same different which another"
FILLERS: dict[tuple[str, ...], frozenset[str]] = {
    ("you", "know"): listed("do did don't didn't if as that what"),
    ("i", "mean"): listed("what do"),
    ("kind", "of"): listed(_BEFORE_KIND),
    ("sort", "of"): listed(_BEFORE_KIND),
    ("like",): listed(
        "i you we they would i'd we'd 'd don't n't not to look looks looked feel feels felt sound sounds seem "
        "seems something anything things just more much"
    ),
    ("well",): listed("as very so quite really pretty how work works worked do does did done"),
    **{(word,): frozenset() for word in ("actually", "basically", "literally", "anyway", "yeah")},
    **{(word,): listed("is it's that's are 's be was") for word in ("okay", "ok")},
}
FILLERS_WITH_COMMA = listed("so right now")

NUMBER_WORDS = listed("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth hundredth
    twenties thirties forties fifties sixties seventies eighties nineties
""")
OFTEN_NO_NUMBER = listed("one first second")
NUMBER_PARTS = listed("""
    a and point oh minus negative half percent per cent cents dollar dollars pound pounds euro euros o'clock % $ € £
""")

# Common in English, and rare in the languages that share its alphabet.
TELLTALES = NUMBER_WORDS - {"ten", "six", "million"} | listed("""
    the of and for with that this it you your from they she his are were have has been would what which there
    who not don't it's i'm after about says said new
""")
FOREIGN_TELLTALES = listed("""
    der das und ist nicht ein eine ich sie wir mit dem den zu auf von für nach im
    le les et est une des du je nous vous pas dans el los las y que por una es del
    il di che è não uma het een niet och är att og ikke na się jest nie ve bir
""")


@cache
def american() -> dict[str, str]:
    """The American spelling of each British one."""
    spellings: dict[str, str] = json.loads(
        files("whisper_normalizer").joinpath("normalizers/english.json").read_text("utf-8")
    )
    return spellings

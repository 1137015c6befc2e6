"""The dictionary forms that an English word may have.

A stemmer would join `universe` with `university` and keep `went` from `go`, and NLTK takes seconds to import.
"""

import re

from workbench.tasks.generation.causes.english import FUNCTION_WORDS, NEGATIONS, listed

_FAMILIES = """
    be am is are was were been being, have has had having, do does did done doing, go goes went gone going,
    don't doesn't didn't, isn't aren't wasn't weren't, hasn't haven't hadn't,
    arise arose arisen, awake awoke awoken, bear bore borne, beat beaten, become became, begin began begun,
    bend bent, bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred,
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen, cling clung, come came,
    creep crept, deal dealt, die dying, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
    fling flung, fly flew flown, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
    freeze froze frozen, get got gotten, give gave given, grow grew grown, hang hung, hear heard, hide hid hidden,
    hold held, keep kept, kneel knelt, know knew known, lay laid, lead led, leap leapt, learn learnt, leave left,
    lend lent, lie lay lain lying, light lit, lose lost, make made, mean meant, meet met, overcome overcame,
    pay paid, prove proven, ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen,
    seek sought, sell sold, send sent, shake shook shaken, shine shone, shoot shot, show shown,
    shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken,
    spend spent, spin spun, spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung,
    strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung, take took taken, teach taught,
    tear tore torn, tell told, think thought, throw threw thrown, tie tying, understand understood,
    undertake undertook undertaken, wake woke woken, wear wore worn, weep wept, win won,
    withdraw withdrew withdrawn, write wrote written,
    child children, person people, foot feet, tooth teeth, goose geese, mouse mice, ox oxen, life lives,
    wife wives, knife knives, leaf leaves, half halves, wolf wolves, shelf shelves, thief thieves, loaf loaves,
    calf calves, self selves, criterion criteria, phenomenon phenomena, bacterium bacteria, analysis analyses,
    crisis crises, hypothesis hypotheses, thesis theses, index indices, matrix matrices, fungus fungi,
    nucleus nuclei, stimulus stimuli, good better best, bad worse worst, far farther further farthest furthest
"""
_IRREGULAR = {form: forms[0] for forms in map(str.split, _FAMILIES.split(",")) for form in forms}
# Other words in -er and -est are mostly no comparatives: corner, teacher, forest.
_GRADABLE = listed("""
    big bright broad busy cheap clean clear close cold cool dark deep early easy fast few fine full great happy
    hard healthy heavy high hot large late light long loud low narrow near new nice old poor quick quiet rich safe
    short simple slow small smart soft soon strong sweet tall thick thin tiny tough warm weak wide wise young
""")
_ONLY_LOOK_INFLECTED = listed("news goods evening morning during series species seed feed need united")
_ENDINGS = [
    (re.compile(pattern), endings)
    for pattern, endings in (
        (r"(.{2,})'s", [""]),
        (r"(.{2,}[^s'])s", [""]),
        (r"(.+(?:[sxzo]|[cs]h))es", [""]),
        (r"(.{2,})ie[sd]", ["y"]),
        (r"(.*[aeiouy].*)(?:ed|ing)", ["", "e"]),
        (r"(.*[aeiou]([^aeiou]))\2(?:ed|ing)", [""]),
        (r"(.*m)en", ["an"]),
    )
]
_DEGREE = re.compile(r"(.{2,})(?:er|est)")


def lemmas(word: str) -> frozenset[str]:
    """Two words are forms of one if they share any of these."""
    found = {word, _IRREGULAR.get(word, word)}
    if word in FUNCTION_WORDS or word in NEGATIONS or word in _ONLY_LOOK_INFLECTED:
        return frozenset(found)
    if word.endswith(("s", "ed", "ing", "men")):
        stems = {m[1] + end for pattern, ends in _ENDINGS if (m := pattern.fullmatch(word)) for end in ends}
        found |= {stem for stem in stems if len(stem) > 2} - FUNCTION_WORDS - NEGATIONS
    elif match := _DEGREE.fullmatch(word):
        found |= {match[1], match[1] + "e", match[1][:-1], match[1][:-1] + "y"} & _GRADABLE
    return frozenset(found)

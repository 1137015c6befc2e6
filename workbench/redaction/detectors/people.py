"""People's names, where a cue announces them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from workbench.redaction.detectors.cues import CAPITALISED, FUNCTION_WORDS, UPPER, WORD, deferred, vocabulary

_PARTICLE = r"(?:van|von|der|den|de|del|della|di|da|das|do|dos|du|la|le|bin|ibn|al|el|ter|ten|te|het|['’]t)"
_PART = (
    rf"(?:{UPPER}\.(?:{UPPER}\.){{0,2}}(?= (?:{UPPER}|{_PARTICLE} ))|(?:al-|el-|d['’])?{CAPITALISED})(?!\w)"
)
NAME = rf"(?:{_PARTICLE} ){{0,2}}{_PART}(?: (?:{_PARTICLE} ){{0,2}}{_PART}){{0,4}}"
_UNCASED_PART = rf" (?:{_PARTICLE} ){{0,2}}{WORD}"
_UNCASED_WORDS = rf"{WORD}(?:{_UNCASED_PART}){{0,4}}"
# Without capitals, a name has more than two words only where something shows its end.
_UNCASED_NAME = (
    rf"(?:{WORD}(?:{_UNCASED_PART}){{0,4}}?(?=[,.!?;\n]|$| (?:and|from|i|about|here|speaking|calling)\b)"
    rf"|{WORD}(?:{_UNCASED_PART})?)(?!\w)"
)
_LINE_END = r"(?=[.!]?[ \t]{0,9}(?:$|[\r\n\"|(])|  )"

TITLES = vocabulary(
    "mr mrs ms mx miss mister missus dr doctor prof professor herr frau mme mlle señor señora sra"
)
_TITLE = rf"(?i:{'|'.join(sorted(TITLES))})\b"
# After another cue, these are passed over too.
_HONOURS = (
    rf"(?:(?:{_TITLE}\.?|(?i:sr|srta|sig|sig\.ra|dott|dra|ing|dipl\.-ing|univ\.prof|mag|lic|rev|dhr|mevr|misc|ind)\."
    r"|(?i:sig\.ra|dott\.ssa|doña|pani?)) ){0,3}"
)
TITLED = deferred(
    r"(?<![\w'’])(?<!\d )(?:(?:Mrs?|Ms|Mx|Dr|Prof|Mme|Mlle|Sra|MRS?|DR)(?: ?\. ?| )|(?i:mrs?|ms|dr|prof)\. "
    r"|(?:Miss|Mister|Doctor|Professor|Herr|Frau|Señora?|mrs?|dr) )"
    rf"(?:{_TITLE}\.? )?({NAME})"
    rf"|(?<![\w'’])(?:(?:mrs?|dr)(?: ?\.)?|mister|missus) ({_UNCASED_NAME})"
)

INTRODUCTION_CUES = vocabulary(
    """name surname firstname lastname speaking talking chatting call calling hi hello hey morning afternoon evening
    heiße heisse appelle llamo nombre"""
)
INTRODUCED = deferred(
    r"(?i:\b(?:(?:my|his|her)(?: (?:first|last|full|middle|maiden|given|family|legal|\w{3,8}['’]s))? (?:sur)?name"
    r"(?: is| was| ?['’]s)|mein name ist|ich hei(?:ß|ss)e|je m['’]appelle|me llamo|mi nombre es)[:,]? (?:u[hm],? )?)"
    rf"{_HONOURS}(?:({NAME})|({_UNCASED_NAME}))"
    rf"|(?i:\b(?:(?:first|last|full|given|family|customer|patient)[ _]?|sur)name[\"']? ?[:=] ?[\"']?)({NAME})"
    rf"|(?:(?<!\w )\bName: ?|(?i:\bunder the name (?:of )?|\b(?:you can|please|just) call me )){_HONOURS}({NAME})"
    rf"|\b(?:first|last|full|sur) ?name: ?{_HONOURS}"
    rf"({WORD}(?:{_UNCASED_PART}){{1,4}}){_LINE_END}"
    rf"|(?i:\byou(?: are|['’]re) (?:speaking|talking|chatting) (?:with|to) ){_HONOURS}"
    rf"(?:({NAME})|({_UNCASED_WORDS})(?=,? how (?:can|may)\b))"
    rf"|\b(?:hi|hello|hey|morning|afternoon|evening)[,.!]? this is {_HONOURS}"
    rf"({_UNCASED_WORDS}?)(?= (?:from|speaking|calling)\b)"
    rf"|(?i:\b(?:hi|hello|hey|morning|afternoon|evening)[,.!]? this is ){_HONOURS}({NAME})"
    rf"|(?i:\b(?:this is|it['’]s) )({NAME})(?= (?:speaking|calling)\b)"
)

LETTER_CUES = vocabulary(
    "regards sincerely faithfully truly wishes best cheers thanks thank signed grüße grüßen cordialement saludos "
    "dear hi hello hey"
)
# After a greeting or a sign-off.
IN_LETTERS = deferred(
    r"(?i:\b(?:regards|sincerely(?: yours)?|yours (?:faithfully|truly)|best wishes|grüßen?|cordialement|saludos)"
    rf"(?:[,.!]|(?=\s\s|\n))[\s–—-]{{0,8}}+){_HONOURS}({NAME})(?=,|{_LINE_END})"
    rf"|\b(?:(?:best|kind|warm) regards|yours sincerely),?\s{{1,4}}{_HONOURS}({_UNCASED_WORDS}){_LINE_END}"
    rf"|(?<!\w )\bdear {_HONOURS}({_UNCASED_WORDS})(?=,)"
    r"|(?i:\b(?:(?:best|kind|warm) regards |(?:best|cheers|thanks(?: again| in advance)?|thank you|signed)"
    rf"(?:,|[.!]?(?=\s\s|\n| [–—-]))[\s–—-]{{0,8}}+))({NAME}){_LINE_END}"
    rf"|\b(?:Dear|(?i:hi|hello|hey)) {_HONOURS}({NAME})(?=[,:!\r\n]|  )"
    rf"|(?i:\b(?:hi|hello|hey)(?: there)?[,.!]? i(?: am|['’]m) )({NAME})"
)

# What follows the same cues and is nobody's name.
NO_NAME = (
    FUNCTION_WORDS
    | TITLES
    | vocabulary(
        """wrong incorrect correct misspelled misspelt spelled spelt written printed listed missing showing shown
    different changed changing mentioned called known actually sir madam sirs team support customer service
    services friend friends colleague colleagues folks guys everybody world god lord google siri alexa reddit op
    president speaker chairman chair commissioner secretary minister manager admin bank mom mum dad man dude bro
    buddy mate name calling speaking ok okay sorry good great new back going getting having trying looking
    diary valued congo i'm i’m it's it’s we're don't"""
    )
)


def names(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    """Each match's name, as far as its first ordinary word."""
    position = 0
    while match := pattern.search(text, position):
        start, limit = match.span(match.lastindex or 0)
        words = takewhile(lambda word: word.lower() not in NO_NAME, text[start:limit].split(" "))
        end = start + len(" ".join(words))
        if end > start:
            yield start, end
        position = end

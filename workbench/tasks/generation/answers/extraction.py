"""Finding the answer in an output that also holds reasoning."""

import re
from typing import NamedTuple

_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL)
_BOXED = re.compile(r"\\(?:boxed|fbox)\s*\{")
_BRACE = re.compile(r"(?<!\\)[{}]")
_TAGGED = re.compile(r"<answer>(.*?)</answer>", re.DOTALL | re.IGNORECASE)
_HASHES = re.compile(r"####[ \t]*([^\n]{1,80}?)\s*\Z")
_SAID = re.compile(
    r"\b(?:answer|correct (?:option|choice))(?:[*_]*:| is\b[*_]*:?)[*_]*\s*(?=\S)", re.IGNORECASE
)
# A full stop after an initial or a title ends no sentence.
_SENTENCE_END = re.compile(r"\n|(?<!\b[A-Za-z])(?<!\b[DMSJ][rst])(?<!\bMrs)\.(?=\s+[A-Z]|\s*\Z)")
_WRAPPING = re.compile(r"\A(?:\*\*|\$+(?=.*\$\Z)|\\\()|(?:\*\*|(?<=.)\$+|\\\))\Z")
_BOLD = re.compile(r"\*\*(.+?)\*\*")
_AS_TEXT = re.compile(r"\\(?:text|textbf|mathrm)\{([^{}]*)\}")
_LETTER = re.compile(r"\W{0,3}(?i:option |choice )?\(?([A-J])(?:\W*\Z|[).:\n]|\*\*)|\W{0,3}([a-j])\W*\Z")
_IS_LETTER = re.compile(r"\(?[A-J]\)?\.?")
_MAY_BE_MARKED = re.compile(r"(?i)answer|correct|[<\\#]")


class Extracted(NamedTuple):
    text: str
    is_marked: bool  # the output says which part is its answer. Otherwise it is the whole


def without_thinking(output: str) -> str:
    return (_THINKING.sub("", output) if "<" in output else output).strip()


def extract(output: str) -> Extracted:
    """The last answer that is marked, by the most formal kind of mark that the output has."""
    if not _MAY_BE_MARKED.search(output):
        return Extracted(output.strip(), False)
    text = without_thinking(output)
    if tagged := _TAGGED.findall(text):
        return Extracted(extract(tagged[-1]).text, True)
    found = _formal(text) or _said(text)
    return Extracted(text, False) if found is None else Extracted(found, True)


def gold_answer(reference: str) -> str:
    """A reference may be a worked solution, as in GSM8K and MATH."""
    return (_formal(reference) if "\\" in reference or "#" in reference else None) or reference.strip()


def _formal(text: str) -> str | None:
    if starts := [each.end() for each in _BOXED.finditer(text)]:
        depth = 1
        for brace in _BRACE.finditer(text, starts[-1]):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                return _AS_TEXT.sub(r"\1", text[starts[-1] : brace.start()]).strip()
    return found[1] if (found := _HASHES.search(text)) else None


def _said(text: str) -> str | None:
    if not (starts := [each.end() for each in _SAID.finditer(text)]):
        return None
    rest = _SENTENCE_END.split(text[starts[-1] :], maxsplit=1)[0].strip()
    return bold[1] if (bold := _BOLD.match(rest)) else _WRAPPING.sub("", rest).strip()


def is_letter(gold: str) -> bool:
    return bool(_IS_LETTER.fullmatch(gold))


def letter_of(answer: str) -> str:
    """The choice in "B", "(b)" or "B) Paris". An answer that starts with the word "A" has none."""
    return (found[1] or found[2]).upper() if (found := _LETTER.match(answer)) else ""

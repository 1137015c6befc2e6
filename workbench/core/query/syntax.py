"""Reading and writing queries. A query is only ever parsed, never run as code."""

import re
from dataclasses import dataclass
from typing import Literal

from workbench.errors import Message, WorkbenchError

OPERATOR = re.compile(r"==|!=|<=|>=|[=<>~]")
KEYWORDS = ("and", "or", "not")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"|\'((?:[^\'\\]|\\.)*+)\'', re.DOTALL)
_PATTERN = re.compile(r"/((?:[^/\\]|\\.)++)/(?=[\s)]|$)")
_WORD = re.compile(r"(?:[^\s()=<>~!]|!(?!=))++")
# A value may hold brackets that pair up, as `(abstain)` does.
_VALUE = re.compile(r"(?![=<>~])(?:[^\s()]|\([^\s()]*\))++")
_SPACE = re.compile(r"\s*")
_DEEPEST = 50


@dataclass(frozen=True)
class Value:
    text: str
    position: int
    is_pattern: bool = False


@dataclass(frozen=True)
class Comparison:
    field: Value
    operator: str
    value: Value


@dataclass(frozen=True)
class Search:
    value: Value


@dataclass(frozen=True)
class State:
    name: Value


@dataclass(frozen=True)
class Combination:
    """`not` has one part. `and` with none matches everything."""

    kind: Literal["and", "or", "not"]
    parts: tuple["Node", ...]


Node = Comparison | Search | State | Combination


class QueryError(WorkbenchError):
    def __init__(self, position: int, problem: str, /, **values: object) -> None:
        self.position = position
        super().__init__(
            "In the query, at position {at}: {problem}", at=position + 1, problem=Message(problem, **values)
        )


def parse(query: str) -> Node:
    parser = _Parser(query)
    if not parser.rest():
        return Combination("and", ())
    node = parser.alternatives(0)
    if parser.rest():
        raise QueryError(parser.position, "this ) closes nothing.")
    return node


class _Parser:
    def __init__(self, query: str) -> None:
        # A byte that was not UTF-8 on the command line could not be compared with any text.
        self.query = query.encode("utf-8", "replace").decode()
        self.position = 0

    def rest(self) -> str:
        """The next character that is not a space."""
        self.take(_SPACE)
        return self.query[self.position : self.position + 1]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.query, self.position):
            self.position = match.end()
        return match

    def at_keyword(self, word: str) -> bool:
        self.rest()
        match = _WORD.match(self.query, self.position)
        return bool(match and match[0].lower() == word and not OPERATOR.match(self.query, match.end()))

    def keyword(self, word: str) -> bool:
        return self.at_keyword(word) and bool(self.take(_WORD))

    def alternatives(self, depth: int) -> Node:
        parts = [self.conjunction(depth)]
        while self.keyword("or"):
            parts.append(self.conjunction(depth))
        return parts[0] if len(parts) == 1 else Combination("or", tuple(parts))

    def conjunction(self, depth: int) -> Node:
        parts = [self.factor(depth)]
        while self.keyword("and") or (self.rest() not in ("", ")") and not self.at_keyword("or")):
            parts.append(self.factor(depth))
        return parts[0] if len(parts) == 1 else Combination("and", tuple(parts))

    def factor(self, depth: int) -> Node:
        if depth > _DEEPEST:
            raise QueryError(self.position, "it is nested more than {limit} deep.", limit=_DEEPEST)
        if self.keyword("not"):
            return Combination("not", (self.factor(depth + 1),))
        if self.rest() != "(":
            return self.term()
        opened = self.position
        self.position += 1
        node = self.alternatives(depth + 1)
        if self.rest() != ")":
            raise QueryError(opened, "this ( is never closed.")
        self.position += 1
        return node

    def term(self) -> Node:
        if self.at_keyword("and") or self.at_keyword("or"):
            raise QueryError(self.position, "a term is missing here.")
        is_quoted = self.rest() in "\"'"
        first = self.value(_WORD, "a field or a word", may_be_pattern=True)
        if not is_quoted and first.text.lower().startswith("is:"):
            return State(Value(first.text[3:].lower(), first.position))
        self.rest()
        if not (operator := self.take(OPERATOR)):
            return Search(first)
        self.rest()
        return Comparison(
            first, operator[0].replace("==", "="), self.value(_VALUE, "a value", operator[0] == "~")
        )

    def value(self, bare: re.Pattern[str], wanted: str, may_be_pattern: bool) -> Value:
        start = self.position
        if self.query.startswith(('"', "'"), start):
            if not (quoted := self.take(_QUOTED)):
                raise QueryError(start, "this quote is never closed.")
            return Value(re.sub(r"""\\(["'\\])""", r"\1", quoted[0][1:-1]), start)
        if may_be_pattern and (pattern := self.take(_PATTERN)):
            return Value(pattern[1].replace("\\/", "/"), start, is_pattern=True)
        if not (word := self.take(bare)):
            raise QueryError(start, "{wanted} is missing here.", wanted=wanted)
        return Value(word[0], start)


def names_in(node: Node) -> tuple[set[str], set[str]]:
    """The fields that a query names, and its states."""
    if isinstance(node, Combination):
        parts = [names_in(each) for each in node.parts]
        return {name for each, _ in parts for name in each}, {name for _, each in parts for name in each}
    fields = {node.field.text} if isinstance(node, Comparison) else set()
    return fields, {node.name.text} if isinstance(node, State) else set()


def quoted(text: str) -> str:
    """A name or value as a query must spell it."""
    if re.fullmatch(r"[\w.+@?\[\]-][\w.+@?\[\]/-]*", text) and text.lower() not in KEYWORDS:
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def term(field: str, value: str, operator: str = "=") -> str:
    return f"{quoted(field)}{operator}{quoted(value)}"


def both(*queries: str) -> str:
    """One query that matches what all of these match."""
    parts = [query.strip() for query in queries if query.strip()]

    def guarded(query: str) -> str:
        node = parse(query)
        needs_brackets = isinstance(node, Combination) and node.kind == "or"
        return f"({query})" if needs_brackets else query

    return parts[0] if len(parts) == 1 else " ".join(map(guarded, parts))

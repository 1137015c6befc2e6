"""The one decoder for cells that hold what a program printed: tensors, arrays, lists and objects."""

import ast
import json
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column, as_text, encode
from workbench.errors import WorkbenchError
from workbench.readers import limits
from workbench.readers.sheet import array_of
from workbench.readers.values import Values

_WRAPPER = r"(?:(?:np|numpy|jnp|torch|tf)\.\w+|[tT]ensor|[aA]rray|DenseVector|(?:frozen)?set|list|c)"
_WRAPPED = re.compile(rf"{_WRAPPER}\(.*\)|np\.(True|False)_|b'.*'|b\".*\"|\*[01](\.\d+)?", re.DOTALL)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
# `[ok]` and `(A)` are labels in brackets. A list has quotes, commas, numbers or nothing inside.
_COLLECTION = re.compile(
    rf"\[\s*(?:[\]'\"\[{{(]|{_NUMBER}[\s,\]]|(?:True|False|{_WRAPPER}\())|\[.*,.*\]$|\{{\s*[}}'\"\d]"
    rf"|\(\s*(?:\)$|(?:{_NUMBER}|'[^']*'|\"[^\"]*\"|{_WRAPPER}\([^()]*\))\s*,)"
)
_QUOTED = r"""'[^']*'|"[^"]*\""""
_SPACED_NUMBERS = re.compile(rf"{_NUMBER}(?:[ \t]+{_NUMBER})+")
_UNREADABLE = (ValueError, SyntaxError, TypeError, LookupError, RecursionError, MemoryError, OverflowError)
_SPARK_FIELDS = {"type", "size", "indices", "values"}


def decoded(column: Column, are_numbers: bool = False) -> Column:
    """The column with each printed value read, if it holds such values. Otherwise it is returned as it is."""
    if column.is_text and (sample := Values(column)).numbers is None:
        cells = {each.strip() for each in sample.column.strings.to_pylist()} - {""}
        # Whole numbers with spaces between them may be labels, and fractions may not.
        spaced = [each for each in cells if _SPACED_NUMBERS.fullmatch(each)]
        is_spaced = bool(spaced) and (are_numbers or (len(spaced) == len(cells) and "." in spaced[0]))
        if is_spaced or _are_printed(cells, are_numbers):
            column = _parsed(column, is_spaced)
    if pa.types.is_struct(kind := column.values.type) and _is_vector({each.name for each in kind}):
        column = column.holding(array_of([_plain(each) for each in column.values.to_pylist()]))
    # A batch of one wraps each row's list in another.
    while column.is_list and pa.types.is_list(column.values.type.value_type) and has_single_items(column):
        column = first_items(column)
    return column


def _are_printed(cells: set[str], are_numbers: bool) -> bool:
    """Labels such as `(0, 18]` only begin like a list. Where numbers are wanted, such a cell is a fault."""
    likely = [each for each in cells if _WRAPPED.fullmatch(each)]
    if 2 * sum(each[0] in "[{(" for each in cells) > len(cells):
        likely += filter(_COLLECTION.match, cells)
    tried = sorted(likely)[:: len(likely) // 50 + 1]
    return bool(likely) and (
        are_numbers or 2 * sum(parsed_or_none(each) is not None for each in tried) > len(tried)
    )


def decoded_sample(column: Column) -> Values:
    """A look at the column's values, decoded if they all can be."""
    sample = Values(column)
    try:
        return sample if sample.numbers is not None else Values(decoded(sample.column))
    except WorkbenchError:
        return sample


def _parsed(column: Column, is_spaced: bool) -> Column:
    codes, distinct = encode(column.strings)
    values = []
    for code, text in enumerate(map(str.strip, distinct.to_pylist())):
        try:
            is_printed = text[:1] in ("[", "{", "(") or _WRAPPED.fullmatch(text)
            values.append(
                literal(text) if is_printed else literal(f"[{text}]") if is_spaced and text else text or None
            )
        except _UNREADABLE:
            row = int((codes == code).argmax())
            raise column.fault(row, "Column {column} holds a list or map that cannot be read.") from None
    return column.holding(array_of(values).take(codes))


def parsed_or_none(text: str) -> Any:
    """The list or object that a cell holds, if it holds one."""
    try:
        return literal(text.strip()) if _COLLECTION.match(text.strip()) or _WRAPPED.fullmatch(text) else None
    except _UNREADABLE:
        return None


def literal(text: str) -> Any:
    """JSON, or a value as Python, NumPy, PyTorch, Spark or R prints it. Nothing is executed."""
    try:
        return _plain(json.loads(text.removeprefix("*")))  # Weka stars the highest probability.
    except ValueError:
        code = re.sub(r", (?:grad_fn|device|dtype)=<[^<>]*>", "", text)
    # NumPy puts no commas between the items of an array.
    if "'" not in code and '"' not in code:
        code = re.sub(r"(?<=[\d.\]])\s+(?=[-+\d.\[])|(?<=e)\s+(?=True|False)", ",", code)
    elif re.fullmatch(rf"\[((?:{_QUOTED})\s*)+\]", code):
        return [each[1:-1] for each in re.findall(_QUOTED, code)]
    try:
        return _plain(_value(ast.parse(code, mode="eval").body))
    except (SyntaxError, ValueError):
        # Spark and Java print a list of words without quotes.
        if not re.fullmatch(r"\[[^\[\]{}'\"]*\]", text) or "..." in text:
            raise
        return [each.strip() for each in text[1:-1].split(",")]


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Call(func=ast.Name("c"), args=items) | ast.List(items) | ast.Set(items):
            return [_value(each) for each in items]
        case ast.Tuple([ast.Constant(int(size)), ast.List() as places, ast.List() as values]):
            return {"type": 0, "size": size, "indices": _value(places), "values": _value(values)}
        case ast.Tuple(items):
            return [_value(each) for each in items]
        case ast.Call(func=name, args=arguments) if re.fullmatch(_WRAPPER, ast.unparse(name)):
            return _value(arguments[0]) if arguments else []
        case ast.Dict(keys, values):
            return {as_text(_value(key)): _value(each) for key, each in zip(keys, values, strict=True) if key}
        case ast.Attribute(attr="True_" | "False_" as word):
            return word == "True_"
        case ast.Name("nan" | "inf" as word):
            return float(word)
    value = ast.literal_eval(node)
    if isinstance(value, bytes):
        return value.decode()
    if not isinstance(value, str | int | float | None):
        raise ValueError
    return value


def _is_vector(keys: set[str]) -> bool:
    return {"type", "values"} <= keys <= _SPARK_FIELDS


def _plain(value: Any) -> Any:
    """A Spark vector as the list of its numbers, and any other value as it is."""
    if not isinstance(value, dict) or not _is_vector(set(value)) or not isinstance(value["values"], list):
        return value
    if value.get("indices") is None or value["type"] == 1:
        return value["values"]
    held = dict(zip(value["indices"], value["values"], strict=False))
    return [held.get(i, 0.0) for i in range(min(value.get("size") or 0, limits.CLASSES + 1))]


def list_sizes(column: Column) -> np.ndarray:
    return np.asarray(pc.list_value_length(column.values).fill_null(0).to_numpy())


def has_single_items(column: Column) -> bool:
    return column.is_list and not column.blank.all() and bool((list_sizes(column)[~column.blank] == 1).all())


def first_items(column: Column) -> Column:
    return column.holding(pc.list_element(column.values, 0))


def items_of(column: Column) -> Column:
    """The items of all the lists, end to end."""
    return Column(column.name, pc.list_flatten(column.values), column.file)


def regrouped(lists: Column, items: pa.ChunkedArray) -> Column:
    """The lists, with other items in the places of theirs."""
    offsets = np.append(0, np.cumsum(list_sizes(lists), dtype=np.int64))
    return lists.holding(
        pa.LargeListArray.from_arrays(offsets, items.combine_chunks(), mask=pa.array(lists.blank))
    )

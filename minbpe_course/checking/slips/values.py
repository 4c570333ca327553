"""Undo slips in working out a value: its numbers, indexes, calls and quotes."""

import ast
import difflib
from typing import Any

from minbpe_course.checking.slips.nodes import (
    Changes,
    altered,
    called,
    code,
    names,
    text_of,
    variables,
)

MARKERS = ["[UNK]", "</w>", "##"]


def one_or_many(node: Any, function: ast.FunctionDef) -> Changes:
    yield from names(("append", "extend"))(node, function)
    if isinstance(node, ast.AugAssign):
        yield node, altered(node, value=code("[{}]", node.value))


def off_by_one(node: Any, _: ast.FunctionDef) -> Changes:
    def nudged(number: ast.AST) -> list[Any]:
        return [code("{} + 1", number), code("{} - 1", number)]

    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from ((node, new) for new in nudged(node))
    elif called(node) in ("range", "most_common", "islice"):
        for i, bound in enumerate(node.args):
            for new in nudged(bound):
                yield node, altered(node, args=[*node.args[:i], new, *node.args[i + 1 :]])
        if len(node.args) == 1:
            yield node, altered(node, args=[ast.Constant(1), *node.args])
            yield node, altered(node, args=[ast.Constant(1), nudged(node.args[0])[0]])
    elif called(node) == "enumerate" and len(node.args) == 1:
        yield node, altered(node, args=[*node.args, ast.Constant(1)])
    elif called(node) in ("len", "index", "argmin", "argmax"):
        yield from ((node, new) for new in nudged(node))
    elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Name):
        for new in nudged(node.args[0]):
            yield node, altered(node, args=[new, *node.args[1:]])
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name):
        yield from ((node, altered(node, slice=new)) for new in nudged(node.slice))
    elif isinstance(node, ast.Slice):
        for field in ("lower", "upper"):
            if bound := getattr(node, field):
                yield from ((node, altered(node, **{field: new})) for new in nudged(bound))
    elif isinstance(node, ast.Assign | ast.Return) and isinstance(node.value, ast.Name):
        yield from ((node, altered(node, value=new)) for new in nudged(node.value))


def other_end(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.Subscript) and ast.unparse(node.slice) in ("0", "1", "-1"):
        for index in (0, 1, -1):
            yield node, altered(node, slice=ast.Constant(index))


def other_side(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.Slice):
        yield node, altered(node, lower=node.upper, upper=node.lower)


def other_axis(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.keyword) and node.arg == "axis":
        yield from ((node, altered(node, value=ast.Constant(axis))) for axis in (0, 1))
        yield (
            node,
            [altered(node, value=ast.Constant(1)), ast.keyword("keepdims", ast.Constant(True))],
        )
    elif called(node) in ("mean", "sum", "norm", "max", "argmax") and not node.keywords:
        for axis in (0, 1):
            yield node, altered(node, keywords=[ast.keyword("axis", ast.Constant(axis))])


def part_of_a_dict(node: Any, function: ast.FunctionDef) -> Changes:
    pairs = [("keys", "values"), ("keys", "items"), ("values", "items")]
    yield from names(*pairs)(node, function)
    for part in ("items", "values"):
        if isinstance(node, ast.For | ast.comprehension) and isinstance(node.iter, ast.Name):
            yield node.iter, altered(node, iter=code(f"{{}}.{part}()", node.iter))
        elif called(node) in ("sum", "max", "min") and node.args:
            yield node, altered(node, args=[code(f"{{}}.{part}()", node.args[0]), *node.args[1:]])


def sign(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield node, node.operand
    elif isinstance(node, ast.Compare):
        yield node, altered(node, left=code("-{}", node.left))
    elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Load) and node.elts:
        negated = ast.UnaryOp(ast.USub(), node.elts[0])
        yield node, altered(node, elts=[negated, *node.elts[1:]])


def swapped(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.BinOp):
        yield node, altered(node, left=node.right, right=node.left)
    elif isinstance(node, ast.DictComp):
        yield node, altered(node, key=node.value, value=node.key)
    elif isinstance(node, ast.Call) and len(node.args) == 2:
        yield node, altered(node, args=node.args[::-1])
    elif called(node) in ("startswith", "endswith") and hasattr(node.func, "value"):
        for other in node.args:
            yield node, altered(node, func=altered(node.func, value=other), args=[node.func.value])
    elif isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2:
        yield node, altered(node, elts=node.elts[::-1])


def needless_call(node: Any, _: ast.FunctionDef) -> Changes:
    if called(node) in ("sorted", "reversed", "int", "abs", "str") and node.args:
        yield node, node.args[0]
    elif called(node) in ("lower", "upper", "strip", "lstrip", "rstrip", "replace"):
        yield node, getattr(node.func, "value", node)


def misspelt(node: Any, _: ast.FunctionDef) -> Changes:
    text = text_of(node)
    if "/n" in text:
        yield node, ast.Constant(text.replace("/n", "\n"))
    for marker in MARKERS:
        likeness = difflib.SequenceMatcher(None, text.lower(), marker.lower()).ratio()
        if marker not in text and likeness > 0.5:
            yield node, ast.Constant(marker)


def quoted(node: Any, function: ast.FunctionDef) -> Changes:
    text = text_of(node)
    if "{" in text:
        yield node, ast.parse(f"f{text!r}", mode="eval").body
    elif text in variables(function):
        yield node, code(text)
    elif text.isidentifier() and len(text) > 1:
        yield from ((node, code(f"{name}[{text!r}]")) for name in variables(function))


def text_for_bytes(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.Constant) and node.value in ("", b""):
        yield node, ast.Constant(b"" if isinstance(node.value, str) else "")


def characters_counted(node: Any, _: ast.FunctionDef) -> Changes:
    if called(node) == "len" and node.args:
        yield node, code("len({}.encode())", node.args[0])


def not_called(node: Any, _: ast.FunctionDef) -> Changes:
    methods = {"strip", "rstrip", "split", "lower", "encode", "decode", "items", "values", "keys"}
    if isinstance(node, ast.Attribute) and node.attr in methods:
        yield node, code("{}()", node)


def sequence_of_one(node: Any, _: ast.FunctionDef) -> Changes:
    if called(node) in ("list", "tuple") and len(node.args) == 1:
        yield node, altered(node, args=[code("[{}]", node.args[0])])
    elif isinstance(node, ast.BinOp) and text_of(node.right):
        yield from ((node, altered(node, right=code(one, node.right))) for one in ("{},", "[{}]"))


def item_for_slice(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name):
        yield node, code("{0}[{1} : {1} + 1]", node.value, node.slice)


def position_for_item(node: Any, function: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name):
        for parameter in function.args.args:
            yield node, altered(node, slice=code(f"{parameter.arg}[{node.slice.id}]"))


def length_for_end(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.Slice) and node.lower and node.upper:
        yield node, altered(node, upper=code("{} + {}", node.lower, node.upper))


def minus_zero(node: Any, _: ast.FunctionDef) -> Changes:
    if not isinstance(node, ast.Subscript) or not isinstance(node.slice, ast.Slice):
        return
    for field in ("lower", "upper"):
        bound = getattr(node.slice, field)
        if isinstance(bound, ast.UnaryOp) and not isinstance(bound.operand, ast.Constant):
            from_start = code("max(0, len({}) + {})", node.value, bound)
            yield node, altered(node, slice=altered(node.slice, **{field: from_start}))


def number_for_byte(node: Any, _: ast.FunctionDef) -> Changes:
    if called(node) == "bytes" and len(node.args) == 1:
        yield node, code("bytes([{}])", node.args[0])
    elif called(node) == "encode" and called(getattr(node.func, "value", None)) == "chr":
        yield from ((node, code("bytes([{}])", number)) for number in node.func.value.args)


def code_points(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.ListComp | ast.GeneratorExp) and "ord(" in ast.unparse(node.elt):
        loop = node.generators[-1]
        element = ast.parse(ast.unparse(node.elt).replace("ord(", "("), mode="eval").body
        over_bytes = altered(loop, iter=code("{}.encode()", loop.iter))
        yield node, altered(node, elt=element, generators=[*node.generators[:-1], over_bytes])


def rounded(node: Any, _: ast.FunctionDef) -> Changes:
    if called(node) == "round" and node.args:
        yield node, node.args[0]


def repeats_lost(node: Any, _: ast.FunctionDef) -> Changes:
    if called(node) in ("set", "frozenset") and node.args:
        yield node, code("list({})", node.args[0])
    elif isinstance(node, ast.SetComp):
        yield node, ast.ListComp(node.elt, node.generators)


def needless_term(node: Any, _: ast.FunctionDef) -> Changes:
    if isinstance(node, ast.BinOp):
        yield from ((node, side) for side in (node.left, node.right))

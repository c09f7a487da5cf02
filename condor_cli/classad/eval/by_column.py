"""Evaluating an expression in many ads, an operator at a time, so that the loops run in C.

The operators and functions are those that serve one ad. What needs a scope, such as an attribute
that is itself an expression, is left to `by_row`, and its values are then an operand.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import compress, repeat
from typing import Any, Final, TypeAlias

from condor_cli.classad.ad import Ad
from condor_cli.classad.cells import all_same, cell_keys
from condor_cli.classad.eval.by_row import SCALARS, Setting, evaluate_by_row
from condor_cli.classad.eval.closures import LAZY
from condor_cli.classad.eval.compiler import constant_of
from condor_cli.classad.eval.operators import BINARY, ORDERINGS, UNARY
from condor_cli.classad.expr import Expr, term_of
from condor_cli.classad.functions import patterns
from condor_cli.classad.functions.catalog import FUNCTIONS, Takes
from condor_cli.classad.stack import Stack
from condor_cli.classad.syntax.nodes import CallNode, Chain, SyntaxNode, Unary, ungroup
from condor_cli.classad.table import FEWEST_BY_COLUMN, AdTable, pick
from condor_cli.classad.values import MAX_INTEGER, MIN_INTEGER, Value

# A value for each ad, or one value that all the ads have.
Column: TypeAlias = list[Any]

_LONGEST_CHAIN = 16  # a longer one is most likely a list of choices, which a closure looks up
_IDENTITIES: Final = {"=?=": operator.eq, "=!=": operator.ne}
_ARITHMETIC: Final = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_DIVISIONS: Final = {"/": operator.floordiv, "%": operator.mod}


class _Inseparable(Exception):
    """A part of the expression has no value of its own, apart from the whole."""


def evaluate_in_each(
    term: Expr, ads: AdTable, my: Ad | None, target: Ad | None, now: int | None
) -> list[Value]:
    setting = Setting(my, target, now)
    column = None
    if len(ads) >= FEWEST_BY_COLUMN and not (term.impure or term.opaque):
        with suppress(_Inseparable, RecursionError):
            column = _operation(term.tree, ads, setting)
    column = column or evaluate_by_row(term, ads, setting)
    return column * len(ads) if len(column) == 1 else column


def _column(node: SyntaxNode, ads: AdTable, setting: Setting) -> Column:
    column = _operation(node, ads, setting) or _operand(ungroup(node), ads, setting)
    return column[:1] if all_same(column) else column


def _operation(node: SyntaxNode, ads: AdTable, setting: Setting) -> Column | None:
    """None unless the node's value follows from the values of its parts."""
    match ungroup(node):
        case Chain(operators=[first, *_] as symbols, operands=[head, *rest]):
            if first == "?:" or len(rest) >= _LONGEST_CHAIN:
                return None
            left = _column(head, ads, setting)
            for symbol, part in zip(symbols, rest, strict=True):
                if symbol in LAZY:
                    left = _logical(symbol, left, part, ads, setting)
                else:
                    right = _column(part, ads, setting)
                    left = _natively(symbol, left, right) or _apply(BINARY[symbol], left, right)
            return left
        case Unary(operator=symbol, operand=part):
            return _apply(UNARY[symbol], _column(part, ads, setting))
        case CallNode(name=name, arguments=parts):
            function = FUNCTIONS.get(name.lower())
            if function and function.takes is Takes.VALUES and function.accepts(len(parts)):
                return _call(function.code, [_column(part, ads, setting) for part in parts])
    return None


def _operand(node: SyntaxNode, ads: AdTable, setting: Setting) -> Column:
    if constant := constant_of(node):
        return [constant.value]
    term = term_of(node)
    assert isinstance(term, Expr)
    if (literals := _literals(term, ads, setting)) is not None:
        return literals
    if any(each.impure or each.opaque for each in setting.reach(term, ads)[1]):
        raise _Inseparable
    values = evaluate_by_row(term, ads, setting)
    # An error may stand for a circle or a limit, which is to make an error of the whole.
    if not set(map(type, values)) <= SCALARS:
        raise _Inseparable
    return values


def _literals(term: Expr, ads: AdTable, setting: Setting) -> Column | None:
    if setting.my is None:
        return ads.literals(term, setting.target)
    side, _, name = term.text.partition(".")
    return ads.literals(Expr(name)) if side.upper() == "TARGET" and name else None


def _logical(symbol: str, left: Column, part: SyntaxNode, ads: AdTable, setting: Setting) -> Column:
    """`part` is evaluated only in the ads that `left` has not decided."""
    is_open = map(operator.is_not, left, repeat(symbol == "||"))
    rows = list(compress(range(len(left)), is_open))
    if not rows:
        return left
    if len(rows) == len(left):
        return _combine(symbol, left, _column(part, ads, setting))
    undecided = pick(left, rows)
    right = _column(part, Stack([ads], rows), setting)
    outcomes = _combine(symbol, undecided[:1] if all_same(undecided) else undecided, right)
    column = left.copy()
    for row, outcome in zip(rows, _endless(outcomes), strict=False):
        column[row] = outcome
    return column


def _combine(symbol: str, undecided: Column, right: Column) -> Column:
    if len(undecided) == 1 and {*map(type, undecided), *map(type, right)} == {bool}:
        return right
    decide: Callable[[Any], Value] = LAZY[symbol](operator.itemgetter(0), operator.itemgetter(1))
    return _apply(lambda *operands: decide(operands), undecided, right)


def _call(function: Callable[..., Value], arguments: list[Column]) -> Column:
    if function is patterns.search:
        match arguments:
            case [[str(pattern)], texts]:
                return patterns.search_each(pattern, texts) or _apply(function, *arguments)
            case [[str(pattern)], texts, [str(options)]]:
                return patterns.search_each(pattern, texts, options) or _apply(function, *arguments)
    return _apply(function, *arguments)


def _apply(function: Callable[..., Value], *columns: Column) -> Column:
    """The function of each row's values, worked out once for rows that are alike."""
    if not columns:
        return [function()]
    keys = [cell_keys(column) for column in columns if len(column) > 1]
    if not keys:
        return _map(function, *columns)
    inputs: Sequence[Any] = keys[0] if len(keys) == 1 else list(zip(*keys, strict=True))
    examples = dict(zip(inputs, range(len(inputs)), strict=True))
    if 2 * len(examples) > len(inputs):
        return _map(function, *columns)
    few = [pick(column, examples.values()) if len(column) > 1 else column for column in columns]
    return list(map(dict(zip(examples, _map(function, *few), strict=True)).__getitem__, inputs))


def _natively(symbol: str, left: Column, right: Column) -> Column | None:
    """The result, if on these values Python's own operator is the same as the language's."""
    sides = [set(map(type, left)), set(map(type, right))]
    if symbol in ORDERINGS and sides in ([{int}, {float}], [{float}, {int}]):
        return _map(ORDERINGS[symbol], _map(float, left), _map(float, right))
    kinds = sides[0] | sides[1]
    if len(kinds) > 1 or not kinds <= SCALARS:
        return None
    if symbol in _IDENTITIES:
        return _map(_IDENTITIES[symbol], left, right)
    if symbol in ORDERINGS:
        if kinds <= {int, float}:
            return _map(ORDERINGS[symbol], left, right)
        if kinds == {str} and "".join(left).isascii() and "".join(right).isascii():
            return _map(ORDERINGS[symbol], _map(str.lower, left), _map(str.lower, right))
    elif kinds == {int}:
        if symbol in _DIVISIONS and min(left) >= 0 and min(right) > 0:
            return _map(_DIVISIONS[symbol], left, right)
        if symbol in _ARITHMETIC:
            results = _map(_ARITHMETIC[symbol], left, right)
            return results if min(results) >= MIN_INTEGER and max(results) <= MAX_INTEGER else None
    return None


def _map(function: Callable[..., Any], *columns: Column) -> Column:
    is_constant = max(map(len, columns)) == 1
    return list(map(function, *(columns if is_constant else map(_endless, columns))))


def _endless(column: Column) -> Iterable[Any]:
    return repeat(column[0]) if len(column) == 1 else column

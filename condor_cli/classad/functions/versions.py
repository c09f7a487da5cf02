"""Comparing versions, in which runs of digits count as numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from os.path import commonprefix

from condor_cli.classad.functions.conversions import to_string
from condor_cli.classad.values import ERROR, Value, to_bytes

_DIGITS = "0123456789"


def _difference(left: str, right: str) -> int:
    """As the C library's strverscmp: more leading zeros make a smaller number."""
    if left == right:
        return 0
    shared = commonprefix([left, right])
    number = shared[len(shared.rstrip(_DIGITS)) :]
    left, right = left[len(shared) :] + "\0", right[len(shared) :] + "\0"
    more_left, more_right = (len(rest) - len(rest.lstrip(_DIGITS)) for rest in (left, right))
    if "0" not in ((number + left)[0], (number + right)[0]):
        if more_left != more_right and (number or (more_left and more_right)):
            return more_left - more_right
    elif number and not number.strip("0") and bool(more_left) != bool(more_right):
        return -1 if more_left else 1
    return ord(left[0]) - ord(right[0])


def compare(left: Value, right: Value) -> Value:
    first, second = to_string(left), to_string(right)
    if isinstance(first, str) and isinstance(second, str):
        return _difference(to_bytes(first), to_bytes(second))
    return None if None in (first, second) else ERROR


def _test(holds: Callable[[int, int], bool]) -> Callable[[Value, Value], Value]:
    def test(left: Value, right: Value) -> Value:
        difference = compare(left, right)
        return holds(difference, 0) if isinstance(difference, int) else difference

    return test


newer = _test(operator.gt)
not_older = _test(operator.ge)
older = _test(operator.lt)
not_newer = _test(operator.le)
same = _test(operator.eq)


def in_range(version: Value, oldest: Value, newest: Value) -> Value:
    if oldest is None or newest is None:
        return None
    if version is None or ERROR in (version, oldest, newest):
        return ERROR
    return not_newer(oldest, version) and not_newer(version, newest)

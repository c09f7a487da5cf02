"""Turning whole columns of values into text, with the work done once per distinct value."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, TypeVar, cast

from condor_cli.classad.ad import Missing
from condor_cli.classad.cells import all_same, cell_keys
from condor_cli.classad.table import AdTable

Result = TypeVar("Result")

_LARGEST = 2.0**63


def each(function: Callable[[Any], Result], values: Sequence[Any]) -> list[Result]:
    """`function` of every value."""
    if values and all_same(values):
        return [function(values[0])] * len(values)
    keys = cell_keys(values)
    distinct = dict(zip(keys, values, strict=True))
    results = {key: function(value) for key, value in distinct.items()}
    return list(map(results.__getitem__, keys))


def each_row(function: Callable[..., Result], *columns: Sequence[Any]) -> list[Result]:
    """`function` of every row of the columns, which must not tell equal numbers apart."""
    if columns[0] and all(map(all_same, columns)):
        return [function(*[column[0] for column in columns])] * len(columns[0])
    rows = list(zip(*columns, strict=True))
    results = {row: function(*row) for row in set(rows)}
    return list(map(results.__getitem__, rows))


def as_number(value: object) -> float | None:
    """A number of a size that can be shown; otherwise None."""
    return value if isinstance(value, (int, float)) and abs(value) <= _LARGEST else None


def numbers(ads: AdTable, name: str) -> Sequence[float | None]:
    """An attribute of every ad, or None where it is no number."""
    values = ads.values(name)
    if ads.kinds(name) <= {int, bool, Missing}:
        return cast("list[float | None]", values)
    return each(as_number, values)


def strings(ads: AdTable, name: str) -> Sequence[str | None]:
    """An attribute of every ad, or None where it is no string."""
    values = ads.values(name)
    if ads.kinds(name) <= {str, Missing}:
        return cast("list[str | None]", values)
    return [value if isinstance(value, str) else None for value in values]


def spell(function: Callable[[Any], str], values: Sequence[Any]) -> list[str]:
    """`each`, for a function that writes an integer as its digits."""
    if values and set(map(type, values)) == {int} and values[0] != values[-1]:
        return list(map(str, values))
    return each(function, values)


def join_rows(parts: Iterable[str | Sequence[str]], size: int) -> Iterator[str]:
    """Row by row, the parts put together. A part is one text for all rows, or one for each."""
    merged: list[str | Sequence[str]] = []
    shared: list[str] = []
    for part in parts:
        if isinstance(part, str):
            shared.append(part)
        elif all_same(part):
            shared.append(part[0])
        else:
            merged += ["".join(shared), part]
            shared = []
    merged.append("".join(shared))
    columns = [repeat(part, size) if isinstance(part, str) else part for part in merged if part]
    return map("".join, zip(*columns, strict=True)) if columns else repeat("", size)

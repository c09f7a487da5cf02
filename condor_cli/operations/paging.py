"""Streams of pages of ads: limiting them, looking ahead, and adding attributes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from condor_cli.classad.ad import Ad, Cell
from condor_cli.classad.table import AdGroup, AdTable, Table


def limited(pages: Iterable[Table], limit: int | None) -> Iterator[Table]:
    """The first `limit` ads. No page is read beyond them."""
    for page in pages:
        if limit is not None:
            if len(page) >= limit:
                yield page.take(range(limit))
                return
            limit -= len(page)
        yield page


def peek(pages: Iterable[Table]) -> tuple[Table | None, Iterator[Table]]:
    """The first page that has ads, and all such pages."""
    rest = filter(None, pages)
    first = next(rest, None)
    return first, chain([first], rest) if first else rest


class WithAttribute(AdTable):
    """A table whose ads all have one attribute more."""

    def __init__(self, table: AdTable, name: str, value: int) -> None:
        super().__init__()
        self.table = table
        self._name = name
        self._value = value

    def __len__(self) -> int:
        return len(self.table)

    def take(self, rows: Sequence[int]) -> WithAttribute:
        return WithAttribute(self.table.take(rows), self._name, self._value)

    def ad(self, row: int) -> Ad:
        ad = self.table.ad(row)
        ad[self._name] = self._value
        return ad

    def ads(self) -> Iterator[Ad]:
        for ad in self.table.ads():  # which may fetch its records together
            ad[self._name] = self._value
            yield ad

    def spellings(self) -> Iterable[Mapping[str, str]]:
        return chain(self.table.spellings(), [{self._name.lower(): self._name}])

    @property
    def groups(self) -> list[AdGroup]:
        return list(map(self._extended, self.table.groups))

    def _extended(self, group: AdGroup) -> AdGroup:
        columns = {name: group.column(key) for key, name in group.varying.items()}
        return AdGroup(group.shared, group.size, columns | {self._name: [self._value] * group.size})

    def _read_column(self, key: str) -> list[Cell]:
        return [self._value] * len(self) if key == self._name.lower() else self.table.column(key)

"""A table with some columns laid over it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from condor_cli.classad.ad import Ad, Cell
from condor_cli.classad.table import AdGroup, AdTable, pick


class Amended(AdTable):
    """The ads of `table`, with these attributes added or replaced. Each has a cell for every ad."""

    def __init__(self, table: AdTable, columns: Mapping[str, list[Cell]]) -> None:
        super().__init__()
        self.table = table
        self._amendments = columns
        self._columns = {name.lower(): cells for name, cells in columns.items()}

    def __len__(self) -> int:
        return len(self.table)

    def take(self, rows: Sequence[int]) -> Amended:
        columns = {name: pick(cells, rows) for name, cells in self._amendments.items()}
        return Amended(self.table.take(rows), columns)

    def ad(self, row: int) -> Ad:
        return self._amend(self.table.ad(row), row)

    def ads(self) -> Iterator[Ad]:
        # The table may fetch its records together.
        return map(self._amend, self.table.ads(), range(len(self)))

    def _amend(self, ad: Ad, row: int) -> Ad:
        ad.update({name: cells[row] for name, cells in self._amendments.items()})
        return ad

    def spellings(self) -> Iterable[Mapping[str, str]]:
        return chain(self.table.spellings(), [{name.lower(): name for name in self._amendments}])

    @property
    def groups(self) -> list[AdGroup]:
        groups = []
        stop = 0
        for group in self.table.groups:
            start, stop = stop, stop + group.size
            columns = {name: group.column(key) for key, name in group.varying.items()}
            columns |= {name: cells[start:stop] for name, cells in self._amendments.items()}
            groups.append(AdGroup(group.shared, group.size, columns))
        return groups

    def _read_column(self, key: str) -> list[Cell]:
        return self.table.column(key)

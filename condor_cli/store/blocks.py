"""Blocks: copies, by column, of ads that are stored one to a row.

Small clusters, jobs that ran and advertised ads each have a record of their own, all of which must
be decoded to read one attribute. So every 256 are also stored as a column for each attribute. The
rows remain the truth, and serve for any ad that no block has.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count, filterfalse
from typing import Any

from condor_cli.classad.ad import MISSING, Ad, Cell, Missing
from condor_cli.classad.cells import all_same
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdTable, pick
from condor_cli.store.columns import decode_column, encode_column
from condor_cli.store.database import Database
from condor_cli.store.records import from_json, to_json

CLUSTERS, HISTORY, ADVERTISED = "clusters", "history", "advertised"
BLOCK_BITS = 8  # as in the triggers of migrations/2/blocks.sql
BLOCK_SIZE = 1 << BLOCK_BITS
# Fewer records than this are decoded as quickly as a block is found.
FEWEST_RECORDS = 32

_HEADER = ""


class Block(AdTable):
    """The ads that have these `ids`. `fetch` gives the stored text for a key."""

    def __init__(self, database: Database, header: str, fetch: Callable[[str], str | None]) -> None:
        super().__init__()
        self._database = database
        self._fetch = fetch
        match from_json(database, header):
            case [list(ids), dict(names)]:
                self.ids: list[int] = ids
                self._names: dict[str, str] = names
            case _:
                raise database.damaged("a block of ads cannot be read")

    def __len__(self) -> int:
        return len(self.ids)

    def ad(self, row: int) -> Ad:
        ad = Ad()
        ad.names = self._names.copy()
        ad.terms = dict(zip(self._names, self._records[row], strict=True))
        for key in self._sometimes_missing:
            if self._columns[key][row] is MISSING:
                ad.discard(key)
        return ad

    @cached_property
    def _records(self) -> list[tuple[Any, ...]]:
        return list(zip(*map(self.column, self._names), strict=True))

    @cached_property
    def _sometimes_missing(self) -> list[str]:
        return [key for key in self._names if Missing in self.kinds(key)]

    def spellings(self) -> Iterable[Mapping[str, str]]:
        return [self._names]

    def _read_column(self, key: str) -> list[Cell]:
        if key not in self._names:
            return [MISSING] * len(self)
        cells = decode_column(self._database, self._fetch(key), (1, len(self)))
        return cells * len(self) if len(cells) == 1 else cells


def block_span(number: int) -> tuple[int, int]:
    return number << BLOCK_BITS, ((number + 1) << BLOCK_BITS) - 1


def write_block(
    database: Database, source: str, number: int, ids: Sequence[int], ads: AdTable
) -> None:
    """Nothing is written for ads that have few attributes in common."""
    for group in ads.as_one_group() or ():
        texts = {_HEADER: to_json([list(ids), group.varying])}
        for key in group.varying:
            cells = group.column(key)
            texts[key] = to_json(cells[:1]) if all_same(cells) else encode_column(cells)
        rows = ((source, number, key, text) for key, text in texts.items())
        database.executemany("REPLACE INTO blocks VALUES (?, ?, ?, ?)", rows)


def delete_blocks(database: Database, source: str, numbers: Iterable[int]) -> None:
    rows = ((source, number) for number in numbers)
    database.executemany("DELETE FROM blocks WHERE source = ? AND number = ?", rows)


@contextmanager
def keeping_blocks(database: Database, source: str) -> Iterator[None]:
    """For deleting rows. Their blocks still serve the other rows, since `gather` picks by id.

    Putting back those that the triggers delete is far quicker than making them again.
    """
    rows = database.rows("SELECT * FROM blocks WHERE source = ?", (source,))
    yield
    database.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?, ?)", rows)


def block_numbers(database: Database, source: str) -> set[int]:
    query = "SELECT number FROM blocks WHERE source = ? AND key = ?"
    return {number for (number,) in database.rows(query, (source, _HEADER))}


def read_blocks(database: Database, source: str, numbers: Iterable[int]) -> list[Block]:
    """Those that exist. Their columns are fetched when first read, so the ads must not change."""
    query = "SELECT cells FROM blocks WHERE source = ? AND number = ? AND key = ?"

    def fetcher(number: int) -> Callable[[str], str | None]:
        return lambda key: database.scalar(query, (source, number, key))

    fetchers = map(fetcher, numbers)
    return [Block(database, header, fetch) for fetch in fetchers if (header := fetch(_HEADER))]


def read_whole_blocks(database: Database, source: str) -> list[Block]:
    """All of a source whose ads may change. Columns are fetched now, and decoded when read."""
    texts: dict[int, dict[str, str]] = {}
    query = "SELECT number, key, cells FROM blocks WHERE source = ?"
    for number, key, text in database.rows(query, (source,)):
        texts.setdefault(number, {})[key] = text
    return [Block(database, each.get(_HEADER, ""), each.get) for each in texts.values()]


def gather(
    blocks: Sequence[Block], ids: Sequence[int], from_rows: Callable[[list[int]], AdTable]
) -> Stack:
    """The ads with these ids. `from_rows` is asked for those that the blocks lack."""
    held: list[int] = []
    for block in blocks:
        held += block.ids
    with suppress(ValueError, IndexError):
        # Mostly the ids run on as the blocks have them, and at most the last are in none.
        first = held.index(ids[0])
        found = held[first : first + len(ids)]
        if found == list(ids[: len(found)]):
            rest = list(ids[len(found) :])
            return Stack([*blocks, from_rows(rest)], range(first, first + len(ids)))
    places = dict(zip(held, count()))
    absent = list(filterfalse(places.__contains__, ids))
    places.update(zip(absent, count(len(held))))
    return Stack([*blocks, from_rows(absent)], pick(places, ids))

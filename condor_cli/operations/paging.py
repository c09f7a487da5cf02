"""Streams of pages of ads: limiting them, looking ahead, and adding the time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from condor_cli.classad.amended import Amended
from condor_cli.classad.table import AdTable, Table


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


def with_server_time(ads: AdTable, now: int) -> Amended:
    return Amended(ads, {"ServerTime": [now] * len(ads)})

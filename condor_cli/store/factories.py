"""Clusters that enter the queue a few jobs at a time."""

from __future__ import annotations

from collections.abc import Iterable

from condor_cli.store.database import Database


def read_factories(database: Database) -> dict[int, range]:
    """For each such cluster, the procs that are still to be queued."""
    rows = database.rows("SELECT cluster, next_proc, size FROM factories")
    return {cluster: range(next_proc, size) for cluster, next_proc, size in rows}


def write_factory(database: Database, cluster: int, procs: range) -> None:
    if procs:
        row = (cluster, procs.start, procs.stop)
        database.execute("REPLACE INTO factories VALUES (?, ?, ?)", row)
    else:
        delete_factories(database, [cluster])


def delete_factories(database: Database, clusters: Iterable[int]) -> None:
    database.executemany("DELETE FROM factories WHERE cluster = ?", ((c,) for c in clusters))

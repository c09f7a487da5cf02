"""Jobs as they were submitted: a record per cluster, and columns of what differs per job."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from condor_cli.classad.ad import Ad, Cell
from condor_cli.jobs.ids import PROC_BITS
from condor_cli.store.database import Database
from condor_cli.store.records import Record, Shape, Shapes, decode_cells, from_json, to_json

CHUNK_BITS = 10
CHUNK_SIZE = 1 << CHUNK_BITS

_CLUSTERS_CACHED = 2000
_COLUMNS_CACHED = 256


class StagedCluster(NamedTuple):
    """A cluster that is encoded and ready to add. `columns` are rows of job_columns."""

    id: int
    size: int
    ad: Ad
    varying: list[str]
    columns: list[tuple[int, str, str]]
    host: str


class Cluster(Record):
    __slots__ = ("_ad", "host", "varying")

    def __init__(self, shape: Shape, cells: list[object], varying: Shape, host: str) -> None:
        self.shape = shape
        self.cells = cells
        self.varying = varying
        self.host = host
        self._ad: Ad | None = None

    @property
    def ad(self) -> Ad:
        """Shared: copy it before changing it."""
        if self._ad is None:
            self._ad = Ad()
            self.write_into(self._ad)
        return self._ad


class Clusters:
    """Nothing here changes once committed, so it is cached, and read outside any snapshot."""

    def __init__(self, database: Database, shapes: Shapes) -> None:
        self._database = database
        self._shapes = shapes
        self._cache: dict[int, Cluster] = {}
        self.column = lru_cache(_COLUMNS_CACHED)(self._read_column)
        database.on_rollback += [self._cache.clear, self.column.cache_clear]

    def reserve(self) -> int:
        cluster = self._database.counter("last_cluster") + 1
        self._database.set_counter("last_cluster", cluster)
        return cluster

    def add(self, staged: StagedCluster) -> None:
        shape = self._shapes.intern(staged.ad)
        varying = self._shapes.intern(staged.varying)
        cells = to_json(list(staged.ad.terms.values()))
        self._database.execute(
            "INSERT INTO clusters VALUES (?, ?, ?, ?, ?)",
            (staged.id, shape.id, cells, varying.id, staged.host),
        )
        if staged.columns:
            self._database.executemany("INSERT INTO job_columns VALUES (?, ?, ?)", staged.columns)

    def load(self, ids: Iterable[int]) -> dict[int, Cluster]:
        cache = self._cache
        if len(cache) > _CLUSTERS_CACHED:
            cache.clear()
        wanted = set(ids)
        absent = [cluster for cluster in wanted if cluster not in cache]
        if absent:
            rows = self._database.rows(
                "SELECT id, shape, cells, varying, host FROM clusters"
                " WHERE id IN (SELECT value FROM json_each(?))",
                (to_json(absent),),
            )
            if {row[0] for row in rows} != set(absent):
                raise self._database.damaged("a job's cluster is missing")
            for (cluster, _, _, varying, host), shape, cells in self._shapes.decode(rows):
                cache[cluster] = Cluster(shape, cells, self._shapes.load(varying), host)
        return {cluster: cache[cluster] for cluster in wanted}

    def _read_column(self, chunk: int, key: str) -> list[Cell] | None:
        """None where the chunk's jobs all have their cluster's term."""
        text = self._database.scalar(
            "SELECT cells FROM job_columns WHERE chunk = ? AND key = ?", (chunk, key)
        )
        if text is None:
            return None
        cells = from_json(self._database, text)
        cluster, first = divmod(chunk << CHUNK_BITS, 1 << PROC_BITS)
        size = self.load([cluster])[cluster].get("totalsubmitprocs")
        expected = min(CHUNK_SIZE, size - first) if type(size) is int else None
        if type(cells) is not list or len(cells) != expected:
            raise self._database.damaged("a column of jobs is cut short")
        return decode_cells(cells)

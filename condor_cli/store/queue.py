"""Reading and changing the rows of the queue and of history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from condor_cli.classad.ad import Changes
from condor_cli.jobs.ids import (
    LARGEST_ID,
    JobId,
    cluster_of,
    cluster_span,
    job_id,
    proc_of,
)
from condor_cli.store.blocks import (
    BLOCK_BITS,
    BLOCK_SIZE,
    CLUSTERS,
    FEWEST_RECORDS,
    HISTORY,
    block_numbers,
    block_span,
    write_block,
)
from condor_cli.store.clusters import Clusters
from condor_cli.store.database import LISTED, Database
from condor_cli.store.jobs import LARGEST_SMALL_CLUSTER, JobTable, OneJob, PageRecords, job_table
from condor_cli.store.missing import missing_records
from condor_cli.store.ranges import step_of, stretches
from condor_cli.store.records import Shapes, StoredAd, from_json, to_json
from condor_cli.store.tallies import count_in, read_tallies

Span = tuple[JobId, JobId]

PAGE_SIZE = 4096
# A short first page makes `-limit 1` cheap.
_FIRST_PAGE_SIZE = 256


class Queue:
    """The stored jobs, queued and finished.

    A job is its cluster's record with a layer on top: the attributes changed since it was
    submitted, shared by jobs that changed alike. Layer 0 is none. Readers take a snapshot per page,
    so one that is stuck on a pipe holds nothing back.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self._shapes = Shapes(database)
        self.clusters = Clusters(database, self._shapes)
        self._last_changed: OneJob | None = None

    def pages(self, spans: Sequence[Span], statuses: Sequence[int] = ()) -> Iterator[JobTable]:
        """The queued jobs in these ranges of ids, in order. Some may have other `statuses`."""
        singles: list[JobId] = []
        for first, last in spans:
            if len(singles) >= PAGE_SIZE:
                yield from self._listed_pages(singles)
                singles = []
            if last - first < _FIRST_PAGE_SIZE:
                singles += range(first, last + 1)
            elif len(spans) > 1 and len(few := self._first_ids(first, last)) < _FIRST_PAGE_SIZE:
                singles += few  # many small clusters share a page
            else:
                yield from self._listed_pages(singles)
                singles = []
                yield from self._span_pages(first, last, statuses)
        yield from self._listed_pages(singles)

    def fetch(self, ids: Sequence[JobId]) -> JobTable:
        """Those of the jobs that are queued, in id order."""
        last = self._last_changed  # the runner takes one job through several changes in a row
        if last and last.page.revision == self.database.revision and last.ids == ids:
            return last
        condition, parameters = _among(ids)
        return self._read(f"SELECT id, layer FROM jobs WHERE {condition} ORDER BY id", parameters)

    def current(self, jobs: JobTable) -> JobTable:
        """The jobs as they are now."""
        return jobs if jobs.page.revision == self.database.revision else self.fetch(jobs.ids)

    def unqueued(self, ids: Sequence[JobId], layer: int) -> JobTable:
        """Jobs of a stored cluster that are not in the queue yet."""
        return self._table(ids, [layer] * len(ids))

    def history_pages(self, spans: Sequence[Span], *, forwards: bool) -> Iterator[JobTable]:
        """Finished jobs in these ranges of ids, in the order in which they left or its reverse."""
        positions: Sequence[int]
        if spans[0] == (0, LARGEST_ID):
            last = self.database.scalar("SELECT max(position) FROM history") or 0
            positions = range(1, last + 1)
        else:
            query = "SELECT json_group_array(position) FROM history WHERE id BETWEEN ? AND ?"
            lists = (self.database.scalar(query, span) for span in spans)
            positions = sorted(p for text in lists for p in from_json(self.database, text))
        if not forwards:
            positions = positions[::-1]
        start = 0
        for size in _page_sizes():
            part = positions[start : start + size]
            if not part:
                return
            start += size
            condition, parameters = _among(part if forwards else part[::-1], "position")
            order = "position" if forwards else "position DESC"
            query = f"SELECT id, layer FROM history WHERE {condition} ORDER BY {order}"
            yield self._read(query, parameters, part)

    def history_at(self, positions: range, span: Span = (0, LARGEST_ID)) -> JobTable:
        """The finished jobs at these positions whose ids are in the span, in id order."""
        return self._read(
            "SELECT id, layer FROM history WHERE position BETWEEN ? AND ?"
            " AND +id BETWEEN ? AND ? ORDER BY +id",  # the plus keeps SQLite to the positions
            (positions[0], positions[-1], *span),
            positions,
        )

    def count(self, cluster: int, status: int | None = None) -> int:
        query = "SELECT count(*) FROM jobs WHERE id BETWEEN ? AND ?"
        if status is None:
            return int(self.database.scalar(query, cluster_span(cluster)))
        return int(
            self.database.scalar(query + " AND status = ?", (*cluster_span(cluster), status))
        )

    def size(self) -> int:
        return sum(tally.jobs for tally in read_tallies(self.database))

    def insert(self, jobs: JobTable) -> None:
        """Queue jobs that `unqueued` gave."""
        for alike in jobs.split(["JobStatus"]):
            self.database.execute(
                "INSERT INTO jobs SELECT value, ?, ? FROM json_each(?)",
                (alike.column("JobStatus")[0], alike.layer_ids[0], to_json(list(alike.ids))),
            )
        count_in(self.database, jobs, 1)
        cluster = cluster_of(jobs.ids[0])
        is_last_of_block = cluster % BLOCK_SIZE == BLOCK_SIZE - 1
        if is_last_of_block and proc_of(jobs.ids[0]) == 0:
            self._write_cluster_block(cluster >> BLOCK_BITS)

    def change_layer(self, layer: int, users: int, changes: Changes) -> int:
        """The layer that `users` unqueued jobs have after these changes."""
        records = self._shapes.changed(self._layers([layer]), [layer], changes)
        return self._replace_layer(layer, records[layer], users)

    def change(self, jobs: JobTable, changes: Changes) -> JobTable:
        """Store the same changes for jobs that are current, and return them as changed."""
        self.database.revision += 1
        status = changes.get("JobStatus")
        if status is not None:
            count_in(self.database, jobs, -1, moved_to=status)
        records = self._shapes.changed(jobs.page.layers, dict.fromkeys(jobs.layer_ids), changes)
        moved = self._rewrite_private_layers(records) if len(records) > 1 else {}
        members: defaultdict[int, list[JobId]] = defaultdict(list)
        in_place: list[JobId] = []
        for job, layer in zip(jobs.ids, jobs.layer_ids, strict=True):
            (in_place if layer in moved else members[layer]).append(job)
        if in_place and status is not None:
            self._update_jobs(in_place, None, status)
        for old, ids in members.items():
            new = moved[old] = self._replace_layer(old, records[old], len(ids))
            if new != old or status is not None:
                self._update_jobs(ids, new, status)
        layers = {moved[old]: record for old, record in records.items()}
        page = jobs.page._replace(layers=layers, revision=self.database.revision)
        changed = job_table(jobs.ids, list(map(moved.__getitem__, jobs.layer_ids)), page)
        if isinstance(changed, OneJob):
            changed.whole = jobs.ad(0)
            changed.whole.update(changes)
            self._last_changed = changed
        return changed

    def archive(self, leaving: Sequence[JobTable]) -> None:
        """Move jobs that are current from the queue to history."""
        self.database.revision += 1
        for jobs in leaving:
            count_in(self.database, jobs, -1)
        condition, parameters = _among(sorted(job for jobs in leaving for job in jobs.ids))
        added = self.database.execute(
            f"INSERT INTO history (id, layer) SELECT id, layer FROM jobs WHERE {condition}"
            " ORDER BY id",
            parameters,
        )
        following = (added.lastrowid or 0) + 1
        filled = range((following - added.rowcount) >> BLOCK_BITS, following >> BLOCK_BITS)
        self.database.execute(f"DELETE FROM jobs WHERE {condition}", parameters)
        for number in filled:
            self._write_history_block(number)

    def write_missing_blocks(self) -> None:
        """Those that an older format did not have, or that forgetting jobs has deleted."""
        for source, key, write in (
            (CLUSTERS, "id", self._write_cluster_block),
            (HISTORY, "position", self._write_history_block),
        ):
            filled = self.database.rows(
                f"SELECT DISTINCT {key} >> {BLOCK_BITS} FROM {source}"
                f" WHERE {key} | {BLOCK_SIZE - 1} <= (SELECT max({key}) FROM {source})"
            )
            for number in {number for (number,) in filled} - block_numbers(self.database, source):
                write(number)

    def _write_cluster_block(self, number: int) -> None:
        rows = self.database.rows(
            "SELECT id FROM clusters WHERE id BETWEEN ? AND ?", block_span(number)
        )
        sizes = {
            cluster: size
            for cluster, record in self.clusters.load(row[0] for row in rows).items()
            if type(size := record.get("totalsubmitprocs")) is int and size <= LARGEST_SMALL_CLUSTER
        }
        if len(sizes) >= FEWEST_RECORDS:
            ids = [
                job_id(cluster, proc) for cluster in sorted(sizes) for proc in range(sizes[cluster])
            ]
            write_block(self.database, CLUSTERS, number, ids, self.unqueued(ids, 0))

    def _write_history_block(self, number: int) -> None:
        """None is needed for jobs that mostly share their layers, as removed ones do."""
        first, last = block_span(number)
        query = "SELECT count(DISTINCT layer) FROM history WHERE position BETWEEN ? AND ?"
        if self.database.scalar(query, (first, last)) >= FEWEST_RECORDS:
            jobs = self.history_at(range(first, last + 1))
            write_block(self.database, HISTORY, number, jobs.ids, jobs)

    def _update_jobs(self, ids: Sequence[JobId], layer: int | None, status: object) -> None:
        condition, parameters = _among(ids)
        self.database.execute(
            "UPDATE jobs SET layer = coalesce(?, layer), status = coalesce(?, status)"
            f" WHERE {condition}",
            (layer, status, *parameters),
        )

    def _rewrite_private_layers(self, records: dict[int, StoredAd]) -> dict[int, int]:
        """Store, all at once, those that only one job has. They keep their ids."""
        condition, parameters = _among(sorted(records))
        query = f"SELECT json_group_array(id) FROM layers WHERE {condition} AND users = 1"
        private = from_json(self.database, self.database.scalar(query, parameters))
        self.database.executemany(
            "UPDATE layers SET shape = ?, cells = ? WHERE id = ?",
            ((records[layer].shape.id, to_json(records[layer].cells), layer) for layer in private),
        )
        return dict(zip(private, private, strict=True))

    def _replace_layer(self, old: int, record: StoredAd, users: int) -> int:
        """The layer for `users` jobs that leave `old`: that same one, if no other job has it."""
        execute = self.database.execute
        stored = (record.shape.id, to_json(record.cells))
        if old:
            rewrite = "UPDATE layers SET shape = ?, cells = ? WHERE id = ? AND users = ?"
            if execute(rewrite, (*stored, old, users)).rowcount:
                return old
            execute("UPDATE layers SET users = users - ? WHERE id = ?", (users, old))
        added = execute(
            "INSERT INTO layers (shape, cells, users) VALUES (?, ?, ?)", (*stored, users)
        )
        assert added.lastrowid
        return added.lastrowid

    def _first_ids(self, first: JobId, last: JobId) -> list[JobId]:
        query = "SELECT id FROM jobs WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?"
        return [job for (job,) in self.database.rows(query, (first, last, _FIRST_PAGE_SIZE))]

    def _listed_pages(self, ids: Sequence[JobId]) -> Iterator[JobTable]:
        return filter(None, map(self.fetch, in_pages(ids)))

    def _span_pages(self, first: JobId, last: JobId, statuses: Sequence[int]) -> Iterator[JobTable]:
        select = "SELECT id, layer FROM jobs WHERE id BETWEEN ? AND ?"
        # One select for each status, so that each is read in order from the index, and merged.
        query = " UNION ALL ".join([f"{select} AND status = ?"] * len(set(statuses))) or select
        uniform = False
        for size in _page_sizes():
            bounds = [n for status in set(statuses) for n in (first, last, status)] or [first, last]
            jobs = self._read_uniform(first, size) if uniform and first + size <= last else None
            jobs = jobs or self._read(f"{query} ORDER BY id LIMIT ?", (*bounds, size))
            uniform = isinstance(jobs.ids, range) and len(jobs.page.layers) < 2 and not statuses
            if jobs:
                first = jobs.ids[-1] + 1
                yield jobs
            if len(jobs) < size:
                return

    def _read(
        self, query: str, parameters: Sequence[object], positions: Sequence[int] = ()
    ) -> JobTable:
        """The jobs of a query for `id, layer`: queued ones, or those at `positions` in history."""
        with self.database.reading():
            # Two strings cross from SQLite faster than rows.
            [(ids, layers)] = self.database.rows(
                f"SELECT group_concat(id), group_concat(layer) FROM ({query})", parameters
            )
            ids, layers = from_json(self.database, f"[[{ids or ''}],[{layers or ''}]]")
            if len(ids) != len(layers):
                raise self.database.damaged("a job's changes are missing")
            step = step_of(ids) if len(ids) > 1 else 0
            ids = range(ids[0], ids[-1] + step, step) if step else ids
            return self._table(ids, layers, positions)

    def _read_uniform(self, first: JobId, size: int) -> JobTable | None:
        """The `size` ids from `first` on, if all are queued with one layer, as after a submit."""
        with self.database.reading():
            [(layer, count)] = self.database.rows(
                "SELECT head.layer, count(*) FROM jobs head, jobs WHERE head.id = ?1"
                " AND jobs.id BETWEEN ?1 AND ?2 AND jobs.layer = head.layer",
                (first, first + size - 1),
            )
            return (
                self._table(range(first, first + size), [layer] * size) if count == size else None
            )

    def _table(
        self, ids: Sequence[JobId], layer_ids: list[int], positions: Sequence[int] = ()
    ) -> JobTable:
        layers = {} if positions else self._layers(layer_ids)
        blocks = [number for number, _, _ in stretches(positions, BLOCK_BITS)] if positions else ()
        page = PageRecords(self.clusters, self._layers, layers, {}, self.database.revision, blocks)
        return job_table(ids, layer_ids, page)

    def _layers(self, layer_ids: Iterable[int]) -> dict[int, StoredAd]:
        wanted = sorted(set(layer_ids) - {0})
        if not wanted:
            return {}
        condition, parameters = _among(wanted)
        rows = self.database.rows(
            f"SELECT id, shape, cells FROM layers WHERE {condition} ORDER BY id", parameters
        )
        if list(map(itemgetter(0), rows)) != wanted:
            raise missing_records(self.database, "layer", set(wanted) - {row[0] for row in rows})
        return dict(zip(wanted, map(StoredAd, *self._shapes.decode(rows)), strict=True))


def in_pages(ids: Sequence[JobId]) -> Iterator[Sequence[JobId]]:
    return (ids[start : start + PAGE_SIZE] for start in range(0, len(ids), PAGE_SIZE))


def _among(ids: Sequence[int], column: str = "id") -> tuple[str, tuple[object, ...]]:
    """An SQL condition for these numbers, and its parameters."""
    if len(ids) == 1:
        return f"{column} = ?", (ids[0],)
    if step_of(ids) == 1:
        return f"{column} BETWEEN ? AND ?", (ids[0], ids[-1])
    return f"{column} IN {LISTED}", (to_json(list(ids)),)


def _page_sizes() -> Iterator[int]:
    yield _FIRST_PAGE_SIZE
    while True:
        yield PAGE_SIZE

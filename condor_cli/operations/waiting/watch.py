"""Counting jobs by state again and again, from the queue or from a log, for condor_watch_q."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import groupby
from typing import cast

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import to_term
from condor_cli.jobs import status
from condor_cli.jobs.ids import PROC_BITS, JobId, cluster_of
from condor_cli.jobs.selection import Selection
from condor_cli.jobs.status import is_dag_job
from condor_cli.operations.waiting.vigil import Vigil
from condor_cli.pool.pool import Pool
from condor_cli.store.jobs import JobTable
from condor_cli.store.ranges import stretches
from condor_cli.tuples import NamedTuple
from condor_cli.userlog.reader import LogReader
from condor_cli.userlog.states import JobStates

_STATES = {
    status.IDLE: "idle",
    status.RUNNING: "running",
    status.REMOVED: "removed",
    status.COMPLETED: "done",
    status.HELD: "held",
    status.TRANSFERRING_OUTPUT: "running",
    status.SUSPENDED: "suspended",
}
_READ = (
    *("Owner", "JobBatchName", "UserLog", "TotalSubmitProcs", "JobUniverse", "Cmd"),
    *("DAGManJobId", "DAGNodeName", "DAG_NodesTotal", "DAG_NodesDone", "DAG_NodesFailed"),
)


class Tally(NamedTuple):
    """A cluster's jobs, or a DAG's nodes, by state. `dag_state` is that of the DAG's own job."""

    batch: str
    log: str
    cluster: int
    counts: Counter[str]
    active: list[JobId]
    last_change: float
    dag_state: str = ""


class Wanted(NamedTuple):
    """The queued jobs to watch: those that fit any field, and the nodes of any that are DAGs."""

    users: Collection[str] = ()
    clusters: Collection[int] = ()
    batches: Collection[str] = ()
    from_cluster: int | None = None

    def includes(self, cluster: int, job: Ad) -> bool:
        return (
            cluster in self.clusters
            or job.text("Owner") in self.users
            or job.text("JobBatchName") in self.batches
            or (self.from_cluster is not None and cluster >= self.from_cluster)
        )


def watch(pool: Pool, wanted: Wanted, logs: Collection[str] = ()) -> Iterator[list[Tally]]:
    """Without end, the present counts of the wanted jobs and of the jobs in these logs."""
    with ExitStack() as stack:
        log_watches = [_LogWatch(stack.enter_context(closing(LogReader(log)))) for log in logs]
        queue_watch = _QueueWatch(pool, wanted)
        while True:
            queued = queue_watch.tallies()
            clusters = {tally.cluster for tally in queued}
            logged = [tally for log_watch in log_watches for tally in log_watch.tallies()]
            yield queued + [tally for tally in logged if tally.cluster not in clusters]


class _WatchedCluster:
    """A watched cluster, with the statuses of its queued jobs and of those that have ended."""

    __slots__ = ("ad", "ended", "is_dag", "last_change", "number", "path", "queued", "root")

    def __init__(self, number: int, ad: Ad, manager: _WatchedCluster | None) -> None:
        self.number = number
        self.ad = ad
        # The outermost DAG that it is a node of, and the nodes that lead from there to it.
        self.root: _WatchedCluster | None = manager and (manager.root or manager)
        self.path: str = f"{manager.path} {ad.text('DAGNodeName')}" if manager else ""
        self.is_dag = is_dag_job(ad.get("JobUniverse"), ad.get("Cmd"))
        self.queued: dict[JobId, int] = {}
        self.ended: dict[JobId, int] = {}
        self.last_change = 0.0


class _QueueWatch:
    """Counts of jobs from the queue: with or without a log, also those submitted later."""

    def __init__(self, pool: Pool, wanted: Wanted) -> None:
        self._pool = pool
        self._wanted = wanted
        self._clusters: dict[int, _WatchedCluster] = {}
        self._unwanted: set[int] = set()
        self._vigil = Vigil(pool)
        self._version: int | None = None
        self._tallies: list[Tally] = []

    def tallies(self) -> list[Tally]:
        self._vigil.keep()
        version = self._pool.database.data_version()
        if version != self._version:
            self._refresh(self._wanted.clusters if self._version is None else ())
            self._version = version
            self._tallies = list(self._count())
        return self._tallies

    def _refresh(self, named: Collection[int]) -> None:
        known = set(self._clusters)
        queued: dict[int, dict[JobId, int]] = {}
        for page in self._pool.jobs():
            for cluster, statuses in self._by_cluster(page):
                queued.setdefault(cluster.number, {}).update(statuses)
        gone: list[JobId] = []
        for number, cluster in list(self._clusters.items()):
            now = queued.get(number, {})
            if cluster.root is None or cluster.is_dag:
                gone += cluster.queued.keys() - now.keys()
            elif not now:
                del self._clusters[number]
            cluster.queued = now
        new = [n for n, cluster in self._clusters.items() if n not in known and not cluster.root]
        if gone or new or named:
            self._read_history(Selection(tuple(gone), (*new, *named)))

    def _read_history(self, selection: Selection) -> None:
        for page in self._pool.history(selection):
            page = page.take(sorted(range(len(page)), key=page.ids.__getitem__))
            times = dict(zip(page.ids, page.values("EnteredCurrentStatus"), strict=True))
            for cluster, statuses in self._by_cluster(page):
                cluster.ended.update(statuses)
                moments = [t for t in map(times.get, statuses) if isinstance(t, int)]
                cluster.last_change = max([cluster.last_change, *moments])

    def _by_cluster(self, page: JobTable) -> Iterator[tuple[_WatchedCluster, dict[JobId, int]]]:
        """Each wanted cluster that has jobs on a page, and their statuses."""
        parts = list(stretches(page.ids, PROC_BITS))
        self._describe(page.take([start for number, start, _ in parts if self._is_unread(number)]))
        for number, start, stop in parts:
            if cluster := self._clusters.get(number):
                statuses = cast("list[int]", page.column("JobStatus")[start:stop])
                yield cluster, dict(zip(page.ids[start:stop], statuses, strict=True))

    def _is_unread(self, number: int) -> bool:
        """Whether a cluster is new, or a DAG, whose counts of nodes are in its ad."""
        cluster = self._clusters.get(number)
        return cluster.is_dag if cluster else number not in self._unwanted

    def _describe(self, jobs: JobTable) -> None:
        """Note what one job of each of some clusters says of it."""
        for job, *values in zip(jobs.ids, *map(jobs.values, _READ), strict=True):
            number = cluster_of(job)
            ad = Ad(dict(zip(_READ, map(to_term, values), strict=True)))
            manager = self._clusters.get(ad.integer("DAGManJobId"))
            if number in self._clusters:
                self._clusters[number].ad = ad
            elif manager or self._wanted.includes(number, ad):
                self._clusters[number] = _WatchedCluster(number, ad, manager)
            else:
                self._unwanted.add(number)

    def _count(self) -> Iterator[Tally]:
        nodes: dict[int, dict[JobId, int]] = {}
        inner: dict[int, dict[str, _WatchedCluster]] = {}
        for cluster in self._clusters.values():
            if cluster.root and cluster.is_dag:  # a retry takes the place of the earlier run
                inner.setdefault(cluster.root.number, {})[cluster.path] = cluster
            elif cluster.root:
                nodes.setdefault(cluster.root.number, {}).update(cluster.queued)
        for number, cluster in self._clusters.items():
            if cluster.root is None:
                yield _tally(cluster, nodes.get(number, {}), inner.get(number, {}).values())


def _tally(
    cluster: _WatchedCluster, nodes: Mapping[JobId, int], inner: Collection[_WatchedCluster]
) -> Tally:
    """A cluster's counts. A sub-DAG in `inner` counts as a node, as does each of its own."""
    ad = cluster.ad

    def summed(name: str) -> int:
        return sum(each.ad.integer(name) for each in (cluster, *inner))

    jobs = {**cluster.queued, **cluster.ended}
    counts, state = _count_states(jobs), ""
    if cluster.is_dag:
        state = next(iter(counts), "")
        jobs = {job: code for job, code in nodes.items() if code not in status.FINISHED}
        counts = _count_states(jobs)
        counts.update(done=summed("DAG_NodesDone"), failed=summed("DAG_NodesFailed"))
        counts["running"] += sum(status.RUNNING in each.queued.values() for each in inner)
    if cluster.queued or cluster.is_dag:
        total = summed("DAG_NodesTotal" if cluster.is_dag else "TotalSubmitProcs")
        counts["waiting"] = max(total - counts.total(), 0)
    batch = ad.text("JobBatchName") or f"{'DAG' if cluster.is_dag else 'ID'}: {cluster.number}"
    log = ad.text("UserLog") or "(no log)"
    return Tally(batch, log, cluster.number, counts, _active(jobs), cluster.last_change, state)


class _LogWatch:
    """Counts of jobs from one job event log."""

    def __init__(self, reader: LogReader) -> None:
        self._reader = reader
        self._states = JobStates()
        self._tallies: list[Tally] = []

    def tallies(self) -> list[Tally]:
        grown = False
        for block in self._reader.blocks():
            self._states.follow(block)
            grown = True
        if grown:
            self._tallies = list(self._count())
        return self._tallies

    def _count(self) -> Iterator[Tally]:
        statuses = {**self._states.active, **self._states.ended}
        path, written = os.path.abspath(self._reader.path), self._reader.last_written()
        for number, ids in groupby(sorted(statuses), cluster_of):
            jobs = {job: statuses[job] for job in ids}
            yield Tally(f"ID: {number}", path, number, _count_states(jobs), _active(jobs), written)


def _count_states(jobs: Mapping[JobId, int]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for code, count in Counter(jobs.values()).items():
        counts[_STATES.get(code, "idle")] += count
    return counts


def _active(jobs: Mapping[JobId, int]) -> list[JobId]:
    return [job for job, code in jobs.items() if code not in status.FINISHED]

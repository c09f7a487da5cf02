"""Matching grid jobs to advertised sites, at the pace that NEGOTIATOR_INTERVAL sets."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

from condor_cli.errors import UserError
from condor_cli.jobs.holds import Reason
from condor_cli.jobs.ids import JobId
from condor_cli.jobs.status import GRID, IDLE
from condor_cli.jobs.transitions import Action
from condor_cli.matchmaking.autoclusters import AutoClusters
from condor_cli.matchmaking.expansion import awaits_site, match_attributes
from condor_cli.matchmaking.sites import ALWAYS_READ, attributes_read, site_matches
from condor_cli.pool.transaction import Transaction
from condor_cli.runner.services import Runner, Service
from condor_cli.store import machines
from condor_cli.store.jobs import JobTable
from condor_cli.store.queue import in_pages

_MATCHES_PER_TURN = 500


class SiteMatching(Service):
    """The service that chooses sites for grid jobs.

    A site that has been given jobs rests for an interval. One that has not is ready at once.
    """

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._significant: frozenset[str] | None = ALWAYS_READ
        self._autoclusters = AutoClusters(self._significant)
        self._sites: list[machines.Advertised] = []
        self._updates = -1
        self._due: float | None = None  # by the wall clock, as the sites' rests are
        self._cycle: Iterator[None] | None = None
        self._allowance = _MATCHES_PER_TURN
        self._txn: Transaction  # this turn's, as a cycle may have begun in an earlier one

    def begin_turn(self) -> None:
        self._allowance = _MATCHES_PER_TURN

    def jobs_changed(self, txn: Transaction, jobs: JobTable, gone: Sequence[JobId]) -> None:
        self._autoclusters.discard([*jobs.ids, *gone] if self._autoclusters else ())
        kinds = zip(jobs.column("JobUniverse"), jobs.column("JobStatus"), strict=True)
        idle = jobs.take([row for row, kind in enumerate(kinds) if kind == (GRID, IDLE)])
        classes = idle.classify(idle.dependencies(("GridResource", "Matched"))) if idle else []
        rows = sorted(row for alike in classes if awaits_site(idle.ad(alike[0])) for row in alike)
        if rows:
            waiting = idle.take(rows)
            self._autoclusters.add(waiting, waiting.ids)
            self._due = 0

    def reschedule(self) -> None:
        self._due = 0

    def reconfigure(self, txn: Transaction) -> None:
        self._due = 0

    def busy(self) -> bool:
        return bool(self._autoclusters)

    def next_due(self) -> float | None:
        if self.runner.stopping or not self._autoclusters:
            return None
        if self._cycle:
            return 0
        return None if self._due is None else self._due - time.time() + time.monotonic()

    def step(self, txn: Transaction) -> None:
        if self.runner.stopping:
            return
        self._txn = txn
        if self._cycle is None and self._autoclusters:
            self._read_sites(txn)
            if self._due is not None and self._due <= txn.now:
                self._cycle = self._run_cycle(txn.now)
        if self._cycle is not None:
            self._allowance -= sum(1 for _ in islice(self._cycle, self._allowance))
            if self._allowance:
                self._cycle = None

    def _read_sites(self, txn: Transaction) -> None:
        updates = machines.collector_updates(txn.database)
        if updates == self._updates:
            return
        self._updates, self._due = updates, 0
        self._sites = machines.read_advertised(txn.database, txn.now, "machine")
        read = attributes_read(site.ad for site in self._sites)
        if self._significant is not None and not (read is not None and read <= self._significant):
            old = self._autoclusters
            self._significant, self._autoclusters = read, AutoClusters(read)
            for ids in in_pages(
                sorted(job for autocluster in old for job in old.jobs(autocluster))
            ):
                jobs = txn.fetch(ids)
                self._autoclusters.add(jobs, jobs.ids)

    def _run_cycle(self, now: int) -> Iterator[None]:
        """Pauses after each match, so that a long cycle can be spread over turns."""
        interval = max(1, self.runner.pool.config.integer("NEGOTIATOR_INTERVAL"))
        sites = self._sites = [site for site in self._sites if site.expires >= now]
        rests = [_rest_left(site, interval, now) for site in sites]
        ready = [index for index, rest in enumerate(rests) if not rest]
        self._due = now + min((rest or interval for rest in rests), default=0) if sites else None
        for index in ready:
            if sites[index].last_cycle_matches:
                self._record(index, sites[index]._replace(last_cycle=None, last_cycle_matches=0))
        for job, place in site_matches(self._autoclusters, [sites[n].shown for n in ready], now):
            site = sites[ready[place]]
            self._autoclusters.discard([job])
            with self.runner.guard(self._txn, job):
                _match(self._txn, job, site)
            counted = site._replace(
                last_cycle=now,
                last_cycle_matches=site.last_cycle_matches + 1,
                total_matches=site.total_matches + 1,
            )
            self._record(ready[place], counted)
            yield

    def _record(self, index: int, site: machines.Advertised) -> None:
        self._sites[index] = site
        machines.record_cycle(self._txn.database, site)


def _rest_left(site: machines.Advertised, interval: int, now: int) -> int:
    # A last cycle in the future means that the clock was set back.
    if site.last_cycle is None or site.last_cycle > now:
        return 0
    return max(0, site.last_cycle + interval - now)


def _match(txn: Transaction, job_id: JobId, site: machines.Advertised) -> None:
    job = txn.fetch([job_id])
    # Another service may have changed the job since this one was told of it.
    if not job or job.column("JobStatus")[0] != IDLE:
        return
    ad = job.ad(0)
    try:
        changes = match_attributes(ad, site.ad, txn.now)
    except UserError as error:
        txn.apply(job, Action.HOLD, Reason(error.cause))
    else:
        txn.edit(job, changes | {"Matched": True})

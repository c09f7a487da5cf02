"""Why jobs are or are not running: the matchmaker's analysis, with the state of the pool."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import TypeVar

from condor_cli.classad.ad import MISSING, Ad, Cell
from condor_cli.classad.cells import cell_key
from condor_cli.classad.eval.by_row import reach_between
from condor_cli.classad.expr import Expr, Term
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdTable, pick
from condor_cli.errors import UserError
from condor_cli.jobs.containers import CONTAINER_FLAGS
from condor_cli.jobs.ids import JobId, cluster_of, job_id
from condor_cli.jobs.selection import Selection
from condor_cli.jobs.status import GRID, IDLE, IN_SLOTS, LOCAL, SCHEDULER
from condor_cli.matchmaking.analysis.analyst import (
    Analyst,
    MatchAnalysis,
    own_candidates,
)
from condor_cli.matchmaking.analysis.conditions import Finding
from condor_cli.matchmaking.analysis.waiting import WaitingLine, impossible_limits, shortages
from condor_cli.matchmaking.autoclusters import with_dependencies
from condor_cli.matchmaking.expansion import MARK, awaits_site
from condor_cli.matchmaking.negotiation import Negotiation
from condor_cli.matchmaking.placement import Placer
from condor_cli.matchmaking.sites import attributes_read
from condor_cli.operations.start_failures import LIFT_LIMITS, REPAIR, start_failures
from condor_cli.pool import wakeup
from condor_cli.pool.collector import MACHINE, load_machine
from condor_cli.pool.pool import Pool
from condor_cli.process.ulimits import needs_of, unmet
from condor_cli.store.contexts import read_context
from condor_cli.store.machines import advertised_table
from condor_cli.tuples import NamedTuple

Known = TypeVar("Known")

_KINDS_KEPT = 4096
_ALSO_READ = ("JobUniverse", "ConcurrencyLimits", "GridResource", *CONTAINER_FLAGS)
# What a report reads of a job beyond its match.
REPORTED = """
    jobstatus owner holdreason pausereason lastmatchtime deferraltime matched match_exp_gridresource
""".split()
_WANTS_SLOT = Expr(
    f"member(JobUniverse, {{ {','.join(map(str, IN_SLOTS))} }})"
    " && (DeferralTime ?: 0) - (DeferralPrepTime ?: 0) <= time()"
)


class JobDiagnosis(NamedTuple):
    """Why one job does or does not run.

    `job` may be the ad of another job that matches alike, so read no more of it than `REPORTED`.
    `analysis` is None for a job that is not matched to slots. `waiting` is for an idle or
    paused one.
    """

    id: JobId
    job: Ad
    analysis: MatchAnalysis | None
    waiting: list[Finding]


class Diagnosis:
    """The pool's slots at one moment, against which jobs are analysed.

    `slot_ads` stand in for them; of such ads, dynamic slots count only if `dynamic`.
    """

    def __init__(self, pool: Pool, slot_ads: AdTable | None = None, dynamic: bool = False) -> None:
        self._pool = pool
        self.now = int(time.time())
        self.placer = Placer(pool.config.of_runner, load_machine(pool, self.now))
        if slot_ads is None:
            own = own_candidates(self.placer)
            slot_ads = advertised_table(pool.database, self.now, MACHINE)
        else:
            own = []
        if not dynamic:
            slot_ads = slot_ads.keep([not flag for flag in slot_ads.integers("DynamicSlot")])
        self.analyst = Analyst(self.placer, own, slot_ads, self.now)
        self._lines: dict[int, WaitingLine] = {}
        self._analyses: dict[object, MatchAnalysis] = {}
        self._examples: dict[object, Ad] = {}
        self._is_stuck = lru_cache(_KINDS_KEPT)(self._find_if_stuck)
        self._hindrances = lru_cache(_KINDS_KEPT)(self._find_hindrances)
        self._unmet_limits = lru_cache(1)(self._find_unmet_limits)

    def narrow(self, name: str | None, constraint: Term) -> None:
        """Keep only the slots of one machine or name, and those that meet a constraint."""

        def wanted(slots: AdTable) -> list[int]:
            rows = slots.matching(constraint)
            if not name:
                return rows
            names, machines = slots.texts("Name"), slots.texts("Machine")
            return [r for r in rows if name.lower() in (names[r].lower(), machines[r].lower())]

        own, advertised = self.analyst.own, self.analyst.advertised.current
        own = pick(own, wanted(AdTable.of(each.current for each in own)))
        self.analyst = Analyst(self.placer, own, advertised.take(wanted(advertised)), self.now)
        if not self.analyst:
            raise UserError("there is no such slot to analyze.", remedy="condor_status lists them.")

    def _significant_attributes(self, jobs: AdTable) -> list[str]:
        """Those of the jobs' attributes on which a match may depend."""
        if self._read_here is None:
            return with_dependencies(jobs, None)
        slots = Stack([self.analyst.advertised.current, self.analyst.advertised.empty])
        read, _, expressions = reach_between(jobs, slots, self._read_here, {"requirements"})
        is_known = not any(expression.opaque for expression in expressions)
        return sorted(read) if is_known else with_dependencies(jobs, None)

    @cached_property
    def _read_here(self) -> set[str] | None:
        slots = [each.current for each in self.analyst.own]
        read = attributes_read([*slots, *self.placer.machine.empty_ads.values()])
        requests = (
            word + name for word in ("Request", "Require") for name in self.placer.machine.names
        )
        return None if read is None else {name.lower() for name in (*read, *_ALSO_READ, *requests)}

    def job_kinds(self, pages: Iterable[AdTable]) -> list[tuple[Ad, int]]:
        """One job of each kind that match alike, with the number of its kind."""
        sizes: Counter[Ad] = Counter()
        for jobs in pages:
            for job, rows in self._alike(jobs, self._significant_attributes(jobs)):
                sizes[job] += len(rows)
        return list(sizes.items())

    def unmatchable(self, jobs: AdTable) -> AdTable:
        """The jobs that no slot would take, even an empty one."""
        kinds = self._alike(jobs, self._significant_attributes(jobs))
        return jobs.take(sorted(row for job, rows in kinds if self._is_stuck(job) for row in rows))

    def _find_if_stuck(self, job: Ad) -> bool:
        return _is_matched(job) and not self.analyst.would_run(job)

    def reports(self, jobs: AdTable) -> Iterator[JobDiagnosis]:
        names = self._significant_attributes(jobs)
        found: dict[int, tuple[Ad, MatchAnalysis | None]] = {}
        for job, rows in self._alike(jobs, with_dependencies(jobs, (*names, *REPORTED))):
            analysis = self._analyse(job, names) if _is_matched(job) else None
            found |= dict.fromkeys(rows, (job, analysis))
        ids = map(job_id, jobs.integers("ClusterId"), jobs.integers("ProcId"))
        for row, identifier in enumerate(ids):
            job, analysis = found[row]
            yield JobDiagnosis(identifier, job, analysis, self._waiting(identifier, job, analysis))

    def _alike(self, jobs: AdTable, names: list[str]) -> Iterator[tuple[Ad, list[int]]]:
        """The rows that are alike in these attributes, with one ad that serves on every page."""
        columns = list(map(jobs.column, names))
        for rows in jobs.classify(names):
            likeness = _likeness(names, [cells[rows[0]] for cells in columns])
            if likeness not in self._examples:
                _remember(self._examples, likeness, jobs.ad(rows[0]))
            yield self._examples[likeness], rows

    def _analyse(self, job: Ad, names: list[str]) -> MatchAnalysis:
        """Jobs that are alike in these attributes share one, from page to page."""
        likeness = _likeness(names, [job.terms.get(name, MISSING) for name in names])
        if likeness not in self._analyses:
            _remember(self._analyses, likeness, self.analyst.analyse(job))
        return self._analyses[likeness]

    def _waiting(self, identifier: JobId, job: Ad, analysis: MatchAnalysis | None) -> list[Finding]:
        if pause := job.text("PauseReason"):
            return [Finding("It is paused, and goes on by itself when it can", [pause])]
        if job.integer("JobStatus") != IDLE:
            return []
        findings = []
        if self._is_off:
            findings.append(Finding("The pool is off", (), "Run condor_reschedule to turn it on."))
        findings += self._start_failures
        if job.integer("JobUniverse") != GRID:
            findings += self._unmet_limits(cluster_of(identifier))
        if (deferral := job.integer("DeferralTime")) > self.now and deferral < 2**37:
            findings.append(Finding(f"It is deferred until {time.ctime(deferral)}"))
        if analysis is None:
            return [*findings, _without_slot(job)]
        if job.integer("JobUniverse") == GRID:
            return findings + self._waiting_for_site(job, analysis)
        if analysis.willing_here:
            findings += self._waiting_for_slot(identifier, job, analysis)
        return findings

    def _waiting_for_slot(
        self, identifier: JobId, job: Ad, analysis: MatchAnalysis
    ) -> list[Finding]:
        hindrances, line = self._hindrances(job, analysis)
        if line is None:
            return hindrances
        return hindrances + line.reservation(identifier, job) + line.ahead_of(identifier, job)

    def _find_hindrances(
        self, job: Ad, analysis: MatchAnalysis
    ) -> tuple[list[Finding], WaitingLine | None]:
        """What keeps all jobs like this one from a slot, and their line if they can ever run."""
        placer, now, slots = self.placer, self.now, analysis.willing_here
        if impossible := impossible_limits(placer, job, now):
            return impossible, None
        findings = []
        most = self._pool.config.of_runner.integer("MAX_JOBS_RUNNING")
        if len(placer.machine.claims) >= most:
            findings.append(Finding(f"MAX_JOBS_RUNNING is {most}, and that many jobs are running"))
        if not analysis.has_room_here:
            findings += shortages(placer, job, slots, now)
        if slots[0].id not in self._lines:
            self._lines[slots[0].id] = WaitingLine(
                self._negotiation, slots[0], now, partial(self._pool.idle_since, now=self.now)
            )
        return findings, self._lines[slots[0].id]

    def _waiting_for_site(self, job: Ad, analysis: MatchAnalysis) -> list[Finding]:
        if not awaits_site(job):
            return [Finding(f"It has been sent to {job.text('MATCH_EXP_GridResource')}")]
        if not self.analyst.advertised:
            return [Finding("No site is advertised", (), "Send a site's ad with condor_advertise.")]
        if not analysis.willing_elsewhere:
            return []
        interval = self._pool.config.of_runner.integer("NEGOTIATOR_INTERVAL")
        problem = f"It waits for a site's next cycle, which comes every {interval} seconds"
        return [Finding(problem, (), "Run condor_reschedule to hold one now.")]

    def _find_unmet_limits(self, cluster: int) -> list[Finding]:
        limits = unmet(needs_of(read_context(self._pool.database, cluster)), self._runner_freedom)
        problem = "It was submitted with higher limits than the runner has"
        return [Finding(problem, limits, LIFT_LIMITS)] if limits else []

    @cached_property
    def _runner_freedom(self) -> list[float]:
        return wakeup.runner_freedom(self._pool.folder) if self._pool.runner_pid() else []

    @cached_property
    def _start_failures(self) -> list[Finding]:
        causes = start_failures(self._pool).items()
        return [Finding(f"The {role} fails", [words], REPAIR) for role, words in causes]

    @cached_property
    def _is_off(self) -> bool:
        return self._pool.is_off()

    @cached_property
    def _negotiation(self) -> Negotiation:
        negotiation = Negotiation(self.placer, self.now)
        for jobs in self._pool.jobs(Selection(statuses=(IDLE,))):
            if waiting := jobs.take(jobs.matching(_WANTS_SLOT, now=self.now)):
                negotiation.autoclusters.add(waiting, waiting.ids)
        negotiation.autoclusters.discard(self.placer.machine.claims)
        return negotiation


def _likeness(names: list[str], cells: list[Cell]) -> object:
    pairs = zip(names, cells, strict=True)
    return tuple([(name, cell_key(cell)) for name, cell in pairs if cell is not MISSING])


def _remember(known: dict[object, Known], likeness: object, found: Known) -> None:
    if len(known) >= _KINDS_KEPT:
        known.clear()
    known[likeness] = found


def _is_matched(job: Ad) -> bool:
    universe = job.integer("JobUniverse")
    return (
        MARK in job.text("GridResource") if universe == GRID else universe not in (LOCAL, SCHEDULER)
    )


def _without_slot(job: Ad) -> Finding:
    universe = job.integer("JobUniverse")
    if universe == GRID:
        return Finding(f"It needs no slot here: {job.text('GridResource')} decides when it starts")
    knob = f"START_{'LOCAL' if universe == LOCAL else 'SCHEDULER'}_UNIVERSE"
    return Finding(f"It needs no slot: it starts when {knob} and its own Requirements are true")

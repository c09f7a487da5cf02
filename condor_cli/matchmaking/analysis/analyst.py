"""Whether a job matches, and if not why, as data. The answers come from the negotiator's code."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from heapq import nsmallest

from condor_cli.classad.ad import Ad
from condor_cli.classad.eval.evaluate import evaluate
from condor_cli.classad.expr import Term
from condor_cli.classad.stack import Stack
from condor_cli.classad.syntax.inspection import conjuncts
from condor_cli.classad.syntax.unparser import spell_value
from condor_cli.classad.table import AdTable
from condor_cli.classad.values import is_true
from condor_cli.jobs.status import GRID
from condor_cli.matchmaking.analysis.advertised import AdvertisedSlots
from condor_cli.matchmaking.analysis.clauses import without_deferral
from condor_cli.matchmaking.analysis.conditions import (
    Clause,
    Finding,
    attributed,
    failing_clause,
    own_values,
    refusing_clauses,
    too_large,
)
from condor_cli.matchmaking.placement import Placer
from condor_cli.matchmaking.resources import CPUS
from condor_cli.matchmaking.slots import Slot
from condor_cli.tuples import NamedTuple

REJECTED, REFUSING, AVAILABLE, BUSY = "rejected", "refusing", "available", "busy"

_SLOTS_NAMED = 3


class Candidate(NamedTuple):
    """One of this machine's slots, with its ad as it is, and as it would be without jobs."""

    current: Ad
    empty: Ad
    slot: Slot


class Step(NamedTuple):
    """A clause, and the number of slots that meet it now and when empty."""

    clause: Clause
    matched: int
    drained: int


class MatchAnalysis:
    """How one job fares with every slot.

    `asked` has the job's own attributes that its Requirements read, with their values.
    `here` and `elsewhere` say why no slot of this machine, or no advertised one, would do.
    """

    def __init__(self, asked: list[str], steps: list[Step], machines: int) -> None:
        self.asked = asked
        self.steps = steps
        self.machines = machines
        self.counts: Counter[str] = Counter()
        self.here: list[Finding] = []
        self.has_room_here = False
        self.willing_here: list[Slot] = []
        self.elsewhere: list[Finding] = []
        self.willing_elsewhere = 0
        self.first_willing_elsewhere: list[str] = []  # a few names


def own_candidates(placer: Placer) -> list[Candidate]:
    machine = placer.machine
    machine.shows_children = True
    return [Candidate(machine.unclaimed_ad(s), machine.empty_ads[s.id], s) for s in machine.slots]


class Analyst:
    """Tries jobs against this machine's slots and advertised ones, and explains the failures."""

    def __init__(
        self, placer: Placer, own: Sequence[Candidate], advertised: AdTable, now: int
    ) -> None:
        self.placer = placer
        self.own = own
        self.advertised = AdvertisedSlots(advertised, now)
        self.now = now

    def __len__(self) -> int:
        return len(self.own) + len(self.advertised)

    def all_slots(self) -> tuple[AdTable, AdTable]:
        """As they are, and as they would be without jobs."""
        return (
            Stack([AdTable.of(each.current for each in self.own), self.advertised.current]),
            Stack([AdTable.of(each.empty for each in self.own), self.advertised.empty]),
        )

    def would_run(self, job: Ad) -> bool:
        """Whether any slot would take the job, if it were empty."""
        if any(self.verdict(job, each) in (AVAILABLE, BUSY) for each in self.own):
            return True
        available, busy, _ = self.advertised.verdicts(job)
        return bool(available or busy)

    def analyse(self, job: Ad) -> MatchAnalysis:
        clauses = attributed(job.get("Requirements"), self.placer.machine.empty_ads[1])
        asked = sorted(own_values(job.get("Requirements"), job, None, self.now), key=str.lower)
        analysis = MatchAnalysis(asked, [self._step(job, each) for each in clauses], self._machines)
        if self.own:
            self._analyse_here(job, clauses, analysis)
        if self.advertised:
            self._analyse_elsewhere(job, clauses, analysis)
        return analysis

    @cached_property
    def _machines(self) -> int:
        slots, _ = self.all_slots()
        return len(set(slots.texts("Machine")))

    def _step(self, job: Ad, clause: Clause) -> Step:
        matched, drained = map(len, self.advertised.meeting(clause.term, job))
        matched += sum(self.meets(clause.term, job, each.current) for each in self.own)
        drained += sum(self.meets(clause.term, job, each.empty) for each in self.own)
        return Step(clause, matched, drained)

    def _analyse_here(self, job: Ad, clauses: list[Clause], analysis: MatchAnalysis) -> None:
        verdicts = [self.verdict(job, each) for each in self.own]
        analysis.counts.update(verdicts)
        analysis.has_room_here = AVAILABLE in verdicts
        pairs = zip(self.own, verdicts, strict=True)
        analysis.willing_here = [each.slot for each, said in pairs if said in (AVAILABLE, BUSY)]
        if not analysis.willing_here and job.integer("JobUniverse") != GRID:
            analysis.here = self._findings_here(job, clauses, verdicts)
        if analysis.here and self._runs_in_rehearsal(job):
            analysis.here.append(Finding("To run it here all the same, set REHEARSE = True."))

    def _analyse_elsewhere(self, job: Ad, clauses: list[Clause], analysis: MatchAnalysis) -> None:
        slots = self.advertised
        available, busy, refusing = slots.verdicts(job)
        counts = {AVAILABLE: len(available), BUSY: len(busy), REFUSING: len(refusing)}
        analysis.counts.update(counts | {REJECTED: len(slots) - sum(counts.values())})
        if willing := available | busy:
            named = Stack([slots.current], nsmallest(_SLOTS_NAMED, willing))
            analysis.willing_elsewhere = len(willing)
            analysis.first_willing_elsewhere = named.texts("Name")
        elif refusing:
            first = slots.empty.ad(min(refusing))
            analysis.elsewhere = refusing_clauses(first, job, self.now, ours=False)
        else:
            counted = without_deferral(job.get("Requirements"))
            analysis.elsewhere = self._failing(clauses, counted, job, slots.empty, ours=False)

    def _runs_in_rehearsal(self, job: Ad) -> bool:
        placer = copy(self.placer)
        placer.rehearsing = True
        fitting = (placer.fits_empty(job, slot, self.now) for slot in placer.machine.slots)
        return not placer.obstacle(job) and any(fitting)

    def meets(self, term: Term, my: Ad, target: Ad) -> bool:
        return is_true(evaluate(term, my, target, self.now))

    def verdict(self, job: Ad, candidate: Candidate) -> str:
        placer, now = self.placer, self.now
        slot = candidate.slot
        if placer.obstacle(job) or not placer.suits(job, slot, now):
            return REJECTED
        if not placer.fits_empty(job, slot, now):
            return REFUSING
        has_core = placer.machine.free[slot.id][CPUS] > 0
        return AVAILABLE if has_core and placer.offer(job, slot, now) else BUSY

    def _findings_here(self, job: Ad, clauses: list[Clause], verdicts: list[str]) -> list[Finding]:
        if obstacle := self.placer.obstacle(job):
            return [Finding(obstacle[0], (), obstacle[1])]
        if REFUSING in verdicts:
            first = self.own[verdicts.index(REFUSING)]
            return refusing_clauses(first.empty, job, self.now, ours=True)
        slots = AdTable.of(each.empty for each in self.own)
        findings = self._failing(clauses, self.placer.requirements(job), job, slots, ours=True)
        return findings or self._oversized(job, [each.slot for each in self.own])

    def _failing(
        self, clauses: list[Clause], counted: Term, job: Ad, slots: AdTable, *, ours: bool
    ) -> list[Finding]:
        """Of the clauses in `counted`: those that no slot meets, or the one that leaves none."""
        relevant = set(conjuncts(counted))
        clauses = [clause for clause in clauses if clause.term in relevant]
        meeting = [slots.matching(clause.term, now=self.now, my=job) for clause in clauses]
        if alone := [clause for clause, rows in zip(clauses, meeting, strict=True) if not rows]:
            return [failing_clause(clause, job, slots, self.now, ours=ours) for clause in alone]
        narrowing: list[str] = []
        left = set(range(len(slots)))
        for clause, rows in zip(clauses, meeting, strict=True):
            if left.isdisjoint(rows):
                last = slots.take(sorted(left))
                problem, facts, fix = failing_clause(clause, job, last, self.now, ours=ours)
                among = f"Only among the slots that meet {' && '.join(narrowing)}"
                return [Finding(problem, [among, *facts], fix)]
            if not left.issubset(rows):
                narrowing.append(clause.text)
            left.intersection_update(rows)
        return []

    def _oversized(self, job: Ad, slots: list[Slot]) -> list[Finding]:
        """A finding for each request that is too large, though Requirements do not mention it."""
        findings = []
        lacking = {index for slot in slots for index in self.placer.lacking(job, slot, self.now)}
        for index in sorted(lacking):
            name = self.placer.machine.names[index]
            largest = max(slot.most(index) for slot in slots)
            facts = [
                f"Asked: Request{name} = {spell_value(job.value('Request' + name))}",
                f"Exists: {name} = {largest}",
            ]
            findings.append(
                Finding(f"Not enough {name}", facts, too_large(name, largest, ours=True))
            )
        return findings

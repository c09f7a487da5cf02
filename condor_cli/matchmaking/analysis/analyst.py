"""Whether a job matches, and if not why, as data. The answers come from the negotiator's code."""

from collections import Counter
from collections.abc import Sequence
from copy import copy

from condor_cli.classad.ad import Ad
from condor_cli.classad.eval.evaluate import evaluate
from condor_cli.classad.expr import Term
from condor_cli.classad.syntax.inspection import conjuncts
from condor_cli.classad.syntax.unparser import spell_value
from condor_cli.classad.values import is_true
from condor_cli.jobs.status import GRID
from condor_cli.matchmaking.analysis.clauses import is_record, without_deferral
from condor_cli.matchmaking.analysis.conditions import (
    Clause,
    Finding,
    attributed,
    failing_clause,
    own_values,
    refusing_clauses,
    too_large,
)
from condor_cli.matchmaking.placement import Placer, mutually_acceptable
from condor_cli.matchmaking.resources import CPUS
from condor_cli.matchmaking.slot_ads import listing
from condor_cli.matchmaking.slots import Slot
from condor_cli.tuples import NamedTuple

REJECTED, REFUSING, AVAILABLE, BUSY = "rejected", "refusing", "available", "busy"


class Candidate(NamedTuple):
    """A slot as it is, and as it would be without jobs. `slot` is None for an advertised one."""

    current: Ad
    empty: Ad
    slot: Slot | None = None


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

    def __init__(
        self,
        asked: list[str],
        steps: list[Step],
        verdicts: list[tuple[Candidate, str]],
        here: list[Finding],
        elsewhere: list[Finding],
    ) -> None:
        self.asked = asked
        self.steps = steps
        self.here = here
        self.elsewhere = elsewhere
        # Many jobs share an analysis, so what takes a pass over the slots is worked out here.
        self.counts = Counter(verdict for _, verdict in verdicts)
        self.has_advertised = any(each.slot is None for each, _ in verdicts)
        self.has_room_here = any(each.slot and verdict == AVAILABLE for each, verdict in verdicts)
        willing = [each for each, verdict in verdicts if verdict in (AVAILABLE, BUSY)]
        self.willing_here = [each.slot for each in willing if each.slot]
        self.willing_elsewhere = [each.current for each in willing if each.slot is None]
        self.machines = len({each.current.text("Machine") for each, _ in verdicts})


def own_candidates(placer: Placer) -> list[Candidate]:
    machine = placer.machine
    machine.shows_children = True
    return [Candidate(machine.unclaimed_ad(s), machine.empty_ads[s.id], s) for s in machine.slots]


def advertised_candidate(ad: Ad) -> Candidate:
    if not ad.flag("PartitionableSlot"):
        return Candidate(ad, ad)
    empty = ad.copy()
    for key, name in ad.names.items():
        if key.startswith("totalslot") and (resource := name[len("TotalSlot") :]) in ad:
            empty[resource] = ad.integer(name)
            prefix = resource.lower() + "_"
            devices = [
                ad.names[each]
                for each, term in ad.terms.items()
                if each.startswith(prefix) and is_record(term)
            ]
            if devices:
                empty["Available" + resource] = listing(devices)
    return Candidate(ad, empty)


class Analyst:
    """Tries jobs against a set of slots, and explains the failures."""

    def __init__(self, placer: Placer, candidates: Sequence[Candidate], now: int) -> None:
        self.placer = placer
        self.candidates = candidates
        self.now = now

    def analyse(self, job: Ad) -> MatchAnalysis:
        clauses = attributed(job.get("Requirements"), self.placer.machine.empty_ads[1])
        steps = [
            Step(
                clause,
                sum(self.meets(clause.term, job, each.current) for each in self.candidates),
                sum(self.meets(clause.term, job, each.empty) for each in self.candidates),
            )
            for clause in clauses
        ]
        verdicts = [(candidate, self.verdict(job, candidate)) for candidate in self.candidates]
        here = [pair for pair in verdicts if pair[0].slot]
        elsewhere = [pair for pair in verdicts if not pair[0].slot]
        is_grid = job.integer("JobUniverse") == GRID
        hindrances = [] if is_grid else self._findings(job, clauses, here)
        if hindrances and self._runs_in_rehearsal(job):
            hindrances.append(Finding("To run it here all the same, set REHEARSE = True."))
        asked = sorted(own_values(job.get("Requirements"), job, None, self.now), key=str.lower)
        advertised = self._findings(job, clauses, elsewhere)
        return MatchAnalysis(asked, steps, verdicts, hindrances, advertised)

    def _runs_in_rehearsal(self, job: Ad) -> bool:
        placer = copy(self.placer)
        placer.rehearsing = True
        fitting = (placer.fits_empty(job, slot, self.now) for slot in placer.machine.slots)
        return not placer.obstacle(job) and any(fitting)

    def meets(self, term: Term, my: Ad, target: Ad) -> bool:
        return is_true(evaluate(term, my, target, self.now))

    def count_matches(self, slot: Ad, kinds: Sequence[tuple[Ad, int]]) -> tuple[int, int, int]:
        """Of jobs and their numbers: how many the slot accepts, how many accept it, and both."""
        accepted = accepting = mutual = 0
        for job, size in kinds:
            slot_accepts = is_true(slot.value("Requirements", job, self.now))
            job_accepts = is_true(job.value("Requirements", slot, self.now))
            accepted += size * slot_accepts
            accepting += size * job_accepts
            mutual += size * (slot_accepts and job_accepts)
        return accepted, accepting, mutual

    def verdict(self, job: Ad, candidate: Candidate) -> str:
        placer, now = self.placer, self.now
        current, empty, slot = candidate
        if slot is None:
            if not self.meets(job.get("Requirements"), job, empty):
                return AVAILABLE if mutually_acceptable(job, current, now) else REJECTED
            if current.text("State") != "Claimed" and mutually_acceptable(job, current, now):
                return AVAILABLE
            return BUSY if is_true(empty.value("Requirements", job, now)) else REFUSING
        if placer.obstacle(job) or not placer.suits(job, slot, now):
            return REJECTED
        if not placer.fits_empty(job, slot, now):
            return REFUSING
        has_core = placer.machine.free[slot.id][CPUS] > 0
        return AVAILABLE if has_core and placer.offer(job, slot, now) else BUSY

    def _findings(
        self, job: Ad, clauses: list[Clause], verdicts: list[tuple[Candidate, str]]
    ) -> list[Finding]:
        if not verdicts or any(verdict in (AVAILABLE, BUSY) for _, verdict in verdicts):
            return []
        ours = verdicts[0][0].slot is not None
        if ours and (obstacle := self.placer.obstacle(job)):
            return [Finding(obstacle[0], (), obstacle[1])]
        for candidate, verdict in verdicts:
            if verdict == REFUSING:
                return refusing_clauses(candidate.empty, job, self.now, ours=ours)
        counted = (
            self.placer.requirements(job) if ours else without_deferral(job.get("Requirements"))
        )
        relevant = set(conjuncts(counted))
        slots = [candidate.empty for candidate, _ in verdicts]
        findings = self._failing([c for c in clauses if c.term in relevant], job, slots, ours)
        own = [candidate.slot for candidate, _ in verdicts if candidate.slot]
        return findings or self._oversized(job, own)

    def _failing(
        self, clauses: list[Clause], job: Ad, slots: list[Ad], ours: bool
    ) -> list[Finding]:
        """The clauses that no slot meets, or else the one that rules out the last slots."""
        alone = [c for c in clauses if not any(self.meets(c.term, job, slot) for slot in slots)]
        if alone:
            return [failing_clause(clause, job, slots, self.now, ours=ours) for clause in alone]
        narrowing: list[str] = []
        for clause in clauses:
            left = [slot for slot in slots if self.meets(clause.term, job, slot)]
            if not left:
                problem, facts, fix = failing_clause(clause, job, slots, self.now, ours=ours)
                among = f"Only among the slots that meet {' && '.join(narrowing)}"
                return [Finding(problem, [among, *facts], fix)]
            if len(left) < len(slots):
                narrowing.append(clause.text)
            slots = left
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

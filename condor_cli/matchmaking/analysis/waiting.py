"""What a job that could run here is waiting for."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from condor_cli.classad.ad import Ad
from condor_cli.jobs.ids import JobId, format_id
from condor_cli.matchmaking.analysis.conditions import Finding
from condor_cli.matchmaking.machine import SlotClaim
from condor_cli.matchmaking.negotiation import Negotiation
from condor_cli.matchmaking.placement import Placer
from condor_cli.matchmaking.reservation import (
    Reservation,
    reserve,
    seconds_to_reservation,
    withheld,
)
from condor_cli.matchmaking.resources import MEMORY
from condor_cli.matchmaking.slots import Slot

_JOBS_NAMED = 6
_ADS_REMEMBERED = 1024


def name_jobs(jobs: Sequence[JobId], count: int | None = None) -> str:
    count = count or len(jobs)
    more = f" and {count - _JOBS_NAMED} more" if count > _JOBS_NAMED else ""
    return f"job{'s' * (count > 1)} {', '.join(map(format_id, jobs[:_JOBS_NAMED]))}{more}"


def impossible_limits(placer: Placer, job: Ad, now: int) -> list[Finding]:
    limits = placer.limits
    return [
        Finding(
            f"The concurrency limit {name} is too small",
            [f"Asked: {units:g}", f"Exists: {limits.knob(name)} = {limits.size(name):g}"],
            f"Ask for less in concurrency_limits, or raise {name.upper()}_LIMIT.",
        )
        for name, units in placer.limits_too_small(job, now).items()
    ]


def shortages(placer: Placer, job: Ad, slots: Iterable[Slot], now: int) -> list[Finding]:
    """The running jobs that hold what this one needs."""
    machine, limits = placer.machine, placer.limits
    findings = []
    wanted = placer.wanted_limits(job, machine.empty_ads[1], now)
    for name in limits.exceeded(wanted.items(), machine.limits_used):
        holders = sorted(each.job for each in machine.claims.values() if name in each.limits)
        facts = [
            f"Asked: {wanted[name]:g}",
            f"In use: {machine.limits_used[name]:g} of {limits.size(name):g} "
            f"({limits.knob(name)}), by {name_jobs(holders)}",
        ]
        findings.append(Finding(f"It waits for the concurrency limit {name}", facts))
    blocked = [slot for slot in slots if machine.claims_by_slot[slot.id]]
    for slot in blocked[:_JOBS_NAMED]:
        ad = machine.unclaimed_ad(slot)
        asked = placer.asked(job, slot, ad, now)
        sizes = (machine.names, asked, machine.free[slot.id], slot.amounts)
        facts = [
            f"{name}: asked {need:.0f}, free {max(0, free)} of {whole}"
            for name, need, free, whole in zip(*sizes, strict=True)
            if need > max(0, free)
        ]
        if asked[MEMORY] > machine.free[slot.id][MEMORY]:
            facts += _overruns(machine.claims_by_slot[slot.id].values())
        if facts or not findings:
            holders = sorted(machine.claims_by_slot[slot.id])
            problem = f"It waits for {ad.text('Name')}, in use by {name_jobs(holders)}"
            findings.append(Finding(problem, facts))
    return findings


def _overruns(claims: Iterable[SlotClaim]) -> list[str]:
    over = {claim.job: claim.overrun for claim in claims if claim.overrun}
    fact = f"Used beyond their requests: {sum(over.values())} MiB, by {name_jobs(sorted(over))}"
    return [fact] if over else []


class WaitingLine:
    """The jobs that could run here, in the order in which a slot would take them."""

    def __init__(
        self, negotiation: Negotiation, slot: Slot, now: int, idle_since: Callable[[JobId], int]
    ) -> None:
        self._negotiation = negotiation
        self._slot = slot
        self._now = now
        # Jobs that are alike are asked about with one ad.
        self._standing = lru_cache(_ADS_REMEMBERED)(self._find_standing)
        self._kept_waiting = lru_cache(_ADS_REMEMBERED)(self._find_kept_waiting)
        blocked = []
        placer, autoclusters = negotiation.placer, negotiation.autoclusters
        self._order: list[tuple[float, float, JobId]] = []
        for autocluster in autoclusters:
            ad = autocluster.ad()
            can_run = not placer.obstacle(ad) and not placer.limits_too_small(ad, now)
            if can_run and placer.fits_empty(ad, slot, now):
                standing = self._standing(ad)
                self._order += ((*standing, job) for job in autoclusters.jobs(autocluster))
                if not placer.lacks_limits(ad, now) and not self._has_offer(ad):
                    blocked.append((*standing, autoclusters.first(autocluster), ad))
        self._order.sort()
        self._reservation: Reservation | None = None
        if blocked:
            *_, holder, ad = min(blocked)
            self._reservation = reserve(placer, holder, ad, [slot], now)
            self._holder = (*self._standing(ad), holder)
            self._delay = seconds_to_reservation(placer, idle_since(holder), now)

    def _has_offer(self, job: Ad) -> bool:
        placer = self._negotiation.placer
        return placer.best_offer(job, placer.machine.slots, self._now) is not None

    def reservation(self, job_id: JobId, job: Ad) -> list[Finding]:
        """The reservation that is the job's own, or that keeps it waiting."""
        if self._reservation is None or len(self._negotiation.autoclusters) < 2:
            return []
        holder = self._reservation.kept.job
        if job_id == holder:
            facts = self._kept(self._reservation)
            if self._delay:
                facts.append(f"Jobs of its own priority may pass it for {self._delay} more seconds")
            return [Finding("It has the reservation: what comes free is kept for it", facts)]
        place = (*self._standing(job), job_id)
        if place < self._holder or (self._delay and place[0] == self._holder[0]):
            return []
        return self._kept_waiting(job)

    def _find_kept_waiting(self, job: Ad) -> list[Finding]:
        """A finding if a job that comes after the reservation's holder is kept waiting by it."""
        assert self._reservation
        placer, (slot, needs, kept) = self._negotiation.placer, self._reservation
        if self._has_offer(job):
            with withheld(placer, self._reservation):
                is_kept_waiting = not self._has_offer(job)
        else:
            asked = placer.asked(job, slot, placer.machine.unclaimed_ad(slot), self._now)
            is_kept_waiting = any(0 < own < need for own, need in zip(asked, needs, strict=True))
        holder = format_id(kept.job)
        problem = f"It waits for the reservation of job {holder}, which comes first and needs more"
        fix = f"To let it pass, hold job {holder}, or give this job the higher priority."
        return [Finding(problem, self._kept(self._reservation), fix)] if is_kept_waiting else []

    def _kept(self, reservation: Reservation) -> list[str]:
        _, needs, kept = reservation
        names = self._negotiation.placer.machine.names
        amounts = zip(names, needs, kept.amounts.values(), strict=True)
        return [f"{name}: kept {had} of {need:.0f}" for name, need, had in amounts if had < need]

    def _find_standing(self, job: Ad) -> tuple[float, float]:
        return -job.number("JobPrio"), -self._negotiation.rank(job, self._slot)

    def ahead_of(self, job_id: JobId, job: Ad) -> list[Finding]:
        count = bisect_left(self._order, (*self._standing(job), job_id))
        if not count:
            return []
        first = [entry[2] for entry in self._order[: min(count, _JOBS_NAMED)]]
        order = (
            "priority, then RANK, then id"
            if self._negotiation.has_preferences
            else "priority, then id"
        )
        problem = f"It waits behind {count} idle job{'s' * (count > 1)}"
        facts = [f"Ahead of it by {order}: {name_jobs(first, count)}"]
        return [Finding(problem, facts, "Raise its priority with condor_prio to move it up.")]

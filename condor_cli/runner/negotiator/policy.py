"""Watching running jobs for the machine's policy: RANK, PREEMPT, WANT_HOLD, SUSPEND and KILL."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import Term
from condor_cli.jobs.holds import Reason
from condor_cli.jobs.ids import JobId
from condor_cli.jobs.status import ACTIVE, RUNNING, SUSPENDED
from condor_cli.jobs.transitions import Action
from condor_cli.matchmaking.machine import Lease
from condor_cli.matchmaking.preemption import Incumbent, SlotPolicy, Successor, choose_successors
from condor_cli.matchmaking.tenancy import as_waiting, retirement_left, show_job
from condor_cli.pool.drain import DRAINED
from condor_cli.runner.negotiator.pace import Pace
from condor_cli.store.machines import write_lease

if TYPE_CHECKING:
    from condor_cli.config.knobs import Config
    from condor_cli.matchmaking.negotiation import Negotiation
    from condor_cli.pool.transaction import Transaction
    from condor_cli.runner.services import Runner

# Marks a lease whose job SUSPEND has stopped. CONTINUE leaves alone one that its owner stopped.
_SUSPENDED = "SuspendedByMachine"


class SlotWatch:
    """With the default knobs this does nothing, and asks for no turn."""

    def __init__(self, runner: Runner, config: Config, negotiation: Negotiation) -> None:
        self._runner = runner
        self._negotiation = negotiation
        self._machine = negotiation.machine
        self._policies = {slot.id: SlotPolicy(config, slot) for slot in self._machine.slots}
        self._draining = any(ad.flag("Draining") for ad in self._machine.empty_ads.values())
        self._polls = self._draining or any(each.is_watchful for each in self._policies.values())
        self._interval = max(1, config.integer("POLLING_INTERVAL"))
        self._next_poll = 0.0
        self._ranks = negotiation.has_preferences and config.flag("NEGOTIATOR_CONSIDER_PREEMPTION")
        self._early = config.flag("NEGOTIATOR_CONSIDER_EARLY_PREEMPTION")
        self._contest = Pace(cost_share=0.02)
        self._successors: dict[JobId, Successor] = {}
        self._doomed: dict[JobId, tuple[Reason, bool]] = {}

    def waiting_changed(self) -> None:
        self._contest.hurry()

    def left(self, job: JobId) -> JobId | None:
        """Forget a job whose slot is free again. Returns the job to which that was promised."""
        self._doomed.pop(job, None)
        successor = self._successors.pop(job, None)
        return successor.job if successor else None

    def next_due(self) -> float | None:
        dues = [self._contest.due] if self._is_contested() else []
        if self._polls and self._machine.leases:
            dues.append(self._next_poll)
        return min(dues, default=None)

    def _is_contested(self) -> bool:
        rivals = self._negotiation.requests or self._successors
        return bool(self._ranks and self._machine.leases and rivals)

    def step(self, txn: Transaction) -> None:
        if self._polls and self._machine.leases and time.monotonic() >= self._next_poll:
            self._next_poll = time.monotonic() + self._interval
            for lease, slot, job in self._tenants(txn):
                if job.integer("JobStatus") in ACTIVE:
                    self._poll(txn, lease, slot, job)
                elif self._policy(lease).holds("KILL", slot, job, txn.now):
                    self._runner.local.kill(txn, lease.job)
        if self._is_contested() and self._contest.is_due():
            with self._contest:
                self._hold_contest(txn)

    def _tenants(self, txn: Transaction) -> list[tuple[Lease, Ad, Ad]]:
        """The lease, slot ad and job ad of each job in a slot, be it running or leaving."""
        machine = self._machine
        machine.observe(txn.now)
        jobs = txn.fetch(sorted(machine.leases))
        tenants = []
        for job_id, job in zip(jobs.ids, jobs.ads(), strict=True):
            slot = machine.claimed_ad(machine.leases[job_id])
            show_job(slot, job, [], txn.now)
            tenants.append((machine.leases[job_id], slot, job))
        return tenants

    def _policy(self, lease: Lease) -> SlotPolicy:
        return self._policies[self._machine.slot_of(lease).id]

    def _evict(
        self, txn: Transaction, lease: Lease, slot: Ad, job: Ad, reason: Reason, hold: bool
    ) -> None:
        self._runner.local.evict(txn, lease.job, reason, hold)
        if not self._policy(lease).holds("WANT_VACATE", slot, job, txn.now):
            self._runner.local.kill(txn, lease.job)

    def _poll(self, txn: Transaction, lease: Lease, slot: Ad, job: Ad) -> None:
        policy = self._policy(lease)
        holds = partial(policy.holds, slot=slot, job=job, now=txn.now)
        status = job.integer("JobStatus")
        may_suspend = status == RUNNING and holds("WANT_SUSPEND")
        if not may_suspend and lease.job not in self._doomed and holds("PREEMPT"):
            self._doomed[lease.job] = policy.eviction(slot, job, txn.now)
        if self._draining:
            self._doomed.setdefault(lease.job, (DRAINED, False))
        if lease.job in self._doomed:
            if not retirement_left(slot, job, txn.now):
                self._evict(txn, lease, slot, job, *self._doomed[lease.job])
                return
            self._show(txn, lease, {"Activity": "Retiring"})
        if may_suspend and holds("SUSPEND"):
            txn.apply(txn.fetch([lease.job]), Action.SUSPEND)
            self._show(txn, lease, {_SUSPENDED: True})
        elif status == SUSPENDED and slot.flag(_SUSPENDED) and holds("CONTINUE"):
            txn.apply(txn.fetch([lease.job]), Action.CONTINUE)
            self._show(txn, lease, {_SUSPENDED: None, "EnteredCurrentActivity": txn.now})

    def _hold_contest(self, txn: Transaction) -> None:
        """Give each running job that a waiting one outranks a successor, and evict it in time."""
        running = [each for each in self._tenants(txn) if each[2].integer("JobStatus") in ACTIVE]
        shields = {lease.job: retirement_left(slot, job, txn.now) for lease, slot, job in running}
        running = [each for each in running if self._early or not shields[each[0].job]]
        if running and self._negotiation.rank_drifts:
            self._negotiation.rank_again(txn.now)
        exposed = [
            Incumbent(lease, self._bar(lease, slot, job, bool(shields[lease.job])))
            for lease, slot, job in running
        ]
        # The lowest ranked gives way first, and of those the one with the least work to lose.
        exposed.sort(key=lambda each: (each.bar, -Ad(each.lease.attributes).integer("JobStart")))
        leaving = [
            Incumbent(lease, Ad(lease.attributes).number("CurrentRank"))
            for job, lease in self._machine.leases.items()
            if job not in shields
        ]
        self._successors = choose_successors(self._negotiation, [*leaving, *exposed], txn.now)
        for lease, slot, job in running:
            successor = self._successors.get(lease.job)
            if successor and not shields[lease.job]:
                self._evict(txn, lease, slot, job, successor.reason(), hold=False)
            activity = "Retiring" if successor or lease.job in self._doomed else None
            rank = successor.rank if successor else None
            self._show(txn, lease, {"Activity": activity, "PreemptingRank": rank})

    def _bar(self, lease: Lease, slot: Ad, job: Ad, is_shielded: bool) -> float:
        """A job is not evicted for one that it would outrank if both were waiting.

        Under a RANK that grows with waiting, jobs would otherwise evict each other for ever.
        """
        rank = slot.number("CurrentRank")
        if is_shielded:
            return rank
        return max(
            rank, self._negotiation.rank(as_waiting(job, slot), self._machine.slot_of(lease))
        )

    def _show(self, txn: Transaction, lease: Lease, changes: dict[str, Term]) -> None:
        """Change the slot's attributes. None removes one."""
        attributes = lease.attributes
        if any(attributes.get(name) != term for name, term in changes.items()):
            if "Activity" in changes and changes["Activity"] != attributes.get("Activity"):
                attributes["EnteredCurrentActivity"] = txn.now
            attributes.update(changes)
            for name in [name for name, term in changes.items() if term is None]:
                del attributes[name]
            write_lease(txn.database, lease)

"""Watching running jobs for the machine's policy: RANK, PREEMPT, WANT_HOLD and SUSPEND."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import Term
from condor_cli.jobs.holds import Reason
from condor_cli.jobs.ids import JobId
from condor_cli.jobs.status import ACTIVE, RUNNING, SUSPENDED
from condor_cli.jobs.transitions import Action
from condor_cli.matchmaking.machine import Lease
from condor_cli.matchmaking.preemption import SlotPolicy, Successor, choose_successors
from condor_cli.matchmaking.tenancy import retirement_left, show_job
from condor_cli.runner.negotiator_pace import Pace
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
        self._polls = any(policy.is_watchful for policy in self._policies.values())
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
            for lease, slot, job in self._running(txn):
                self._poll(txn, lease, slot, job)
        if self._is_contested() and self._contest.is_due():
            with self._contest:
                self._hold_contest(txn)

    def _running(self, txn: Transaction) -> list[tuple[Lease, Ad, Ad]]:
        """The lease, slot ad and job ad of each job that is not already leaving."""
        machine = self._machine
        machine.observe(txn.now)
        jobs = txn.fetch(sorted(machine.leases))
        running = []
        for job_id, job in zip(jobs.ids, jobs.ads(), strict=True):
            if job.integer("JobStatus") in ACTIVE:
                slot = machine.claimed_ad(machine.leases[job_id])
                show_job(slot, job, [], txn.now)
                running.append((machine.leases[job_id], slot, job))
        return running

    def _poll(self, txn: Transaction, lease: Lease, slot: Ad, job: Ad) -> None:
        policy = self._policies[self._machine.slot_of(lease).id]
        status, now = job.integer("JobStatus"), txn.now
        may_suspend = status == RUNNING and policy.holds("WANT_SUSPEND", slot, job, now)
        if not may_suspend and lease.job not in self._doomed:  # noqa: SIM102
            if policy.holds("PREEMPT", slot, job, now):
                self._doomed[lease.job] = policy.eviction(slot, job, now)
        if lease.job in self._doomed:
            if not retirement_left(slot, job, now):
                self._runner.local.evict(txn, lease.job, *self._doomed[lease.job])
                return
            self._show(txn, lease, {"Activity": "Retiring"})
        if may_suspend and policy.holds("SUSPEND", slot, job, now):
            txn.apply(txn.fetch([lease.job]), Action.SUSPEND)
            self._show(txn, lease, {_SUSPENDED: True})
        elif status == SUSPENDED and slot.flag(_SUSPENDED):  # noqa: SIM102
            if policy.holds("CONTINUE", slot, job, now):
                txn.apply(txn.fetch([lease.job]), Action.CONTINUE)
                self._show(txn, lease, {_SUSPENDED: None, "EnteredCurrentActivity": now})

    def _hold_contest(self, txn: Transaction) -> None:
        """Give each running job that a waiting one outranks a successor, and evict it in time."""
        negotiation = self._negotiation
        running = self._running(txn)
        shields = {lease.job: retirement_left(slot, job, txn.now) for lease, slot, job in running}
        exposed = [lease for lease, _, _ in running if self._early or not shields[lease.job]]
        if exposed and negotiation.rank_drifts:
            negotiation.rank_again(txn.now)
        leaving = [lease for job, lease in self._machine.leases.items() if job not in shields]
        self._successors = choose_successors(negotiation, leaving, exposed, txn.now)
        for lease in exposed:
            successor = self._successors.get(lease.job)
            if successor and not shields[lease.job]:
                self._runner.local.evict(txn, lease.job, successor.reason())
            retiring = successor is not None or lease.job in self._doomed
            activity = "Retiring" if retiring else None
            self._show(
                txn, lease, {"Activity": activity, "PreemptingRank": successor and successor.rank}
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

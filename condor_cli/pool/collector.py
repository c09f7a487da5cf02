"""The ads that a collector would hold: this pool's own, and those that were advertised."""

import time
from collections import Counter
from collections.abc import Callable, Iterable

from condor_cli.classad.ad import Ad
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdTable
from condor_cli.jobs.ids import format_id
from condor_cli.jobs.status import ACTIVE, HELD, IDLE, LOCAL, REMOVED, SCHEDULER
from condor_cli.machine.hardware import find_hardware
from condor_cli.matchmaking.claims import show_job
from condor_cli.matchmaking.machine import Machine
from condor_cli.matchmaking.slot_ads import ADDRESS, daemon_ad
from condor_cli.pool.drain import apply_drain
from condor_cli.pool.pool import Pool
from condor_cli.store.machines import advertised_table, read_slot_claims
from condor_cli.store.tallies import read_tallies

MACHINE = "machine"
GENERIC = "generic"
# The kinds of ad that have an update command of their own. Any other is generic.
KINDS = frozenset(
    """
    accounting ckptserver collector daemonmaster grid had license machine negotiator scheduler
    storage submitter
    """.split()
)


def collector_ads(pool: Pool, my_type: str | None) -> AdTable:
    """The ads of one MyType, or all."""
    now = int(time.time())
    wanted = my_type and my_type.lower()
    kind = wanted and (wanted if wanted in KINDS else GENERIC)
    own = [ad for name, make in _OWN.items() if kind in (None, name) for ad in make(pool, now)]
    for ad in own:
        ad.update({"MyCurrentTime": now, "LastHeardFrom": now})
    ads = Stack([AdTable.of(own), advertised_table(pool.database, now, kind)])
    return of_type(ads, wanted) if wanted and kind == GENERIC else ads


def of_type(ads: AdTable, wanted: str) -> AdTable:
    """Those whose MyType, in lower case, is `wanted`."""
    return ads.keep([name.lower() == wanted for name in ads.texts("MyType")])


def load_machine(pool: Pool, now: int) -> Machine:
    """This machine, with the jobs that are now in its slots."""
    config = pool.config.of_runner
    machine = Machine(config, find_hardware(config), now, read_slot_claims(pool.database))
    return apply_drain(pool.folder, machine)


def _slots(pool: Pool, now: int) -> list[Ad]:
    machine = load_machine(pool, now)
    ads = list(machine.ads())
    if is_owner := pool.config.of_runner.term("IS_OWNER"):
        for row in AdTable.of(ads).matching(is_owner, now=now):
            if ads[row]["State"] == "Unclaimed":
                ads[row]["State"] = "Owner"
    if machine.claims:
        jobs = pool.queue.fetch(sorted(machine.claims))
        by_id = dict(zip(map(format_id, jobs.ids), jobs.ads(), strict=True))
        extra = pool.config.of_runner.words("STARTD_JOB_ATTRS")
        for ad in ads:
            if job := by_id.get(ad.text("JobId")):
                show_job(ad, job, extra, now)
    return ads


def _daemon(pool: Pool, now: int, my_type: str, name: str, address: str) -> Ad:
    ad = daemon_ad(pool.config.of_runner, my_type, name)
    ad.update({address: ADDRESS, "DaemonStartTime": now})
    # `htcondor ap status` needs this. No daemon is ever too busy to answer here.
    ad["RecentDaemonCoreDutyCycle"] = 0.0
    return ad


def _tally(pool: Pool) -> dict[str, Counter[str]]:
    """For each user, the number of jobs in each state, under the words that name it in ads."""
    users: dict[str, Counter[str]] = {}
    for owner, universe, status, jobs in read_tallies(pool.database):
        counts = users.setdefault(f"{owner}@{pool.config.text('UID_DOMAIN')}", Counter())
        counts["JobAds"] += jobs
        if state := _STATES.get(status):
            apart = _COUNTED_APART.get(universe) if state in ("Idle", "Running") else None
            counts[f"{apart}Jobs{state}" if apart else f"{state}Jobs"] += jobs
    return users


_STATES = {IDLE: "Idle", HELD: "Held", REMOVED: "Removed"} | dict.fromkeys(ACTIVE, "Running")
_COUNTED_APART = {LOCAL: "Local", SCHEDULER: "Scheduler"}
_COUNTS = """
    IdleJobs RunningJobs HeldJobs FlockedJobs LocalJobsIdle LocalJobsRunning SchedulerJobsIdle
    SchedulerJobsRunning
""".split()


def _scheduler(pool: Pool, now: int) -> list[Ad]:
    config = pool.config.of_runner
    ad = _daemon(pool, now, "Scheduler", pool.config.hostname, "ScheddIpAddr")
    users = _tally(pool)
    counts: Counter[str] = sum(users.values(), Counter())
    ad.update({"Total" + name: counts[name] for name in (*_COUNTS, "RemovedJobs", "JobAds")})
    ad["CollectorHost"] = config.text("COLLECTOR_HOST")
    ad["MaxJobsRunning"] = config.integer("MAX_JOBS_RUNNING")
    ad["NumOwners"] = ad["NumUsers"] = len(users)
    if pid := pool.runner_pid():
        ad["PID"] = pid
    return [ad]


def _submitters(pool: Pool, now: int) -> list[Ad]:
    ads = []
    for user, counts in _tally(pool).items():
        ad = _daemon(pool, now, "Submitter", user, "ScheddIpAddr")
        ad.update({"ScheddName": pool.config.hostname, **{name: counts[name] for name in _COUNTS}})
        ads.append(ad)
    return ads


def _master(pool: Pool, now: int) -> list[Ad]:
    return [_daemon(pool, now, "DaemonMaster", pool.config.hostname, "MasterIpAddr")]


def _negotiator(pool: Pool, now: int) -> list[Ad]:
    ad = _daemon(pool, now, "Negotiator", pool.config.hostname, "NegotiatorIpAddr")
    idle = sum(counts["IdleJobs"] for counts in _tally(pool).values())
    # Matching is continuous, so the last cycle is always this instant.
    cycle = {
        "Time": now,
        "End": now,
        "Duration": 0,
        "NumSchedulers": 1,
        "Matches": 0,
        "Rejections": 0,
    }
    cycle |= dict.fromkeys(("TotalSlots", "CandidateSlots"), len(_slots(pool, now)))
    cycle |= {"NumIdleJobs": idle, "NumJobsConsidered": idle, "ActiveSubmitterCount": min(idle, 1)}
    ad.update({f"LastNegotiationCycle{name}0": value for name, value in cycle.items()})
    return [ad]


def _collector(pool: Pool, now: int) -> list[Ad]:
    config = pool.config.of_runner
    name = config.text("COLLECTOR_NAME") or f"My Pool - {config.text('CONDOR_HOST')}"
    ad = _daemon(pool, now, "Collector", f"{name}@{config.hostname}", "CollectorIpAddr")
    counts: Counter[str] = sum(_tally(pool).values(), Counter())
    states = collector_ads(pool, MACHINE).values("State")
    ad.update({name: counts[name] for name in ("RunningJobs", "IdleJobs")})
    ad.update({"Hosts" + state: states.count(state) for state in ("Claimed", "Unclaimed", "Owner")})
    ad["HostsTotal"] = len(states)
    return [ad]


_OWN: dict[str, Callable[[Pool, int], Iterable[Ad]]] = {
    "collector": _collector,
    "submitter": _submitters,
    "scheduler": _scheduler,
    "daemonmaster": _master,
    "negotiator": _negotiator,
    MACHINE: _slots,
}

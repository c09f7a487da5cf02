"""Queues, histories and collectors as people leave them: large, and with ads that differ."""

from __future__ import annotations

import random

from scenarios import FOUR, HALF, IDLE, OWN_ATTRIBUTES, SUBMIT, TOTALS, TRIVIAL, Scenario, Step

PATTERN = """-constraint 'regexp("^s12.*7$", Sample)' -af Seed"""


def slot_ad(number: int, chance: random.Random) -> str:
    """Of 70 attributes, a third differ from slot to slot."""
    host = f"node{number // 8}.example.org"
    attributes: dict[str, object] = {
        "MyType": '"Machine"',
        "Name": f'"slot{number % 8 + 1}@{host}"',
        "Machine": f'"{host}"',
        "MyAddress": '"<127.0.0.1:9618>"',
        "OpSys": '"LINUX"',
        "Arch": '"X86_64"',
        "State": chance.choice(['"Claimed"', '"Unclaimed"']),
        "Activity": chance.choice(['"Busy"', '"Idle"']),
        "Cpus": chance.choice([1, 2, 4, 8]),
        "Memory": chance.randrange(1000, 64000),
        "Disk": chance.randrange(10**8),
        "CondorLoadAvg": chance.randrange(100) / 100,
        "EnteredCurrentActivity": 1_790_000_000 + chance.randrange(10**5),
        "ClassAdLifetime": 3600,
        "Start": "false",
        "Requirements": "START && Cpus > 0",
    }
    for n in range(70 - len(attributes)):
        attributes[f"Feature{n}"] = chance.randrange(100) if n % 4 == 0 else f'"value {n}"'
    return "".join(f"{name} = {value}\n" for name, value in attributes.items())


def advertised() -> Scenario:
    chance = random.Random(1)
    ads = "\n".join(slot_ad(number, chance) for number in range(10_000))
    some = "-constraint 'Memory > 60000 && Feature0 >= 0' -af Name Memory"
    send = "condor_advertise -multiple UPDATE_STARTD_AD slots"
    submit = f"test -e done || {{ {SUBMIT} && touch done; }}"
    rejected = "grep 'are rejected by'"
    steps = [
        Step("`condor_advertise -multiple`", send, HALF, agree="true"),
        Step("`condor_status`", "condor_status", HALF, 5, "grep -c @node"),
        Step("`-constraint` and `-af`", f"condor_status {some}", HALF, 9, "sort"),
        Step("`-l`", "condor_status -l", HALF, 3, "grep ^Feature0 | sort"),
        Step("`-ads FILE -af`", "condor_status -ads slots -af Name Memory", HALF, 5, "sort"),
        Step("`-compact`", "condor_status -compact", HALF, 5, "grep -c ^node"),
        Step(
            "`condor_q -better-analyze` of a job", "condor_q -better 1.0", HALF, 3, rejected, submit
        ),
        Step("`-analyze` of ten unlike jobs", "condor_q -analyze", HALF, 3, rejected),
    ]
    job = "executable = /bin/true\nrequest_memory = 100 + $(Process)\nqueue 10\n"
    title = "10,000 advertised ads of 70 attributes"
    return Scenario("slots", title, {"slots": ads, "job.sub": job}, steps, IDLE)


def queries(before: str = "") -> list[Step]:
    edit = "condor_qedit -constraint 'Seed % 10 == 0' Stage 2"
    return [
        Step("`condor_q`", "condor_q", HALF, 5, TOTALS, before),
        Step("`-af`, four attributes", f"condor_q {FOUR}", HALF, 5),
        Step("`-constraint` with a pattern", f"condor_q {PATTERN}", HALF, 5),
        Step("`-l`", "condor_q -l", HALF, 3, OWN_ATTRIBUTES),
        Step("`condor_qedit -constraint`", edit, HALF),
        Step("Hold all", "condor_hold -all", HALF),
    ]


def saved_queue(form: str) -> Step:
    command = f"condor_q -jobads:{form} jobs.{form} -af Seed Sample"
    save = f"test -e jobs.{form} || condor_q -{form} >jobs.{form}"
    return Step(f"`-jobads` of them in {form.upper()}", command, HALF, 3, before=save)


def clusters(name: str, title: str, sizes: list[int], *more: Step) -> Scenario:
    """A change of executable begins a new cluster."""
    description = "".join(
        f"executable = /bin/{'true' if n % 2 else 'echo'}\nrequest_memory = {100 + n % 700}\n"
        f'+Seed = {n}\n+Sample = "s{n}_$(Process)7"\nqueue {size}\n'
        for n, size in enumerate(sizes)
    )
    steps = [Step("Submit", SUBMIT, HALF, agree="wc -l"), *more, *queries()]
    return Scenario(name, title, {"job.sub": description}, steps, IDLE)


NUMBERED = '+Seed = $(Process)\n+Sample = "s$(Process)"\n'
EDITS = """\
import htcondor2
schedd = htcondor2.Schedd()
for proc in range(10_000):
    schedd.edit(f"1.{proc}", "Seed", str(proc * 7 % 10_000))
"""


def edited() -> Scenario:
    files = {"job.sub": f"executable = /bin/true\n{NUMBERED}queue 10000\n", "edits.py": EDITS}
    prepare = f"test -e done || {{ {SUBMIT} && ../clients/bin/python edits.py && touch done; }}"
    title = "10,000 jobs that were edited one by one"
    return Scenario("edited", title, files, queries(prepare), IDLE, uses_bindings=True)


def ran() -> Scenario:
    """With many slots, or HTCondor would take a quarter of an hour to run them."""
    prepare = f"test -e job.log || {{ {SUBMIT} && condor_wait job.log && sleep 3; }}"
    failed = "-constraint 'ExitCode =!= 0 || Seed == 7' -af Seed"
    steps = [
        Step("`condor_history`", "condor_history", HALF, 5, "grep -c alice", prepare),
        Step("`-constraint`", f"condor_history {failed}", HALF, 5),
        Step("`-af`, four attributes", f"condor_history {FOUR}", HALF, 5, "sort"),
        Step("`-l`", "condor_history -l", HALF, 3, f"{OWN_ATTRIBUTES} | sort"),
    ]
    files = {"job.sub": f"{TRIVIAL}{NUMBERED}request_memory = 1\nqueue 4000\n"}
    return Scenario("ran", "A history of 4,000 jobs that ran", files, steps, "NUM_CPUS = 24\n")


SHAPES = [
    advertised(),
    clusters(
        "unlike",
        "20,000 jobs in 4,000 unlike clusters",
        [1 + n % 9 for n in range(4000)],
        Step("`-analyze`", "condor_q -analyze", HALF, 3, "grep -c 'Run analysis'"),
        saved_queue("xml"),
        saved_queue("json"),
    ),
    clusters("clusters", "20,000 one-job clusters", [1] * 20_000),
    edited(),
    ran(),
]

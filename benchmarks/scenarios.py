"""The work that is timed. Both systems run the same bash, each scenario in a fresh pool."""

from __future__ import annotations

from typing import NamedTuple


class Step(NamedTuple):
    """`agree` reduces the command's output to what both systems must print alike.

    `before` is not timed. Only a step that changes nothing, or whose `before` undoes it, repeats.
    """

    label: str
    command: str
    target: str = ""
    repeat: int = 1
    agree: str = "cat"
    before: str = ""

    @property
    def is_relative_to_python(self) -> bool:
        return self.target == HALF or self.target.endswith("x Python")


class Scenario(NamedTuple):
    name: str
    title: str
    files: dict[str, str]
    steps: list[Step]
    config: str = ""
    compared: bool = True
    needs_containers: bool = False
    uses_bindings: bool = False  # then ../clients has them and Snakemake


# What we add to the start of Python with Click is at most half of HTCondor's whole time.
HALF = "adds half"

IDLE = "START = False\n"
SWEEP = """\
executable = /bin/echo
arguments = --seed $(Process) --out result.$(Process)
output = out/$(Process).txt
+Seed = $(Process)
+Sample = "s$(Process)"
+Team = "physics"
"""
TRIVIAL = "executable = /bin/true\ntransfer_executable = false\nlog = job.log\n"
DRAINED = 'while [ -n "$(condor_q -limit 1 -af ProcId)" ]; do sleep 0.05; done'
FOUR = "-af ClusterId ProcId Seed Sample"
OWN_ATTRIBUTES = r"""grep -E '^ *"?(Seed|Sample|Args)"?( =|:)'"""
TOTALS = "grep 'Total for query'"
ENDED = "grep -c '^005 ' job.log"
SUBMIT = "condor_submit -terse job.sub"
RUN = f"{SUBMIT} && condor_wait job.log"


def run_jobs(label: str, target: str = "", repeat: int = 1) -> Step:
    return Step(label, RUN, target, repeat, ENDED, before="rm -f job.log")


def large_queue(name: str, jobs: int, *, compared: bool) -> Scenario:
    def goal(target: str) -> str:
        return target if compared else ""

    formats = r"-format '%d.' ClusterId -format '%d ' ProcId -format '%s\n' Sample"
    few = f"-constraint 'Seed < {jobs // 1000}' -af Seed"
    steps = [
        Step("Submit, with per-job arguments and attributes", SUBMIT, goal("20x")),
        Step("`condor_q`", "condor_q", goal("8x"), 5, TOTALS),
        Step("`-nobatch`", "condor_q -nobatch", goal("3x"), 3, "awk '/alice/ {print $1, $6, $NF}'"),
        Step("`-af`, four attributes", f"condor_q {FOUR}", goal("4x"), 5),
        Step("`-format`, three attributes", f"condor_q {formats}", goal("4x"), 5),
        Step("`-l`", "condor_q -l", goal("8x"), 3, OWN_ATTRIBUTES),
        Step("`-json`", "condor_q -json", goal("8x"), 3, OWN_ATTRIBUTES),
        Step("`-xml`", "condor_q -xml", "", 1, "grep -c '<c>'"),
        Step("`-constraint` that selects 0.1%", f"condor_q {few}", goal("1x"), 9),
        Step(
            "`-constraint` with a regular expression",
            """condor_q -constraint 'regexp("^s12.*7$", Sample)' -af Seed""",
            repeat=5,
        ),
        Step(
            "`-constraint` with groups in the expression",
            """condor_q -constraint 'regexp("^s(12|34)[0-9]+7$", Sample)' -af Seed""",
            repeat=5,
        ),
        Step(
            "`-constraint` through other attributes",
            "condor_q -constraint 'Seed * 1024 > RequestDisk && Seed % 500 == 0' -af Seed",
            repeat=5,
        ),
        Step("One job by id", "condor_q 1.777 -af Sample", repeat=15),
        Step("`-limit 1`", "condor_q -limit 1 -af JobStatus", repeat=15),
        Step("`condor_qedit` of all", "condor_qedit 1 Stage 2"),
        Step("Hold half by constraint", "condor_hold -constraint 'Seed % 2 == 0'", goal("4x")),
        Step("Release all", "condor_release -all", goal("4x")),
        Step("Submit one more job", "condor_submit -terse one.sub", repeat=15),
        Step(
            "Run 200 local jobs beside them",
            "condor_submit -terse local.sub && condor_wait job.log",
            agree=ENDED,
        ),
        Step("Remove all, until the queue is empty", f"condor_rm -all; {DRAINED}", goal("3x")),
        Step("`condor_history -constraint`", f"condor_history {few}", goal("8x"), 5, "sort -n"),
        Step("`condor_history -af`", f"condor_history {FOUR}", "", 3, "sort"),
        Step("`condor_history`, one job by id", "condor_history 1.777 -af Sample", repeat=5),
    ]
    files = {
        "job.sub": f"{SWEEP}queue {jobs}\n",
        "one.sub": "executable = /bin/true\nqueue\n",
        "local.sub": f"universe = local\n{TRIVIAL}queue 200\n",
    }
    return Scenario(name, f"{jobs:,} jobs in one cluster", files, steps, IDLE, compared)


def shape(name: str, title: str, description: str, *more: Step, **files: str) -> Scenario:
    steps = [
        Step("Submit", SUBMIT, agree="wc -l"),
        Step("`condor_q`", "condor_q", "", 3, TOTALS),
        Step("`-af`, four attributes", f"condor_q {FOUR}", "", 3),
        Step("`-l`", "condor_q -l", "", 1, OWN_ATTRIBUTES),
        Step("Hold all", "condor_hold -all"),
        *more,
    ]
    return Scenario(name, title, {"job.sub": description, **files}, steps, IDLE)


def small_queue() -> Scenario:
    runs = 61

    def quick(command: str, target: str = "", agree: str = "cat", before: str = "") -> Step:
        return Step(f"`{command.split()[0]}`", command, target, runs, agree, before)

    silent = "true"
    steps = [
        quick("condor_submit -terse job.sub", "1.5x Python"),
        quick("condor_q", "1.5x Python", TOTALS),
        quick("condor_status", "1.5x Python", "grep -c slot1@"),
        quick("condor_hold 1.0", "1.5x Python", before="condor_release 1.0"),
        quick("condor_release 1.0", before="condor_hold 1.0"),
        quick("condor_qedit 1.0 Stage 2"),
        quick("condor_prio -p 3 1.0"),
        quick(f"condor_rm -constraint 'ClusterId > {runs}'", before=SUBMIT),
        quick("condor_history -limit 1 -af JobStatus"),
        quick("condor_wait gone.log", before=f"test -e gone.log || {GONE}"),
        quick("condor_config_val START"),
        quick("condor_advertise UPDATE_STARTD_AD site.ad"),
        quick("condor_reschedule", agree=silent),
        quick("condor_submit_dag -no_submit -force flow.dag", agree=silent),
        quick("condor_version", agree="grep -c CondorVersion"),
    ]
    files = {
        "job.sub": f"{SWEEP}queue\n",
        "site.ad": 'MyType = "Machine"\nName = "site"\n',
        "flow.dag": "JOB a job.sub\n",
    }
    return Scenario("small", "A small queue", files, steps, IDLE)


GONE = "condor_rm $(condor_submit -terse job.sub log=gone.log | cut -d' ' -f1)"


def running(name: str, title: str, description: str, step: Step, config: str = "") -> Scenario:
    return Scenario(name, title, {"job.sub": TRIVIAL + description}, [step], config)


def summed_up() -> Scenario:
    """Jobs that really ran have a record each, unlike those that were removed together."""
    ran = f"test -e ran || {{ {SUBMIT} && condor_wait 1 && touch ran; }}"
    steps = [Step("`condor_history -batch`", "condor_history -batch", "0.5 s", 5, before=ran)]
    files = {"job.sub": "executable = /bin/true\nqueue 100000\n"}
    return Scenario("summary", "100,000 jobs that ran", files, steps, "", False)


def dag_file(nodes: int, *, chained: bool) -> str:
    lines = [f"JOB n{number} job.sub" for number in range(nodes)]
    lines += [f"PARENT n{n} CHILD n{n + 1}" for n in range(nodes - 1) if chained]
    return "\n".join(lines) + "\n"


def containers() -> Scenario:
    """Twenty jobs one after another, so each 2 s of difference is 0.1 s for a job."""
    image = (
        "mkdir -p root/{bin,etc,tmp,proc,sys,dev,var/tmp} && cp /bin/busybox root/bin/true"
        " && cp /bin/busybox root/bin/sh && apptainer -q build true.sif root"
        " && tar -C root -c . | podman import - localhost/true"
    )
    bare = {
        "Apptainer": ("container_image=true.sif", "apptainer exec --userns -C true.sif"),
        "Podman": ("docker_image=localhost/true", "podman run --rm localhost/true"),
    }
    steps = []
    for name, (command, runtime) in bare.items():
        jobs = f"condor_submit -terse {command} job.sub && condor_wait job.log"
        steps += [
            Step(
                f"20 runs of {name} alone",
                f"for n in {{1..20}}; do {runtime} /bin/true || exit; done",
                repeat=3,
                before=f"test -e true.sif || {{ {image}; }}",
            ),
            Step(f"20 jobs in {name}", jobs, "", 3, ENDED, before="rm -f job.log"),
        ]
    files = {"job.sub": f"{TRIVIAL}queue 20\n"}
    config = "NUM_CPUS = 1\nDOCKER = podman\n"
    return Scenario(
        "containers", "Containers", files, steps, config, compared=False, needs_containers=True
    )


def dag(name: str, title: str, nodes: int, target: str, *, chained: bool) -> Scenario:
    command = "condor_submit_dag flow.dag && condor_wait flow.dag.dagman.log"
    files = {"job.sub": TRIVIAL + "queue\n", "flow.dag": dag_file(nodes, chained=chained)}
    steps = [Step(title, command, target, agree=ENDED)]
    return Scenario(name, RUNNING, files, steps, "DAGMAN_USER_LOG_SCAN_INTERVAL = 1\n")


def bindings() -> list[Scenario]:
    def program(label: str, code: str, target: str = "", repeat: int = 1) -> Step:
        start = "import htcondor2 as h; s = h.Schedd()"
        return Step(label, f"../clients/bin/python -c '{start}; {code}'", target, repeat)

    items = '({"n": str(n)} for n in range(10000))'
    job = 'h.Submit(executable="/bin/echo", arguments="$(n)")'
    calls = [
        program("A program that makes one call", "print(s.query())", repeat=15),
        program(
            "1,000 calls of `Schedd.query`, on an empty queue",
            "[s.query() for _ in range(1000)]",
            repeat=3,
        ),
        program(
            "`Schedd.submit` of 10,000 items",
            f"print(s.submit({job}, itemdata={items}).num_procs())",
            "2x",
        ),
        program("`Schedd.query` of them, whole ads", "print(len(s.query()))", repeat=3),
        program(
            "`Schedd.query` of them, two attributes",
            'print(sorted(ad["Args"] for ad in s.query(projection=["ProcId", "Args"])))',
            repeat=3,
        ),
    ]
    workflow = Step(
        "A Snakemake workflow of 200 jobs",
        "../clients/bin/snakemake --executor htcondor --jobs 200 --seconds-between-status-checks 1"
        " --default-resources getenv=True \"request_memory='500MB'\" \"request_disk='10MB'\"",
        "2x",
        agree="cat out/*",
    )
    # Snakemake starts itself like this in each job, so no queue can take less than ten times this.
    floor = Step(
        "A tenth of those jobs with no queue at all, two at a time",
        "seq 20 | xargs -P2 -I% ../clients/bin/python -m snakemake --mode remote --cores 1 --force"
        " --nolock --target-jobs part:n=% --allowed-rules part",
    )
    title, files = "The Python bindings, with Python's start", {"Snakefile": SNAKEFILE}
    return [
        Scenario("bindings", title, {}, calls, IDLE, uses_bindings=True),
        Scenario("snakemake", title, files, [workflow, floor], uses_bindings=True),
    ]


SNAKEFILE = """\
rule all:
    input: expand("out/{n}", n=range(200))
rule part:
    output: "out/{n}"
    shell: "echo {wildcards.n} >{output}"
"""
RUNNING = "Running jobs, from submit to the last event"
# Written here, as HTCondor's own log misses events when so many jobs are held and then removed.
FINISHED_LOG = "".join(
    f"{code} (001.{proc:03}.000) 2027-01-01 12:00:00 {text}\n...\n"
    for code, text in (
        ("000", "Job submitted from host: <127.0.0.1:9618>"),
        ("001", "Job executing on host: <127.0.0.1:9618>"),
        ("009", "Job was aborted.\n\tvia condor_rm (by user alice)"),
    )
    for proc in range(100_000)
)
WIDE = "".join(f"+Wide{n} = {'$(Process)' if n % 10 == 0 else n}\n" for n in range(200))
WAITING_RANK = (
    "RANK = (TARGET.JobStatus =?= 1) * ((CurrentTime - TARGET.EnteredCurrentStatus)/60)\n"
)

HYPERQUEUE = """\
from hyperqueue import Job, LocalCluster
from hyperqueue.cluster import WorkerConfig

with LocalCluster(worker_config=WorkerConfig(cores=2)) as cluster:
    client, job = cluster.client(), Job()
    for _ in range(5000):
        job.program(["/bin/true"], stdout=None, stderr=None)
    client.wait_for_jobs([client.submit(job)])
"""


def throughput() -> Scenario:
    """Each from a cold start to its end, two at a time unless it says otherwise."""

    def ours(label: str, command: str, repeat: int = 1) -> Step:
        return Step(label, command, repeat=repeat, before="condor_off; rm -f job.log *.dag.*")

    def flow(name: str) -> str:
        return f"condor_submit_dag {name}.dag && condor_wait {name}.dag.dagman.log"

    # HyperQueue's server listens on the network, so it gets one of its own.
    hyperqueue = "unshare -rn sh -c 'ip link set lo up; python hyperqueue_jobs.py'"
    steps = [
        ours("condor-cli", f"{SUBMIT} -queue 5000 && condor_wait job.log", 3),
        Step("HyperQueue", hyperqueue, repeat=3, before="condor_off"),
        Step("GNU parallel", "seq 5000 | parallel -j2 /bin/true"),
        Step("xargs, with no queue at all", "seq 5000 | xargs -P2 -n1 /bin/true", repeat=3),
        ours("condor-cli, as a DAG of independent nodes", flow("fan")),
        ours(
            "condor-cli, one at a time",
            f"{SUBMIT} request_cpus=2 -queue 5000 && condor_wait job.log",
        ),
        ours("condor-cli, as a DAG that is one chain", flow("chain")),
    ]
    files = {
        "job.sub": TRIVIAL,
        "node.sub": TRIVIAL + "queue\n",
        "fan.dag": dag_file(5000, chained=False).replace("job.sub", "node.sub"),
        "chain.dag": dag_file(5000, chained=True).replace("job.sub", "node.sub"),
        "hyperqueue_jobs.py": HYPERQUEUE,
    }
    return Scenario("throughput", "5,000 trivial jobs", files, steps, compared=False)


SCENARIOS = [
    large_queue("large", 100_000, compared=True),
    running("one", RUNNING, "queue\n", run_jobs("One job, in a cold pool", "0.3 s")),
    running("trivial", RUNNING, "queue 1000\n", run_jobs("1,000 trivial jobs", "20x")),
    running(
        "sandboxed",
        RUNNING,
        "should_transfer_files = YES\ntransfer_input_files = job.sub\nqueue 100\n",
        run_jobs("100 jobs in sandboxes"),
    ),
    running(
        "memories",
        RUNNING,
        "request_memory = 400 - $(Process)\nqueue 300\n",
        run_jobs("300 jobs that all request different memory"),
    ),
    running(
        "ranked",
        RUNNING,
        "queue 300\n",
        run_jobs("300 jobs under a time-dependent RANK"),
        WAITING_RANK + "MaxJobRetirementTime = 3600\n",
    ),
    dag("chain", "A DAG: a chain of ten", 10, "30x", chained=True),
    dag("fan", "A DAG: 300 independent nodes", 300, "", chained=False),
    throughput(),
    containers(),
    small_queue(),
    *bindings(),
    summed_up(),
    shape("wide", "10,000 jobs with 200 more attributes", f"{SWEEP}{WIDE}queue 10000\n"),
    shape("getenv", "20,000 jobs with `getenv = true`", f"{SWEEP}getenv = true\nqueue 20000\n"),
    shape(
        "logged",
        "100,000 jobs from an item file, with a log",
        'executable = /bin/echo\narguments = $(name) $(n)\n+Seed = $(n)\n+Sample = "$(name)"\n'
        "log = job.log\nqueue name, n from items\n",
        Step("Remove all, until the queue is empty", f"condor_rm -all; {DRAINED}"),
        Step("`condor_wait` on a log of as many", "condor_wait finished", repeat=3),
        finished=FINISHED_LOG,
        items="".join(f"sample_{n * 7919 % 100_003:x} {n}\n" for n in range(100_000)),
    ),
    large_queue("million", 1_000_000, compared=False),
]

# The floor under every command.
FLOOR = Step('`python -c "import click"`', 'python -c "import click"', repeat=21)

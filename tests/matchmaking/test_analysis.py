"""condor_submit's warning, and condor_q -analyze."""

import pytest


def warning(terminal, *lines):
    text = "\n".join(["executable = /bin/true", "hold = true", *lines, "queue"])
    result = terminal.run("condor_submit", text)
    assert result.returncode == 0
    return result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "request_memory = 4096",
        "request_cpus = ifThenElse(1 > TotalSlotCpus, 1, TotalSlotCpus)",
        "requirements = time() > QDate + 1000",
        "deferral_time = time() + 9000",
        "when_to_transfer_output = ON_SUCCESS\nshould_transfer_files = yes",
    ],
)
def test_a_job_that_can_run_some_day_gets_no_warning(terminal, line):
    terminal.configure(START=False)
    assert warning(terminal, line) == ""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("request_cpus = 3", ["added by condor_submit", "Lower request_cpus to 2"]),
        ("request_gpus = 1", ["GPUs = 0", "MACHINE_RESOURCE_GPUs"]),
        ("request_gpus = 1\nrequire_gpus = Capability > 7", ["Capability > 7", "no GPU"]),
        ("requirements = HasFileTransfr", ["your requirements", "Write HasFileTransfer"]),
        ("requirements = SlotID == 1\n+SlotID = 7", ["write TARGET.SlotID"]),
        ("+Requirements = true\nrequest_memory = 5000", ["RequestMemory = 5000", "4096"]),
        ("concurrency_limits = db:3", ["DB_LIMIT = 2"]),
    ],
)
def test_a_job_that_never_can_is_told_why(terminal, line, words):
    terminal.configure(DB_LIMIT=2)
    said = warning(terminal, line)
    assert said.startswith("WARNING: job 1.0")
    assert [word for word in words if word not in said] == []


def test_the_warning_and_the_analysis_agree(terminal):
    sized = ["request_memory = 1GB", "request_cpus = 2"]
    assert warning(terminal, *sized) == ""
    said = warning(
        terminal, *sized, "should_transfer_files = NO", '+FileSystemDomain = "elsewhere"'
    )
    assert said.startswith("WARNING: job 2.0")
    assert 'Asked: FileSystemDomain = "elsewhere"' in said
    assert terminal.out("condor_q -unmatchable -af ClusterId") == "2"


def test_analysis_names_the_clause_of_start_that_refuses(terminal):
    terminal.configure(START='Cpus > 0 && TARGET.Team == "red"')
    terminal.submit('executable = /bin/true\n+Team = "blue"\nqueue')
    said = terminal.out("condor_q -analyze")
    assert "1 slots reject your job because of their own requirements" in said
    assert """START's TARGET.Team == "red" is false""" in said
    assert 'The job has: Team = "blue"' in said
    assert '[1]         0   TARGET.Team == "red"' in terminal.out("condor_q -analyze:reverse")
    assert terminal.out("condor_q -unmatchable -af ClusterId") == "1"


def test_analysis_says_what_a_job_waits_behind(terminal):
    terminal.configure(DB_LIMIT=1)
    sleep = "executable = /bin/sleep\narguments = 300\n"
    terminal.submit(sleep + "concurrency_limits = db\nqueue 2")
    # Job 2.1 has the higher priority, and would take both cores if it arrived before 1.0 started.
    terminal.await_output("condor_q -af JobStatus", "2\n1")
    terminal.submit(sleep + "request_cpus = 2\npriority = $(Process)\nqueue 2")
    terminal.await_output("condor_q -af JobStatus", "2\n1\n1\n1")
    assert "In use: 1 of 1 (DB_LIMIT), by job 1.0" in terminal.out("condor_q -analyze 1.1")
    said = terminal.out("condor_q -analyze 2.0")
    assert "in use by job 1.0" in said
    assert "Cpus: asked 2, free 1 of 2" in said
    assert "jobs 2.1, 1.1" in said


def test_analysis_finds_clauses_that_fail_only_together(terminal):
    terminal.write(
        "slots",
        """
        Name = "a"
        Red = true
        Tall = false

        Name = "b"
        Red = false
        Tall = true
        """,
    )
    warning(terminal, "+Requirements = Red && Tall")
    said = terminal.out("condor_q -better-analyze -slotads slots")
    assert "Of 2 slots" in said
    assert "Tall (your requirements)\n    Only among the slots that meet Red" in said
    assert "no such slot" in terminal.error("condor_q -analyze -machine c")


@pytest.mark.parametrize("line", ["START = 1 +", "PREEMPT = ("])
def test_a_faulty_policy_is_named_at_submission(terminal, line):
    terminal.configure(line)
    said = warning(terminal)
    assert "condor_config, line 5" in said
    assert line.split()[0] in said


def many_slots(terminal):
    """Ten each of: free, full but partitionable, claimed, refusing, too small, and dynamic."""
    kinds = [
        'State = "Unclaimed"\nMemory = 900',
        "PartitionableSlot = true\nMemory = 0\nTotalSlotMemory = 900",
        'State = "Claimed"\nMemory = 900',
        "Memory = 900\nStart = false",
        "Memory = Disk / 1000\nDisk = 100000",
        "DynamicSlot = true\nMemory = 900",
    ]
    ads = (
        f'Name = "s{n}"\nMachine = "m{n // 6}"\nStart = TARGET.Seed < 3\nRequirements = START\n'
        f"{kinds[n % 6]}\n"
        for n in range(60)
    )
    terminal.write("slots", "\n".join(ads))
    terminal.configure(START=False)
    terminal.submit(
        "executable = /bin/true\n+Requirements = TARGET.Memory >= 500\n+Seed = $(Process)\nqueue 5"
    )


@pytest.mark.parametrize("source", ["-slotads slots", "-mconstraint 'Name < \"sa\"'"])
def test_analysis_of_many_slots_in_a_file_or_advertised(terminal, source):
    many_slots(terminal)
    terminal.out("condor_advertise -multiple UPDATE_STARTD_AD slots")
    terminal.replay(f"""
        $ condor_q -better-analyze 1.0 {source} | grep -E '^.0. |slots|would match'
        [0]        30        40   you     TARGET.Memory >= 500
        001.000:  Run analysis summary ignoring user priority.  Of 50 slots on 10 machines,
             10 slots are rejected by your job's requirements
             10 slots reject your job because of their own requirements
             10 slots match and are willing to run your job
             20 slots would match if drained
        Job 1.0 would match the advertised s0, s1, s2 and 27 more.
        Only grid jobs are started on advertised slots.
        $ condor_q -analyze:summary,reverse {source} | grep -E '^s[0-4] ' | tr -s ' '
        s0 3 5 60.00
        s1 3 0 0.00
        s2 3 5 60.00
        s3 0 5 0.00
        s4 3 0 0.00
        $ condor_q -reverse-analyze {source} -machine s1 | grep -E '^.0. |drained'
        [0]         3   TARGET.Seed < 3
            3 would match both slot and job requirements if the slot was drained.
        $ condor_q -unmatchable {source} -af Seed
        3
        4
    """)


def test_slots_that_are_left_out_lend_no_names(terminal):
    ads = [f'Name = "s{n}"\nMachine = 5\n' for n in range(40)] + ['Name = "z"\nHasMatlab = true\n']
    terminal.out("condor_advertise -multiple UPDATE_STARTD_AD", input="\n".join(ads))
    terminal.submit("executable = /bin/true\n+Requirements = HasMatlabs\nqueue")
    terminal.replay("""
        $ condor_q -analyze -machine z | grep Fix
            Fix: Write HasMatlab for HasMatlabs.
        $ echo 'Name = "z"' | condor_advertise INVALIDATE_STARTD_ADS >/dev/null
        $ condor_q -analyze -machine s1 | grep Fix
            Fix: Take HasMatlabs out of the requirements.
    """)
    for name in ("5", "none"):
        assert "no such slot" in terminal.run(f"condor_q -analyze -machine {name}").stderr


def test_jobs_that_match_alike_each_get_their_own_state_and_reason(terminal):
    terminal.configure(START=False)
    terminal.submit("executable = /bin/true\nqueue 300")
    terminal.out("condor_hold 1.1 1.299 -reason one; condor_hold 1.2 -reason two")
    terminal.replay("""
        $ condor_q -analyze | grep -E 'Job is|Hold reason' | cut -c -22
        001.001:  Job is held.
        Hold reason: one (by u
        001.002:  Job is held.
        Hold reason: two (by u
        001.299:  Job is held.
        Hold reason: one (by u
    """)

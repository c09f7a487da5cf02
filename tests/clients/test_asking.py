"""How programs and scripts ask about jobs and machines, and what they look for in the answer."""

import json
import re

import pytest


@pytest.fixture
def jobs(terminal):
    """Cluster 1 has exited with 1, cluster 2 runs, and cluster 3 is held."""
    terminal.submit("executable = /bin/false\nlog = log\nqueue")
    terminal.out("condor_wait log")
    terminal.submit("executable = /bin/sleep\narguments = 600\nleave_in_queue = TRUE\nqueue")
    terminal.submit("executable = /bin/true\nhold = true\nqueue")
    terminal.await_output("condor_q -af JobStatus", "2\n5")
    return terminal


def quiet(terminal, command):
    result = terminal.run(command)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_version_suits_law_pycondor_and_pegasus(terminal):
    line = terminal.out("condor_version").split("\n")[0]
    numbers = re.fullmatch(r"\$CondorVersion: (\d+)\.(\d+)\.(\d+) [ -~]+\$", line).groups()
    assert tuple(map(int, numbers)) >= (8, 7, 2)


def test_a_finished_job_is_no_row_of_the_queue_and_one_of_the_history(jobs):
    for form in ("-af:jr JobStatus", "-format %d JobStatus", "-json", "--allusers --json"):
        assert quiet(jobs, f"condor_q 1.0 {form}") == ""
    both = "condor_q {0} -format %d JobStatus && condor_history {0} -format %d JobStatus"
    assert [quiet(jobs, both.format(cluster)) for cluster in (1, 2)] == ["4", "2"]


def test_parsl_reads_rows_and_forces_a_removal(jobs):
    assert quiet(jobs, "condor_q 1.0 2.0 3.0 -af:jr JobStatus") == "2.0 2\n3.0 5\n"
    jobs.out("condor_rm 2.0; condor_rm -forcex 2.0")
    jobs.await_output("condor_q -af ClusterId", "3")


def test_law_reads_blocks_of_labelled_values(jobs):
    names = "ClusterId JobStatus ExitCode HoldReason"
    text = quiet(jobs, f"condor_q 1.0 2.0 3.0 -af:lng {names} RemoteHost -limit 3")
    text += "\n" + quiet(jobs, f"condor_history 1.0 -af:lng {names} LastRemoteHost -limit 1")
    blocks = (block + "\n" for block in text.split("\n\n") if block.strip())
    assert [re.findall(r'\w+ = "?([^"\n]*)"?\n', block) for block in blocks] == [
        ["2", "2", "undefined", "undefined", "slot1_1@peer"],
        ["3", "5", "undefined", "submitted on hold at user's request", "undefined"],
        ["1", "4", "1", "undefined", "slot1_1@peer"],
    ]


def test_b2luigi_and_pegasus_read_json_without_the_missing_keys(jobs):
    chosen = "-json -attributes ClusterId,JobStatus,ExitCode,UserLog"
    assert json.loads(quiet(jobs, f"condor_q {chosen} 2")) == [{"ClusterId": 2, "JobStatus": 2}]
    assert json.loads(quiet(jobs, f"condor_history {chosen} -match 2 1 2")) == [
        {"ClusterId": 1, "JobStatus": 4, "ExitCode": 1, "UserLog": f"{jobs.folder}/log"}
    ]
    [ad] = json.loads(quiet(jobs, "condor_q -constraint 'JobStatus == 5' -json"))
    assert ad["Cmd"] == "/bin/true"
    assert quiet(jobs, "condor_config_val FULL_HOSTNAME SPOOL") == f"peer\n{jobs.state}/spool\n"


def test_condor_run_r_and_ehive_read_totals_and_machines(jobs):
    totals = "Total for query: 1 jobs; 0 completed, 0 removed, 0 idle, 1 running, 0 held, 0 susp"
    assert totals in quiet(jobs, "condor_q -totals -wide 2")
    machines = "condor_status -compact -autoformat Machine -constraint 'regexp(\"^pe\", Machine)'"
    assert quiet(jobs, machines) == "peer\n"
    assert "peer" in quiet(jobs, "condor_status -master")
    rows = quiet(jobs, r"condor_q -format '%d\t' ClusterId -format '%d' JobStatus -format '\n' ''")
    assert rows == "2\t2\n3\t5\n"


def test_tardis_drains_a_slot_and_reads_the_removed_id(jobs):
    assert quiet(jobs, "condor_q -af:t ClusterId JobStatus") == "2\t2\n3\t5\n"
    state = "condor_status -af:t Machine State Activity -constraint PartitionableSlot=?=True"
    assert quiet(jobs, state) == "peer\tUnclaimed\tIdle\n"
    quiet(jobs, "condor_drain -graceful slot1@peer")
    assert quiet(jobs, state) == "peer\tDrained\tIdle\n"
    assert re.search(r"\d+", quiet(jobs, "condor_rm 3"))[0] == "3"


def test_shell_scripts_grep_the_tables(jobs):
    assert quiet(jobs, "condor_q -nobatch | grep ' H '").split()[0] == "3.0"
    assert "BATCH_NAME" in quiet(jobs, "condor_q | grep HOLD")
    assert "alice@peer" in quiet(jobs, "condor_status -submitters")
    quiet(jobs, "condor_qedit 3 RequestMemory 256 && condor_release 3")
    jobs.await_output("condor_history 3 -af MemoryProvisioned", "256")
    assert "HOLD" not in quiet(jobs, "condor_q")
    assert "1 jobs; 0 completed" in quiet(jobs, "condor_q $USER | tail -2")


@pytest.mark.parametrize(
    ("update", "invalidate", "kind"),
    [
        ("-pool peer UPDATE_AD_GENERIC -", "-pool peer INVALIDATE_ADS_GENERIC -", "Monitor"),
        ("UPDATE_STARTD_AD ad", "INVALIDATE_STARTD_ADS ad", "Machine"),
        ("-tcp UPDATE_SCHEDD_AD ad", "-tcp INVALIDATE_SCHEDD_ADS ad", "Scheduler"),
    ],
)
def test_scripts_publish_and_withdraw_ads(terminal, update, invalidate, kind):
    query = "condor_status -any -constraint 'Name == \"far\"' -af MyType"
    terminal.write("ad", f'MyType = "{kind}"\nName = "far"\n')
    assert terminal.out(f"condor_advertise {update} <ad >/dev/null && {query}") == kind
    asking = f'MyType = "Query"\nTargetType = "{kind}"\nName = "far"\n'
    terminal.write("ad", asking + 'Requirements = TARGET.Name == "far"\n')
    assert terminal.out(f"condor_advertise {invalidate} <ad >/dev/null && {query}") == ""

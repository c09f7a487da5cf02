"""Where acting on jobs differs from HTCondor. The transcripts cover where it does not."""

import pytest

THREE = "executable = /bin/true\nlog = log\n+N = $(Process)\nqueue 3\n"


@pytest.fixture(autouse=True)
def nothing_runs(terminal):
    terminal.configure(START="False")


def states(terminal):
    return terminal.out("condor_q -af JobStatus | xargs")


def test_an_id_that_never_existed_fails_the_command_but_not_the_other_jobs(terminal):
    terminal.submit(THREE)
    result = terminal.run("condor_hold 1.7 1.1")
    assert (result.returncode, result.stdout) == (1, "Job 1.1 held\n")
    assert "1.7 not found" in result.stderr
    assert states(terminal) == "1 5 1"


def test_a_job_that_has_just_left_does_not_fail_the_removal_of_others(terminal):
    terminal.submit(THREE)
    terminal.out("condor_rm 1.0")
    assert terminal.out("condor_rm 1.0 1.1") == "Job 1.1 marked for removal"
    assert "has left the queue" in terminal.error("condor_rm 1.0 1.1")


def test_a_constraint_narrows_job_ids(terminal):
    terminal.submit(THREE)
    result = terminal.run("condor_rm 1.0 1.1 -constraint 'N >= 1'")
    assert result.stdout == "Job 1.1 marked for removal\n"
    assert "1.0 does not match the constraint" in result.stderr
    assert terminal.out("condor_q -af N | xargs") == "0 2"


def test_totals_count_job_ids(terminal):
    terminal.submit(THREE)
    terminal.out("condor_hold 1.0")
    counts = terminal.run("condor_hold -totals 1.0 1.1 1.9").stdout
    assert counts.startswith("1 Succeeded, 0 Failed, 1 Not Found, 0 Bad Status, 1 Already Done")


def test_a_reason_is_kept_as_text(terminal):
    terminal.submit(THREE)
    terminal.out(["condor_hold", "-reason", 'say "no"\n...\n005 (001.000.000) end', "1.0"])
    reason = 'say "no" ... 005 (001.000.000) end (by user alice)'
    assert terminal.out("condor_q 1.0 -af HoldReason") == reason
    assert terminal.events("log") == "000 000 000 012"


def test_the_users_hold_replaces_any_other(terminal):
    terminal.submit("executable = /bin/true\nhold = true\nqueue")
    assert terminal.out("condor_hold 1.0") == "Job 1.0 held"
    assert terminal.out("condor_q -af HoldReasonCode") == "1"
    assert "already held" in terminal.error("condor_hold 1.0")


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("condor_rm 1.x", "1.x"),
        ("condor_rm ''", "not a job id"),
        ("condor_rm -all 1", "-all"),
        ("condor_rm -constraint ''", "expression"),
        ("condor_hold -drain 1", "-tree"),
        ("condor_prio -p x 1", "x"),
        ("condor_prio -p 3 1.0 1.9", "1.9"),
        ("condor_prio +3 9", "no job"),
        ("condor_prio +3 -a 1.0", "-all cannot be used with 1.0"),
        ("condor_qedit 1 JobStatus 5", "condor_hold"),
        ("condor_qedit 1 JobUniverse 12", "JobUniverse"),
        ("condor_qedit 1 OsUser '\"bob\"'", "OsUser"),
        ("condor_qedit 1 +N 5", "Write N"),
        ("condor_qedit 1.0 1.9 N 5", "1.9"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(terminal, command, named):
    terminal.submit(THREE)
    assert named in terminal.error(command)
    assert terminal.out("condor_q -af JobStatus JobPrio N | xargs") == "1 0 0 1 0 1 1 0 2"


def test_an_edit_reaches_the_jobs_that_a_cluster_has_yet_to_queue(terminal):
    terminal.submit("executable = /bin/true\nmax_materialize = 1\nqueue 5")
    terminal.out("condor_qedit 1 Stage 2; condor_prio -p 7 1; condor_rm 1.0")
    assert terminal.out("condor_q -af ProcId Stage JobPrio") == "1 2 7"
    terminal.out("condor_qedit 1 JobMaterializeLimit 3")
    assert terminal.out("condor_q -af ProcId | xargs") == "1 2 3"
    terminal.out("condor_rm -all")
    assert terminal.out("condor_q -af ProcId") == ""


def test_a_job_leaves_once_leave_in_queue_is_edited_away(terminal):
    terminal.submit("executable = /bin/true\nleave_in_queue = true\nlog = log\nqueue")
    terminal.out("condor_rm 1; condor_qedit 1 LeaveJobInQueue false")
    assert terminal.out("condor_history -af JobStatus") == "3"
    assert terminal.events("log") == "000 009"


def test_a_forced_removal_replaces_the_reason_only_if_it_gives_one(terminal):
    terminal.submit("executable = /bin/true\nleave_in_queue = true\nqueue 2")
    terminal.out("condor_rm -reason first 1")
    terminal.out("condor_rm -forcex 1.0; condor_rm -forcex -reason second 1.1")
    reasons = terminal.out("condor_history -forwards -af RemoveReason").splitlines()
    assert reasons == ["first (by user alice)", "second (by user alice)"]


def test_named_clusters_of_every_size_are_each_reached_once_and_in_order(terminal):
    sizes = {1: 2, 2: 1, 3: 255, 4: 1, 5: 256, 6: 1, 7: 700, 8: 1, 9: 3}
    for size in sizes.values():
        terminal.submit(f"executable = /bin/true\nhold = true\nqueue {size}\n")
    named = "9 7 1 5 3 3.4 40"
    wanted = [f"{cluster} {proc}" for cluster in (1, 3, 5, 7, 9) for proc in range(sizes[cluster])]
    assert terminal.out(f"condor_q {named} -af ClusterId ProcId").splitlines() == wanted
    assert terminal.out(f"condor_q {named} -idle -af ProcId") == ""
    terminal.out(f"condor_rm {named}")
    assert terminal.out("condor_q -af ClusterId").split() == ["2", "4", "6", "8"]

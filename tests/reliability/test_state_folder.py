"""Faults of the disk and of the state folder get a message, and harm nothing else."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

HELD = "executable = /bin/true\nhold = true\n"
TOOLS = ["condor_q", "condor_history", "condor_hold -all", "condor_submit job.sub"]


@pytest.fixture
def stopped(terminal):
    """A pool with three held jobs and no runner."""
    terminal.write("job.sub", HELD + "log = log\nqueue 3\n")
    terminal.out("condor_submit job.sub; condor_off")
    return terminal


def test_the_folder_is_private(stopped):
    assert stopped.state.stat().st_mode & 0o777 == 0o700


def test_the_queue_is_private_in_a_folder_that_others_can_read(terminal):
    terminal.out("umask 022; mkdir $CONDOR_CLI_STATE; condor_submit", HELD + "queue")
    assert {path.stat().st_mode & 0o777 for path in terminal.state.glob("queue.db*")} == {0o600}


def test_a_change_that_is_committed_succeeds_though_no_runner_can_start(stopped):
    (stopped.state / "runner.lock").unlink()
    (stopped.state / "runner.lock").mkdir()
    result = stopped.run("condor_release 1.0")
    assert result.returncode == 0 and "no runner was started" in result.stderr
    (stopped.state / "runner.lock").rmdir()
    stopped.await_output("condor_history -af ExitCode", "0")


def test_a_folder_that_others_can_write_is_refused(stopped):
    stopped.state.chmod(0o770)
    for tool in TOOLS:
        assert "chmod 700" in stopped.error(tool)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_folder_is_refused(stopped):
    os.chown(stopped.state, 12345, 12345)
    assert "another user" in stopped.error("condor_q")


def test_a_newer_format_is_refused_and_left_alone(stopped):
    with closing(sqlite3.connect(stopped.state / "queue.db")) as database:
        database.execute("PRAGMA user_version = 99")
    for tool in TOOLS:
        assert "format 99" in stopped.error(tool)


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_is_named(stopped, start):
    with closing(sqlite3.connect(stopped.state / "queue.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with (stopped.state / "queue.db").open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * 200_000)
    for tool in TOOLS:
        assert "queue.db is damaged" in stopped.error(tool)


def test_a_submit_that_does_not_fit_on_the_disk_changes_nothing(stopped):
    stopped.write("big.sub", HELD + "arguments = $(Process)\nlog = log\nqueue 100000\n")
    assert "free space" in stopped.error("ulimit -f 1000; condor_submit big.sub")
    assert stopped.out("condor_q -af ProcId | xargs") == "0 1 2"
    assert stopped.events("log") == "000 000 000"


def test_events_wait_for_room_in_their_log(stopped):
    padding = "#" * (1000 * 1024 - len(stopped.read("log")) - 30) + "\n...\n"
    with (stopped.folder / "log").open("a") as log:
        log.write(padding)
    result = stopped.run("ulimit -f 1000; condor_rm 1.0 && condor_rm 1.1")
    assert result.returncode == 0
    assert result.stderr.startswith("WARNING: cannot write the job log")
    stopped.out("condor_q")
    assert stopped.events("log") == "000 000 000 ### 009 009"


def test_a_deleted_log_folder_gets_a_warning_and_stops_nothing(terminal):
    (terminal.folder / "logs").mkdir()
    terminal.submit(HELD + "log = logs/log\nqueue")
    shutil.rmtree(terminal.folder / "logs")
    result = terminal.run("condor_rm 1")
    assert (result.returncode, "logs/log" in result.stderr) == (0, True)
    assert terminal.run("condor_history -af JobStatus").stdout == "3\n"


def test_warnings_of_many_lost_logs_are_few(terminal):
    (terminal.folder / "logs").mkdir()
    terminal.submit(HELD + "log = logs/$(Process)\nqueue 105")
    warnings = terminal.run("rm -r logs; condor_rm 1").stderr
    assert warnings.count("cannot write") == 5 and "100 more" in warnings


def test_an_output_folder_that_is_deleted_during_the_run_holds_the_job(terminal, jobs):
    (terminal.folder / "results").mkdir()
    lines = "should_transfer_files = YES", "initialdir = results", f"log = {terminal.folder}/log"
    jobs.submit(*lines, script=f"echo 1 >result; rm -r {terminal.folder}/results")
    assert jobs.held(1).startswith("12 2 ")


def test_a_copy_of_a_stopped_pool_restores_it(stopped):
    stopped.out('cp -a "$CONDOR_CLI_STATE" backup; condor_rm -all; rm -r "$CONDOR_CLI_STATE"')
    stopped.out('cp -a backup "$CONDOR_CLI_STATE"; condor_release -all; rm log')
    stopped.await_output("condor_history -af ExitCode | xargs", "0 0 0")

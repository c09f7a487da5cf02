"""Many commands at once on one queue."""

import fcntl

import pytest
from support.terminal import wait_until

HELD = "executable = /bin/true\nhold = true\nlog = log\n"


@pytest.mark.slow
def test_thirty_two_submitters_beside_readers_all_succeed_in_a_new_pool(terminal):
    terminal.write("job.sub", HELD + "queue 5\n")
    submitters = [terminal.start("condor_submit -terse job.sub") for _ in range(32)]
    readers = [terminal.start("for n in 1 2 3; do condor_q -af ProcId | wc -l; done") for _ in "ab"]
    results = [process.communicate() for process in submitters + readers]
    assert [err for _, err in results if err] == []
    assert {out for out, _ in results[:32]} == {f"{n}.0 - {n}.4\n" for n in range(1, 33)}
    assert all(int(count) % 5 == 0 for out, _ in results[32:] for count in out.split())
    assert terminal.events("log") == " ".join(["000"] * 160)


@pytest.mark.slow
def test_a_reader_stuck_on_a_full_pipe_holds_back_no_writer_and_no_checkpoint(terminal):
    terminal.submit(HELD + "queue 20000\n")
    reader = terminal.start(["condor_q", "-l"])
    assert reader.stdout.readline()
    terminal.write("big.sub", f'{HELD}+Ballast = "{"x" * 2_000_000}"\nqueue\n')
    for _ in range(12):
        terminal.out("condor_submit big.sub")
    assert reader.poll() is None
    assert (terminal.state / "queue.db-wal").stat().st_size < 12_000_000


def test_a_folder_in_use_on_another_host_is_refused_until_it_is_free(terminal):
    terminal.out("condor_q")
    (terminal.state / "host.id").write_text("its-machine its-boot\n")
    with (terminal.state / "host.lock").open("w") as lock:
        print("elsewhere", end="", file=lock, flush=True)
        fcntl.flock(lock, fcntl.LOCK_SH)
        assert "in use on the host elsewhere" in terminal.error("condor_q")
    assert terminal.submit(HELD + "queue") == 1


def test_commands_without_a_runner_leave_no_long_write_ahead_log(terminal):
    terminal.write("site.ad", f'Name = "site"\nBallast = "{"x" * 1_200_000}"\n')
    for number in range(6):
        terminal.out(f"sed 's/xxx/{number}/g' site.ad | condor_advertise UPDATE_STARTD_AD")
        assert (terminal.state / "queue.db-wal").stat().st_size <= 2**20
    assert terminal.out("condor_status site -af 'substr(Ballast, 0, 2)'") == "55"


def test_a_runner_that_leaves_empties_a_long_write_ahead_log(terminal):
    terminal.configure(RUNNER_LINGER_TIME=0)
    wal = terminal.state / "queue.db-wal"
    terminal.submit("executable = /bin/sleep\narguments = 1000\nqueue\n")
    terminal.await_output("condor_q -af JobStatus", "2")
    terminal.submit(f'{HELD}+Ballast = "{"x" * 2_000_000}"\nqueue\n')
    assert wal.stat().st_size > 2_000_000
    terminal.out("condor_rm 1")
    wait_until(lambda: not terminal.runner_pid())
    assert wal.stat().st_size == 0
    assert terminal.out("condor_q -af 'size(Ballast)'") == "2000000"

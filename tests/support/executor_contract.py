"""What every executor must do. A subclass supplies the fixture `executor`, and may override
`attributes` (more for each job's ad) and `pause` (what to do between polls)."""

import itertools
import os
import signal
import time

import pytest

from condor_cli.classad.ad import Ad
from condor_cli.executors.interface import Exit, Phase, Run
from condor_cli.jobs.holds import HoldCode
from condor_cli.jobs.ids import job_id

FINAL = (Phase.EXITED, Phase.FAILED, Phase.GONE)
PATIENCE = 120


class Bench:
    """Makes runs of shell scripts in one folder, and follows them."""

    def __init__(self, executor, folder, attributes, pause):
        self.executor = executor
        self.folder = folder
        self._attributes = attributes
        self._pause = pause
        self._procs = itertools.count()

    def run(self, script, **attributes):
        proc = next(self._procs)
        program = self.folder / f"job{proc}.sh"
        program.write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
        program.chmod(0o755)
        usual = {
            "ClusterId": 1,
            "ProcId": proc,
            "JobUniverse": 5,
            "JobStatus": 2,
            "Cmd": str(program),
            "Iwd": str(self.folder),
            "In": os.devnull,
            "Out": f"out{proc}",
            "Err": f"err{proc}",
            "RequestCpus": 1,
            "RequestMemory": 64,
        }
        return Run(job_id(1, proc), os.urandom(8).hex(), Ad(usual | self._attributes | attributes))

    def start(self, *runs):
        reports = self.executor.start(runs)
        return [run._replace(handle=each.handle) for run, each in zip(runs, reports, strict=True)]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            self._pause()
        return result

    def finish(self, *runs):
        def ended():
            reports = self.executor.poll(runs)
            return all(report.phase in FINAL for report in reports) and reports

        return self.until(ended)

    def read(self, name):
        return (self.folder / name).read_text()


class ExecutorContract:
    @pytest.fixture
    def attributes(self):
        return {}

    @pytest.fixture
    def pause(self):
        return lambda: time.sleep(0.1)

    @pytest.fixture
    def bench(self, executor, attributes, pause, tmp_path):
        folder = tmp_path.resolve() / "jobs"
        folder.mkdir()
        return Bench(executor, folder, attributes, pause)

    def test_a_batch_is_answered_in_order_with_each_exit(self, bench):
        runs = bench.start(*map(bench.run, ("exit 0", "exit 7", "kill -KILL $$")))
        reports = bench.finish(*runs)
        assert [report.phase for report in reports] == [Phase.EXITED] * 3
        assert [report.exit for report in reports] == [Exit(0), Exit(7), Exit(0, signal.SIGKILL)]

    def test_a_job_gets_its_arguments_environment_and_streams(self, bench):
        (bench.folder / "in").write_text("fed\n")
        run = bench.run(
            'echo "$1|$2|$FRUIT"; cat; echo oops >&2',
            Arguments="'two words' $HOME",
            Environment="FRUIT='ripe pear'",
            In="in",
        )
        bench.finish(*bench.start(run))
        assert bench.read("out0") == "two words|$HOME|ripe pear\nfed\n"
        assert bench.read("err0") == "oops\n"

    def test_output_is_in_place_when_the_exit_is_reported(self, bench):
        (bench.folder / "sent").write_text("there and back\n")
        run = bench.run("cp sent made", ShouldTransferFiles="YES", TransferInput="sent")
        [report] = bench.finish(*bench.start(run))
        assert (report.exit, bench.read("made")) == (Exit(0), "there and back\n")

    def test_a_final_report_is_repeated(self, bench):
        runs = bench.start(bench.run("exit 3"))
        [first] = bench.finish(*runs)
        [again] = bench.executor.poll(runs)
        assert (again.phase, again.exit) == (first.phase, first.exit) == (Phase.EXITED, Exit(3))

    def test_a_run_that_cannot_start_fails_alone(self, bench):
        doomed = bench.run("true", ShouldTransferFiles="YES", TransferInput="absent")
        runs = [doomed, bench.run("true")]
        started = bench.executor.start(runs)
        reports = [
            report if report.phase in FINAL else bench.finish(run._replace(handle=report.handle))[0]
            for run, report in zip(runs, started, strict=True)
        ]
        assert [report.phase for report in reports] == [Phase.FAILED, Phase.EXITED]
        assert reports[0].reason.code == HoldCode.TransferInputError
        assert "absent" in reports[0].reason.text

    def test_a_run_is_found_by_its_token_alone(self, bench):
        run = bench.run("exit 5")
        bench.start(run)
        assert bench.finish(run)[0].exit == Exit(5)

    def test_a_run_that_was_never_started_is_gone(self, bench):
        assert bench.finish(bench.run("true"))[0].phase is Phase.GONE

    def test_a_cancelled_run_is_gone(self, bench):
        runs = bench.start(bench.run("sleep 600"))
        bench.until(lambda: bench.executor.poll(runs)[0].phase is Phase.RUNNING)
        bench.executor.cancel(runs)
        assert bench.finish(*runs)[0].phase is Phase.GONE
        bench.executor.forget(runs)

"""Parsl's workers, and much else that uses multiprocessing, make Unix sockets under TMPDIR."""

import sys


def test_a_job_can_make_sockets_however_deep_the_state_folder_is(terminal):
    terminal.env["CONDOR_CLI_STATE"] = str(terminal.state / ("deep" * 30))
    terminal.write(
        "job.py",
        """
        import multiprocessing, os
        if __name__ == "__main__":
            with multiprocessing.Manager():
                print(os.path.samefile(os.environ["TMPDIR"], os.environ["_CONDOR_SCRATCH_DIR"]))
        """,
    )
    assert terminal.out(["condor_run", sys.executable, "job.py"]) == "True"

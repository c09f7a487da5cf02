from functools import partial
from types import SimpleNamespace

from condor_cli.config.folder import locate_folder
from condor_cli.pool.pool import Pool
from condor_cli.runner.faults import for_each_healthy, guard


def test_the_one_job_that_a_service_fails_on_is_found_and_held(terminal):
    terminal.configure(START="False")
    terminal.submit("executable = /bin/sh\nqueue 9")
    terminal.out("condor_off")
    pool = Pool(locate_folder(terminal.env), is_runner=True)
    logged, served = [], set()

    def work(jobs):
        if 6 in jobs.values("ProcId"):
            raise KeyError("surprise")
        served.update(jobs.values("ProcId"))

    with pool.transaction() as txn:
        [jobs] = txn.jobs()
        for_each_healthy(SimpleNamespace(guard=partial(guard, logged.append)), txn, jobs, work)
    pool.database.close()

    assert served == set(range(9)) - {6}
    assert terminal.out("condor_q -hold -af ProcId HoldReason") == (
        "6 The runner could not handle this job: KeyError('surprise')"
    )
    assert "Job 1.6 is held" in logged[0]

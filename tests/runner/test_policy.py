import sys
import time
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import parse
from condor_cli.classad.table import AdTable
from condor_cli.errors import UserError
from condor_cli.jobs.cron import next_run
from condor_cli.jobs.policy import JOB_RULES, periodic_verdicts

EAT = f"{sys.executable} -c \"import time; x = b'x' * (150 << 20); time.sleep($1)\""


def test_retry_request_memory_reruns_with_more_until_it_has_no_more(terminal, jobs):
    terminal.configure(CGROUP_MEMORY_LIMIT_POLICY="hard")
    jobs.run("arguments = 0", "request_memory = 40", "retry_request_memory = 80, 400", script=EAT)
    assert terminal.out("condor_history 1 -af RequestMemory NumJobStarts") == "400 3"
    jobs.submit("arguments = 600", "request_memory = 40", "retry_request_memory = 80", script=EAT)
    assert jobs.held(2).startswith("34 102 Job has gone over its memory limit of 80 megabytes")


def test_only_a_stated_request_is_a_memory_limit(terminal, jobs):
    terminal.configure(REHEARSE=True)
    jobs.run("arguments = 0", script=EAT)
    assert jobs.held(jobs.submit("arguments = 0", "request_memory = 128", script=EAT))[:2] == "34"


def test_a_deferred_job_waits_for_its_time(terminal, jobs):
    start = int(time.time()) + 2
    ran = jobs.run(f"deferral_time = {start}", "deferral_window = 600", script="date +%s")
    assert int(ran) >= start


def test_a_job_stays_idle_long_before_its_time_and_is_held_after_it(terminal, jobs):
    jobs.submit(f"deferral_time = {int(time.time()) + 9000}")
    assert jobs.held(jobs.submit("deferral_time = 1000")).startswith("20 0 Job missed")
    assert terminal.out("condor_q 1 -af JobStatus") == "1"


def test_a_cron_job_is_given_its_next_time(terminal, jobs):
    jobs.submit("cron_minute = 17", "cron_hour = 3", "requirements = false")
    terminal.await_output("condor_q -af 'DeferralTime % 86400'", str(3 * 3600 + 17 * 60))


def test_leave_in_queue_keeps_a_job_while_it_is_true(terminal, jobs):
    terminal.configure(PERIODIC_EXPR_INTERVAL=0.2)
    jobs.run("leave_in_queue = time() < Until", "+Until = 1e18", script="true")
    assert terminal.out("condor_q -af JobStatus") == "4"
    terminal.out(f"condor_qedit 1 Until {int(time.time()) + 2}")
    terminal.await_output("condor_history -af JobStatus", "4")


def test_reschedule_evaluates_periodic_expressions_at_once(terminal, jobs):
    terminal.configure(PERIODIC_EXPR_INTERVAL=9000)
    jobs.started(jobs.submit("periodic_vacate = NumJobStarts == 1"))
    terminal.out("condor_reschedule")
    terminal.await_output("condor_q -af NumJobStarts", "2")


def test_a_noop_job_ends_without_running(terminal, jobs):
    jobs.wait(jobs.submit("noop_job = true", "noop_job_exit_code = 3"))
    assert terminal.events("log.1") == "000 005"
    assert terminal.out("condor_history -af ExitCode") == "3"


EXPRESSIONS = st.sampled_from(["false", "true", "X > 1", "X == 1", "Nope", '"text"', "X"])
JOBS = st.fixed_dictionaries(
    {
        "JobStatus": st.sampled_from([1, 2, 4, 5]),
        "HoldReasonCode": st.sampled_from([1, 3]),
        "X": st.integers(0, 2),
    },
    optional={rule.name: EXPRESSIONS.map(parse) for rule in JOB_RULES}
    | {"PeriodicHoldReason": st.just(parse('strcat("x is ", X)'))},
).map(Ad)


@settings(max_examples=60)
@given(st.lists(JOBS, max_size=8))
def test_jobs_are_judged_together_as_they_are_alone(ads):
    def judged(ads):
        verdicts = periodic_verdicts(AdTable.of(ads), JOB_RULES, 0)
        return sorted(
            (row, each.action.name, each.reason) for each in verdicts for row in each.rows
        )

    alone = [(row, *found[1:]) for row, ad in enumerate(ads) for found in judged([ad])]
    assert judged(ads) == alone


@settings(max_examples=40)
@given(st.integers(1_700_000_000, 1_900_000_000), st.integers(1, 30), st.integers(0, 7))
def test_the_next_cron_time_is_the_first_that_fits(after, step, weekday):
    job = Ad({"CronMinute": f"*/{step}", "CronHour": "4-5,20", "CronDayOfWeek": weekday})
    moment = datetime.fromtimestamp(after).replace(second=0) + timedelta(minutes=1)
    while (
        moment.minute % step or moment.hour not in (4, 5, 20) or (moment.isoweekday() - weekday) % 7
    ):
        moment += timedelta(minutes=1)
    assert next_run(job, after) == moment.timestamp()


@pytest.mark.parametrize(
    "fields", [{"CronMinute": "60"}, {"CronHour": "*/0"}, {"CronMonth": 2, "CronDayOfMonth": 30}]
)
def test_an_impossible_schedule_is_refused(fields):
    with pytest.raises(UserError):
        next_run(Ad(fields), 1_700_000_000)

"""Checking a configuration before the runner goes by it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from condor_cli.errors import Hint, UserError

if TYPE_CHECKING:
    from condor_cli.config.knobs import Config

_NUMBERS = """
    MAX_DEFAULT_LOG PERIODIC_EXPR_INTERVAL RUNNER_LINGER_TIME STARTER_INITIAL_UPDATE_INTERVAL
    STARTER_UPDATE_INTERVAL GRIDMANAGER_GAHP_CALL_TIMEOUT GRIDMANAGER_JOB_PROBE_INTERVAL
    GRIDMANAGER_LOST_JOB_TIMEOUT GRIDMANAGER_MAX_SUBMITTED_JOBS_PER_RESOURCE
    GRIDMANAGER_MIN_PROBE_INTERVAL GRIDMANAGER_RESOURCE_PROBE_INTERVAL GRIDMANAGER_TRANSFER_TIMEOUT
""".split()
_EXPRESSIONS = ("START_LOCAL_UNIVERSE", "START_SCHEDULER_UNIVERSE")
_OTHER_STEMS = (
    "SYSTEM_PERIODIC_",
    "CGROUP_MEMORY_LIMIT_POLICY",
    "MACHINEMAXVACATETIME",
    "STARTER_JOB_ENVIRONMENT",
    "ENVIRONMENT_FOR_ASSIGNED",
)


def check_knobs(config: Config) -> None:
    """Raise UserError, with the file and line, for a knob that the runner could not use."""
    from condor_cli.executors.local.settings import Settings
    from condor_cli.jobs.policy import periodic_rules

    Settings.of(config)
    periodic_rules(config)
    config.flag("ENABLE_USERLOG_FSYNC")
    for name in _NUMBERS:
        config.number(name)
    for name in _EXPRESSIONS:
        if config.origin(name):
            config.term(name)


def faulty_knob_hint(config: Config) -> Hint | None:
    """For a submit, since a runner cannot start with such a knob. Free if none of them is set."""
    stems = (*_NUMBERS, *_EXPRESSIONS, *_OTHER_STEMS)
    if any(key.rpartition(".")[2].upper().startswith(stems) for key in config.table.settings):
        try:
            check_knobs(config)
        except UserError as error:
            remedy = "Jobs may stay idle until that is corrected and condor_reconfig is run."
            return Hint(error.cause, error.where, remedy)
    return None

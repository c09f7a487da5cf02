"""Checking a configuration before the runner goes by it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from condor_cli.executors.local.settings import Settings
from condor_cli.jobs.policy import periodic_rules

if TYPE_CHECKING:
    from condor_cli.config.knobs import Config

_NUMBERS = """
    MAX_DEFAULT_LOG PERIODIC_EXPR_INTERVAL RUNNER_LINGER_TIME STARTER_INITIAL_UPDATE_INTERVAL
    STARTER_UPDATE_INTERVAL GRIDMANAGER_GAHP_CALL_TIMEOUT GRIDMANAGER_JOB_PROBE_INTERVAL
    GRIDMANAGER_LOST_JOB_TIMEOUT GRIDMANAGER_MAX_SUBMITTED_JOBS_PER_RESOURCE
    GRIDMANAGER_MIN_PROBE_INTERVAL GRIDMANAGER_RESOURCE_PROBE_INTERVAL GRIDMANAGER_TRANSFER_TIMEOUT
""".split()
_EXPRESSIONS = ("START_LOCAL_UNIVERSE", "START_SCHEDULER_UNIVERSE")


def check_knobs(config: Config) -> None:
    """Raise UserError, with the file and line, for a knob that the runner could not use."""
    Settings.of(config)
    periodic_rules(config)
    config.flag("ENABLE_USERLOG_FSYNC")
    for name in _NUMBERS:
        config.number(name)
    for name in _EXPRESSIONS:
        if config.origin(name):
            config.term(name)

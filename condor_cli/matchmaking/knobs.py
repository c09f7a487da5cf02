"""Finding a mistake in the knobs of matchmaking before it silently stops every job."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from condor_cli.config.knobs import Config

_EXPRESSIONS = frozenset(
    """
    start rank preempt suspend continue want_hold want_hold_reason want_hold_subcode want_suspend
    maxjobretirementtime machinemaxvacatetime slot_weight negotiator_pre_job_rank
    negotiator_post_job_rank want_vacate kill is_owner
    """.split()
)
_NUMBERS = frozenset(
    """
    max_jobs_running negotiator_interval polling_interval system_job_machine_attrs_history_length
    """.split()
)
_FLAGS = ("rehearse", "negotiator_consider_preemption", "negotiator_consider_early_preemption")


def set_knobs(config: Config) -> list[str]:
    """The lower-case names of the knobs that are not left at their defaults."""
    return [key.rpartition(".")[2] for key in config.table.settings]


def check_policy_knobs(config: Config) -> None:
    """Raises UserError, with the file and line."""
    for key in set_knobs(config):
        general = key.split("_", 3)[-1] if key.startswith("slot_type_") else key
        if general in _EXPRESSIONS or key.startswith("modify_request_expr_"):
            config.term(key.upper())
        elif key in _NUMBERS:
            config.integer(key.upper())
        elif key in _FLAGS:
            config.flag(key.upper())

"""Admitting new jobs: JOB_TRANSFORM_*, then SUBMIT_REQUIREMENT_*."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from condor_cli.errors import Hint, UserError

if TYPE_CHECKING:
    from condor_cli.classad.table import AdGroup
    from condor_cli.config.knobs import Config
    from condor_cli.submit.transforms_batch import Batch


def admit(
    config: Config, groups: Iterable[AdGroup], warn: Callable[[Hint], None]
) -> Iterator[AdGroup]:
    """One cluster's jobs, from proc 0 on, as they are to be queued. A refusal raises UserError."""
    for hint in config.hints:
        warn(hint)
    if config.get("JOB_TRANSFORM_NAMES") or config.get("SUBMIT_REQUIREMENT_NAMES"):
        return _admit(config, groups, _once(warn))
    return iter(groups)


def _admit(
    config: Config, groups: Iterable[AdGroup], warn: Callable[[Hint], None]
) -> Iterator[AdGroup]:
    from condor_cli.submit.requirements_policy import SubmitRequirements
    from condor_cli.submit.transforms_batch import Batch
    from condor_cli.submit.transforms_language import load_transforms

    transforms = load_transforms(config, warn)
    requirements = SubmitRequirements(config, warn)
    first_proc = 0
    for group in filter(lambda group: group.size, groups):
        batch = Batch(group)
        batch.assign("ProcId", list(range(first_proc, first_proc + group.size)))
        first_proc += group.size
        sets_reason = None
        for transform in transforms:
            batch.changed.clear()
            transform.apply(batch)
            if "owner" in batch.changed and batch.column("owner") != group.column("owner"):
                cause = f"{transform.knob} changes Owner, which is not permitted."
                raise UserError(cause, config.origin(transform.knob))
            sets_reason = transform if "holdreason" in batch.changed else sets_reason
        if sets_reason and _has_periodic_hold(batch):
            warn(
                Hint(
                    f"{sets_reason.knob} sets HoldReason, which is overwritten when PeriodicHold "
                    "holds the job.",
                    config.origin(sets_reason.knob),
                    "Set PeriodicHoldReason instead.",
                )
            )
        requirements.check(batch.table())
        yield batch.group()


def _has_periodic_hold(batch: Batch) -> bool:
    from condor_cli.classad.ad import MISSING

    return any(cell not in (MISSING, None, False) for cell in batch.column("PeriodicHold"))


def _once(warn: Callable[[Hint], None]) -> Callable[[Hint], None]:
    given: set[Hint] = set()

    def warn_once(hint: Hint) -> None:
        if hint not in given:
            given.add(hint)
            warn(hint)

    return warn_once

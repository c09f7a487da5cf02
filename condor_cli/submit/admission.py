"""Admitting new jobs: JOB_TRANSFORM_*, then SUBMIT_REQUIREMENT_*."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from condor_cli.classad.table import AdGroup
    from condor_cli.config.knobs import Config
    from condor_cli.errors import Hint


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
    from condor_cli.submit.transforms.batch import Batch
    from condor_cli.submit.transforms.sequence import Transforms

    transforms = Transforms(config, warn)
    requirements = SubmitRequirements(config, warn)
    first_proc = 0
    for group in filter(lambda group: group.size, groups):
        batch = Batch(group)
        batch.assign("ProcId", list(range(first_proc, first_proc + group.size)))
        first_proc += group.size
        transforms.apply(batch)
        requirements.check(batch.table())
        yield batch.group()


def _once(warn: Callable[[Hint], None]) -> Callable[[Hint], None]:
    given: set[Hint] = set()

    def warn_once(hint: Hint) -> None:
        if hint not in given:
            given.add(hint)
            warn(hint)

    return warn_once

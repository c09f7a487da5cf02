"""condor_q's options for asking why jobs do not run."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from condor_cli.classad.expr import parse, unparse
from condor_cli.classad.table import AdTable
from condor_cli.commands.common.dialect import (
    Use,
    accepted,
    choice,
    grouped_options,
    option,
    refused,
)
from condor_cli.commands.q.source import Source
from condor_cli.errors import UserError
from condor_cli.operations.ad_files import read_ad_file

if TYPE_CHECKING:
    from condor_cli.operations.diagnosis import Diagnosis

_MODIFIERS = ("priority", "summary", "reverse", "dslots")


class Analysis:
    """What the command line asks of the matchmaker."""

    def __init__(
        self,
        analyses: Sequence[Use],
        machine: str | None,
        mconstraint: Sequence[str],
        slotads: Use | None,
        unmatchable: bool,
    ) -> None:
        self.is_wanted = bool(analyses)
        self.unmatchable = unmatchable
        self._uses = analyses
        self._machine = machine
        conditions = [f"({unparse(parse(text))})" for text in mconstraint]
        self._machine_constraint = parse(" && ".join(conditions) or "true")
        self._slot_file = slotads

    @cached_property
    def _slot_ads(self) -> AdTable | None:
        file = self._slot_file
        return read_ad_file(file.values[0], file.modifiers) if file else None

    def _diagnose(self, source: Source, *, dynamic: bool = False) -> "Diagnosis":
        from condor_cli.operations.diagnosis import Diagnosis

        return Diagnosis(source.pool, self._slot_ads, dynamic)

    def narrow(self, source: Source, pages: Iterable[AdTable]) -> Iterable[AdTable]:
        if not self.unmatchable:
            return pages
        return map(self._diagnose(source).unmatchable, pages)

    def write(self, source: Source, pages: Iterable[AdTable]) -> None:
        from condor_cli.display.jobs.analysis import show_analysis

        options = {use.option for use in self._uses}
        words = (word for use in self._uses for word in use.modifiers.split(",") if word)
        modifiers = set(map(_modifier, words))
        diagnosis = self._diagnose(source, dynamic="dslots" in modifiers)
        diagnosis.narrow(self._machine, self._machine_constraint)
        show_analysis(
            diagnosis,
            pages,
            better="-better-analyze" in options,
            summary="summary" in modifiers,
            reverse="reverse" in modifiers or "-reverse-analyze" in options,
        )


def _modifier(word: str) -> str:
    for known in _MODIFIERS:
        if known.startswith(word.lower()):
            return known
    raise UserError(f"-analyze has no {word}.", remedy=f"Choose from {', '.join(_MODIFIERS)}.")


analysis_options = grouped_options(
    "analysis",
    Analysis,
    ("analyses", "machine", "mconstraint", "slotads", "unmatchable"),
    choice(
        "-an[alyze]",
        "-analyse[]",
        "analyses",
        modifiers="summary,reverse",
        help="Tell why jobs are not running.",
    ),
    choice(
        "-be[tter-analyze]",
        "-better-analyse[]",
        "analyses",
        modifiers="summary,reverse",
        help="Tell that in detail, with the slots that each condition matches.",
    ),
    choice("-rev[erse-analyze]", "analyses", help="Tell which jobs each slot accepts."),
    option("-unmat[chable]", is_flag=True, help="Select the jobs that no slot can ever run."),
    option("-ma[chine]", metavar="NAME", help="Analyze only this slot or machine."),
    option(
        "-mc[onstraint]",
        metavar="EXPRESSION",
        multiple=True,
        help="Analyze only the slots for which an expression is true.",
    ),
    option(
        "-sl[otads]",
        takes=1,
        modifiers="FORM",
        metavar="FILE",
        help="Analyze the slots in a file, such as a real pool's condor_status -long.",
    ),
    accepted("-nouser[prios]", help="Leave user priorities out of an analysis, as is always done."),
    accepted("-verb[ose]", help="Accepted; an analysis has no progress to show."),
    refused("-userp[rios]", because="Users have no priorities here."),
)

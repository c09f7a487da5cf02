"""What a submitter is told of a job that can never run here."""

from condor_cli.classad.ad import Ad
from condor_cli.classad.table import AdTable
from condor_cli.errors import Hint
from condor_cli.matchmaking.analysis.analyst import REJECTED, Analyst, own_candidates
from condor_cli.matchmaking.analysis.clauses import reached
from condor_cli.matchmaking.analysis.waiting import impossible_limits
from condor_cli.matchmaking.machine import depends_on_time
from condor_cli.matchmaking.placement import Placer


def warning_for(placer: Placer, job: Ad, now: int) -> Hint | None:
    """Why no slot can run the job, unless one can, or time alone may change that."""
    analyst = Analyst(placer, own_candidates(placer), AdTable(), now)
    findings = impossible_limits(placer, job, now)
    is_rejected = all(analyst.verdict(job, each) == REJECTED for each in analyst.own)
    if is_rejected and not any(map(depends_on_time, reached(placer.requirements(job), job))):
        findings += analyst.analyse(job).here
    if not findings:
        return None
    name = f"{job.integer('ClusterId')}.{job.integer('ProcId')}"
    details = "\n  ".join(line for finding in findings for line in finding.lines())
    return Hint(f"job {name} is queued, but no slot here can ever run it.", None, details)

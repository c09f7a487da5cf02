"""condor_q -analyze and -better-analyze: HTCondor's tables, then the reasons in words."""

import os
import re
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import unparse
from condor_cli.classad.table import AdTable
from condor_cli.display.terminal.console import folded, harmless
from condor_cli.jobs.ids import cluster_of, format_id, proc_of
from condor_cli.jobs.status import ACTIVE, COMPLETED, GRID, HELD, IDLE, REMOVED
from condor_cli.matchmaking.analysis.analyst import (
    AVAILABLE,
    BUSY,
    REFUSING,
    REJECTED,
    MatchAnalysis,
)
from condor_cli.matchmaking.analysis.conditions import Finding
from condor_cli.matchmaking.analysis.reverse import Policy, count_matches, policies
from condor_cli.operations.diagnosis import Diagnosis, JobDiagnosis

_STATES = {
    HELD: "held",
    REMOVED: "removed",
    COMPLETED: "completed",
    **dict.fromkeys(ACTIVE, "running"),
}
_SUMMARY_HEADINGS = (
    "             | Autocluster|   Matches  |  Machine  |  Running  |  Serving |         |",
    " JobId       |Members/Idle|Requirements|Rejects Job| Users Job |Other User|Available|Owner",
)
_SUMMARY_WIDTHS = (13, 12, 12, 11, 11, 10, 9, 5)
_REVERSE_HEADINGS = (
    "                 Slot  Slot's Req    Job's Req     Both   ",
    "Name             Type  Matches Job Matches Slot    Match %",
    "---------------- ---- ------------ ------------ ----------",
)


def show_analysis(
    diagnosis: Diagnosis, jobs: Iterable[AdTable], *, better: bool, summary: bool, reverse: bool
) -> None:
    if reverse:
        _show_reverse(diagnosis, jobs, brief=summary)
        return
    reports = (report for page in jobs for report in diagnosis.reports(page))
    if summary:
        for line in _summary_table(reports, len(diagnosis.analyst)):
            _write([line])
        return
    if diagnosis.placer.rehearsing:
        _write(["REHEARSE is on: what a job asks of a machine does not hold it back here.", ""])
    for report in reports:
        _show_job(report, better)


def _write(lines: Iterable[str]) -> None:
    sys.stdout.write("\n".join([*(map(_fitted, lines) if _is_terminal() else lines), ""]))


@cache
def _is_terminal() -> bool:
    return sys.stdout.isatty()


def _fitted(line: str) -> str:
    """A line folded to the terminal's width; a condition stays within its column."""
    figures = re.match(r"\[\d+\]( +\d+)+ +(you +|submit +)?", line)
    columns = os.get_terminal_size(sys.stdout.fileno()).columns
    return folded(harmless(line), columns, figures.end() if figures else 4)


def _show_job(report: JobDiagnosis, better: bool) -> None:
    _, job, analysis, waiting = report
    cluster, proc = cluster_of(report.id), proc_of(report.id)
    label = f"{cluster:03}.{proc:03}: "
    status = job.integer("JobStatus")
    if analysis:
        counts = analysis.counts
        if better or not (counts[AVAILABLE] or counts[BUSY]):
            _write(_conditions(f"{cluster}.{proc:03}", job, analysis))
        _write(_summary(label, analysis))
    if status != IDLE:
        _write(["", f"{label} Job is {_STATES.get(status, 'in an unknown state')}.", ""])
    if status == HELD:
        _write([f"Hold reason: {job.text('HoldReason')}", ""])
    if 0 < (matched := job.integer("LastMatchTime")) < 2**37:
        _write([f"Last successful match: {time.ctime(matched)}", ""])
    name = f"Job {format_id(report.id)}"
    if analysis and status in (IDLE, HELD):
        _show_findings(f"{name} cannot run on this machine:", analysis.here)
        _show_findings(f"{name} matches no advertised slot:", analysis.elsewhere)
        _write(_advertised_matches(name, job, analysis))
    _show_findings(f"{name} is waiting:", waiting, colour="cyan")


@lru_cache(maxsize=256)
def _wrapped(text: str) -> list[str]:
    # Lines break only after an operator, never inside a clause.
    parts = text.replace(" ", "\0").replace("&&\0", "&& ").replace("||\0", "|| ")
    lines = textwrap.wrap(parts, 76, break_long_words=False, break_on_hyphens=False)
    return ["    " + line.replace("\0", " ") for line in lines]


def _conditions(name: str, job: Ad, analysis: MatchAnalysis) -> list[str]:
    lines = [f"The Requirements expression for job {name} is", ""]
    lines += [*_wrapped(unparse(job.get("Requirements"))), ""]
    if analysis.asked:
        lines += [f"Job {name} defines the following attributes:", ""]
        lines += [*["    " + value for value in analysis.asked], ""]
    lines += [f"The Requirements expression for job {name} reduces to these conditions:", ""]
    return lines + _steps(analysis)


@lru_cache(maxsize=256)
def _steps(analysis: MatchAnalysis) -> list[str]:
    lines = [
        "         Slots      If    Written",
        "Step   Matched   Drained  By      Condition",
        "----- --------- --------- ------- ---------",
    ]
    for number, (clause, matched, drained) in enumerate(analysis.steps):
        author = "you" if clause.by_user else "submit"
        lines.append(f"{f'[{number}]':<5} {matched:7} {drained:9}   {author:<7} {clause.text}")
    return [*lines, ""]


def _summary(label: str, analysis: MatchAnalysis) -> list[str]:
    heading = (
        f"{label} Run analysis summary ignoring user priority.  "
        f"Of {analysis.counts.total()} slots on {analysis.machines} machines,"
    )
    return ["", heading, *_verdicts(analysis)]


@lru_cache(maxsize=256)
def _verdicts(analysis: MatchAnalysis) -> list[str]:
    counts = analysis.counts
    lines = [
        f"{counts[REJECTED]:7} slots are rejected by your job's requirements",
        f"{counts[REFUSING]:7} slots reject your job because of their own requirements",
        f"{counts[AVAILABLE]:7} slots match and are willing to run your job",
    ]
    if counts[BUSY]:
        lines.append(f"{counts[BUSY]:7} slots would match if drained")
    if counts[REJECTED] == counts.total():
        lines += ["", "WARNING:  Be advised:", "   No machines matched the job's constraints"]
    return [*lines, ""]


def _advertised_matches(name: str, job: Ad, analysis: MatchAnalysis) -> list[str]:
    names = analysis.first_willing_elsewhere
    if not names:
        return []
    others = analysis.willing_elsewhere - len(names)
    more = f" and {others} more" if others else ""
    line = f"{name} would match the advertised {', '.join(names)}{more}."
    is_grid = job.integer("JobUniverse") == GRID
    return [line, ""] if is_grid else [line, "Only grid jobs are started on advertised slots.", ""]


def _show_findings(title: str, findings: Sequence[Finding], colour: str = "red") -> None:
    if findings and _is_terminal():
        _show_tree(title, findings, colour)
    elif findings:
        _write([title, *(line for finding in findings for line in finding.lines("  ")), ""])


def _show_tree(title: str, findings: Sequence[Finding], colour: str) -> None:
    from rich.console import Console
    from rich.text import Text
    from rich.tree import Tree

    tree = Tree(Text(title, "bold"))
    for problem, facts, fix in findings:
        branch = tree.add(Text(harmless(problem), colour))
        for fact in facts:
            branch.add(Text(harmless(fact)))
        if fix:
            branch.add(Text(harmless(f"Fix: {fix}"), "green"))
    Console(highlight=False).print(tree)
    print()


def _summary_table(reports: Iterable[JobDiagnosis], slots: int) -> Iterator[str]:
    yield f"Analyzing matches for {slots} slots"
    # A terminal is spared the two columns that are never filled here, so that 80 characters do.
    shown = (0, 2, 3, 4, 6, 7) if _is_terminal() else range(len(_SUMMARY_WIDTHS))

    def line(cells: Sequence[str]) -> str:
        return " ".join(cells[index] for index in shown)

    for headings in _SUMMARY_HEADINGS:
        yield line(headings.split("|"))
    yield line(["-" * width for width in _SUMMARY_WIDTHS])
    for report in reports:
        counts = report.analysis.counts if report.analysis else Counter()
        matches = counts[REFUSING] + counts[BUSY] + counts[AVAILABLE]
        figures = "", matches, counts[REFUSING], counts[BUSY], 0, counts[AVAILABLE]
        padded = map(str.rjust, map(str, figures), _SUMMARY_WIDTHS[1:])
        yield line([f"{format_id(report.id):13}", *padded, report.job.text("Owner")])


def _show_reverse(diagnosis: Diagnosis, pages: Iterable[AdTable], *, brief: bool) -> None:
    kinds = diagnosis.job_kinds(pages)
    total = sum(size for _, size in kinds)
    slots, emptied = diagnosis.analyst.all_slots()
    names = slots.texts("Name")
    accepted, accepting, mutual = count_matches(slots, kinds, diagnosis.now)
    shares = [100 * both / max(total, 1) for both in mutual]
    if brief:
        _write([f"Analyzing matches for {total} jobs", *_REVERSE_HEADINGS])
        types = [kind[:4] for kind in slots.texts("SlotType")]
        line = "{:<16} {:<4} {:12} {:12} {:10.2f}".format
        _write(map(line, names, types, accepted, accepting, shares))
        return
    drained = count_matches(emptied, kinds, diagnosis.now).mutual
    for row, policy in enumerate(policies(slots, kinds, diagnosis.now)):
        lines = [
            "",
            f"-- Slot: {names[row]} : Analyzing matches for {total} Jobs",
            "",
            *_slot_conditions(policy),
            f"{names[row]}: Run analysis summary of {total} jobs.",
            f"{mutual[row]:5} ({shares[row]:.2f} %) match both slot and job requirements.",
            f"{accepted[row]:5} match the requirements of this slot.",
            f"{accepting[row]:5} have job requirements that match this slot.",
            f"{drained[row]:5} would match both slot and job requirements if the slot was drained.",
        ]
        _write(lines)


def _slot_conditions(policy: Policy) -> list[str]:
    slot, steps = policy
    lines = ["The Requirements expression for this slot is", ""]
    lines += [*_wrapped(unparse(slot.get("Requirements"))), ""]
    if "Start" in slot:
        lines += ["  START is", *_wrapped(unparse(slot["Start"])), ""]
    lines += ["The Requirements expression for this slot reduces to these conditions:", ""]
    lines += ["         Jobs", "Step   Matched  Condition", "----- --------- ---------"]
    for number, (clause, count) in enumerate(steps):
        lines.append(f"{f'[{number}]':<5} {count:7}   {clause.text}")
    return [*lines, ""]

"""The analysis from the slots' side: how many jobs each accepts, and how many accept it."""

from collections.abc import Iterator, Sequence

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import Term
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdTable
from condor_cli.matchmaking.analysis.advertised import OWN_REQUIREMENTS
from condor_cli.matchmaking.analysis.conditions import SLOT_POLICY, Clause, slot_clauses
from condor_cli.tuples import NamedTuple

# One job of each kind that match alike, with the number of its kind.
JobKinds = Sequence[tuple[Ad, int]]


class Matches(NamedTuple):
    """For each slot, the number of jobs that it accepts, that accept it, and that do both."""

    accepted: list[int]
    accepting: list[int]
    mutual: list[int]


class Policy(NamedTuple):
    """A slot's clauses, each with the number of jobs that meet it.

    `ad` is that of some slot with the same Requirements and START.
    """

    ad: Ad
    steps: list[tuple[Clause, int]]


def count_matches(slots: AdTable, kinds: JobKinds, now: int) -> Matches:
    matches = Matches([0] * len(slots), [0] * len(slots), [0] * len(slots))
    for job, size in kinds:
        accepted = slots.matching(OWN_REQUIREMENTS, job, now)
        accepting = slots.matching(job.get("Requirements"), now=now, my=job)
        mutual = set(accepted).intersection(accepting)
        for counts, rows in zip(matches, (accepted, accepting, mutual), strict=True):
            for row in rows:
                counts[row] += size
    return matches


def policies(slots: AdTable, kinds: JobKinds, now: int) -> Iterator[Policy]:
    """One for each slot, in order."""
    found: dict[int, Policy] = {}
    for rows in slots.classify(SLOT_POLICY):
        ad, alike = slots.ad(rows[0]), Stack([slots], rows)
        clauses = [clause for _, clause in slot_clauses(ad)]
        counts = [_count_meeting(clause.term, alike, kinds, now) for clause in clauses]
        for row, *own in zip(rows, *counts, strict=True):
            found[row] = Policy(ad, list(zip(clauses, own, strict=True)))
    return map(found.__getitem__, range(len(slots)))


def _count_meeting(term: Term, slots: AdTable, kinds: JobKinds, now: int) -> list[int]:
    counts = [0] * len(slots)
    for job, size in kinds:
        for row in slots.matching(term, job, now):
            counts[row] += size
    return counts

"""What expressions read, and which clauses of a job's Requirements count here."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import Expr, Term
from condor_cli.classad.syntax.inspection import conjuncts
from condor_cli.classad.syntax.nodes import RecordNode, Select, walk


def joined(clauses: Iterable[Term]) -> Term:
    texts = [c.text if isinstance(c, Expr) else "true" if c else "false" for c in clauses]
    return Expr(" && ".join(texts)) if texts else True


def without_deferral(requirements: Term) -> Term:
    """Requirements without the clause on DeferralTime, which the runner itself enforces."""
    if isinstance(requirements, Expr) and "deferralpreptime" in requirements.references:
        return _without_deferral(requirements)
    return requirements


@lru_cache(maxsize=256)
def _without_deferral(requirements: Expr) -> Term:
    return joined(
        clause
        for clause in conjuncts(requirements)
        if not (isinstance(clause, Expr) and clause.timed and "deferraltime" in clause.references)
    )


def without_machine(requirements: Term, job: Ad) -> Term:
    """The clauses that read only the job, and so would hold it back in any pool."""
    return _joined_once(tuple(c for c in conjuncts(requirements) if not reads_machine(c, job)))


_joined_once = lru_cache(maxsize=256)(joined)


def reads_machine(term: Term, job: Ad) -> bool:
    return any(
        expression.opaque or machine_names(expression, job) for expression in reached(term, job)
    )


def machine_names(expression: Expr, job: Ad) -> set[str]:
    """The lower-case names that this one expression looks up in the machine."""
    names = expression.target_references - {"currenttime"}
    return {name for name in names if name not in job.terms or name in _after_target(expression)}


@lru_cache(maxsize=256)
def _after_target(expression: Expr) -> frozenset[str]:
    """The lower-case names that are written as TARGET.name."""
    selections = (node for node in walk(expression.tree) if isinstance(node, Select))
    return frozenset(node.name.lower() for node in selections if node.side == "target")


def is_record(term: Term) -> bool:
    return isinstance(term, Expr) and isinstance(term.tree, RecordNode)


def reached(term: Term, ad: Ad) -> Iterator[Expr]:
    """The expression, and each of the ad's own that it refers to, however indirectly."""
    pending = [term]
    seen: set[str] = set()
    while pending:
        expression = pending.pop()
        if isinstance(expression, Expr):
            yield expression
            pending += (ad.terms.get(name) for name in expression.references - seen)
            seen |= expression.references

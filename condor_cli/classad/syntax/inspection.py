"""What can be learned about an expression without evaluating it."""

from functools import lru_cache

from condor_cli.classad.expr import Expr, Term, term_of
from condor_cli.classad.syntax.nodes import Chain, ungroup


@lru_cache(maxsize=256, typed=True)
def conjuncts(term: Term) -> tuple[Term, ...]:
    """The clauses that `&&` joins, through any parentheses. Each keeps its own parentheses."""
    if not isinstance(term, Expr):
        return (term,)
    clauses = []
    pending = [term.tree]
    while pending:
        node = pending.pop()
        inner = ungroup(node)
        if isinstance(inner, Chain) and inner.operators[0] == "&&":
            pending += reversed(inner.operands)
        else:
            clauses.append(term_of(node))
    return tuple(clauses)


def unknown_functions(term: Term) -> list[str]:
    """The functions called that do not exist, and so evaluate to error."""
    if not isinstance(term, Expr) or "(" not in term.text or not term.functions:
        return []
    from condor_cli.classad.functions.catalog import FUNCTIONS

    return sorted(name for name in term.functions if name.lower() not in FUNCTIONS)
